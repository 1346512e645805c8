import random
from concurrent.futures import ThreadPoolExecutor
from functools import reduce

import pytest

import patterngraph
from patterngraph import ConflictError, InputError
from patterngraph.sequences.appending import append
from patterngraph.store.datasets.content import Content
from tests.examples import ORDERS
from tests.readers.conftest import written


def log(*rows):
    return [dict(zip(("case", "event", "time", "lifecycle"), row, strict=False)) for row in rows]


@pytest.mark.parametrize(
    "options", [{}, {"ties": "row-order"}, {"lifecycle": "all"}, {"idle": 2}], ids=str
)
def test_overlapping_exports_add_up_to_the_whole_log(options):
    for seed in range(25):
        chance = random.Random(seed)
        rows = [
            (
                chance.choice("pqr"),
                chance.choice("abc"),
                t // 3,
                chance.choice(["start", "complete"]),
            )
            for t in sorted([0, 21, 42, *chance.choices(range(45), k=25)])
        ]
        spans = [(0, chance.randint(5, 9)), (chance.randint(2, 6), 10), (chance.randint(6, 11), 15)]
        exports = [log(*(row for row in rows if a <= row[2] <= b)) for a, b in spans]
        chance.shuffle(exports)
        joined = reduce(append, (patterngraph.read(each, **options) for each in exports))
        whole = patterngraph.read(log(*rows), **options)
        assert written(joined) == written(whole)
        assert Content(joined).digest == Content(whole).digest


def test_runs_go_out_of_date_and_stay_right(repository, cypher):
    first, second = log((1, "a", 1), (1, "b", 2), (2, "a", 1)), log((1, "b", 2), (1, "c", 3))
    run = repository.mine(first, 1, name="log", run="old")
    with pytest.raises(ConflictError, match="`append`"):
        repository.mine(second, 1, name="log")
    assert written(repository.preview(second, "log")) == {"1": "a b c", "2": "a"}
    assert not repository.runs()[0]["out_of_date"]
    for source in (second, second, first, log((2, "a", 1))):
        assert repository.ingest(source, "log", append=True)["version"] == 2
    assert written(repository.load("log")) == {"1": "a b c", "2": "a"}
    assert repository.runs()[0]["out_of_date"]
    assert run.concepts()[1].sequences() == {"1": (("a",), ("b",))}
    assert cypher("MATCH (s:Sequence) RETURN count(s)")[0][0] == 3
    assert repository.mine(log((3, "a", 1)), 1, name="log", append=True).n_sequences == 3


def test_input_without_ids_adds_cases_once(repository):
    for source in (["a b"], ["a b", "c"], ["a b"], ["a b", "c"]):
        repository.ingest(source, "s", append=True)
    assert written(repository.load("s")) == {"0": "a b", "1": "a b", "2": "c"}
    assert repository.mine(["a b"], 1, name="s", append=True).n_sequences == 3
    repository.ingest(["z"], "s", replace=True)
    for source in (["a b"], {"0": "x", "#0": "y"}, {"0": "z"}, {"0": "z"}, ["w"]):
        repository.ingest(source, "s", append=True)
    expected = {"##0": "z", "##1": "a b", "0": "x z", "#0": "y", "#4": "w"}
    assert written(repository.load("s")) == expected


def test_labels_are_stored_and_the_later_one_counts(repository):
    repository.ingest(log((1, "a", 1), (2, "a", 1)), "s", label=["open", "won"])
    repository.ingest(log((1, "b", 2), (3, "a", 1)), "s", label=["lost", None], append=True)
    repository.ingest(log((2, "b", 2)), "s", append=True)
    assert repository.load("s").labels == ["lost", "won", None]
    repository.mine("s", 2, run="r")
    rows = repository.query("pattern_sequences", run="r", patterns=["a b"])
    assert [row["label"] for row in rows] == ["lost", "won"]


def test_the_order_of_day_and_month_carries_over(repository):
    repository.ingest(log((1, "a", "02/13/2024")), "us")
    repository.ingest(log((1, "b", "03/01/2024")), "us", append=True)
    assert written(repository.load("us")) == {"1": "a b"}

    repository.ingest(log((1, "a", "03/01/2024")), "guess")
    with pytest.raises(InputError, match="appending depends on it"):
        repository.ingest(log((1, "b", "03/02/2024")), "guess", append=True)
    with pytest.raises(InputError, match="Ingest the earlier file again"):
        repository.ingest(log((1, "b", "02/13/2024")), "guess", append=True)
    repository.ingest(log((1, "a", "03/01/2024")), "guess", replace=True, date_order="dmy")
    repository.ingest(log((1, "b", "2024-02-13")), "guess", append=True)
    assert written(repository.load("guess")) == {"1": "a b"}


def test_times_of_different_precision_are_joined():
    for early, late in ((1, 1.5), ("2024-01-01 10:00", "2024-01-01 10:00:00.000000001")):
        parts = [patterngraph.read(log(row)) for row in ((1, "b", late), (1, "a", early))]
        assert written(append(*parts)) == written(append(*parts[::-1])) == {"1": "a b"}


@pytest.mark.parametrize(
    ("before", "rows", "after", "message"),
    [
        ({}, [(1, "b")], {}, "has numbers as times, but the input has no times"),
        ({}, [(1, "b", "2024-01-01")], {}, "the input has dates"),
        ({}, [(1, "b", 2)], {"replace": True}, "either `append` or `replace`"),
    ],
)
def test_what_does_not_fit_is_refused(repository, before, rows, after, message):
    repository.ingest(log((1, "a", 1)), "s", **before)
    with pytest.raises(InputError, match=message):
        repository.ingest(log(*rows), "s", append=True, **after)
    assert repository.datasets()[0]["version"] == 1


def test_jobs_that_append_at_once_lose_nothing(repository):
    repository.ingest(["start"], "s")
    with ThreadPoolExecutor(4) as pool:
        list(pool.map(lambda item: repository.ingest([item], "s", append=True), "abcd"))
    assert sorted(written(repository.load("s")).values()) == [*"abcd", "start"]


def test_a_dataset_of_the_first_release_is_recognised_and_appended_to(repository, cypher):
    repository.ingest(ORDERS)
    cypher(
        """MATCH (:Dataset)-[current:CURRENT]->(v)
        SET current = {}, v = v {.key, .uid, .name, .number, .created, .digest, .sequences, .items,
          .itemsets, .has_case_ids, .has_times, .time_unit}"""
    )
    assert cypher("MATCH (v:Version) RETURN v.digest")[0][0].startswith("250caa3dbff19159")
    assert repository.ingest(ORDERS, append=True)["version"] == 1
    assert (
        repository.ingest(log(("x", "a", "2024-01-01")), "orders", append=True)["sequences"] == 401
    )
