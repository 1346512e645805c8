"""Fisher's exact test: the chance of so many hits or more, if the labels were shuffled."""

import math

import numpy as np
from numpy.typing import ArrayLike

from patterngraph.compiled import Array, inlined, kernel


def surprises(hits: ArrayLike, drawn: ArrayLike, size: ArrayLike, total: ArrayLike) -> Array:
    """`surprise` for arrays, as natural logarithms.

    >>> round(float(np.exp(-surprises([2], 2, 2, 4)[0])), 4)
    0.1667
    """
    tables = np.stack(np.broadcast_arrays(hits, drawn, size, total), axis=-1)
    found = np.zeros(len(tables))
    _test_all(np.rint(tables).astype(np.int64), found)
    return found * math.log(10)


@kernel
def _test_all(tables: Array, found: Array) -> None:
    for row in range(len(found)):
        found[row] = surprise(tables[row, 0], tables[row, 1], tables[row, 2], tables[row, 3])


@inlined
def surprise(hits: int, drawn: int, size: int, total: int) -> float:
    """-log10 of the hypergeometric tail from `hits` up, or 0 if no more than expected."""
    if hits * total <= drawn * size:
        return 0.0
    first = _log_choose(size, hits) + _log_choose(total - size, drawn - hits)
    tail = term = 1.0
    while term > 1e-17 * tail:
        term *= (size - hits) * (drawn - hits) / ((hits + 1) * (total - size - drawn + hits + 1))
        tail, hits = tail + term, hits + 1
    return max(0.0, (_log_choose(total, drawn) - first - math.log(tail)) / math.log(10))


@inlined
def _log_choose(n: int, k: int) -> float:
    return math.lgamma(n + 1.0) - math.lgamma(k + 1.0) - math.lgamma(n - k + 1.0)
