"""Choosing a minimum support for a caller who gave none."""

import math

import numpy as np

from patterngraph.mining.closed import OverBudgetError, mine_closed
from patterngraph.progress import Watcher, stage, watching
from patterngraph.ragged import Ragged

TARGET = 1000


def choose_support(sequences: Ragged, target: int = TARGET, threads: int | None = None) -> int:
    """The lowest support with at most `target` closed sequences, or full support if none has.

    Whether a pattern is closed does not depend on the minimum support. So any `target + 1` closed
    sequences, even from a search that gave up, show that the answer is above their lowest support.
    """
    limit = 4 * target
    low, high = 1, sequences.n_rows  # the answer is from `low` to `high`
    with stage("Choosing a minimum support"), watching(Watcher()):
        while low < high:
            trial = max(math.isqrt(low * (high - 1)), high // 2)
            try:
                supports = mine_closed(sequences, trial, limit=limit, threads=threads).supports
                high = trial
            except OverBudgetError as error:
                supports, low = error.supports, trial + 1
            if len(supports) > target:
                above = int(np.sort(supports)[-target - 1]) + 1
                low, high = min(above, sequences.n_rows), min(max(high, above), sequences.n_rows)
    return high
