"""Arrays that grow at their end, at a constant cost for each value."""

import numpy as np

from patterngraph.compiled import Array
from patterngraph.ragged import Ragged


class Pile:
    """
    >>> pile = Pile(np.array([1]))
    >>> pile.add(np.array([2, 3]))
    >>> pile.array.tolist()
    [1, 2, 3]
    """

    def __init__(self, first: Array) -> None:
        self.array = self._room = first

    def add(self, values: Array) -> None:
        start, stop = len(self.array), len(self.array) + len(values)
        if stop > len(self._room):
            self._room = np.empty((2 * stop, *self.array.shape[1:]), self.array.dtype)
            self._room[:start] = self.array
        self._room[start:stop] = values
        self.array = self._room[:stop]


class RowPile:
    def __init__(self, first: Ragged) -> None:
        self.rows, self._values, self._starts = first, Pile(first.values), Pile(first.starts)

    def add(self, rows: Ragged) -> None:
        self._starts.add(rows.starts[1:] + len(self._values.array))
        self._values.add(rows.values)
        self.rows = Ragged(self._values.array, self._starts.array)
