"""Telling which new records a dataset already has."""

import numpy as np

from patterngraph.compiled import Array
from patterngraph.ragged import Ragged


def kinds_of(*columns: Array) -> Array:
    """A number from 0 for each row, which is the same for equal rows.

    >>> kinds_of(np.array([7, 7, 7]), np.array([0.5, 1.0, 0.5])).tolist()
    [0, 1, 0]
    """
    words = [each.view(np.int64) if each.itemsize == 8 else each for each in columns]
    cells = np.stack(words, axis=1, dtype=np.int64)
    return Ragged(cells.ravel(), np.arange(len(cells) + 1) * len(columns)).distinct()[1]


def repeats(kinds: Array, n_old: int | np.integer) -> Array:
    """Which new records repeat old ones. If two copies are stored and three come, one is new.

    >>> repeats(np.array([0, 0, 0, 0, 0]), 2).tolist()
    [False, False, True, True, False]
    """
    n_kinds = int(kinds.max(initial=0)) + 1
    copies = Ragged.grouped(kinds[n_old:], np.arange(n_old, len(kinds)), n_kinds)
    ordinals = np.arange(len(copies.values)) - copies.starts[copies.owners]
    found = np.zeros(len(kinds), bool)
    found[copies.values] = ordinals < np.bincount(kinds[:n_old], minlength=n_kinds)[copies.owners]
    return found
