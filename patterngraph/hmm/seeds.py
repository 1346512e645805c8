"""Where the main states start: patterns that the data has far more often than chance would give.

From equal emissions, training rarely finds a pattern that few sequences have. So a seed is grown
from one item, always by the item and slot that most exceed what independent items would give,
for as long as that is significant. Seeds only start the training; nothing is decoded from them.
"""

import math
from itertools import combinations
from typing import NamedTuple

import numpy as np
from numpy.random import RandomState

from patterngraph.compiled import Array, inlined, kernel
from patterngraph.ragged import Ragged, row_of
from patterngraph.sequences.steps import ITEM, contains, event_steps, item_supports, steps_of

SAMPLE, SAMPLE_STEPS = 10_000, 1_000_000  # the most sequences, and items, that seeds are grown in
SHUFFLED = 1_000_000  # the most weight for which a sample is drawn without replacement
STARTS, TRIES = 2000, 20  # the most frequent items are ranked, and so many are grown for each seed
LOYAL = 0.7  # an item with less than this share of the strongest bond belongs to another pattern
WIDEST = 255  # a slot with more items in it tells nothing more

Seed = tuple[tuple[int, ...], ...]


class Bounds(NamedTuple):
    events: int
    event_size: int
    length: int
    share: float  # of the sequences, that must have a seed


class _Step(NamedTuple):
    """An insertion. Its bond is (found - expected) / (total - expected), in sequences."""

    gain: float  # its log-likelihood ratio
    bond: float  # the strongest so far
    seed: Seed


class _Tallies(NamedTuple):
    """Where an item can be inserted: slot 2i is before itemset i, and slot 2i + 1 is inside it."""

    counts: Array  # by slot and item: the sequences that have it there
    widths: Array  # by slot and number of items there: the sequences
    last: Array  # by slot and item: the last sequence counted, from 1


def find_seeds(
    sequences: Ragged, weights: Array | None, count: int, bounds: Bounds, rng: RandomState
) -> list[Seed]:
    """Up to `count` that share few of their pairs of items, the most surprising first."""
    rows = _sample(sequences.n_rows, weights, rng)
    rows = rows[: np.searchsorted(np.cumsum(sequences.sizes[rows]), SAMPLE_STEPS) + 1]
    grower = _Grower(sequences.take(np.sort(rows)), bounds)
    seeds = {seed: gain for gain, seed in map(grower.grow, grower.starts()[: TRIES * count])}
    chosen: list[Seed] = []
    for seed in sorted(seeds, key=lambda seed: -seeds[seed]):
        own = _pairs(seed)
        if all(5 * len(own & _pairs(other)) < len(own) for other in chosen):
            chosen.append(seed)
    return chosen[:count]


def _sample(n_sequences: int, weights: Array | None, rng: RandomState) -> Array:
    """Sequences in random order. One of weight w has w chances."""
    if weights is None:
        return rng.permutation(n_sequences)[:SAMPLE]
    total = int(weights.sum())
    lots = rng.permutation(total)[:SAMPLE] if total <= SHUFFLED else rng.randint(total, size=SAMPLE)
    return np.searchsorted(np.cumsum(weights), lots, "right")


def _pairs(seed: Seed) -> set[tuple[int, int, bool]]:
    """Each two items in order, and whether they are together."""
    numbered = [(number, item) for number, itemset in enumerate(seed) for item in itemset]
    return {(first, second, i == j) for (i, first), (j, second) in combinations(numbered, 2)}


