"""A run's pathways in the graph."""

import json

import pytest

import patterngraph
from patterngraph import NotFoundError
from tests.examples import ORDERS
from tests.graphs import content


def test_what_is_stored_is_what_was_found(repository, cypher, tmp_path):
    run, found = repository.mine(ORDERS, "20%", run="r"), patterngraph.pathways(ORDERS)
    assert [*run.pathways().rows()] == [*found.rows()]
    assert str(run.pathways()) == str(found)

    first, asked = found[0], {"run": "r", "pathway": found[0].id}
    assert [row["id"] for row in repository.query("pathways", run="r")] == [p.id for p in found]
    assert [
        row["id"] for row in repository.query("pathway_sequences", **asked)
    ] == first.sequences()
    assert [row["id"] for row in run.cases(first.id)] == first.sequences()
    assert (
        repository.query("pathway_of", run="r", sequence=first.sequences()[0])[0]["id"] == first.id
    )
    medians = [row["median"] for row in repository.query("pathway_edges", **asked)]
    assert medians == [delay.median for delay in first.delays().values()]
    assert repository.query("slowest_edges", run="r", limit=3) == found.slowest()[:3]
    given = {row["sequence"]: row["pathway"] for row in run.match_pathways(ORDERS)}
    assert given == {id: each.id for each in found for id in each.sequences()}
    with pytest.raises(NotFoundError, match="no pathway"):
        run.pathway("w0")

    before = content(cypher)
    repository.backup("orders", tmp_path / "backup")
    repository.drop("orders", with_runs=True)
    assert not cypher("MATCH (node:Pathway|Vertex) RETURN node")
    repository.restore(tmp_path / "backup")
    assert content(cypher) == before


def test_a_run_without_stored_pathways_gets_them_from_its_cases(repository):
    run = repository.mine(ORDERS, "20%", kind="closed")
    assert [*run.pathways().rows()] == [*patterngraph.pathways(ORDERS).rows()]


def test_the_commands(cli, tmp_path):
    mined = cli("mine", ORDERS, "--min-support", "20%", "--run", "r")
    assert mined.stdout.split()[1:3] == ["pathways", "for"]
    assert "in no pattern: " in mined.stderr
    first = json.loads(cli("pathways", "r", "--format", "json").stdout)[0]
    assert first["caption"] in cli("show", "r", first["id"]).stdout
    usual = " ".join(f"({' '.join(map(json.dumps, label))})" for label in first["vertices"])
    assert first["id"] in cli("match", "r", "--pathways", "--sequence", usual).stdout
    explained = cli("explain", "r", first["id"], "--sequence", "Shipped", "--format", "json")
    assert not json.loads(explained.stdout)[0]["compatible"]
