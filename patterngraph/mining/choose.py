"""Choosing a minimum support for a caller who gave none."""

import math
from dataclasses import replace

import numpy as np

from patterngraph.mining.budget import OverBudgetError
from patterngraph.mining.team import Request, search_all
from patterngraph.progress import Watcher, stage, watching
from patterngraph.ragged import Ragged

TARGET = 1000


def choose_support(sequences: Ragged, request: Request, target: int = TARGET) -> int:
    """The lowest support with at most `target` patterns, or full support if none has.

    Whether a pattern is of the kind must not depend on the minimum support. Then any `target + 1`
    of them, even from a search that gave up, show that the answer is above their lowest support.
    """
    request = replace(request, limit=4 * target)
    low, high = 1, sequences.n_rows  # the answer is from `low` to `high`
    with stage("Choosing a minimum support"), watching(Watcher()):
        while low < high:
            trial = max(math.isqrt(low * (high - 1)), high // 2)
            try:
                supports = search_all(sequences, trial, request).supports
                high = trial
            except OverBudgetError as error:
                supports, low = error.supports, trial + 1
            if len(supports) > target:
                above = int(np.sort(supports)[-target - 1]) + 1
                low, high = min(above, sequences.n_rows), min(max(high, above), sequences.n_rows)
    return high
