"""Completed lattices and those of NextPriorityConcept are the same stored as in memory."""

import json
import random

import pytest

import patterngraph
from patterngraph import InputError
from tests.examples import ORDERS, random_sequence
from tests.lattice.checks import check_lattice, plain
from tests.lattice.test_descriptions import Neighbours, Whim
from tests.pages import contents_of
from tests.reference import lattices

PLANS = [
    {"complete": True},
    {"description": "pcs"},
    {"description": "pcs", "strategy": "aas"},
    {"description": "kcs", "strategy": "aas"},
    {"description": "wcs", "within": 2},
    {"description": Neighbours(), "strategy": Whim(1)},
]


@pytest.mark.parametrize("plan", PLANS, ids=range(len(PLANS)))
def test_stored_as_in_memory(repository, plan, tmp_path):
    chance = random.Random(3)
    database = [random_sequence(chance, "abcd", 6, 2) for _ in range(9)]
    strangers = [random_sequence(chance, "abcz", 7, 2) for _ in range(8)]
    (labels := tmp_path / "labels.txt").write_text("x\ny\nz\n" * 3)
    mined = patterngraph.mine(database, 2, label=labels, **plan)
    stored = repository.mine(database, 2, name="data", run="r", label=labels, **plan)
    assert list(stored.concepts().rows()) == list(mined.concepts().rows())
    assert list(stored.patterns()) == list(mined.patterns())
    assert stored.contrast() == mined.contrast()
    check_lattice(stored, database, strangers)
    for sequence in database + strangers:
        assert stored.match(sequence, all=True).ids == mined.match(sequence, all=True).ids
        assert stored.match(sequence).ids == mined.match(sequence).ids
    for pair in zip(database, strangers, strict=False):
        rows = repository.query("compatible_with_all", run="r", sequences=pair)
        fitting = (
            c for c in mined.concepts() if len(lattices.holders(pair, plain(c.predicates))) == 2
        )
        assert [row["id"] for row in rows] == [concept.id for concept in fitting]
    having = lattices.holders(database, [((("a",), ("b",)), None)])
    common = [c for c in mined.concepts() if having <= set(map(int, c.sequences()))]
    assert [row["id"] for row in repository.query("closure", run="r", patterns=["a b"])] == [
        c.id for c in common if not any(c.id in other.predecessor_ids for other in common)
    ]
    roots = [concept.id for concept in mined.concepts() if not concept.predecessor_ids]
    assert [row["id"] for row in repository.query("roots", run="r")] == roots
    for format in ("jsonl", "csv", "parquet", "graphml", "dot", "cxt"):
        stored.export(tmp_path / f"stored.{format}")
        mined.export(tmp_path / f"mined.{format}")
        assert len({(tmp_path / f"{n}.{format}").read_bytes() for n in ("stored", "mined")}) == 1


def test_only_valid_pairs_and_closed_sequences_get_those_labels(repository, cypher):
    table = ["A G T", "G C G", "T C A", "T G C A"]
    count = "RETURN COUNT { (:Concept) }, COUNT { (:ValidPair) }, COUNT { (:ClosedSequence) }"
    repository.mine(table, 1, name="table", run="r", complete=True)
    assert cypher(count)[0].values() == [9, 8, 9]
    repository.lattice("table", run="r", description="kcs")
    assert cypher(count)[0].values() == [5, 0, 0]
    with pytest.raises(InputError, match="edge_rules"):
        repository.rules("r")


def test_ones_own_code_needs_a_name_and_is_always_run_anew(repository, cypher):
    data = ["a b c", "b a", "c a b", "a c"]
    with pytest.raises(InputError, match="run="):
        repository.lattice(data, name="data", strategy=Whim(1))
    revisions = []
    for _ in range(2):
        repository.lattice(data, name="data", run="r", strategy=Whim(1))
        revisions.append(cypher("MATCH (run:Run) RETURN run.revision")[0][0])
    assert revisions[0] != revisions[1]


def test_the_command(cli, tmp_path):
    assert "At start:" in cli("lattice", ORDERS, "--description", "pcs").stdout
    run = "orders-pcs-simple-auto"
    assert "[at start]" in cli("query", "roots", "-p", f"run={run}").stdout
    found = [
        json.loads(cli("match", run, "--sequence", text, "--format", "json").stdout)
        for text in ('"Order placed"', 'Unknown "Order placed"')
    ]
    assert [[row["placements"] for row in rows] for rows in found] == [[["at start"]], []]
    cli("report", run, "--out", tmp_path / "report.html")
    assert "At start:" in str(contents_of(tmp_path / "report.html"))
    assert "where a pattern" in cli("export", run, "--out", tmp_path / "a.spmf", fails=True).stderr
