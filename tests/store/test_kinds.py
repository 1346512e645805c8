"""A stored run of any kind is the one in memory, and leaves nothing behind."""

import json

import polars as pl
import pytest

import patterngraph
from patterngraph import ConflictError, InputError
from tests.examples import AWKWARD, ORDERS

LABELS = [*AWKWARD[:4], None] * 80


def assert_same(stored, mined, folder):
    assert (stored.options, stored.classes) == (mined.options, mined.classes)
    assert list(stored.patterns()) == list(mined.patterns())
    if mined.kind == "orders":
        assert stored.concepts() == mined.concepts()
        for events in list(patterngraph.read(ORDERS))[:3]:
            assert stored.match(events).ids == mined.match(events).ids
        assert list(stored.rules()) == list(mined.rules())
    if mined.classes:
        assert stored.contrast(30) == mined.contrast(30)
    stored.export(folder / "stored.jsonl", with_sequences=True)
    mined.export(folder / "mined.jsonl", with_sequences=True)
    assert (folder / "stored.jsonl").read_text() == (folder / "mined.jsonl").read_text()


@pytest.mark.parametrize(
    ("options", "labels"),
    [
        ({"kind": "frequent", "max_length": 3, "label": LABELS}, set()),
        ({"kind": "maximal"}, {"ClosedSequence", "Maximal"}),
        ({"kind": "generators", "top": 9, "exclude": "Shipped"}, {"Generator"}),
        ({"kind": "closed", "max_time_gap": "2h", "max_span": 3}, {"ClosedSequence"}),
        ({"require": "Shipped", "max_support": "50%", "label": LABELS}, {"ClosedSequence"}),
        ({"with_generators": True, "top": 12, "label": LABELS}, {"ClosedSequence", "Generator"}),
    ],
    ids=lambda value: "-".join(sorted(value)),
)
def test_each_kind(repository, cypher, tmp_path, options, labels):
    stored, mined = repository.mine(ORDERS, 20, **options), patterngraph.mine(ORDERS, 20, **options)
    assert stored.name == mined.name != "orders-orders-20"
    assert_same(stored, mined, tmp_path)
    found = cypher("MATCH (p:Pattern) UNWIND labels(p) AS label RETURN DISTINCT label")
    assert {row[0] for row in found} == {"PatternGraph", "Pattern", *labels}
    having = repository.query("patterns_with", run=stored.name, items=["Order placed"])
    assert [row["id"] for row in having] == [
        pattern.id for pattern in mined.patterns() if '"Order placed"' in str(pattern)
    ]
    if "with_generators" in options:
        for concept, twin in zip(stored.concepts(), mined.concepts(), strict=True):
            assert concept.generators() == twin.generators()
        assert len(repository.query("generators", run=stored.name)) > 10
        for suffix in ("parquet", "csv", "graphml"):
            stored.export(tmp_path / f"out.{suffix}", with_sequences=True)
        lines = (tmp_path / "mined.jsonl").read_text().splitlines()
        assert pl.read_parquet(tmp_path / "out.parquet").to_dicts() == [*map(json.loads, lines)]
        assert repository.query("contrast", run=stored.name) == mined.contrast()
    repository.drop("orders", with_runs=True)
    assert not cypher("MATCH (n) WHERE NOT n:Repository RETURN n")


def test_rules_in_the_graph(repository, cypher):
    repository.mine(ORDERS, 20, run="r")
    for size in (2, 1):
        rules = list(repository.rules("r", size, store=True))
        stored = repository.query("implications", run="r")
        assert [(row["support"], row["concept"], len(row["premise"])) for row in stored] == [
            (row["support"], row["concept"], len(row["if"]))
            for row in rules
            if row["confidence"] == 1
        ]
    assert cypher("MATCH (rule:Rule) RETURN count(rule)")[0][0] == len(stored)
    edges = repository.query("edge_rules", run="r", limit=10**6)
    assert [(r["conclusion"], round(r["confidence"], 9), round(r["lift"], 9)) for r in edges] == [
        (row["concept"], row["confidence"], row["lift"]) for row in rules[len(stored) :]
    ]
    repository.mine(ORDERS, 30, run="r")
    assert not cypher("MATCH (n:Rule|RuleSet|Draft) RETURN n")


def test_a_run_from_closed_sequences(repository, tmp_path):
    path, ours = tmp_path / "theirs.spmf", patterngraph.mine(ORDERS, 20)
    ours.export(path, with_sequences=True)
    stored = repository.mine(path, from_closed=True, run="r")
    assert_same(stored, patterngraph.mine(path, from_closed=True), tmp_path)
    assert stored.concepts() == ours.concepts()
    assert all(len(concept.sequences()) == concept.support for concept in stored.summary(3))
    stored.report(tmp_path / "page.html")
    with pytest.raises(InputError, match="no events"):
        repository.mine("theirs")
    patterngraph.mine(ORDERS, 30).export(path, with_sequences=True)
    with pytest.raises(ConflictError):
        repository.mine(path, from_closed=True)
