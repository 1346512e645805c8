"""Choosing a minimum support for a caller who gave none."""

import math
from dataclasses import replace

import numpy as np

from patterngraph.mining.budget import OverBudgetError
from patterngraph.mining.filters import Filters
from patterngraph.mining.scheduler import SearchOptions, search_all
from patterngraph.progress import Watcher, stage, watching
from patterngraph.ragged import Ragged

TARGET = 1000


def choose_support(sequences: Ragged, request: SearchOptions, target: int = TARGET) -> int:
    """The lowest support at which at most `target` patterns pass the filters, or else the highest.

    Whether a pattern is of the kind must not depend on the minimum support. Then any `target + 1`
    of them, even from a search that gave up, show that the answer is above their lowest support.
    """
    request, sieve = replace(request, limit=4 * target), request.sieve
    top = max(1, sieve.highest_support(sequences))
    low, high, best = 1, top, 0  # the answer is from `low` to `high`
    with stage("Choosing a minimum support"), watching(Watcher()):
        while low < high:
            trial = max(math.isqrt(low * (high - 1)), high // 2)
            try:
                supports = search_all(sequences, trial, request).supports
                high = trial
            except OverBudgetError as error:
                supports, low = error.supports, trial + 1
            best = max(best, int(supports.max(initial=0)))
            if len(supports) > target:
                above = int(np.sort(supports)[-target - 1]) + 1
                low, high = min(above, top), min(max(high, above), top)
    # Where too many tie for the highest support, filters should still give them, and not nothing.
    return min(high, best) if best and sieve != Filters() else high
