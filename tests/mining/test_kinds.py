"""Every kind of pattern, with filters, top-k and gaps, against the definitions."""

import hashlib
import random
from dataclasses import replace
from itertools import accumulate

import numpy as np
import pytest

import patterngraph
from patterngraph import BudgetError, InputError
from patterngraph.mining import scheduler, tasks
from patterngraph.mining.kernel import index
from tests import reference
from tests.examples import DATA, expected, random_case, random_filters
from tests.reference import parse

KINDS = ["frequent", "closed", "maximal", "generators"]


def mined(database, min_support, kind, **options):
    run = patterngraph.mine(database, min_support, kind=kind, **options)
    found = {pattern.events: pattern.support for pattern in run.patterns()}
    assert len(found) == run.n_patterns
    return found


def answer(**supports):
    return {parse(text)[0]: support for text, support in supports.items()}


@pytest.mark.parametrize("kind", ["frequent", "maximal", "generators"])
def test_random_databases(kind, monkeypatch):
    for seed in range(400):
        monkeypatch.setattr(index, "GRID_CELLS", (0, 10, 1000)[seed % 3])
        database, min_support = random_case(seed)
        wanted = reference.patterns_of(kind, database, min_support)
        assert mined(database, min_support, kind) == wanted, seed


@pytest.mark.parametrize("kind", ["maximal", "generators"])
def test_events_far_apart_in_long_sequences(kind):
    """Each sequence has padding of its own, which is frequent only thanks to one more sequence."""
    for seed in range(150):
        (database, _), chance = random_case(seed), random.Random(seed)
        padded = [
            [e for event in each for e in [f"x{n}"] * chance.choice([0, 1, 31, 63, 70]) + [event]]
            for n, each in enumerate(database)
        ]
        padded += [[f"x{n}"] for n in range(len(database))]
        if len(database) > 1:
            found = {p: s for p, s in mined(padded, 2, kind).items() if p[0][0][0] != "x"}
            assert found == reference.patterns_of(kind, [*database, ()], 2), seed


@pytest.mark.parametrize("kind", KINDS)
def test_filters_and_top_select_from_the_kind_however_the_work_is_shared(kind, monkeypatch):
    for seed in range(200):
        monkeypatch.setattr(tasks, "SLICE", 1 if seed % 3 == 0 else 10**6)
        (database, min_support), chance = random_case(seed), random.Random(seed)
        filters, top = random_filters(chance, min_support), chance.choice([None, 1, 3, 10])
        everything = reference.patterns_of(kind, database, min_support)
        wanted = {p: s for p, s in everything.items() if reference.passes(p, s, filters)}
        found = mined(database, min_support, kind, top=top, threads=4, **filters)
        assert found == reference.top(wanted, top), seed


@pytest.mark.parametrize("kind", KINDS)
def test_sharing_the_work_after_every_node_keeps_the_order(kind, monkeypatch):
    monkeypatch.setattr(tasks, "SLICE", 1)
    for seed in range(60):
        database, min_support = random_case(seed)
        given = patterngraph.read(database).sequences
        alone, shared = (
            scheduler.search_all(given, min_support, scheduler.SearchOptions(kind, threads=n))
            for n in (1, 4)
        )
        assert shared.steps.lists() == alone.steps.lists() == sorted(alone.steps.lists()), seed
        assert shared.supports.tolist() == alone.supports.tolist()


@pytest.mark.parametrize("kind", ["frequent", "closed", "maximal"])
def test_gaps(kind):
    for seed in range(200):
        (database, min_support), chance = random_case(seed), random.Random(seed)
        times = [list(accumulate(chance.choices([0, 1, 2, 5], k=len(each)))) for each in database]
        bounds = {"min_gap": (1, 2), "max_gap": (2, 3), "max_span": (0, 4)}
        bounds |= {"min_time_gap": (0, 2), "max_time_gap": (2, 6), "max_time_span": (0, 9)}
        names = chance.sample(sorted(bounds), chance.randint(1, 3))
        gaps = {name: chance.randint(*bounds[name]) for name in names}
        filters, top = ({}, None) if seed % 4 else (random_filters(chance, min_support), 4)
        timed = replace(patterngraph.read(database), times=np.concatenate(times).astype(int))
        everything = reference.patterns_of(kind, database, min_support, times, gaps)
        wanted = {p: s for p, s in everything.items() if reference.passes(p, s, filters)}
        found = mined(timed, min_support, kind, top=top, **gaps, **filters)
        assert found == reference.top(wanted, top), seed


