"""Whether a share differs between the two logs, and by how much."""

import math
from collections.abc import Sequence

import numpy as np
from numpy.typing import ArrayLike

from patterngraph.compiled import Array
from patterngraph.sequences.fisher import surprises

N_KINDS = 4  # of change. They share the level of significance.


def cost_of(n_tests: int) -> float:
    """Bonferroni's correction for so many rises and falls of one kind, as a logarithm."""
    return math.log(N_KINDS * 2 * max(n_tests, 1))


def surprises_of(counts: Sequence[ArrayLike], totals: Sequence[int]) -> Array:
    """Fisher's test of the counts before and after: above 0 for a rise, and below for a fall."""
    (before, after), total = np.atleast_1d(*counts), sum(totals)
    rise = surprises(after, before + after, totals[1], total)
    return np.asarray(rise - surprises(before, before + after, totals[0], total))


def size_of(before: float, after: float) -> float:
    """Cohen's h, by which a rise from 0% to 10% is about as large as one from 35% to 65%.

    >>> round(size_of(0, 0.1), 2), round(size_of(0.35, 0.65), 2)
    (0.64, 0.61)
    """
    return 2 * abs(math.asin(math.sqrt(after)) - math.asin(math.sqrt(before)))