class _Grower:
    def __init__(self, sequences: Ragged, bounds: Bounds) -> None:
        self._events, self._first = event_steps(sequences)
        self._bounds, self._min_support = bounds, max(2, bounds.share * sequences.n_rows)
        self._supports = item_supports(sequences)
        items = sequences.values & ITEM
        self._shares = np.bincount(items, minlength=1) / max(len(items), 1)
        self._sequences_with = Ragged.grouped(items, sequences.owners, len(self._shares)).unique()

    def starts(self) -> list[int]:
        """The items that can grow, the most promising first."""
        frequent = np.argsort(-self._supports, kind="stable")[:STARTS]
        items = frequent[self._supports[frequent] >= self._min_support].tolist()
        gains = [(self._best(((item,),), item, 0).gain, item) for item in items]
        return [item for gain, item in sorted(gains, reverse=True) if gain]

    def grow(self, start: int) -> tuple[float, Seed]:
        total, step = 0.0, _Step(0, 0, ((start,),))
        for _ in range(self._bounds.length - 1):
            step = self._best(step.seed, start, step.bond)
            total += step.gain
            if not step.gain:
                break
        return total, step.seed

    def _best(self, seed: Seed, member: int, bond: float) -> _Step:
        """The best insertion, or none if each may be chance or would join another pattern."""
        shape = 2 * len(seed) + 1, len(self._shares)
        widths = np.zeros((shape[0], WIDEST + 1), int)
        tallies = _Tallies(np.zeros(shape, int), widths, np.zeros(shape, int))
        pattern = Ragged.of(steps_of([itemset]) for itemset in seed)
        ends = np.empty((2, len(seed) + 1), np.int64)
        _tally(self._events, self._first, self._sequences_with.row(member), pattern, ends, tallies)
        tallies.counts[::2] *= len(seed) < self._bounds.events
        for number, itemset in enumerate(seed):
            tallies.counts[2 * number + 1] *= len(itemset) < self._bounds.event_size
            tallies.counts[2 * number + 1, itemset] = 0
        slots, items = np.nonzero(tallies.counts >= self._min_support)
        found, total = tallies.counts[slots, items], tallies.widths[0].sum()
        misses = (1 - self._shares[items, None]) ** np.arange(WIDEST + 1)
        expected = (tallies.widths[slots] * (1 - misses)).sum(axis=1).clip(1e-9, total - 1e-9)
        left = total - found
        gains = found * np.log(found / expected) + left * np.log(left.clip(1) / (total - expected))
        is_significant = gains > math.log(100 * tallies.counts.size)
        bonds = np.where(is_significant, (found - expected) / (total - expected), 0)
        bond = max(bond, bonds.max(initial=0))
        if not (is_fit := bonds > LOYAL * bond).any():
            return _Step(0, bond, seed)
        best = int(np.argmax(np.where(is_fit, gains, 0)))
        (number, is_inside), item = divmod(int(slots[best]), 2), int(items[best])
        itemset = tuple(sorted([item, *(seed[number] if is_inside else ())]))
        return _Step(gains[best], bond, (*seed[:number], itemset, *seed[number + is_inside :]))


@kernel
def _tally(
    events: Ragged, first: Array, sequences: Array, pattern: Ragged, ends: Array, tallies: _Tallies
) -> None:
    """In the sequences that have the pattern, count the items that fit each of its slots."""
    size = len(pattern.starts) - 1
    for sequence in sequences:
        if not _embed(events, first[sequence], first[sequence + 1], pattern, ends):
            continue
        for slot in range(2 * size + 1):
            width, host = 0, row_of(pattern, min(slot >> 1, size - 1))
            for event in range(ends[0, slot >> 1], ends[1, (slot + 1) >> 1]):
                steps = row_of(events, event)
                if slot & 1 == 0 or contains(steps, host):
                    width += len(steps) - (slot & 1) * len(host)
                    for step in steps:
                        item = step & ITEM
                        tallies.counts[slot, item] += tallies.last[slot, item] <= sequence
                        tallies.last[slot, item] = sequence + 1
            tallies.widths[slot, min(width, WIDEST)] += 1


@inlined
def _embed(events: Ragged, start: int, stop: int, pattern: Ragged, ends: Array) -> bool:
    """`ends[0, i]` is the event after the leftmost embedding of the first i itemsets.

    `ends[1, i]` is where the rightmost embedding of the others starts.
    """
    size = len(pattern.starts) - 1
    ends[0, 0], ends[1, size] = start, stop
    for number in range(size):
        event = ends[0, number]
        while event < stop and not contains(row_of(events, event), row_of(pattern, number)):
            event += 1
        if event == stop:
            return False
        ends[0, number + 1] = event + 1
    for number in range(size - 1, -1, -1):
        event = ends[1, number + 1] - 1
        while not contains(row_of(events, event), row_of(pattern, number)):
            event -= 1
        ends[1, number] = event
    return True
