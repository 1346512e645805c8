"""Stored cases whose activities overlap, and the Cypher files on them, against brute force."""

import json
import random

import pytest

import patterngraph
from patterngraph import ConflictError
from patterngraph.store import schema
from patterngraph.store.queries import FOLDER
from tests.examples import ROOT, random_intervals, span_rows
from tests.graphs import content
from tests.reference import intervals
from tests.store import fixtures
from tests.store.test_schema import put_in
from tests.test_intervals import COLUMNS, by_case

REPAIRS = ROOT / "examples" / "repairs.csv"
pytestmark = pytest.mark.filterwarnings("ignore::patterngraph.DataWarning")


def as_maps(case):
    return [{"items": activity, "start": start, "end": end} for activity, start, end in case]


def test_the_queries_keep_to_the_definition(repository, cypher):
    def ask(name, without_table=False, **parameters):
        text = (FOLDER / f"{name}.cypher").read_text()
        text = text.replace("<= 500000 AS has_table", "< 0 AS has_table") if without_table else text
        return cypher(text, run=f"r{seed}", **parameters)

    for seed in range(2):
        log = [case for n in range(2) for case in random_intervals(2 * seed + n)[0]]
        others = [case for n in range(3) for case in random_intervals(100 + 3 * seed + n)[0]]
        run = repository.mine(span_rows(log), 1, name=f"d{seed}", run=f"r{seed}", **COLUMNS)
        intents = {concept.id: concept.patterns for concept in run.concepts()}
        pairs = {intervals.extent(log, each): set(each) for each in intents.values()}
        assert pairs == intervals.valid_pairs(log, 1)

        given = {"sequences": [*map(as_maps, log + others)], "most_specific": False}
        wanted = {(n, id) for id in intents for n in intervals.extent(log + others, intents[id])}
        for without_table in (False, True):
            rows = ask("compatible", without_table, **given)
            assert {(row["sequence"], row["id"]) for row in rows} == wanted, seed
        rows = ask("compatible_with_all", sequences=given["sequences"][:2], most_specific=False)
        assert {row["id"] for row in rows} == {id for id in intents if {(0, id), (1, id)} <= wanted}

        for id in random.Random(seed).choices([*intents], k=4):
            extent, patterns = intervals.extent(log, intents[id]), intents[id]
            assert {int(row["id"]) for row in ask("sequences", id=id)} == extent
            assert {int(row["id"]) for row in ask("pattern_sequences", patterns=patterns)} == extent
            assert [(r["id"], r["exact"]) for r in ask("closure", patterns=patterns)] == [
                (id, True)
            ]
        for case, events in run.concept(id).sequences().items():
            assert {(int(case), each) for each in run.match(events, all=True).ids} == {
                pair for pair in wanted if pair[0] == int(case)
            }


def test_a_run_is_stored_as_it_was_found_and_comes_back_from_a_backup(repository, cypher, tmp_path):
    run, in_memory = repository.mine(REPAIRS, 2, run="r"), patterngraph.mine(REPAIRS, 2)
    assert by_case(run.database) == by_case(in_memory.database)
    assert list(run.pathways().rows()) == list(in_memory.pathways().rows())
    assert run.summary()[0].work() == in_memory.summary()[0].work() != {}
    before = content(cypher)
    repository.backup("repairs", tmp_path / "backup")
    repository.restore(tmp_path / "backup", replace=True)
    assert content(cypher) == before


def test_an_append_ends_what_was_running(repository):
    first = [[("a", 1, 2), ("b", 3, None), ("c", 4, 5)], [("a", None, 2)]]
    later = [[("b", 3, 6), ("d", 7, 8)]]
    repository.mine(span_rows(first), 1, name="d", **COLUMNS)
    repository.ingest(span_rows(later), "d", append=True)
    whole = [[("a", 1, 2), ("c", 4, 5), *later[0]], first[1]]
    assert by_case(repository.load("d")) == by_case(patterngraph.read(span_rows(whole), **COLUMNS))


def test_a_run_with_gaps_has_the_cases_that_it_mined(repository):
    run = repository.mine(REPAIRS, 2, kind="closed", max_gap=1, run="r")
    pattern = max(run.patterns(), key=lambda each: len(each.events))
    rows = repository.query("pattern_sequences", run="r", patterns=[pattern.events])
    assert len(rows) == pattern.support
    assert run.database.overlaps is None is not repository.load("repairs").overlaps


def test_a_dataset_that_was_stored_by_completion_stays_so(repository, cypher):
    repository.ingest(REPAIRS, time="Start")
    with pytest.raises(ConflictError, match="without the starts of its activities"):
        repository.ingest(REPAIRS)
    cypher("MATCH (v:Version) REMOVE v.has_intervals, v.lifecycle, v.start_columns")
    cypher("MATCH (v:Version) SET v.time_columns = ['Complete']")
    rows = [
        {"Case": "x", "Activity": "a", "Start": "2024-05-01 09:00", "Complete": "2024-05-01 12:00"}
    ]
    repository.ingest(rows, "repairs", append=True)
    assert repository.load("repairs").intervals is None


def test_the_migration_frees_the_names_that_intervals_use(repository, cypher):
    rows = [{"case": 1, "activity": "a", "begin_times": "mine"}]
    repository.ingest(rows, "d", attribute="begin_times", time="none")
    before = content(cypher)
    cypher("MATCH (s:Sequence) SET s.begin_times = 'mine' REMOVE s.attribute_begin_times")
    schema.MIGRATIONS[2](repository._connection)
    assert content(cypher) == before


@pytest.mark.parametrize("is_restored", [False, True], ids=["graph", "backup"])
def test_schema_3_opens_whole(is_restored, repository, cypher):
    if is_restored:
        repository.restore(fixtures.FOLDER / "schema-3.backup")
    else:
        put_in(cypher, json.loads((fixtures.FOLDER / "schema-3.json").read_text(encoding="utf-8")))
    cases = [(row["overlaps"], row["running"], row["duration"]) for row in repository.cases("jobs")]
    assert cases == [([0, 1, 0], 0, 5), ([0, 1, 0], 1, 4)]
    (pathway,) = repository.run("jobs").pathways()
    assert [work.median for work in pathway.work().values()] == [1, 3, 1]
    assert pathway.partial_order.edges == ((0, 2), (1, 2))
