"""Inputs for the tests: seeded random ones, and the public data sets where they are at hand."""

import csv
import os
import random
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[1]
ORDERS = ROOT / "examples" / "orders.csv"
DATA = Path(os.environ.get("PATTERNGRAPH_TEST_DATA", ROOT.parent / "shared" / "data"))
needs_data = pytest.mark.skipif(not DATA.is_dir(), reason="PATTERNGRAPH_TEST_DATA names no folder")

# Names that are markup, Cypher, formulas, quotes, terminal codes and other scripts.
AWKWARD = [
    "<img src=x onerror=alert(1)>",
    "</script><b>&amp;",
    "'}) DETACH DELETE n //",
    '=1+1 "quoted" \\N (a, b)',
    "\x1b[31mred\nline",
    "注文 заказ طلب 🙂",
]


def expected(table):
    """The rows of a table of right answers that comes with the data."""
    if not DATA.is_dir():
        return [pytest.param(None, marks=needs_data)]
    with (DATA / table).open() as file:
        return list(csv.DictReader(file, delimiter="\t"))


def random_sequence(chance, items, longest, widest=1):
    events, size = [], chance.randint(1, longest)
    while size > 0:
        events.append(tuple(sorted(set(chance.choices(items, k=chance.randint(1, widest))))))
        size -= len(events[-1])
    return tuple(events)


def random_case(seed):
    """A small database and a support. It may have itemsets, repeats, duplicates and empty rows."""
    chance = random.Random(seed)
    items, widest = "abcde"[: chance.randint(2, 5)], chance.choice([1, 1, 2, 3])
    database = [random_sequence(chance, items, 8, widest) for _ in range(chance.randint(1, 7))]
    database += chance.choices([*database, ()], k=chance.randint(0, 2))
    chance.shuffle(database)
    return database, chance.randint(1, min(3, len(database)))


def extent_of(concept):
    return frozenset(map(int, concept.sequences()))


def random_filters(chance, min_support):
    first, second, third = chance.sample("abcz", 3)
    choices = {
        "min_length": chance.randint(1, 3),
        "max_length": chance.randint(3, 4),
        "max_support": min_support + chance.randint(0, 2),
        "require": chance.choice([[first], [first, second]]),
        "exclude": [third],
        "starts_with": first,
        "ends_with": second,
    }
    return dict(chance.sample(sorted(choices.items()), chance.randint(0, 2)))


def random_intervals(seed):
    """A small log and a support. Activities touch, nest, overlap themselves, and go on."""
    chance = random.Random(seed)
    items, horizon = "abcd"[: chance.randint(1, 4)], chance.choice([3, 5, 9])

    def activity():
        start = chance.randint(0, horizon)
        end = start + chance.choice([0, 0, 1, 1, 2, 5])
        times = chance.choices([(start, end), (None, end), (start, None)], [10, 1, 1])[0]
        return [(item, *times) for item in chance.choices(items, k=chance.choice([1, 1, 1, 2]))]

    log = [
        tuple(each for _ in range(chance.randint(1, 6)) for each in activity())
        for _ in range(chance.randint(1, 6))
    ]
    log += chance.choices(log, k=chance.randint(0, 1))
    return log, chance.randint(1, min(3, len(log)))


def span_rows(log):
    """As records with two times."""
    return [
        {"case": str(number), "activity": activity, "start": start, "end": end}
        for number, case in enumerate(log)
        for activity, start, end in case
    ]
