"""The patterns that best tell one class of cases from the others, with no minimum support.

A pattern's *gain* is the cases of the class that have it, less those that its size would lead one
to expect. No extension gains more than the sequences with a gain of their own, and that bound
prunes the search (Wrobel, 1997). It goes a length at a time. If more patterns are left than its
work allows, only the most promising are extended, as in a beam search.
"""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np

from patterngraph.compiled import Array
from patterngraph.mining.kernel.index import Index, build_index
from patterngraph.mining.kernel.scoring import CHILD, HORIZON, Scores, score_children
from patterngraph.mining.kernel.stack import Stack
from patterngraph.ragged import Ragged
from patterngraph.sequences.overlaps import Sequences
from patterngraph.sequences.steps import ITEM, JOIN

NARROWEST = 12  # patterns of each length that are extended, whatever the work
LENGTHS = 8  # each length may spend one part in so many of the work that is left
PATIENCE = 3  # lengths that bring nothing better, after which a narrowed search ends
OVERHEAD = 200  # cells that extending a pattern costs, beyond its own
TINY = 1e-9


class Goal(NamedTuple):
    hits: Array  # by sequence: the cases of the class that it stands for
    sizes: Array  # likewise: all of its cases
    share: float  # of the class, from which gains are reckoned
    cost: Callable[[int], float]  # by length: the evidence that chance gives the best such pattern
    n_best: int  # patterns to find by their gain
    n_surest: int  # and by their evidence less its cost
    work: int  # cells of the index that may be read


class Found(NamedTuple):
    patterns: Ragged  # no two have the same sequences, and none has a shorter equal
    missed: float  # no pattern that the search passed over gains more


class _Best:
    """The patterns with the highest values so far. Of equals, the earlier stays."""

    def __init__(self, count: int) -> None:
        self._count, self.values, self.patterns = count, np.empty(0), Ragged.of([])

    @property
    def threshold(self) -> float:
        return float(self.values[-1]) if len(self.values) == self._count else -np.inf

    def offer(self, values: Array, children: Array, prefixes: Ragged) -> bool:
        """Returns whether one of them is among the first few."""
        better = np.flatnonzero(values > self.threshold)
        better = better[np.argsort(-values[better], kind="stable")[: self._count]]
        n_before, merged = len(self.values), np.append(self.values, values[better])
        order = np.argsort(-merged, kind="stable")[: self._count]
        patterns = Ragged.stack([self.patterns, _steps(children[better], prefixes)])
        self.values, self.patterns = merged[order], patterns.take(order)
        return bool(np.any(order[:NARROWEST] >= n_before))


def discriminate(sequences: Sequences, goal: Goal) -> Found:
    """Only patterns with a gain above 0 are found."""
    gains = goal.hits - goal.share * goal.sizes
    if (most := float(gains.clip(min=0).sum())) <= TINY:
        return Found(Ragged.of([]), 0)
    scale = 2**30 / most
    index, items, merged_into = build_index(
        sequences, 1, None, np.ceil(scale * gains.clip(min=0)).astype(np.int64)
    )
    gains, sizes = (np.bincount(merged_into, each) for each in (gains, goal.sizes))
    scores, stack = Scores(gains, sizes, np.zeros(HORIZON)), Stack.for_index(index)

    best, surest = _Best(goal.n_best), _Best(goal.n_surest)
    extents = states = np.empty(0, np.uint64)
    prefixes, work, missed, n_barren, length = Ragged.of([[]]), goal.work, 0.0, 0, 0
    while prefixes.n_rows and n_barren < PATIENCE:
        length += 1
        while len(stack.masks) <= (length + 1) * len(index.owner) + 2 * len(index.cell_item):
            stack = stack.doubled()
        while len(stack.nodes) <= length + 2 * index.n_items + 1:
            stack = stack.doubled()
        least = max(min(best.threshold, _least_sure_gain(goal, length)), TINY)
        children = _children(index, stack, prefixes, scores, max(1, int(scale * least)))
        is_new, states = _unseen(children["state"], states)
        children = children[is_new]
        gain, evidence = children["gain"].round(9), _evidence(children, goal) - goal.cost(length)

        is_new, extents = _unseen(children["extent"], extents)
        is_new &= gain > 0
        has_bettered = best.offer(np.where(is_new, gain, -np.inf), children, prefixes)
        has_bettered |= surest.offer(np.where(is_new, evidence, -np.inf), children, prefixes)

        ranks = (_ranks(-values) for values in (gain, children["outlook"], evidence))
        order = np.argsort(np.minimum.reduce([*ranks]), kind="stable")
        costs = np.cumsum(children["cells"][order] + OVERHEAD)
        width = max(NARROWEST, int(np.searchsorted(costs, work / LENGTHS)))
        missed = max(missed, children["support"][order[width:]].max(initial=0) / scale)
        work -= costs[:width].max(initial=0)
        prefixes = _steps(children[np.sort(order[:width])], prefixes)
        n_barren = n_barren + 1 if missed and len(best.values) and not has_bettered else 0

    found = Ragged.stack([best.patterns, surest.patterns])
    found = found.take(found.ranks()[0])
    return Found(found.holding(items[found.values & ITEM] | found.values & JOIN), missed)


def _children(
    index: Index, stack: Stack, prefixes: Ragged, scores: Scores, min_support: int
) -> Array:
    parts, done = [], 0
    while done < prefixes.n_rows:
        buffer = np.empty(2 * index.n_items + (1 << 14), CHILD)
        done, count = score_children(index, stack, prefixes, done, scores, min_support, buffer)
        parts.append(buffer[:count])
    return np.concatenate(parts)


def _steps(children: Array, prefixes: Ragged) -> Ragged:
    return prefixes.take(children["parent"]).ended(children["step"])


def _unseen(hashes: Array, seen: Array) -> tuple[Array, Array]:
    """Whether each is the first with its hash, and all hashes seen by now."""
    known, firsts = np.unique(np.append(seen, hashes), return_index=True)
    is_new = np.zeros(len(hashes), bool)
    is_new[firsts[firsts >= len(seen)] - len(seen)] = True
    return is_new, known


def _ranks(values: Array) -> Array:
    ranks = np.empty(len(values), np.int64)
    ranks[np.argsort(values, kind="stable")] = np.arange(len(values))
    return ranks


def _least_sure_gain(goal: Goal, length: int) -> float:
    """Fewer cases than make this gain are no evidence, even if all are of the class."""
    mean = goal.hits.sum() / goal.sizes.sum()
    return float((1 - goal.share) * goal.cost(length) / max(-np.log(mean), TINY) / 2)


def _evidence(children: Array, goal: Goal) -> Array:
    """The log-likelihood ratio of each child's 2 by 2 table, negative if it has too few hits."""
    total, all_hits, size = goal.sizes.sum(), goal.hits.sum(), children["size"]
    hits = children["gain"] + goal.share * size
    cells = hits, size - hits, all_hits - hits, total - size - all_hits + hits
    margins = size, total - size, all_hits, total - all_hits
    ratio = sum(map(_entropy, cells)) - sum(map(_entropy, margins)) + _entropy(total)
    return np.asarray(ratio * np.sign(hits * total - all_hits * size))


def _entropy(counts: Array) -> Array:
    return np.asarray(counts * np.log(np.maximum(counts, TINY)))
