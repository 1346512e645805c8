import json
from concurrent.futures import ThreadPoolExecutor
from datetime import datetime

import pytest

from patterngraph import DataWarning, ServerError, deviations
from patterngraph.store import catalog, schema
from patterngraph.store.legacy import schema1
from tests.conftest import repository_at
from tests.graphs import content
from tests.store.fixtures import FOLDER, answers, log

ANSWERS = FOLDER / "schema-1.answers.json"
# Each release has its own captions, and its own numbers in the index for matching.
ITS_OWN_WAY = """
MATCH (node:Concept|Check|Alphabet) REMOVE node.name, node.itemsets, node.items, node.starts
"""


def put_in(cypher, graph):
    """With no help from the package."""
    cypher(
        "CREATE CONSTRAINT patterngraph_key IF NOT EXISTS "
        "FOR (node:PatternGraph) REQUIRE node.key IS UNIQUE"
    )
    for _, values in graph["nodes"]:
        dates = {"created", "changed", "retired"} & {*values}
        values |= {name: datetime.fromisoformat(values[name]) for name in dates}
    cypher(
        """
        UNWIND $nodes AS node CREATE (made:$(node[0])) SET made = node[1]
        WITH collect(made) AS nodes
        UNWIND $links AS link WITH link, nodes[link[0]] AS a, nodes[link[3]] AS b
        CREATE (a)-[made:$(link[1])]->(b) SET made = link[2]
        """,
        **graph,
    )


def holds(found, known):
    """Whether all that was known is found. A later release may add fields."""
    if isinstance(known, dict):
        return all(key in found and holds(found[key], value) for key, value in known.items())
    if isinstance(known, list):
        return len(found) == len(known) and all(map(holds, found, known, strict=True))
    return found == (pytest.approx(known) if isinstance(known, float) else known)


@pytest.fixture
def stored(repository, cypher):
    put_in(cypher, json.loads((FOLDER / "schema-1.json").read_text(encoding="utf-8")))
    return repository


def test_schema_1_opens_whole_and_can_be_added_to_and_dropped(stored, cypher, tmp_path):
    found = answers(stored, tmp_path)
    for name, known in json.loads(ANSWERS.read_text()).items():
        assert holds(found[name], known), name
    assert list(stored.deviations("complete")) == list(deviations(stored.load("shop")))
    again = stored.mine("shop", 2, complete=True)
    assert again.concepts().ids == stored.run("complete").concepts().ids
    for name in ("shop", "closed"):
        stored.drop(name, with_runs=True)
    assert not content(cypher)


@pytest.mark.parametrize("file", ["schema-1.backup", "format-2.backup"])
def test_a_backup_gives_the_graph_that_it_was_made_of(file, stored, cypher, tmp_path):
    stored.drop("closed", with_runs=True)
    cypher(ITS_OWN_WAY)
    before = content(cypher, ignored=())
    stored.drop("shop", with_runs=True)
    stored.restore(FOLDER / file)
    cypher(ITS_OWN_WAY)
    assert content(cypher, ignored=()) == before
    stored.restore(FOLDER / file, replace=True)
    found, known = answers(stored, tmp_path), json.loads(ANSWERS.read_text())
    assert known.keys() - found.keys() == {"dataset closed", "run borrowed"}
    assert all(holds(facts, known[name]) for name, facts in found.items())


@pytest.mark.parametrize("is_restored", [False, True], ids=["schema 2", "format 3"])
def test_links_additions_and_retired_nodes_open_whole(is_restored, repository, cypher):
    if is_restored:
        cypher("UNWIND range(1, 4) AS id CREATE (:Order {id: id})")
        repository.restore(FOLDER / "format-3.backup")
    else:
        put_in(cypher, json.loads((FOLDER / "schema-2.json").read_text(encoding="utf-8")))
    assert [len(events) for events in repository.load("shop")] == [4, 4, 3, 3]
    assert [concept.support for concept in repository.run("orders").concepts()] == [4, 2, 2]
    checked = "MATCH (:Run)-->(c:Checked) RETURN c.seen, c:Retired AS gone ORDER BY c.seen, gone"
    assert [*map(tuple, cypher(checked))] == [(2, False), (2, True), (4, False)]
    assert cypher("MATCH (:Order)-[link:FOLLOWS]->(:Pathway) RETURN count(link)")[0][0] == 4
    repository.drop("shop", with_runs=True)
    assert cypher("MATCH (node:!Repository) RETURN count(node)")[0][0] == 4


