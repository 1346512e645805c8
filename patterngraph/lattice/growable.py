"""Arrays that grow at their end, at a constant cost for each value."""

import numpy as np

from patterngraph.compiled import Array
from patterngraph.ragged import Ragged


class GrowableArray:
    """
    >>> numbers = GrowableArray(np.array([1]))
    >>> numbers.add(np.array([2, 3]))
    >>> numbers.array.tolist()
    [1, 2, 3]
    """

    def __init__(self, first: Array) -> None:
        self.array = self._buffer = first

    def add(self, values: Array) -> None:
        start, stop = len(self.array), len(self.array) + len(values)
        if stop > len(self._buffer):
            self._buffer = np.empty((2 * stop, *self.array.shape[1:]), self.array.dtype)
            self._buffer[:start] = self.array
        self._buffer[start:stop] = values
        self.array = self._buffer[:stop]


class GrowableRows:
    def __init__(self, first: Ragged) -> None:
        self.rows = first
        self._values, self._starts = GrowableArray(first.values), GrowableArray(first.starts)

    def add(self, rows: Ragged) -> None:
        self._starts.add(rows.starts[1:] + len(self._values.array))
        self._values.add(rows.values)
        self.rows = Ragged(self._values.array, self._starts.array)
