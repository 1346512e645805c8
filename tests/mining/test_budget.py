import random
import re
import resource
import subprocess

import numpy as np
import pytest

import patterngraph
from patterngraph import BudgetError
from patterngraph.lattice import pairs
from patterngraph.mining import budget, tree_size
from patterngraph.mining.budget import Budget
from patterngraph.mining.filters import Filters
from patterngraph.mining.tasks import Tree, TreeParameters
from tests import reference
from tests.conftest import command
from tests.examples import random_sequence
from tests.reference import parse


def dense(seed, count=12):
    chance = random.Random(seed)
    return [random_sequence(chance, "abcd", 9, 1 + seed % 2) for _ in range(count)]


def strands(length):
    return [random.Random(seed).choices("ACGT", k=length) for seed in range(2)]


def estimator_for(database, kind, min_support, limit):
    parameters = TreeParameters(kind, min_support, Filters(), False)
    tree = Tree(patterngraph.read(database).sequences, None, parameters)
    return tree_size.TreeSizeEstimator(tree, Budget(limit, "pattern"))


def test_a_search_past_its_budget_is_refused_and_not_cut_short():
    database = parse("CBCAC, CBACCCA, ACACCAAA, CAC")
    assert patterngraph.mine(database, 1, max_patterns=11).n_patterns == 11
    with pytest.raises(BudgetError, match="more than 10 closed"):
        patterngraph.mine(database, 1, max_patterns=10)


@pytest.mark.parametrize(
    "options",
    [
        {"kind": "orders"},
        {"kind": "orders", "with_generators": True},
        {"kind": "orders", "min_length": 2},
        {"kind": "frequent", "min_length": 2},
        {"kind": "generators"},
        {"kind": "maximal"},
        {"kind": "closed", "max_gap": 3},
    ],
    ids=str,
)
def test_the_support_that_is_named_fits(options):
    named = 0
    for seed in range(25):
        limit = random.Random(seed).randint(6, 12 if options["kind"] == "maximal" else 40)
        try:
            patterngraph.mine(dense(seed), 1, max_patterns=limit, **options)
        except BudgetError as error:
            offer = re.search(r"`min_support=(\d+)` would fit, with (\d+)", str(error))
            support, count = map(int, offer.groups())
            run = patterngraph.mine(dense(seed), support, max_patterns=limit, **options)
            assert run.n_patterns == count or options["kind"] == "orders", seed
            named += 1
    assert named > 3


def test_a_whole_lattice_that_fits_at_no_support_names_options():
    with pytest.raises(BudgetError, match="`kind='frequent'` `max_length="):
        patterngraph.mine(strands(60), complete=True, max_patterns=3000)


@pytest.mark.parametrize("min_support", [None, 1, 2])
def test_where_no_support_fits_the_options_that_are_named_do(min_support):
    with pytest.raises(BudgetError, match="No higher support") as error:
        patterngraph.mine(strands(60), min_support, max_patterns=3000)
    short = re.search(r"`kind='frequent'` `max_length=(\d+)` \(([\d,]+)", str(error.value))
    run = patterngraph.mine(
        strands(60), min_support or 2, kind="frequent", max_length=int(short[1])
    )
    assert f"{run.n_patterns:,}" == short[2]


def test_a_search_that_needs_too_much_memory_is_refused(monkeypatch):
    monkeypatch.setattr(budget, "LEAST_MEMORY", 1)
    monkeypatch.setattr(tree_size, "FIRST_AFTER", 1000)
    with pytest.raises(BudgetError, match="of memory"):
        patterngraph.mine([list(range(1000))], 1, kind="frequent", max_patterns=5000)


def test_a_lattice_that_needs_too_much_memory_is_refused(monkeypatch):
    monkeypatch.setattr(pairs, "SAMPLED_FROM", 100)
    run = patterngraph.mine(dense(0, 60), 1)
    links = sum(len(row["patterns"]) + len(row["predecessors"]) for row in run.concepts().rows())
    monkeypatch.setattr(pairs, "memory_for_results", lambda: 2 * links * pairs.BYTES_PER_LINK)
    assert patterngraph.mine(dense(0, 60), 1).n_concepts == run.n_concepts
    monkeypatch.setattr(pairs, "memory_for_results", lambda: links * pairs.BYTES_PER_LINK // 2)
    with pytest.raises(BudgetError, match=r"partial orders need more .* would fit"):
        patterngraph.mine(dense(0, 60), 1)


@pytest.mark.parametrize("kind", ["frequent", "closed", "maximal", "generators"])
def test_samples_give_the_true_count_on_average(kind):
    for seed in range(2):
        count = len(reference.patterns_of(kind, dense(seed), 2))
        estimator = estimator_for(dense(seed), kind, 2, count)
        estimates = [estimator.sample(width=6.0, deadline=np.inf)[0].patterns for _ in range(1000)]
        assert np.std(estimates) > 0
        assert np.mean(estimates) == pytest.approx(count, rel=0.15)


def test_only_a_search_that_is_over_its_budget_is_estimated_to_be():
    for seed in range(6):
        count = len(reference.patterns_of("frequent", dense(seed), 1))
        for limit, is_over in ((count, False), (count // 3, True)):
            estimator = estimator_for(dense(seed), "frequent", 1, limit)
            assert any(estimator.update() for _ in range(tree_size.MOST_BETS)) == is_over, seed


def test_two_long_strands_are_refused_under_a_cap_on_memory(tmp_path):
    path = tmp_path / "two.fasta"
    path.write_text("".join(f">{n}\n{''.join(s)}\n" for n, s in enumerate(strands(5000))))
    done = subprocess.run(
        command("mine", path, "--out", tmp_path / "out.jsonl", "--min-support", 2, "--threads", 2),
        capture_output=True,
        text=True,
        timeout=120,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_DATA, (4 << 30,) * 2),
    )
    assert "--kind closed --contiguous" in done.stderr.splitlines()[-1]
    assert (done.returncode, list(tmp_path.iterdir())) == (1, [path])
