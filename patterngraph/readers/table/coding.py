"""Numbering the distinct values of a column in the order in which they first occur."""

from typing import NamedTuple

import numpy as np
import polars as pl

from patterngraph.compiled import Array, kernel, mix, prefetch, signed, unsigned

_BATCH = 1 << 18
_AHEAD = 16  # keys whose slots are on their way from memory
# A number in an array is its own key. A cell has 96 bits of hashes: too many for two to share them.
_SLOT = np.dtype([("key", np.uint64), ("check", np.uint32), ("number", np.uint32)])  # from 1


class Dictionary(NamedTuple):
    """A column as `distinct.gather(codes)`."""

    codes: Array
    distinct: pl.Series


class Coder:
    """Takes a column in parts."""

    def __init__(self) -> None:
        self._table, self._count = np.zeros(2, _SLOT), 0

    def add(self, keys: Array | pl.Series) -> tuple[Array, Array]:
        """The indices of the keys that are new, and the code of every key."""
        codes, firsts = np.empty(len(keys), np.int32), [np.empty(0, np.int64)]
        for start in range(0, len(keys), _BATCH):
            slots = _slots(keys[start : start + _BATCH])
            self._reserve(self._count + len(slots))
            new = np.empty(len(slots), np.int64)
            n_new = _insert(slots, self._table, self._count, codes[start:], new)
            firsts.append(new[:n_new] + start)
            self._count += n_new
        return np.concatenate(firsts), codes

    def _reserve(self, count: int) -> None:
        if 4 * count > 3 * len(self._table):
            held = self._table[self._table["number"] > 0]
            self._table = np.zeros(1 << (4 * count // 3).bit_length(), _SLOT)
            _insert(held, self._table, 0, np.empty(len(held), np.int32), np.empty(len(held), int))


def factorize(keys: Array | pl.Series) -> tuple[Array, Array]:
    """The index at which each distinct key first occurs, and for every key its code.

    >>> [each.tolist() for each in factorize(np.array([7, 7, 3, 7]))]
    [[0, 2], [0, 0, 1, 0]]
    """
    return Coder().add(keys)


def dictionary_of(cells: pl.Series) -> Dictionary:
    firsts, codes = factorize(cells)
    return Dictionary(codes, cells.gather(firsts))


def _slots(keys: Array | pl.Series) -> Array:
    slots = np.zeros(len(keys), _SLOT)
    if isinstance(keys, pl.Series):
        slots["key"], slots["check"] = keys.hash(1).to_numpy(), keys.hash(2).to_numpy()
    else:
        slots["key"] = keys
    return slots


@kernel
def _insert(slots: Array, table: Array, count: int, codes: Array, new: Array) -> int:
    """A slot that has a number keeps it. Returns how many keys were not in the table."""
    n_new, wrap = 0, unsigned(len(table) - 1)
    for index in range(len(slots)):
        prefetch(table, signed(mix(slots[min(index + _AHEAD, len(slots) - 1)].key, 0) & wrap))
        own = slots[index]
        at = mix(own.key, 0) & wrap
        while table[at].number and (table[at].key != own.key or table[at].check != own.check):
            at = (at + unsigned(1)) & wrap
        if not table[at].number:
            new[n_new] = index
            n_new += 1
            table[at].key, table[at].check = own.key, own.check
            table[at].number = own.number if own.number else count + n_new
        codes[index] = table[at].number - 1
    return n_new
