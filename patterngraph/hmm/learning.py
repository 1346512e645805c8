"""Learn a network, decode it, mask what it explains, and go on until nothing new is decoded."""

from typing import NamedTuple

import numpy as np
from numpy.random import RandomState

from patterngraph.compiled import Array
from patterngraph.errors import InputError
from patterngraph.hmm.architectures import Lengths, Shape, build
from patterngraph.hmm.decoding import Threshold, decode
from patterngraph.hmm.network import Network, steps_from, symbols_of
from patterngraph.hmm.probabilities import Codes, PatternProbabilities
from patterngraph.hmm.seeds import Bounds, find_seeds
from patterngraph.hmm.training import Schedule, train
from patterngraph.hmm.trellis import count
from patterngraph.options.hmm import HmmOptions
from patterngraph.progress import stage, warn
from patterngraph.ragged import Ragged
from patterngraph.sequences.database import Database
from patterngraph.sequences.steps import ITEM, JOIN, deduplicate
from patterngraph.sequences.weights import merged_weights

PASSES = 3  # of masking
EXPLAINED = 0.2  # a main state explains an item that it emits with at least this probability


class Learned(NamedTuple):
    networks: list[Network]  # one for each round
    patterns: set[Codes]


def learn(
    database: Database, options: HmmOptions, share: float, limit: int, threads: int | None
) -> Learned:
    """`share` is the least probability of a decoded item."""
    if not len(database.steps.values):
        raise InputError("The sequences have no events to learn from.")
    rng, delimiter = RandomState(options.seed), len(database.names)
    threshold = Threshold(share, options.decay, options.max_length)
    schedule = Schedule(options.training == "viterbi", options.iterations)
    learned, (distinct, merged_into) = Learned([], set()), deduplicate(database.steps)
    weights = merged_weights(merged_into, database.weights)
    while len(learned.networks) < options.rounds and len(distinct.values):
        sequences, symbols = distinct.take(merged_into), symbols_of(distinct, delimiter)
        shapes = _seeds(sequences, database.weights, options, threshold, rng)
        if options.is_seeded and learned.networks and not shapes:
            break
        start = _start(distinct, weights, options, shapes, delimiter, rng)
        network = train(start, symbols, weights, schedule, threads)
        with stage("Decoding"):
            decoded, cut_at = decode(network, threshold, limit - len(learned.patterns))
        is_fruitful = any(sum(map(len, each)) > 1 for each in {*decoded} - learned.patterns)
        if is_fruitful or not learned.networks:
            learned.networks.append(network)
            learned.patterns.update(decoded)
            if cut_at:
                warn(
                    f"Round {len(learned.networks)} lists patterns of up to {cut_at} items, and "
                    "past that only what a whole path spells. --max-length sets another length."
                )
        if not is_fruitful or len(learned.networks) == options.rounds:
            break
        distinct = _masked(network, symbols, share, threads)
    return learned


def _seeds(
    sequences: Ragged,
    weights: Array | None,
    options: HmmOptions,
    threshold: Threshold,
    rng: RandomState,
) -> list[Shape]:
    if not options.is_seeded:
        return []
    bounds = Bounds(*options.largest_shape, threshold.longest, threshold.first / 2)
    with stage("Looking for seeds"):
        return [*find_seeds(sequences, weights, options.n_paths, bounds, rng)]


def _start(
    sequences: Ragged,
    weights: Array,
    options: HmmOptions,
    shapes: list[Shape],
    n_items: int,
    rng: RandomState,
) -> Network:
    by_step = weights[sequences.owners]
    n_events = by_step[sequences.values < JOIN].sum()
    lengths = Lengths(n_events / weights.sum(), by_step.sum() / n_events)
    items = np.ones(n_items)
    if shapes:
        items += np.bincount(sequences.values & ITEM, by_step, minlength=n_items)
    n_itemsets, size = options.blank_shape
    blank: list[Shape] = [[[None] * size] * n_itemsets] * options.n_paths
    return build(options, shapes or blank, items / items.sum(), lengths, rng)


def _masked(network: Network, symbols: Ragged, share: float, threads: int | None) -> Ragged:
    """The sequences without the items that main states explain on their best paths.

    A best path has one occurrence of one pattern, and a sequence may have several. A state that
    is too seldom visited to be decoded may only have lost to another path, and gets another round.
    """
    is_decoded = PatternProbabilities(network, only_main=True).visits() >= share
    for _ in range(PASSES):
        states = count(network, symbols, np.ones(symbols.n_rows), True, threads).states
        is_sure = network.emissions[network.tables[states], symbols.values] >= EXPLAINED
        is_explained = is_decoded[states] & is_sure & (symbols.values != network.delimiter)
        steps = steps_from(symbols.keep(~is_explained), network.delimiter)
        symbols = symbols_of(steps, network.delimiter)
    return steps
