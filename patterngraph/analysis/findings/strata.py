"""Whether a set of cases tells something that earlier sets did not: Mantel and Haenszel's test.

The earlier sets divide the cases into *strata*, within each of which they tell no two cases apart.
"""

from typing import NamedTuple

import numpy as np

from patterngraph.compiled import Array

SURE = 3.3  # standard deviations


class Excess(NamedTuple):
    """The hits of a set beyond those that its strata lead one to expect."""

    deviations: float
    share: float  # of what it would be without strata


def split(strata: Array, cover: Array) -> Array:
    """Each stratum into its cases that are covered, and the others."""
    return np.unique(2 * strata + cover, return_inverse=True)[1]


def excess_of(sizes: Array, hits: Array, cover: Array, strata: Array) -> Excess:
    totals, own, drawn = (np.bincount(strata, each) for each in (sizes, hits, sizes * cover))
    shares = own / np.maximum(totals, 1)
    variances = drawn * (totals - drawn) * shares * (1 - shares) / np.maximum(totals - 1, 1)
    excess = hits @ cover - drawn @ shares
    gain = hits @ cover - drawn.sum() * own.sum() / totals.sum()
    deviation = max(np.sqrt(variances.sum()), 1e-9)
    return Excess(float((excess - 0.5) / deviation), float(excess / max(gain, 1e-9)))
