"""Steps that took far longer than they usually do after the same step."""

import numpy as np

from patterngraph.analysis.deviations.results import Wait
from patterngraph.analysis.deviations.traces import Alphabet
from patterngraph.compiled import Array
from patterngraph.ragged import Ragged
from patterngraph.sequences.database import Database
from patterngraph.sequences.durations import PER_SECOND
from patterngraph.sequences.weights import quantiles

USUAL = 0.95  # of the waits between two activities
FAR = 4  # times the longest of those
FEWEST = 20  # waits from which any is usual
NOTABLE = 0.05  # of the median case's duration. No shorter wait is slow.


class Waits:
    """Those of some cases, by the event that ends each."""

    def __init__(self, database: Database, alphabet: Alphabet) -> None:
        assert database.times is not None
        itemsets, self.events = database.split
        self._names, self._items = database.names, itemsets.values[itemsets.starts[:-1]]
        symbols = alphabet.symbols(database.names)[self._items]
        self.pairs = np.append(0, symbols[:-1] * len(alphabet) + symbols[1:])[: len(symbols)]
        self.times = np.diff(database.times, prepend=0) / PER_SECOND.get(
            database.time_unit or "", 1
        )
        firsts = self.events.starts[:-1][self.events.sizes > 0]
        self.pairs[firsts], self.times[firsts] = 0, 0
        self._n_pairs, self._weights = len(alphabet) ** 2, database.weights

    def usual(self) -> tuple[Array, float]:
        """By pair of symbols, the longest usual wait. Also the shortest wait that can be slow."""
        by_pair = Ragged.grouped(self.pairs, self.events.values, self._n_pairs)
        longest, owners = np.full(self._n_pairs, np.inf), self.events.owners
        for pair in np.flatnonzero(by_pair.sizes).tolist():
            own = by_pair.row(pair)
            weights = None if self._weights is None else self._weights[owners[own]]
            if (len(own) if weights is None else weights.sum()) >= FEWEST:
                longest[pair] = quantiles(self.times[own][None], USUAL, weights)[0]
        durations = np.bincount(owners, self.times, self.events.n_rows)
        return longest, NOTABLE * float(quantiles(durations[None], 0.5, self._weights)[0])

    def slowest(self, longest: Array, least: float) -> dict[int, Wait]:
        """For each case that has a slow wait, the one that is slowest for its kind."""
        usual, found = longest[self.pairs], {}
        slow = np.flatnonzero((self.times > FAR * usual) & (self.times > least))
        slow = slow[np.argsort(self.times[slow] / (usual[slow] + 1e-9), stable=True)]
        for event, case in zip(slow.tolist(), self.events.owners[slow].tolist(), strict=True):
            earlier, later = (self._names[item] for item in self._items[event - 1 : event + 1])
            at = event - int(self.events.starts[case]) + 1
            found[case] = Wait(earlier, later, at, float(self.times[event]), float(usual[event]))
        return found
