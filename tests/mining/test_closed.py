import random

import numpy as np
import pytest

import patterngraph
from patterngraph.mining import scheduler
from patterngraph.mining.support import TooLow, choose_support, descend
from tests import reference
from tests.examples import random_case, random_sequence
from tests.reference import parse


def mined(database, min_support, **options):
    run = patterngraph.mine(database, min_support, kind="closed", **options)
    found = {pattern.events: pattern.support for pattern in run.patterns()}
    assert len(found) == run.n_patterns
    return found


def by_definition(database, min_support):
    return {p: len(extent) for p, extent in reference.closed(database, min_support).items()}


def test_random_databases_give_the_closed_sequences_of_the_definition():
    for seed in range(800):
        database, min_support = random_case(seed)
        assert mined(database, min_support) == by_definition(database, min_support), seed


def test_events_far_apart_in_long_sequences():
    """Padding, frequent only thanks to sequences of its own, pushes events over block borders."""
    for seed in range(300):
        (database, _), chance = random_case(seed), random.Random(seed)
        padded = [
            [
                e
                for event in sequence
                for e in [(f"x{n}",)] * chance.choice([0, 1, 31, 63, 70, 260]) + [event]
            ]
            for n, sequence in enumerate(database)
        ]
        padded += [[(f"x{n}",)] for n in range(len(database))]
        if len(database) > 1:
            found = {p: s for p, s in mined(padded, 2).items() if p[0][0][0] != "x"}
            assert found == by_definition(database, 2), seed


@pytest.mark.parametrize(
    ("database", "answer"),
    [
        ("xaby, ab, zab", {"ab": 3}),
        ("(pq)r, (pq)r", {"(pq)r": 2}),
        ("k, k, j", {"k": 2}),
        ("acdefghijklmb, anopqrstuvwxb", {"ab": 2}),
        (f"{'a' * 1500}, {'a' * 1500}", {"a" * 1500: 2}),
    ],
    ids=lambda value: str(value)[:20],
)
def test_cases_that_other_miners_get_wrong(database, answer):
    assert mined(parse(database), 2) == {parse(text)[0]: count for text, count in answer.items()}


@pytest.mark.parametrize("size", [40, 1000])
def test_copies_of_many_different_items_have_one_closed_sequence(size):
    items = tuple(str(number) for number in range(size))
    for sequence in (tuple((item,) for item in items), (items,)):
        assert mined([sequence, sequence], 2) == {sequence: 2}


@pytest.mark.parametrize("step", [1 / 2, 3 / 4, 7 / 8])
@pytest.mark.parametrize("low", [1, 9, 40])
@pytest.mark.parametrize("answer", [1, 2, 10, 39, 40, 41])
def test_descending_ends_at_the_lowest_support_that_fits(step, low, answer):
    fits = dict(descend(lambda s: s if s >= answer else TooLow(s), 40, low, step))
    assert min(fits, default=41) == max(low, answer)


def test_the_chosen_support_is_the_lowest_within_the_target():
    for seed in range(150):
        chance = random.Random(seed)
        database = [random_sequence(chance, "abc", 7) for _ in range(chance.randint(1, 25))]
        supports = np.array(list(by_definition(database, 1).values()))
        target = chance.randint(1, 12)
        fitting = [s for s in range(1, len(database) + 1) if (supports >= s).sum() <= target]
        chosen = choose_support(
            patterngraph.read(database).sequences, scheduler.SearchOptions(), target
        )
        assert chosen == min(fitting, default=len(database)), seed
