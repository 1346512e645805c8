import random
from dataclasses import dataclass
from itertools import pairwise

import concepts as fca
import pytest

import patterngraph
from patterngraph import InputError, Predicate
from tests import reference
from tests.examples import extent_of, random_case, random_sequence
from tests.lattice.checks import PLANS, check_lattice, plain
from tests.reference import lattices, parse

TABLE_1 = parse("AGT, GCG, TCA, TGCA")
every_plan = pytest.mark.parametrize(
    "plan", PLANS, ids=lambda plan: "".join(map(str, plan.values()))
)


def table(**plan):
    return {
        "".join(str(n + 1) for n in sorted(extent_of(concept))): concept
        for concept in patterngraph.mine(TABLE_1, **plan).concepts()
    }


@pytest.mark.parametrize(
    ("plan", "answers", "singles"),
    [
        (
            {"description": "mcs"},
            {"124": "G", "134": "A, T", "234": "C", "14": "A, G, T", "24": "GC", "34": "TCA"},
            "124",
        ),
        ({"description": "kcs", "k": 2}, {"24": "GC", "34": "CA, TA, TC"}, "124"),
        ({"description": "kcs", "k": 3}, {"34": "TCA"}, "124"),
        ({"description": "pcs"}, {"34": "T"}, "1234"),
    ],
)
def test_galactic_table_1(plan, answers, singles):
    found = table(**plan)
    assert found.keys() == {*answers, *singles}
    assert all(list(found[name].patterns) == parse(text) for name, text in answers.items())


def test_a_concept_with_no_description_keeps_its_selectors():
    found = table(description="kcs", k=2, strategy="aas")
    assert {
        name: " ".join(map(str, concept.predicates))
        for name, concept in found.items()
        if not concept.patterns
    } == {"124": "G", "134": "A T", "234": "C", "14": "A G T"}
    assert found["4"].id == table(description="kcs", k=2)["4"].id


def test_simple_finds_what_removing_one_sequence_would_not():
    run = patterngraph.mine(parse("AB, AB, CD, CD"), description="mcs")
    assert [concept.support for concept in run.concepts()] == [2, 2]


def cases(count):
    for seed in range(count):
        chance = random.Random(seed)
        yield *random_case(seed), [random_sequence(chance, "abcz", 8, 2) for _ in range(5)]


def check_descriptions(found, database, plan):
    for extent, concept in found.items():
        described = plain(concept.predicates[: len(concept.patterns)])
        assert sorted(described) == sorted(lattices.describe(database, extent, **plan))


@every_plan
def test_simple_gives_the_whole_lattice(plan):
    for database, support, strangers in cases(40):
        run = patterngraph.mine(database, support, **plan)
        found = check_lattice(run, database, strangers)
        assert found.keys() == lattices.whole_lattice(database, support, **plan)
        assert all(len(c.predicates) == len(c.patterns) for c in found.values())
        check_descriptions(found, database, plan)


@every_plan
def test_aas(plan):
    for database, support, strangers in cases(40):

        def selectors(extent, database=database):
            description = lattices.describe(database, extent, **plan)
            return lattices.augmented(database, description, plan.get("within"))

        found = check_lattice(
            patterngraph.mine(database, support, strategy="aas", **plan), database, strangers
        )
        top = {frozenset(range(len(database)))}
        assert found.keys() | top == lattices.next_priority_concept(database, support, selectors)
        check_descriptions(found, database, plan)


@every_plan
def test_the_filter_by_entropy(plan):
    for number, (database, support, _) in enumerate(cases(25)):
        chance, strategy = random.Random(number), ("simple", "aas")[number % 2]
        labels, bits = (
            ["x", *chance.choices(["x", "y", "z", None], k=len(database) - 1)],
            number % 3 / 2,
        )
        labelled = patterngraph.read(database)
        labelled = labelled.with_column("label", labels)

        def selectors(extent, database=database, strategy=strategy):
            if strategy == "simple":
                return lattices.all_predicates(database, **plan)
            description = lattices.describe(database, extent, **plan)
            return lattices.augmented(database, description, plan.get("within"))

        def passes(subset, labels=labels, bits=bits):
            return lattices.entropy(labels[n] for n in subset) <= bits + 1e-9

        run = patterngraph.mine(labelled, support, strategy=strategy, max_entropy=bits, **plan)
        assert check_lattice(run, database).keys() | {frozenset(range(len(database)))} == (
            lattices.next_priority_concept(database, support, selectors, passes)
        )


class Everything:
    def passes(self, selectors):
        return [True] * len(selectors.predicates)