def test_gaps_across_the_borders_of_blocks():
    for seed in range(40):
        chance = random.Random(seed)
        sequence = chance.choices("xxxxxxxxxxxxabc", k=200)
        low, high = sorted(chance.choices([1, 2, 30, 63, 64, 65, 130], k=2))
        options = {"min_gap": low, "max_gap": high, "max_span": 135, "max_length": 3}
        positions = [position for position, item in enumerate(sequence) if item != "x"]
        paths = level = [(position,) for position in positions]
        for _ in range(2):
            level = [(*p, q) for p in level for q in positions if low <= q - p[-1] <= high]
            paths = paths + [path for path in level if path[-1] - path[0] <= 135]
        wanted = {tuple((sequence[position],) for position in path): 1 for path in paths}
        assert mined([sequence], 1, "frequent", exclude="x", **options) == wanted, seed


def test_worked_answers():
    figure = parse("CBCAC, CBACCCA, ACACCAAA, CAC")
    assert [len(mined(figure, 1, kind)) for kind in ("frequent", "generators")] == [92, 16]
    itemsets = parse("(bc)a(abc)d, a(ac)c, cad(acd)")
    assert mined(itemsets, 3, "maximal") == answer(**{"a(ac)": 3, "cc": 3})
    assert len(mined(parse("(pq)r, (pq)r"), 2, "frequent")) == 7
    assert mined(parse("axxab, ab"), 2, "closed", max_gap=1) == answer(ab=2)
    assert mined(parse("abc, axbc"), 2, "frequent", contiguous=True) == answer(a=2, b=2, c=2, bc=2)
    assert mined(parse("abc, abc, ab"), 2, "closed", min_length=3) == answer(abc=2)
    assert mined(parse("axyc, axyc"), 2, "closed", min_time_gap=None, max_gap=3) == answer(axyc=2)
    rows = [(1, "a", 0), (1, "b", 5), (2, "a", 0), (2, "b", 50)]
    log = [dict(zip(("case", "event", "time"), row, strict=True)) for row in rows]
    assert mined(log, 1, "frequent", max_time_gap=10) == answer(a=2, b=2, ab=1)


def test_dense_data_whose_frequent_patterns_cannot_be_listed():
    items = [str(number) for number in range(40)]
    for sequence in (items, [items]):
        database = [sequence, sequence, ["other"]]
        with pytest.raises(BudgetError, match="more than 5,000 frequent patterns"):
            mined(database, 2, "frequent", max_patterns=5000)
        assert len(mined([*database, sequence], 1, "generators")) == 41
        assert (
            len(mined(database, 2, "maximal")) == len(mined(database, None, "closed", top=1)) == 1
        )
    with pytest.raises(BudgetError, match="patterns to filter"):
        mined([items, items], 2, "frequent", min_length=2, ends_with="0", max_patterns=10)
    assert len(mined([items, items], 2, "frequent", min_length=39)) == 41
    assert mined([items, items], None, "frequent", top=5, require="absent") == {}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"max_gap": 2}, "partial orders are not defined"),
        ({"contiguous": True, "kind": "generators"}, "generators are not defined"),
        ({"max_gap": "30m", "kind": "closed"}, "use `max_time_gap`"),
        ({"max_time_gap": 5, "kind": "closed"}, "needs times"),
        ({"min_gap": 3, "max_gap": 2, "kind": "closed"}, "more than the maximum"),
        ({"min_length": 3, "max_length": 2}, "more than `max_length`"),
        ({"require": "a", "exclude": ["a"]}, "both asked for and excluded"),
        ({"min_support": 2, "max_support": "50%"}, "below the minimum"),
        ({"top": 0}, "1 or more"),
        ({"top": 3, "kind": "maximal"}, "depends on `min_support`"),
        ({"with_generators": True, "kind": "closed"}, "`kind='generators'`"),
    ],
)
def test_what_makes_no_sense_is_refused(options, message):
    with pytest.raises(InputError, match=message):
        patterngraph.mine(["a b", "a"], **options)


@pytest.mark.parametrize(
    "row",
    expected("expected-patterns.tsv"),
    ids=lambda row: row and f"{row['file']}-{row['min_support']}-{row['kind']}",
)
def test_public_data(row, tmp_path):
    run = patterngraph.mine(DATA / row["file"], row["min_support"], kind=row["kind"])
    assert run.n_patterns == int(row["count"])
    if row["digest"] != "-":
        run.export(tmp_path / "out.spmf")
        lines = sorted((tmp_path / "out.spmf").read_bytes().splitlines(keepends=True))
        assert hashlib.sha256(b"".join(lines)).hexdigest()[:16] == row["digest"]
