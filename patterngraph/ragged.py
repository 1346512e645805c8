"""Rows of different lengths in two flat arrays: the form in which results pass between stages."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain, pairwise
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import DTypeLike

from patterngraph.compiled import (
    NONE,
    Array,
    inlined,
    kernel,
    mix,
    pack,
    pasted,
    prefetch,
    signed,
    unpack,
)


class Ragged(NamedTuple):
    """Row `i` is `values[starts[i]:starts[i + 1]]`. `starts` is int64 and begins at 0.

    >>> rows = Ragged.of([[1, 2], [], [3]])
    >>> rows.take(np.array([2, 0])).lists()
    [[3], [1, 2]]
    """

    values: Array
    starts: Array

    @staticmethod
    def of(rows: Iterable[Sequence[Any]], dtype: DTypeLike = np.int32) -> Ragged:
        rows = list(rows)
        values = np.fromiter(chain.from_iterable(rows), dtype)
        return Ragged.sized(values, np.fromiter(map(len, rows), np.int64))

    @staticmethod
    def sized(values: Array, sizes: Array) -> Ragged:
        starts = np.zeros(len(sizes) + 1, np.int64)
        np.cumsum(sizes, out=starts[1:])
        return Ragged(values, starts)

    @staticmethod
    def alone(count: int) -> Ragged:
        """Row `i` holds only `i`."""
        return Ragged(np.arange(count, dtype=np.int32), np.arange(count + 1))

    @staticmethod
    def grouped(rows: Array, values: Array, n_rows: int) -> Ragged:
        """Put each value in the row given for it, keeping their order."""
        keys = pack(rows, np.arange(len(rows), dtype=np.uint32))
        keys.sort()
        order = keys.astype(np.uint32)
        del keys
        return Ragged.sized(values[order], np.bincount(rows, minlength=n_rows))

    @staticmethod
    def ranges(firsts: Array, sizes: Array) -> Ragged:
        """Row `i` counts up from `firsts[i]`."""
        rows = Ragged.sized(np.arange(sizes.sum()), sizes)
        return rows.holding(rows.values + np.repeat(firsts - rows.starts[:-1], sizes))

    @staticmethod
    def beside(*parts: Ragged) -> Ragged:
        """Row `i` joins row `i` of each part."""
        count = parts[0].n_rows
        rows = np.arange(count * len(parts)).reshape(len(parts), count).T
        return Ragged.stack(parts).regroup(Ragged(rows.ravel(), np.arange(count + 1) * len(parts)))

    @staticmethod
    def stack(parts: Sequence[Ragged]) -> Ragged:
        values = np.concatenate([part.values for part in parts])
        return Ragged.sized(values, np.concatenate([part.sizes for part in parts]))

    @property
    def n_rows(self) -> int:
        return len(self.starts) - 1

    @property
    def sizes(self) -> Array:
        return np.diff(self.starts)

    @property
    def owners(self) -> Array:
        """The row of each value."""
        return np.repeat(np.arange(self.n_rows, dtype=np.int32), self.sizes)

    def totals(self, weights: Array) -> Array:
        """For each row, the sum of the weights that its values index."""
        return np.diff(np.concatenate([[0], np.cumsum(weights[self.values])])[self.starts])

    def row(self, index: int) -> Array:
        return self.values[self.starts[index] : self.starts[index + 1]]

    def span(self, start: int, stop: int) -> Ragged:
        """Consecutive rows, sharing their values with this one."""
        starts = self.starts[start : stop + 1]
        return Ragged(self.values[starts[0] : starts[-1]], starts - starts[0])

    def head(self, count: int) -> Ragged:
        """A copy of the first rows."""
        return Ragged(self.values[: self.starts[count]].copy(), self.starts[: count + 1].copy())

    def sorted(self) -> Ragged:
        """Each row in ascending order. Values must be from 0 to below 2**32."""
        values = unpack(np.sort(pack(self.owners, self.values)))[1]
        return self.holding(values.astype(self.values.dtype))

    def unique(self) -> Ragged:
        """Like `sorted`, with no value twice in a row."""
        rows = self.sorted()
        is_new = np.diff(rows.values, prepend=-1) != 0
        is_new[self.starts[:-1][self.sizes > 0]] = True
        return rows.keep(is_new)

    def holding(self, values: Array) -> Ragged:
        """The same shape with other values."""
        return Ragged(values, self.starts)

    def numbered(self) -> Ragged:
        """The same shape, with each value's index in `values`."""
        return self.holding(np.arange(len(self.values)))

    def take(self, rows: Array) -> Ragged:
        rows = rows.astype(np.int64, copy=False)
        sizes = self.starts[rows + 1] - self.starts[rows]
        taken = Ragged.sized(np.empty(sizes.sum(), self.values.dtype), sizes)
        source, target = self.values.view(np.uint8), taken.values.view(np.uint8)
        _copy_rows(source, self.starts, rows, self.values.itemsize, target)
        return taken

    def keep(self, wanted: Array) -> Ragged:
        """Drop the values where `wanted` is false. Every row stays."""
        return Ragged(self.values[wanted], np.concatenate([[0], np.cumsum(wanted)])[self.starts])

    def ended(self, last: Array | int) -> Ragged:
        """Each row with one more value at its end."""
        values = np.insert(self.values, self.starts[1:], last)
        return Ragged(values, self.starts + np.arange(len(self.starts)))

    def regroup(self, groups: Ragged) -> Ragged:
        """Row `i` of the result joins the rows that row `i` of `groups` names."""
        taken = self.take(groups.values)
        return Ragged(taken.values, taken.starts[groups.starts])

    def lists(self) -> list[list[Any]]:
        values = self.values.tolist()
        return [values[start:stop] for start, stop in pairwise(self.starts.tolist())]

    def ranks(self) -> tuple[Array, Array]:
        """One of each distinct row, in sorted order, and every row's index among those."""
        firsts, groups = self.distinct()
        order = np.array(sorted(range(len(firsts)), key=self.take(firsts).lists().__getitem__), int)
        return firsts[order], np.argsort(order)[groups]

    def hashes(self) -> Array:
        """A 64-bit hash of each row of integers."""
        hashes = np.empty(self.n_rows, np.uint64)
        _hash_rows(self._as_integers(), hashes)
        return hashes

    def distinct(self) -> tuple[Array, Array]:
        """The first row of each group of equal rows, in order, and the group of every row."""
        table = np.full(2 << self.n_rows.bit_length(), -1, np.int32)
        first = np.empty(self.n_rows, np.int64)
        words = self._as_integers()
        _find_first_equal(words, words.hashes(), table, first)
        is_first = first == np.arange(self.n_rows)
        return np.flatnonzero(is_first), (np.cumsum(is_first) - 1)[first]

    def _as_integers(self) -> Ragged:
        """In one of the two types that kernels are compiled for. A copy of steps would be large."""
        is_kept = self.values.dtype == np.int32 and self.values.flags.carray
        return self if is_kept else self.holding(self.values.astype(np.uint64, copy=False))


