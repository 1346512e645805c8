"""The Cypher files on long sequences and long patterns, where a square would exhaust the heap."""

import random

import pytest

from patterngraph import Predicate
from patterngraph.store.queries import library
from patterngraph.store.server.favourites import PRESETS
from tests import reference
from tests.examples import random_sequence
from tests.lattice.checks import plain
from tests.reference import lattices

LONG = 10_000


@pytest.fixture
def ask(cypher):
    def run(name, **parameters):
        return cypher(library()[name].text, run="r", **parameters)

    return run


def ids(rows):
    return [row["id"] for row in rows]


def events_of(lists):
    return tuple(map(tuple, lists))


class Only:
    """A description with given predicates."""

    def __init__(self, *predicates):
        self.given = predicates

    def predicates(self, database, min_support):
        return self.given


def test_a_case_of_100_000_events(repository, ask):
    case = (("a",), ("b", "c")) * 49_999 + (("d",), ("a",))
    run = repository.mine([case, "a d", "d a", "d b"], 2, name="d", run="r")
    (concept,) = (each for each in run.concepts() if each.patterns == ((("d",), ("a",)),))
    assert concept.sequences() == {"0": case, "2": (("d",), ("a",))}
    assert ids(ask("pattern_sequences", patterns=[["d", "a"]])) == ["0", "2"]
    (row,) = ask("closure", patterns=[["d", "a"]])
    assert (row["id"], row["exact"], row["matches"]) == (concept.id, True, 2)


def test_a_long_case_under_gaps(repository, ask):
    database = [["a", "x"] * LONG + ["a", "b"], ["a", "x"] * LONG + ["b"], ["a", "b"]]
    repository.mine(database, 3, name="d", run="r", kind="closed", max_gap=1, max_span=5)
    assert ids(ask("pattern_sequences", patterns=[["x", "a", "x", "a", "b"]])) == ["0"]


@pytest.mark.parametrize("place", [{}, {"at_start": True}, {"window": LONG}], ids=str)
def test_a_long_pattern(repository, ask, cypher, place):
    case = (*((f"i{n % 2000}",) for n in range(LONG - 1)), ("y", "z"))
    description = Only(Predicate(case, **place))
    run = repository.lattice([case, case], 2, name="d", run="r", description=description)
    (id,) = run.concepts().ids
    assert [events_of(row["pattern"]) for row in ask("patterns")] == [case]
    assert ids(ask("sequences", id=id)) == ["0", "1"]
    assert ids(ask("closure", patterns=[case])) == [id]
    rows = ask("compatible", sequences=[case[1:], case], most_specific=True)
    assert [(row["sequence"], row["id"]) for row in rows] == [(1, id)]
    if not place:
        assert [events_of(row["pattern"]) for row in ask("patterns_with", items=["z"])] == [case]
        assert (ids(ask("before", a="i7", b="z")), ask("before", a="z", b="i7")) == ([id], [])
        assert (ids(ask("unordered", a="y", b="z")), ask("unordered", a="z", b="i7")) == ([id], [])
        (values,) = cypher(PRESETS)
        assert events_of(values["patterns"][0]) == case


def test_the_contrast_and_the_fields_of_a_long_concept(repository, ask):
    case = tuple((f"i{n % 50}",) for n in range(LONG))
    options = {"label": ["x", "x", "y"], "description": Only(Predicate(case))}
    repository.lattice([case, case, "a"], 2, name="d", run="r", **options)
    (best,) = ask("contrast", limit=1)
    (fields,) = ask("concepts", ids=[best["id"]])
    assert events_of(best["patterns"][0]) == events_of(fields["patterns"][0]) == case


def test_a_long_sequence_of_many_items_is_matched_as_by_brute_force(repository, ask):
    """Its table of next events would be too large, so this goes through the index."""
    chance = random.Random(0)
    rare = [f"i{n}" for n in range(3000)]
    database = [random_sequence(chance, "abcde", 7, 3) for _ in range(12)]
    database += [((item,),) for item in rare[:1500]] * 2
    concepts = list(repository.mine(database, 2, name="d", run="r").concepts())

    def long():
        events = [(item,) for item in chance.choices(rare, k=LONG)]
        few = random_sequence(chance, "abcde", 16, 3)
        for at, event in zip([0, *chance.sample(range(LONG), len(few)), -1], few * 3, strict=False):
            events[at] = event
        return events

    def fitting(*sequences):
        short = [[event for event in each if event[0] < "i"] for each in sequences]
        shared = set.intersection(*({event[0] for event in each} for each in sequences))
        return [
            each.id
            for each in concepts
            if each.patterns[0][0][0] in shared - {*"abcde"}
            or len(reference.extent(short, each.patterns)) == len(short)
        ]

    sequences = [long(), long()]
    rows = ask("compatible", sequences=sequences, most_specific=False)
    for number, sequence in enumerate(sequences):
        assert ids(row for row in rows if row["sequence"] == number) == fitting(sequence)
    both = ids(ask("compatible_with_all", sequences=sequences, most_specific=False))
    assert both == fitting(*sequences)
    assert 1400 < len(both) < len(concepts)


@pytest.mark.parametrize("within", [2, 3, 5])
def test_windows_anywhere_in_a_sequence(repository, ask, within):
    chance = random.Random(within)
    database = [random_sequence(chance, "abc", 5, 2) for _ in range(8)]
    run = repository.lattice(database, 2, name="d", run="r", description="wcs", within=within)
    strangers = [random_sequence(chance, "abcwxyz", 40, 2) for _ in range(25)]
    rows = ask("compatible", sequences=strangers, most_specific=False)
    assert {(row["sequence"], row["id"]) for row in rows} == {
        (number, concept.id)
        for concept in run.concepts()
        for number in lattices.holders(strangers, plain(concept.predicates))
    }


def test_a_wide_window_in_a_long_sequence(repository, ask):
    near, far = (["a"] * LONG + ["x"] * n + ["b"] for n in (LONG - 2, LONG - 1))
    description = Only(Predicate("a b", window=LONG))
    run = repository.lattice([near, far, "a b"], 2, name="d", run="r", description=description)
    (id,) = (each.id for each in run.concepts() if each.support == 2)
    assert ids(ask("sequences", id=id)) == ["0", "2"]
    rows = ask("compatible", sequences=[near, far], most_specific=False)
    assert [row["sequence"] for row in rows if row["id"] == id] == [0]
