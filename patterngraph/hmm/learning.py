"""Learn a network, decode it, mask what it explains, and go on until nothing new is decoded."""

from typing import NamedTuple

import numpy as np

from patterngraph.errors import InputError
from patterngraph.hmm.architectures import Lengths, Shape, build
from patterngraph.hmm.chances import Chances, Codes
from patterngraph.hmm.decoding import Threshold, decode
from patterngraph.hmm.network import Network, steps_from, symbols_of
from patterngraph.hmm.seeds import Bounds, find_seeds
from patterngraph.hmm.training import Schedule, train
from patterngraph.hmm.trellis import count
from patterngraph.options.hmm import HmmOptions
from patterngraph.progress import stage, warn
from patterngraph.ragged import Ragged
from patterngraph.sequences.database import Database
from patterngraph.sequences.steps import ITEM, JOIN, deduplicate

PASSES = 3  # of masking
EXPLAINED = 0.2  # a main state explains an item that it emits with at least this probability


class Learned(NamedTuple):
    networks: list[Network]  # one for each round
    patterns: set[Codes]


def learn(
    database: Database, plan: HmmOptions, share: float, limit: int, threads: int | None
) -> Learned:
    """`share` is the least probability of a decoded item."""
    if not len(database.steps.values):
        raise InputError("The sequences have no events to learn from.")
    chance, delimiter = np.random.RandomState(plan.seed), len(database.names)
    threshold = Threshold(share, plan.decay, plan.max_length)
    schedule = Schedule(plan.training == "viterbi", plan.iterations)
    learned, (distinct, merged_into) = Learned([], set()), deduplicate(database.steps)
    weights = np.bincount(merged_into)
    while len(learned.networks) < plan.rounds and len(distinct.values):
        sequences, symbols = distinct.take(merged_into), symbols_of(distinct, delimiter)
        shapes = _seeds(sequences, plan, threshold, chance)
        if plan.is_seeded and learned.networks and not shapes:
            break
        start = _start(sequences, plan, shapes, delimiter, chance)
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
        if not is_fruitful or len(learned.networks) == plan.rounds:
            break
        distinct = _masked(network, symbols, share, threads)
    return learned


def _seeds(
    sequences: Ragged, plan: HmmOptions, threshold: Threshold, chance: np.random.RandomState
) -> list[Shape]:
    if not plan.is_seeded:
        return []
    bounds = Bounds(*plan.largest_shape, threshold.longest, threshold.first / 2)
    with stage("Looking for seeds"):
        return [*find_seeds(sequences, plan.n_paths, bounds, chance)]


def _start(
    sequences: Ragged,
    plan: HmmOptions,
    shapes: list[Shape],
    n_items: int,
    chance: np.random.RandomState,
) -> Network:
    n_events = np.count_nonzero(sequences.values < JOIN)
    lengths = Lengths(n_events / sequences.n_rows, len(sequences.values) / n_events)
    items = np.ones(n_items)
    if shapes:
        items += np.bincount(sequences.values & ITEM, minlength=n_items)
    n_itemsets, size = plan.blank_shape
    blank: list[Shape] = [[[None] * size] * n_itemsets] * plan.n_paths
    return build(plan, shapes or blank, items / items.sum(), lengths, chance)


def _masked(network: Network, symbols: Ragged, share: float, threads: int | None) -> Ragged:
    """The sequences without the items that main states explain on their best paths.

    A best path has one occurrence of one pattern, and a sequence may have several. A state that
    is too seldom visited to be decoded may only have lost to another path, and gets another round.
    """
    is_decoded = Chances(network, only_main=True).visits() >= share
    for _ in range(PASSES):
        states = count(network, symbols, np.ones(symbols.n_rows), True, threads).states
        is_sure = network.emissions[network.tables[states], symbols.values] >= EXPLAINED
        is_explained = is_decoded[states] & is_sure & (symbols.values != network.delimiter)
        steps = steps_from(symbols.keep(~is_explained), network.delimiter)
        symbols = symbols_of(steps, network.delimiter)
    return steps
