"""An append reads and writes only the cases that it meets, and gives what a whole rewrite would."""

import random
import warnings
from functools import reduce

import pytest

import patterngraph
from patterngraph import ConflictError
from patterngraph.sequences.appending import append
from patterngraph.store.datasets import ingest, spare
from patterngraph.store.datasets.content import Content
from tests.graphs import content

COUNTS = ("sequences", "total_weight", "items", "itemsets")
STORED = """
MATCH (:Dataset {name: $name})-[:CURRENT]->(version)
RETURN [name IN $counts | version[name]], COLLECT {
    MATCH (version)-[link:HAS_ITEM]->(item) RETURN [item.name, link.support] ORDER BY item.name },
  COLLECT { MATCH (version)-[link:HAS_SEQUENCE]->() RETURN link.position ORDER BY link.position }
"""
UNUSED = "MATCH (n:Sequence|Item) WHERE NOT EXISTS { (n)<--(:Version) } RETURN n"


def logs(seed, **columns):
    """Four exports. Cases run on from one into the next, and some events come late."""
    chance, ids = random.Random(seed), ["p", "p:q", "p#1", "😀" * 120, "😀" * 121, *"rstuv"]
    for export in range(4):
        yield [
            {
                "case": (case := chance.choice(ids[: 4 + 2 * export])),
                "event": chance.choice("abcde"[: 3 + export]),
                "time": chance.randint(0, 10 + 10 * export),
                **{name: draw(chance, case, export) for name, draw in columns.items()},
            }
            for _ in range(12)
        ]


KINDS = {
    "plain": ({}, {}),
    "sessions": ({"idle": 4}, {}),
    "windows": ({"window": 3}, {}),
    "lifecycle": ({}, {"lifecycle": lambda c, _, __: c.choice(["start", "start", "complete"])}),
    "columns": (
        {"label": "class", "weight": "count", "attribute": "size"},
        {
            "class": lambda _, case, export: "xy"[(len(case) + export) % 2],
            "count": lambda _, case, __: len(case),
            "size": lambda _, case, export: len(case) + (0.5 if export == 2 else 0),
        },
    ),
    "finer times": ({}, {"time": lambda c, _, export: c.randint(0, 30) + (export == 2) / 2}),
}


@pytest.mark.parametrize("kind", KINDS)
def test_appends_give_what_appending_in_memory_gives(kind, repository, cypher, monkeypatch):
    (options, columns), parts, of_part = KINDS[kind], [], ingest.of_part
    monkeypatch.setattr(ingest, "of_part", lambda *a: parts.append(of_part(*a)) or parts[-1])
    warnings.simplefilter("ignore")
    for seed in range(2):
        exports = [*logs(seed, **columns)]
        for export in exports:
            repository.ingest(export, f"d{seed}", append=True, **options)
        expected = Content(reduce(append, (patterngraph.read(each, **options) for each in exports)))
        assert Content(repository.load(f"d{seed}")).digests() == expected.digests()
        database, properties = expected.database, expected.properties()
        weights = database.case_table.get("weight") or [1] * len(database)
        supports = [
            [
                name,
                sum(
                    w
                    for w, own in zip(weights, database, strict=True)
                    if any(name in e for e in own)
                ),
            ]
            for name in database.names
        ]
        counts = [properties[name] for name in COUNTS]
        stored = cypher(STORED, name=f"d{seed}", counts=COUNTS)[0].values()
        assert stored == [counts, supports, [*range(len(database))]]
    assert not cypher(UNUSED)
    assert sum(part is not None for part in parts) >= 2


def test_an_amended_dataset_is_recognised_in_its_whole_log(repository):
    first, second, third, _ = logs(0)
    for export in (first, second):
        repository.ingest(export, "d", append=True)
    assert repository.ingest(first + second, "d")["version"] == 2
    assert repository.ingest(second + first, "d", replace=True)["version"] == 2
    with pytest.raises(ConflictError, match="holds other sequences"):
        repository.ingest(first + third, "d")


def test_a_spare_takes_the_append_and_runs_keep_their_versions(repository, cypher, monkeypatch):
    monkeypatch.setattr(spare, "LARGE", 1)
    spares = "MATCH (:Dataset)-[:HAS_SPARE]->(spare:Spare) RETURN elementId(spare)"
    current = "MATCH (:Dataset)-[:CURRENT]->(version) RETURN elementId(version)"
    exports = [*logs(1)]
    repository.mine(exports[0], 2, name="d", run="r")
    for stop in (2, 4):
        seen, ready, old = [*repository.run("r").database], cypher(spares), cypher(current)
        for export in exports[stop - 2 : stop]:
            repository.ingest(export, "d", append=True)
        assert (cypher(current)[0][0], cypher(spares)) == (ready[0][0], [])
        assert [*repository.run("r").database] == seen
        whole = patterngraph.read([row for export in exports[:stop] for row in export])
        assert [*repository.mine("d", 2, run="r").database] == [*whole]
        assert cypher(spares)[0][0] == old[0][0]
        assert not cypher(UNUSED)
    repository.drop("r")
    assert not cypher("MATCH (spare:Spare) RETURN spare")
    repository.drop("d")
    assert not content(cypher)


@pytest.mark.parametrize("how", [{"append": True}, {"replace": True}], ids=str)
def test_what_a_user_put_on_a_sequence_stays_with_its_case(how, repository, cypher):
    repository.mine({"x": "a b", "y": "a c"}, 1, name="d", run="r")
    cypher("MATCH (s:Sequence) SET s:Vip, s.note = s.id CREATE (:Customer {id: s.id})-[:HAS]->(s)")
    cypher("MATCH (version:Version) SET version:Approved")
    repository.mine({"x": "d", "y": "a c"}, 1, name="d", run="r", ignore="c", **how)
    linked = """
    MATCH (customer:Customer)-[:HAS]->(s:Vip)<-[:HAS_SEQUENCE]-(:!Approved)<-[:CURRENT]-()
    RETURN customer.id, s.note, s.items[-1] ORDER BY s.id"""
    assert [*map(tuple, cypher(linked))] == [("x", "x", "d"), ("y", "y", "c")]
