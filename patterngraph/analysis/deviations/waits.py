"""Steps that took far longer than they usually do after the same step, or lasted far longer."""

import numpy as np

from patterngraph.analysis.deviations.results import Wait
from patterngraph.analysis.deviations.traces import END, Alphabet
from patterngraph.analysis.stretches import stretches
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
    """Those of some cases, and the time that their activities take."""

    def __init__(self, database: Database, alphabet: Alphabet) -> None:
        itemsets, events = database.split
        self._database, self._items = database, itemsets.values[itemsets.starts[:-1]]
        self._earlier, self._later, ticks = stretches(database)
        self._per_second = PER_SECOND.get(database.time_unit or "", 1)
        self._times, self._owners = ticks / self._per_second, events.owners[self._later]
        symbols = alphabet.symbols(database.names)[self._items]
        sources = np.where(self._earlier == self._later, END, symbols[self._earlier])
        self._pairs = sources * len(alphabet) + symbols[self._later]
        self._n_pairs = len(alphabet) ** 2

    def usual(self) -> tuple[Array, float]:
        """By pair of symbols, the longest usual wait. Also the shortest wait that can be slow."""
        database, longest = self._database, np.full(self._n_pairs, np.inf)
        by_pair = Ragged.grouped(self._pairs, np.arange(len(self._pairs)), self._n_pairs)
        for pair in np.flatnonzero(by_pair.sizes).tolist():
            own = by_pair.row(pair)
            weights = None if database.weights is None else database.weights[self._owners[own]]
            if (len(own) if weights is None else weights.sum()) >= FEWEST:
                longest[pair] = quantiles(self._times[own][None], USUAL, weights)[0]
        durations = database.durations[None] / self._per_second
        return longest, NOTABLE * float(quantiles(durations, 0.5, database.weights)[0])

    def slowest(self, longest: Array, least: float) -> dict[int, Wait]:
        """For each case that has a slow wait, the one that is slowest for its kind."""
        usual, times, found = longest[self._pairs], self._times, {}
        slow = np.flatnonzero((times > FAR * usual) & (times > least))
        slow = slow[np.argsort(times[slow] / (usual[slow] + 1e-9), stable=True)]
        for row, case in zip(slow.tolist(), self._owners[slow].tolist(), strict=True):
            source, event = self._earlier[row], self._later[row]
            earlier, later = (self._database.names[item] for item in self._items[[source, event]])
            at = int(event - self._database.split[1].starts[case]) + 1
            figures = float(times[row]), float(usual[row])
            found[case] = Wait(None if source == event else earlier, later, at, *figures)
        return found
