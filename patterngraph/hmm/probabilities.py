"""The exact probability that a sequence which a network emits contains a pattern.

Between two events the network is in a state that has just emitted a delimiter: a border. For each
itemset, one matrix takes the distribution over borders past the first event that holds it. The
probability of a pattern is what is left of the start after the matrices of its itemsets.
"""

from collections.abc import Iterable
from functools import cache
from itertools import combinations

import numpy as np

from patterngraph.compiled import Array, kernel
from patterngraph.errors import InputError
from patterngraph.hmm.network import SILENT, Network
from patterngraph.ragged import Ragged

WIDEST = 12  # items in one itemset: the work doubles with each

Codes = tuple[tuple[int, ...], ...]


class PatternProbabilities:
    """With `only_main`, an item counts only where a main state emits it."""

    def __init__(self, network: Network, only_main: bool = False) -> None:
        self._network, self._counted = network, network.is_main | (not only_main)
        self._closing = network.emitting(np.array([network.delimiter]))[:, 0]
        self._borders = np.append(0, np.flatnonzero(self._closing))
        items = network.emissions[:, :-1].sum(axis=1)
        self._staying = np.where(network.tables == SILENT, 1, items[network.tables])
        self._openings = np.eye(len(network))[:, self._borders].copy()
        self._any = self._arrivals(self._openings, self._staying)
        self._unless = np.eye(len(self._borders)) - self._closed(self._any)
        self.start = np.eye(len(self._borders))[0]
        self.past = cache(self._past)

    def of(self, pattern: Codes) -> float:
        left = self.start
        for itemset in pattern:
            left = left @ self.past(itemset)
        return min(float(left.sum()), 1.0)

    def expected(self) -> Array:
        """How often each item is emitted in a sequence, which is at least its probability."""
        network = self._network
        is_emitting = network.tables != SILENT
        visits = np.bincount(network.tables[is_emitting], self.visits()[is_emitting])
        return np.asarray(visits @ network.emissions[:, :-1])

    def expected_together(self, items: Array) -> Array:
        """Likewise for each two of some items, in one event."""
        emitting = self._network.emitting(items)
        later = self._arrivals(emitting * self.visits()[:, None], self._staying)
        ordered = (emitting * self._counted[:, None]).T @ later
        return np.asarray(ordered + ordered.T)

    def visits(self) -> Array:
        """How often a sequence comes to each state that counts."""
        return np.asarray(self._any @ np.linalg.solve(self._unless.T, self.start) * self._counted)

    def _past(self, itemset: tuple[int, ...]) -> Array:
        """An event is followed through each set of the items that it may have emitted so far."""
        if len(itemset) > WIDEST:
            raise InputError(f"A model can score itemsets of up to {WIDEST} items.")
        emitting = self._network.emitting(np.array(itemset)) * self._counted[:, None]
        indices, arrivals = range(len(itemset)), dict[tuple[int, ...], Array]()
        for size in range(len(itemset) + 1):
            fewer, arrivals = arrivals, {}
            for seen in combinations(indices, size):
                leaving = self._openings * (size == 0)
                for at, last in enumerate(seen):
                    leaving += emitting[:, last, None] * fewer[seen[:at] + seen[at + 1 :]]
                wanted = emitting[:, [i for i in indices if i not in seen]].sum(axis=1)
                arrivals[seen] = self._arrivals(leaving, np.maximum(self._staying - wanted, 0))
        holding = self._closed(arrivals[tuple(indices)])
        return np.linalg.solve(self._unless + holding, holding).clip(0)

    def _closed(self, arrivals: Array) -> Array:
        """From border to border."""
        return np.asarray(arrivals[self._borders].T * self._closing[self._borders])

    def _arrivals(self, leaving: Array, staying: Array) -> Array:
        arrivals, network = np.zeros(leaving.shape), self._network
        spare = np.empty(leaving.shape[1])
        _flow(network.sources, network.transitions, staying, leaving.copy(), arrivals, spare)
        return arrivals


def probability_of(pattern: Codes, rounds: Iterable[PatternProbabilities]) -> float:
    """Later rounds never saw what earlier ones explained, so the highest is the best guess."""
    return max(probabilities.of(pattern) for probabilities in rounds)


@kernel
def _flow(
    sources: Ragged, transitions: Array, staying: Array, leaving: Array, arrivals: Array, new: Array
) -> None:
    """Add up what arrives in each state, of which the share `staying` leaves it again.

    Each column is one distribution. A state's own loop is summed at once, so one pass is enough
    where the states of an event are in a row. Otherwise passes go on until no digit changes.
    """
    is_moving = True
    while is_moving:
        is_moving = False
        for state in range(len(staying)):
            loop = 0.0
            for column in range(len(new)):
                new[column] = 0
            for edge in range(sources.starts[state], sources.starts[state + 1]):
                source = sources.values[edge]
                loop += transitions[edge] * staying[state] * (source == state)
                for column in range(len(new)):
                    new[column] += transitions[edge] * leaving[source, column]
            for column in range(len(new)):
                more = max(new[column] - arrivals[state, column], 0.0) / (1 - loop)
                is_moving |= more > 1e-13 * arrivals[state, column] / (1 - loop)
                arrivals[state, column] += more
                leaving[state, column] += more * staying[state]