def test_a_backup_has_weights_attributes_shaping_and_pathways(repository):
    repository.restore(FOLDER / "format-2-cases.backup")
    cases = [(row["id"], row["weight"], row["age"]) for row in repository.cases("ward")]
    assert cases == [("x", 3, 70), ("y", 2, 80), ("z", 1, 30)]
    (pathway,) = (run := repository.run("old")).pathways()
    assert (run.shaping.where, pathway.cases, pathway.sequences()) == ("age >= 70", 5, ["x", "y"])
    assert pathway.partial_order.edges == ((0, 1), (0, 2), (1, 3), (2, 3))
    assert pathway.duration.median == 3 * 86400
    assert len(repository.query("pathway_edges", run="old", pathway=pathway.id)) == 4


def test_what_an_earlier_release_left_out_is_filled_in(repository, cypher, tmp_path):
    repository.mine(sequences := ["a b", "a c"], 1, name="d", run="r")
    run = catalog.find_run(repository._connection, "r")
    cypher(
        """MATCH (r:Run)-[:MINED_FROM]->(v)<-[current:CURRENT]-()
        REMOVE r.options, r.classes, r.class_sizes, v.has_labels, current.inputs"""
    )
    before = content(cypher)
    repository.backup("d", tmp_path / "backup")
    repository.restore(tmp_path / "backup", replace=True)
    assert content(cypher) == before
    found = catalog.find_run(repository._connection, "r")
    for name in ("options", "classes", "class_sizes", "has_predicates"):
        assert found[name] == run[name]
    with pytest.warns(DataWarning, match="already holds this input"):
        repository.ingest(sequences, "d", append=True)


STATE = "MATCH (r:Repository) RETURN r.schema, r.migrated_to"


def test_every_earlier_schema_has_a_migration():
    assert sorted(schema.MIGRATIONS) == [*range(1, schema.VERSION)]


def test_migrations_run_once_and_in_order(stored, address, cypher, monkeypatch):
    calls = []
    monkeypatch.setattr(schema, "MIGRATIONS", {n: lambda _, n=n: calls.append(n) for n in (1, 2)})
    monkeypatch.setattr(schema, "VERSION", 3)

    def count_runs(_):
        with repository_at(address) as repository:
            return len(repository.runs())

    with ThreadPoolExecutor(3) as pool:
        assert [*pool.map(count_runs, range(3))] == [8] * 3
    assert (calls, cypher(STATE)[0].values()) == ([1, 2], [3, None])


def test_a_migration_that_is_cut_off_shuts_out_earlier_releases_and_goes_on(
    stored, cypher, monkeypatch
):
    def cut_off(keys):
        yield {"key": keys["key"][:3]}
        raise ServerError("cut off")

    with monkeypatch.context() as patch:
        patch.setattr(schema1, "split", cut_off)
        with pytest.raises(ServerError, match="cut off"):
            stored.runs()
    assert cypher(STATE)[0].values() == [schema.VERSION, 1]
    stored.ingest(log("1 won s,a,b,e,f"), "shop", append=True)
    assert cypher(STATE)[0].values() == [schema.VERSION, None]
    assert [len(events) for events in stored.load("shop")] == [5, 4, 3, 3, 4]


def test_the_migration_gives_the_keys_of_a_fresh_write(repository, cypher):
    repository.ingest(dict.fromkeys(["a:b", "😀" * 101, "é" * 100], "x"), "d")
    keys = cypher(statement := "MATCH (s:Sequence) RETURN s.key ORDER BY s.key")
    cypher("MATCH (s:Sequence) SET s.key = left(s.key, 13) + right(s.key, 16)")
    schema1.put_ids_in_keys(repository._connection)
    assert cypher(statement) == keys


def test_a_later_schema_is_refused_untouched(stored, cypher, tmp_path):
    assert stored.runs()
    cypher("MATCH (r:Repository) SET r.schema = 99 CREATE (:PatternGraph:Draft {key: 'theirs'})")
    before = content(cypher, ignored=())
    changes = [
        lambda: stored.drop("orders"),
        lambda: stored.ingest(["a"], "new"),
        lambda: stored.restore(FOLDER / "schema-1.backup", "copy", run_prefix="c"),
        lambda: stored.drop("absent"),
    ]
    reads = [stored.list, lambda: stored.backup("shop", tmp_path / "out")]
    for jobs in (changes, changes + reads):  # on the open connection, and then on a new one
        for job in jobs:
            with pytest.raises(ServerError, match="schema version 99"):
                job()
        stored.close()
    assert content(cypher, ignored=()) == before
