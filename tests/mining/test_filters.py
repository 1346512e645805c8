"""Filters with a support that is chosen, and results that are empty."""

import random

import pytest

import patterngraph
from patterngraph import DataWarning
from tests.examples import DATA, needs_data


def noisy():
    """The common items use up the patterns long before the support falls to that of `rare`."""
    chance = random.Random(0)
    return [chance.choices("abcde", k=12) + (["rare"] if n < 12 else []) for n in range(200)]


@pytest.mark.parametrize(
    "options",
    [{"kind": kind} for kind in ("orders", "closed", "frequent", "maximal")] + [{"complete": True}],
    ids=str,
)
@pytest.mark.parametrize("filter", ["require", "ends_with"])
def test_the_support_is_chosen_for_what_passes(options, filter):
    run = patterngraph.mine(noisy(), **options, **{filter: "rare"})
    assert run.min_support <= 12
    assert any(pattern.events[-1] == ("rare",) for pattern in run.patterns())


@pytest.mark.parametrize("kind", ["orders", "closed", "generators"])
@pytest.mark.parametrize("filters", [{"min_length": 6}, {"max_support": 12}], ids=str)
def test_so_it_is_for_long_or_rare_patterns(kind, filters):
    assert patterngraph.mine(noisy(), kind=kind, **filters).n_patterns > 0


@needs_data
@pytest.mark.parametrize(
    "filters",
    [{"exclude": "CRP"}, {"require": "Admission IC"}, {"ends_with": "Return ER"}],
    ids=str,
)
def test_the_hospital_log(filters):
    concepts = patterngraph.mine(DATA / "logs/sepsis.csv", **filters).concepts()
    ((name, item),) = filters.items()
    shown = {any(item in items for items in c.partial_order.vertices) for c in concepts}
    assert (len(concepts) > 10, shown) == (True, {name != "exclude"})


@pytest.mark.parametrize(
    ("options", "reason"),
    [
        ({"min_support": 3}, "commonest item is in only 2 sequences"),
        ({"min_support": 2, "require": "b"}, "ask for b, found in only 1 sequence"),
        ({"require": ["b", "c"]}, "ask for b and c, found in only 0 sequences"),
        ({"require": "typo", "kind": "closed"}, "not in the data"),
        ({"require": "typo", "complete": True}, "not in the data"),
        ({"min_support": 2, "min_length": 2}, "passes the filters. A lower `min_support`"),
    ],
)
def test_an_empty_result_says_why(options, reason):
    with pytest.warns(DataWarning) as heard:
        assert patterngraph.mine(["a b", "a", "c"], **options).n_patterns == 0
    assert str(heard[-1].message).startswith("Nothing was found at support")
    assert reason in str(heard[-1].message)