def occurring(codes: Array, count: int) -> Array:
    """For each of `range(count)`, whether it is among the codes."""
    flags = np.zeros(count, bool)
    flags[codes] = True
    return flags


def spans(weights: Array, limit: int) -> Iterator[tuple[int, int]]:
    """Cut a range into spans that weigh at most `limit`, or hold one element.

    >>> list(spans(np.array([1, 2, 9, 1]), 3))
    [(0, 2), (2, 3), (3, 4)]
    """
    totals, start = np.concatenate([[0], np.cumsum(weights)]), 0
    while start < len(weights):
        stop = max(start + 1, int(np.searchsorted(totals, totals[start] + limit, "right")) - 1)
        yield start, stop
        start = stop


@pasted
def row_of(rows: Ragged, index: int) -> Array:
    """`Ragged.row` for kernels."""
    return rows.values[rows.starts[index] : rows.starts[index + 1]]


@inlined
def prefetch_rows(rows: Ragged, indices: Array) -> None:
    for index in indices:
        prefetch(rows.values, rows.starts[index])


@inlined
def equal(left: Array, right: Array) -> bool:
    if len(left) != len(right):
        return False
    same = 0
    while same < len(left) and left[same] == right[same]:
        same += 1
    return same == len(left)


@kernel
def _copy_rows(source: Array, starts: Array, rows: Array, width: int, target: Array) -> None:
    """Copies bytes, so that one compiled version serves every type of value."""
    filled = 0
    for row in rows:
        piece = source[starts[row] * width : starts[row + 1] * width]
        buffer = target[filled:]
        for i in range(len(piece)):
            buffer[i] = piece[i]
        filled += len(piece)


@kernel
def _hash_rows(rows: Ragged, hashes: Array) -> None:
    for row in range(len(hashes)):
        state = NONE
        for value in row_of(rows, row):
            state = mix(state, value)
        hashes[row] = state


@kernel
def _find_first_equal(rows: Ragged, hashes: Array, table: Array, first: Array) -> None:
    for row in range(len(first)):
        prefetch(table, signed(hashes[min(row + 16, len(first) - 1)]) & (len(table) - 1))
        slot = signed(hashes[row]) & (len(table) - 1)
        while table[slot] >= 0:
            other = table[slot]
            if hashes[other] == hashes[row] and equal(row_of(rows, other), row_of(rows, row)):
                break
            slot = (slot + 1) & (len(table) - 1)
        if table[slot] < 0:
            table[slot] = row
        first[row] = table[slot]
