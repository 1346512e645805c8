"""Weights: a sequence of weight w counts as w equal ones, and is never copied.

Where `weights` is None, each sequence counts once.
"""

import numpy as np

from patterngraph.compiled import Array


def weight_of(chosen: Array, weights: Array | None) -> int:
    """Of the sequences for which `chosen` is true or not zero."""
    return int(np.count_nonzero(chosen) if weights is None else weights[chosen != 0].sum())


def merged_weights(merged_into: Array, weights: Array | None) -> Array:
    """The weight of each group of sequences, from the group that each sequence is in.

    >>> merged_weights(np.array([1, 0, 1]), np.array([5, 1, 2])).tolist()
    [1, 7]
    """
    return np.bincount(merged_into, weights).astype(np.int64, copy=False)


def quantiles(values: Array, share: float, weights: Array | None) -> Array:
    """For each row, what `np.quantile` would give if column `i` were there `weights[i]` times.

    >>> quantiles(np.array([[9, 1, 5]]), 0.5, np.array([1, 2, 1])).tolist()
    [3.0]
    """
    if weights is None:
        return np.asarray(np.quantile(values, share, axis=1))
    order = np.argsort(values, axis=1)
    ordered, passed = np.take_along_axis(values, order, axis=1), np.cumsum(weights[order], axis=1)
    rank, rows = share * (weights.sum() - 1), np.arange(len(values))
    low, high = (
        ordered[rows, (passed <= at).sum(axis=1)] for at in (np.floor(rank), np.ceil(rank))
    )
    return np.asarray(low + (high - low) * (rank - np.floor(rank)))


def quantile_among(values: Array, wanted: Array, share: float, weights: Array | None) -> float:
    """That of the wanted values, or 0 if none is."""
    if not wanted.any():
        return 0.0
    theirs = None if weights is None else weights[wanted]
    return float(quantiles(values[None, wanted], share, theirs)[0])