def test_mcs_with_simple_is_the_completed_lattice_of_the_closed_sequences():
    for database, support, _ in cases(60):
        whole = patterngraph.mine(database, support, complete=True).concepts()
        for filters in ([], [Everything()]):  # a filter takes it through the constraints
            run = patterngraph.mine(database, support, description="mcs", filters=filters)
            assert run.concepts() == whole
            closed = {p: len(extent) for p, extent in reference.closed(database, support).items()}
            assert {each.events: each.support for each in run.patterns()} == closed


@dataclass
class Whim:
    """Other selectors for every extent, of all three kinds."""

    seed: int

    def choose(self, extent):
        chance = random.Random(f"{self.seed} {sorted(extent)}")
        placements = [{}, {}, {"window": 2}, {"window": 3}, {"at_start": True}]
        return [
            Predicate(random_sequence(chance, "abcz", 2, 2), **chance.choice(placements))
            for _ in range(8)
        ]

    def selectors(self, concept):
        return self.choose(map(int, concept.sequences()))


class Neighbours:
    def predicates(self, database, min_support):
        return [Predicate(pair, window=2) for sequence in database for pair in pairwise(sequence)]


def test_any_strategy_gives_a_lattice():
    for number, (database, support, strangers) in enumerate(cases(150)):
        whim, plan = Whim(number), [*PLANS, {"description": Neighbours()}][number % 9]
        run = patterngraph.mine(database, support, strategy=whim, **plan)
        assert check_lattice(run, database, strangers).keys() | {
            frozenset(range(len(database)))
        } == (
            lattices.next_priority_concept(database, support, lambda e, w=whim: plain(w.choose(e)))
        )
        for concept in run.concepts()[:3]:
            for sequence in strangers:
                fits = bool(lattices.holders([sequence], plain(concept.predicates)))
                explanation = concept.partial_order.explain(sequence)
                assert explanation.compatible == (explanation.reason is None) == fits


def test_a_description_of_ones_own():
    run = patterngraph.mine(["a b c", "a b x c", "b c"], description=Neighbours())
    assert [[*map(str, concept.predicates)] for concept in run.concepts()[:2]] == [
        ["a b [within 2]"],
        ["b c [within 2]"],
    ]


@every_plan
@pytest.mark.parametrize("strategy", ["simple", "aas"])
def test_the_concepts_package_finds_the_same_lattice_in_the_context(plan, strategy, tmp_path):
    database = patterngraph.generate(sequences=14, items=5, events=4, event_size=1.3).database
    run = patterngraph.mine(database, 1, strategy=strategy, **plan)
    run.export(tmp_path / "context.cxt")
    theirs = fca.load_cxt(tmp_path / "context.cxt", encoding="utf-8").lattice
    stored = [each for each in theirs if each.extent and each.intent]
    extents = {concept.id: tuple(concept.sequences()) for concept in run.concepts()}
    assert {extents[c.id]: {extents[id] for id in c.predecessor_ids} for c in run.concepts()} == {
        each.extent: {above.extent for above in each.upper_neighbors if above.intent}
        for each in stored
    }


def test_pictures_say_where_patterns_must_lie():
    (concept,) = patterngraph.mine(["a b c", "a b d"], 2, description="pcs").concepts()
    assert str(concept.partial_order).endswith("At start: a b")
    assert "At start: a b" in concept.to_svg()
    assert (
        concept.partial_order.explain("x a b").reason == "The sequence does not have a b at start."
    )


class Wrong:
    def predicates(self, database, min_support):
        return ["a b"]

    def selectors(self, concept):
        return ["a"]

    def passes(self, selectors):
        return []


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"description": "lcs"}, "one of mcs"),
        ({"description": Neighbours}, "an object"),
        ({"strategy": "best"}, "one of simple"),
        ({"filters": [len]}, "`passes`"),
        ({"k": 2}, "kcs"),
        ({"description": "kcs", "k": 0}, "1 or more"),
        ({"description": "wcs"}, "`within`"),
        ({"max_entropy": 1}, "`label`"),
        ({"max_entropy": float("nan")}, "from 0 to 63"),
        ({"description": "pcs", "min_length": 2}, "`min_length`"),
        ({"description": Wrong()}, "Predicates"),
        ({"strategy": Wrong()}, "Predicates"),
        ({"filters": [Wrong()]}, "each selector"),
    ],
)
def test_mistakes(options, message):
    with pytest.raises(InputError, match=message):
        patterngraph.mine(["a b", "b"], 1, **options)
