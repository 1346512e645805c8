import math
import random
from collections import Counter
from dataclasses import replace
from itertools import combinations, product

import numpy as np
import pytest

import patterngraph
from patterngraph.api.hmm_model import Model
from patterngraph.hmm.decoding import Threshold, decode
from patterngraph.hmm.network import symbols_of
from patterngraph.hmm.probabilities import PatternProbabilities
from patterngraph.hmm.training import Schedule, train
from patterngraph.hmm.trellis import count
from patterngraph.ragged import Ragged
from tests import reference
from tests.hmm.networks import PLANS, plain, random_network, twins
from tests.reference import markov

every_architecture = pytest.mark.parametrize("name", PLANS)
CODES = {0: 0, 1: 1, 2: 2, "$": 3}


@every_architecture
@pytest.mark.parametrize("is_best", [False, True])
def test_scores_and_counts_are_those_of_all_paths(name, is_best):
    for seed in range(6):
        network, chance = random_network(name, seed), random.Random(seed)
        events = (chance.choices(range(3), k=chance.randint(1, 2)) for _ in range(seed % 3))
        symbols = ["$", *(symbol for event in events for symbol in (*event, "$"))]
        codes = Ragged.of([[CODES[symbol] for symbol in symbols]])
        counts = count(network, codes, np.array([2]), is_best, 1)
        paths = sorted(markov.paths(*plain(network), symbols), key=lambda path: path[0])
        paths = paths[-1:] if is_best else paths
        total = sum(chance for chance, _ in paths)
        assert math.exp(counts.scores[0]) == pytest.approx(total, rel=1e-9)
        moves, emitted = Counter(), np.zeros_like(counts.emissions)
        for chance, steps in paths:
            for source, target, symbol in steps:
                moves[source, target] += 2 * chance / total
                if symbol is not None:
                    emitted[CODES[symbol], network.tables[target]] += 2 * chance / total
        edges = zip(network.sources.values, network.sources.owners, strict=True)
        assert counts.transitions == pytest.approx([moves[edge] for edge in edges])
        assert counts.emissions == pytest.approx(emitted)


def test_a_state_that_falls_far_behind_is_not_lost():
    """The first state is 10 ** -2000 behind after the first half, and wins in the end."""
    network, _ = twins(2, 3, 1)
    network = replace(
        network,
        transitions=np.array([0.5, 1, 0, 0.5, 0, 1, 1, 1]),
        emissions=np.array([[0.009, 0.99, 0.001], [0.9, 1e-4, 0.0999]]),
    )
    symbols = [0] * 1000 + [1] * 1000
    counts = count(network, Ragged.of([symbols]), np.ones(1), False, 1)
    assert counts.scores[0] == pytest.approx(markov.log_likelihood(*plain(network), symbols))
    assert counts.emissions[:2, 0] == pytest.approx([1000, 1000])


def test_baum_welch_agrees_with_hmmlearn():
    database = patterngraph.generate(sequences=60, items=12, events=4, event_size=2).database
    symbols, (start, theirs) = symbols_of(database.steps, 12), twins(4, 13, 8)
    data, weights = (symbols.values[:, None], symbols.sizes), np.ones(60)
    assert count(start, symbols, weights, False, 2).scores.sum() == pytest.approx(
        theirs.score(*data)
    )
    best, (score, states) = count(start, symbols, weights, True, 2), theirs.decode(*data)
    assert (best.scores.sum(), best.states.tolist()) == (pytest.approx(score), [*states + 1])
    ours = train(start, symbols, weights, Schedule(False, 8, tolerance=0, prior=0), 2)
    theirs.fit(*data)
    assert ours.emissions == pytest.approx(theirs.emissionprob_)
    incoming = np.vstack([theirs.startprob_, theirs.transmat_]).T.ravel()
    assert ours.transitions[:-4] == pytest.approx(incoming)


@every_architecture
@pytest.mark.parametrize("is_viterbi", [False, True])
def test_training_never_lowers_the_likelihood(name, is_viterbi):
    database = patterngraph.generate(sequences=80, items=3, events=4, event_size=1.5).database
    symbols, weights, scores = symbols_of(database.steps, 3), np.ones(80), []
    for iterations in range(5):
        schedule = Schedule(is_viterbi, iterations, tolerance=0, prior=1e-9)
        network = train(random_network(name, 0), symbols, weights, schedule, 2)
        each = count(network, symbols, weights, is_viterbi, 2).scores
        scores.append(round(each[np.isfinite(each)].sum(), 4))
    assert scores == sorted(scores)
    assert scores[0] < scores[-1]


PATTERNS = [((0,),), ((1,), (1,)), ((0, 2),), ((0, 1, 2),), ((2,), (0, 1)), ((0, 1), (2,), (0,))]


@every_architecture
def test_the_probability_of_a_pattern(name):
    network = random_network(name, 1)
    anywhere, main = PatternProbabilities(network), PatternProbabilities(network, only_main=True)
    for pattern in PATTERNS:
        for chances, only in ((anywhere, ()), (main, (network.is_main.__getitem__,))):
            expected = markov.containing(*plain(network), pattern, *only)
            assert chances.of(pattern) == pytest.approx(expected, abs=1e-9)


@every_architecture
def test_samples_have_patterns_as_often_as_their_probability_says(name):
    model = Model("abc", [random_network(name, 2)])
    sample = Counter(model.sample(6000, seed=1))
    for codes in PATTERNS:
        pattern = [["abc"[item] for item in itemset] for itemset in codes]
        share = sum(n for each, n in sample.items() if reference.contains(each, pattern)) / 6000
        assert share == pytest.approx(model.probability(pattern), abs=0.025)
    assert list(model.sample(5, seed=3)) == list(model.sample(5, seed=3))


@every_architecture
def test_decoding_finds_every_pattern_whose_beginnings_pass(name):
    itemsets = [each for size in (1, 2, 3) for each in combinations(range(3), size)]
    sizes = {p: sum(map(len, p)) for n in (1, 2, 3, 4) for p in product(itemsets, repeat=n)}
    patterns = sorted((p for p in sizes if sizes[p] < 5), key=sizes.get)
    for seed, first in enumerate((0.3, 0.1, 0.02)):
        network, threshold = random_network(name, seed), Threshold(first, 0.7, 4)
        anywhere, main, passing = (
            PatternProbabilities(network),
            PatternProbabilities(network, only_main=True),
            {()},
        )
        for pattern in patterns:
            shorter = tuple(filter(None, (*pattern[:-1], pattern[-1][:-1])))
            if shorter in passing and main.of(pattern) >= first * 0.7 ** (sizes[pattern] - 1):
                passing.add(pattern)
        passing |= {((item,),) for item in range(3) if anywhere.of(((item,),)) >= first}
        assert sorted(decode(network, threshold, 10**6).patterns) == sorted(passing - {()})
