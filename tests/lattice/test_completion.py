import random
import re
from itertools import combinations

import pytest

import patterngraph
from patterngraph import BudgetError, InputError
from tests import reference
from tests.examples import (
    DATA,
    ORDERS,
    expected,
    extent_of,
    needs_data,
    random_case,
    random_filters,
    random_sequence,
)
from tests.lattice.checks import check_lattice
from tests.reference import lattices


def test_small_random_databases():
    for seed in range(100):
        database, support = random_case(seed)
        run = patterngraph.mine(database, support, complete=True)
        found, pairs = check_lattice(run, database), reference.valid_pairs(database, support)
        assert found.keys() == lattices.whole_lattice(database, support)
        assert {each.events for each in run.patterns()} == set(reference.closed(database, support))
        for extent, concept in found.items():
            assert set(concept.patterns) == reference.intent(database, extent)
            assert concept.valid_pair == (extent in pairs)


@pytest.mark.parametrize("seed", range(3))
def test_databases_with_several_words_and_many_duplicates(seed):
    chance = random.Random(seed)
    database = [random_sequence(chance, "abcd", 6, 1 + seed % 2) for _ in range(100)]
    database += chance.choices(database[:9], k=200)
    extents = set(reference.closed(database, 40).values())
    while more := {a & b for a, b in combinations(extents, 2) if len(a & b) >= 40} - extents:
        extents |= more
    assert check_lattice(patterngraph.mine(database, 40, complete=True), database).keys() == extents


def test_every_two_concepts_have_a_meet_and_a_join():
    for seed in range(60):
        database, _ = random_case(seed)
        concepts = patterngraph.mine(database, 1, complete=True).concepts()
        above = {c.id: {c.id, "top", *c.ancestors().ids} for c in concepts}
        above |= {"top": {"top"}, "bottom": {*above, "top", "bottom"}}
        below = {id: {other for other in above if id in above[other]} for id in above}
        for one, other in combinations(above, 2):
            assert above[one] & above[other] in above.values()
            assert below[one] & below[other] in below.values()


def test_ids_and_order_depend_on_neither_rows_nor_threads():
    database = list(patterngraph.generate(sequences=80, items=8, events=5, event_size=1).database)
    run = patterngraph.mine(database, 2, complete=True, threads=1)
    assert list(run.concepts()) == list(
        patterngraph.mine(database[::-1], 2, complete=True).concepts()
    )
    assert set(patterngraph.mine(database, 2).concepts().ids) == {
        concept.id for concept in run.concepts() if concept.valid_pair
    }


def test_filters_select_from_the_whole_lattice():
    for seed in range(80):
        database, support = random_case(seed)
        filters = random_filters(random.Random(seed), support)
        concepts = list(patterngraph.mine(database, support, complete=True, **filters).concepts())
        kept = {
            extent
            for extent in lattices.whole_lattice(database, support)
            if reference.passes_concepts(reference.intent(database, extent), len(extent), filters)
        }
        extents = {concept.id: extent_of(concept) for concept in concepts}
        assert set(extents.values()) == kept
        pairs = reference.valid_pairs(database, support)
        for concept in concepts:
            assert concept.valid_pair == (extents[concept.id] in pairs)
            above = {extents[id] for id in concept.predecessor_ids}
            assert above == reference.immediate_predecessors(extents[concept.id], kept)


def test_generators_belong_to_the_valid_pairs():
    whole = patterngraph.mine(ORDERS, 20, complete=True, with_generators=True)
    pairs = patterngraph.mine(ORDERS, 20, with_generators=True)
    assert whole.n_concepts > pairs.n_concepts
    theirs = {concept.id: concept.generators() for concept in pairs.concepts()}
    assert all(c.generators() == theirs.get(c.id, []) for c in whole.concepts())


def test_another_miners_results_are_completed_alike(tmp_path):
    database = patterngraph.generate(sequences=70, items=6, events=4, event_size=1).database
    patterngraph.mine(database, 3, kind="closed").export(tmp_path / "c.spmf", with_sequences=True)
    run = patterngraph.mine(tmp_path / "c.spmf", from_closed=True, complete=True)
    ours = patterngraph.mine(database, 3, complete=True)
    assert list(run.concepts()) == list(ours.concepts())
    assert [*map(extent_of, run.concepts())] == [*map(extent_of, ours.concepts())]


@pytest.mark.parametrize("limit", [{"max_concepts": 300}, {"max_patterns": 200}])
@pytest.mark.parametrize(
    "plan", [{"complete": True}, {"description": "wcs", "within": 4}, {"strategy": "aas"}]
)
def test_past_the_budget_the_error_names_a_support_that_fits(plan, limit):
    database = patterngraph.generate(sequences=90, items=8, events=6, event_size=1).database
    with pytest.raises(BudgetError, match="At support 1, the") as error:
        patterngraph.mine(database, 1, **plan, **limit)
    support, count = re.search(r"support=(\d+)` would fit, with (\S+)", str(error.value)).groups()
    assert (
        patterngraph.mine(database, support, **plan, **limit).n_concepts
        == int(count.replace(",", ""))
        > 30
    )


def test_the_chosen_support_is_the_lowest_within_the_limit():
    database = patterngraph.generate(sequences=90, items=8, events=6, event_size=1).database
    for limit in (1, 7, 100, 999):
        run = patterngraph.mine(database, complete=True, max_concepts=limit)
        same, more = (
            patterngraph.mine(database, run.min_support - n, complete=True) for n in (0, 1)
        )
        assert run.concepts() == same.concepts()
        assert run.n_concepts <= limit < more.n_concepts


def test_a_lattice_of_just_the_limit_is_built():
    assert patterngraph.mine(["a", "b", "a b"], 1, complete=True, max_concepts=3).n_concepts == 3


def test_a_lattice_of_many_predicates_is_approached_by_halves(monkeypatch):
    database = patterngraph.generate(sequences=40, items=8, events=5, event_size=1).database
    direct = patterngraph.mine(database, 2, complete=True).concepts()
    monkeypatch.setattr("patterngraph.lattice.building.MODEST", 10)
    assert patterngraph.mine(database, 2, complete=True).concepts() == direct


@pytest.mark.parametrize(
    "options",
    [{"kind": "closed"}, {"top": 3}, {"max_gap": 1}, {"max_concepts": 0}, {"description": "pcs"}],
)
def test_options_that_do_not_go_with_it(options):
    with pytest.raises(InputError):
        patterngraph.mine(["a b"], 1, complete=True, **options)


@pytest.mark.parametrize(
    "row", expected("expected-lattices.tsv"), ids=lambda row: row and row["file"]
)
def test_public_data(row):
    count = row["concepts_when_complete"]
    if count.isdigit():
        run = patterngraph.mine(DATA / row["file"], row["min_support"], complete=True)
        assert run.n_concepts == int(count)
        assert sum(concept.valid_pair for concept in run.concepts()) == int(row["valid_pairs"])
    else:
        pytest.skip("the table has no count")


@needs_data
def test_a_large_lattice():
    run = patterngraph.mine(DATA / "sequences/msnbc.spmf", 3000, complete=True)
    assert (run.n_patterns, run.n_concepts) == (396, 103_727)
