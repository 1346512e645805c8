"""Reading patterns off a network, one item longer at a time.

A pattern is decoded if the main states emit it with enough probability, and do so for each of its
beginnings. That probability can only fall as a pattern grows, which prunes the search. What insert
states emit is left out, since in dense data it holds nearly every pattern by chance. Only single
items are decoded from all states.
"""

from collections import defaultdict
from functools import cache
from typing import NamedTuple

import numpy as np

from patterngraph.compiled import Array
from patterngraph.errors import BudgetError
from patterngraph.hmm.network import Network
from patterngraph.hmm.probabilities import WIDEST, Codes, PatternProbabilities

MAX_ITEMS, MAX_ITEMSETS = 10_000, 50_000  # that may be tried
USUAL_PATTERNS = 20_000  # the most of one network, where no length is given
LONGEST = 32  # items of a pattern, likewise


class Threshold(NamedTuple):
    first: float
    decay: float
    max_length: int | None

    def at(self, length: int) -> float:
        return self.first * self.decay ** (length - 1)

    @property
    def longest(self) -> int:
        return self.max_length or LONGEST


class Decoded(NamedTuple):
    patterns: list[Codes]
    cut_at: int | None  # the length past which only whole paths were read, if any


class _Level(NamedTuple):
    patterns: list[Codes]
    before: Array  # by pattern: the distribution over borders before its last itemset
    after: Array


def decode(network: Network, threshold: Threshold, limit: int) -> Decoded:
    """The patterns whose probability reaches the threshold, by rising length.

    A pattern of n items has 2 ** n subpatterns. So unless a length is given, listing stops before
    the length that would pass `USUAL_PATTERNS`. Longer patterns are read only off whole paths.
    """
    anywhere, main = PatternProbabilities(network), PatternProbabilities(network, only_main=True)
    items = np.flatnonzero(anywhere.expected() >= threshold.first).tolist()
    singles: list[Codes] = [((item,),) for item in items]
    found = [single for single in singles if anywhere.of(single) >= threshold.first]
    grower = _Grower(main, threshold.at(threshold.longest))
    level = _Level([()], main.start[None], main.start[None])
    most = limit if threshold.max_length else min(limit, len(found) + USUAL_PATTERNS)
    for length in range(1, threshold.longest + 1):
        allowed = most - len(found) if length > 1 else most
        try:
            level = grower.longer(level, threshold.at(length), allowed)
        except BudgetError:
            if threshold.max_length or most == limit:
                raise
            for pattern in _path_patterns(network):
                size = sum(map(len, pattern))
                if size >= max(length, 2) and main.of(pattern) >= threshold.at(size):
                    found.append(pattern)
            return Decoded(found, max(length - 1, 1))
        if not level.patterns:
            return Decoded(found, None)
        if length > 1:
            found += level.patterns
    return Decoded(found, None if threshold.max_length else LONGEST)


def _path_patterns(network: Network) -> list[Codes]:
    """The symbols that the main states of each path emit more often than not."""
    paths: list[list[set[int]]] = [[set()]]
    for state, role in enumerate(network.roles):
        row = network.emissions[network.tables[state]]
        symbol = int(row.argmax()) if role == "main" and row.max() > 0.5 else None
        if role == "junction" and 0 in network.sources.row(state):
            paths.append([set()])
        elif role == "delimiter" or symbol == network.delimiter:
            paths[-1].append(set())
        elif symbol is not None and len(paths[-1][-1]) < WIDEST:
            paths[-1][-1].add(symbol)
    return [tuple(tuple(sorted(itemset)) for itemset in path if itemset) for path in paths]


class _Grower:
    def __init__(self, probabilities: PatternProbabilities, min_probability: float) -> None:
        self.probabilities, self._n_itemsets = probabilities, 0
        self._items = np.flatnonzero(probabilities.expected() >= min_probability)
        self._require(len(self._items) <= MAX_ITEMS, f"over {MAX_ITEMS:,} items to combine")
        self._may_join = probabilities.expected_together(self._items) >= min_probability
        self._joined = cache(self._join)

    def longer(self, level: _Level, min_probability: float, limit: int) -> _Level:
        """Each pattern with one more item, in a new itemset or in its last."""
        everyone = np.arange(len(level.patterns))
        steps: list[tuple[tuple[int, ...], Array, bool]]
        steps = [((item,), everyone, False) for item in self._items.tolist()]
        by_last = defaultdict[tuple[int, ...], list[int]](list)
        for row, pattern in enumerate(filter(None, level.patterns)):
            by_last[pattern[-1]].append(row)
        for last, own in by_last.items():
            steps += [(itemset, np.array(own), True) for itemset in self._joined(last)]
        patterns, befores, afters = list[Codes](), [level.before[:0]], [level.after[:0]]
        for itemset, rows, replaces in steps:
            past = self.probabilities.past(itemset)
            start = level.before[rows] if replaces else level.after
            passes = start @ past.sum(axis=1) >= min_probability
            kept = slice(-1 if replaces else None)
            patterns += [(*level.patterns[row][kept], itemset) for row in rows[passes].tolist()]
            self._require(len(patterns) <= limit, "more patterns than --max-patterns allows")
            befores.append(start[passes])
            afters.append(befores[-1] @ past)
        return _Level(patterns, np.concatenate(befores), np.concatenate(afters))

    def _join(self, itemset: tuple[int, ...]) -> list[tuple[int, ...]]:
        may_join = self._may_join[np.searchsorted(self._items, itemset)].all(axis=0)
        items = self._items[may_join & (self._items > itemset[-1])].tolist()
        self._n_itemsets += len(items)
        self._require(self._n_itemsets <= MAX_ITEMSETS, "too many itemsets")
        self._require(len(itemset) < WIDEST or not items, f"itemsets of over {WIDEST} items")
        return [(*itemset, item) for item in items]

    def _require(self, is_within_budget: bool, excess: str) -> None:
        if not is_within_budget:
            raise BudgetError(f"The model has {excess}. Raise --min-support or lower --max-length.")
