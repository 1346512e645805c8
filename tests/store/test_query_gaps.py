"""`pattern_sequences` keeps to a run's limits on gaps and spans, as its supports do."""

import random
from dataclasses import replace
from fractions import Fraction
from functools import partial
from itertools import accumulate, chain

import numpy as np
import pytest

import patterngraph
from patterngraph.store.queries import library
from tests import reference
from tests.examples import random_sequence

BOUNDS = {"min_gap": (2, 2), "max_gap": (2, 3), "max_span": (0, 5)}
BOUNDS |= {"min_time_gap": (0, 4), "max_time_gap": (4, 12), "max_time_span": (0, 18)}
# For each kind of time: its unit, how step n is stored, and how a limit of n half steps is written.
CLOCKS = {
    "whole": (None, lambda n: n - 7, lambda n: n / 2),
    "tenths": (None, lambda n: (n - 7) / 10, lambda n: f"{5 * n}e-2"),
    "us": ("us", lambda n: 1_700_000_000_000_000 + 60_000_000 * n, lambda n: f"{n / 2}m"),
    "ns": ("ns", lambda n: 1_700_000_000_000_000_001 + n, lambda n: f"{5 * n}e-4us"),
}


def timed(database, times, unit=None):
    return replace(patterngraph.read(database), times=np.array([*chain(*times)]), time_unit=unit)


def keeping_to(gaps, database, times, *patterns):
    return [
        number
        for number, sequence in enumerate(database)
        if all(reference.occurs(sequence, pattern, times[number], gaps) for pattern in patterns)
    ]


@pytest.fixture
def holders(cypher):
    def ask(*patterns):
        rows = cypher(library()["pattern_sequences"].text, run="r", patterns=patterns)
        return [int(row["id"]) for row in rows]

    return ask


@pytest.mark.parametrize("clock", CLOCKS)
def test_any_limits_against_brute_force(repository, holders, clock):
    unit, stored, written = CLOCKS[clock]
    n_narrowed = 0
    for seed, name in enumerate(BOUNDS):
        chance = random.Random(f"{clock} {seed}")
        database = [random_sequence(chance, "abc", 12, 2) for _ in range(14)] + [()]
        steps = [list(accumulate(chance.choices([0, 1, 2, 4], k=len(each)))) for each in database]
        names = [name, *chance.sample(list(BOUNDS), chance.randint(0, 2))]
        drawn = {name: chance.randint(*BOUNDS[name]) for name in names}
        gaps = {name: Fraction(n, 2) if "time" in name else n for name, n in drawn.items()}
        options = {name: written(n) if "time" in name else n for name, n in drawn.items()}
        source = timed(database, [map(stored, each) for each in steps], unit)
        run = repository.mine(source, 3, name="d", replace=True, run="r", kind="closed", **options)
        having = partial(keeping_to, gaps, database, steps)
        mined = list(run.patterns())
        for pattern in chance.sample(mined, min(12, len(mined))):
            found = holders(pattern.events)
            assert (found, len(found)) == (having(pattern.events), pattern.support), options
            n_narrowed += len(found) < len(reference.extent(database, [pattern.events]))
        for count in (1, 1, 2, 2):
            patterns = [random_sequence(chance, "abc", 4) for _ in range(count)]
            assert holders(*patterns) == having(*patterns), options
    assert n_narrowed > 10


@pytest.mark.parametrize(
    ("times", "unit", "limit", "answer"),
    [
        ([(0.1, 0.4), (0.1, 0.41)], None, {"max_time_gap": 0.3}, [0]),
        ([(0.4, 0.7), (0.4, 0.69)], None, {"min_time_gap": 0.3}, [0]),
        # At this size a float's sure digits are its whole part. Halves go to the even number.
        ([(1e14, 1e14 + 2.5), (1e14, 1e14 + 3)], None, {"max_time_gap": 2.5}, [0]),
        ([(1e14, 1e14 + 4), (1e14, 1e14 + 5)], None, {"max_time_span": 3.5}, [0]),
        ([(0.0, 2e6), (0.0, 3e6), (-1e20, 0.0)], None, {"max_time_gap": 2_400_000}, [0]),
        ([(0.0, 1e5), (0.0, 1e6), (-1e20, 0.0)], None, {"max_time_gap": 9}, [0]),
        ([(0, 10**16 + 1), (0, 10**16 + 2)], "ns", {"max_time_gap": "10000000.000000001s"}, [0]),
        ([(0, 1), (0, 10**15)], "us", {"max_time_span": "1e30w"}, [0, 1]),
        ([(5, 5), (5, 6)], "us", {"max_time_gap": 0}, [0]),
    ],
)
def test_times_are_compared_exactly(repository, holders, times, unit, limit, answer):
    source = timed(["a b"] * len(times), times, unit)
    run = repository.mine(source, 1, name="d", run="r", kind="frequent", **limit)
    assert holders(["a", "b"]) == answer
    assert [each.support for each in run.patterns() if len(each.events) == 2] == [len(answer)]


def test_an_item_that_looks_like_a_limit_is_none(repository, holders):
    odd = ['"max_gap": 1, ', 'x"max_span', '", "min_gap": 9}', "max_time_gap", '\\"max_gap\\": 1']
    database = [["a", "x", "b"], ["a", "b"], ["a", "x", "x", "b"], odd]
    repository.mine(database, 1, name="d", run="r", kind="closed", exclude=odd)
    assert holders(["a", "b"]) == [0, 1, 2]
    repository.mine("d", 1, run="r", kind="closed", exclude=odd, max_gap=2)
    assert holders(["a", "b"]) == [0, 1]


def test_any_occurrence_counts_and_each_pattern_has_its_own(repository, holders):
    database = ["a x x a b", "a x b", "c d x a b"]
    repository.mine(database, 1, name="d", run="r", kind="maximal", contiguous=True)
    assert holders(["a", "b"]) == [0, 2]
    assert holders(["a", "b"], ["c", "d"]) == [2]
    assert holders([]) == holders() == [0, 1, 2]
