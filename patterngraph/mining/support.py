"""Searching for a minimum support by trial, and choosing one for a caller who gave none."""

import math
from collections.abc import Callable, Iterator
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from patterngraph.compiled import Array
from patterngraph.mining.budget import OverBudgetError
from patterngraph.mining.filters import Filters, kth_highest
from patterngraph.mining.scheduler import SearchOptions, search_all
from patterngraph.progress import Watcher, stage, watching
from patterngraph.sequences.overlaps import Sequences

TARGET = 1000
SAMPLE = 30_000  # sequences from which the support of a far larger database is guessed


class TooLow(NamedTuple):
    support: int  # neither this one fits nor any below it


def descend[T](
    attempt: Callable[[int], T | TooLow],
    high: int,
    low: int = 1,
    step: float = 0.5,
    refused: int = 0,
    tolerance: float = 0,
    guess: int = 0,
) -> Iterator[tuple[int, T]]:
    """Try supports from `high` down to `low`, and yield each that fits with what it gave.

    It comes from above, since a search far below the answer takes the longest. Each trial is `step`
    times the last that fit or, if that is higher, halfway on a log scale to the highest `refused`.
    It ends when those two are neighbours, give or take a share of `tolerance`. A `guess` is tried
    second.

    >>> dict(descend(lambda support: "fits" if support >= 20 else TooLow(support), 100))
    {100: 'fits', 50: 'fits', 25: 'fits', 20: 'fits'}
    """
    trial = high
    while trial > refused:
        outcome = attempt(trial)
        if isinstance(outcome, TooLow):
            refused = outcome.support
        else:
            high = trial
            yield trial, outcome
        if high <= max(low, (1 + tolerance) * refused + 1):
            return
        trial = max(low, int(high * step), math.isqrt((refused + 1) * (high - 1)))
        trial, guess = guess if refused < guess < high else trial, 0


def choose_support(sequences: Sequences, options: SearchOptions, target: int = TARGET) -> int:
    """The lowest support at which at most `target` patterns pass the filters, or else the highest.

    Whether a pattern is of the kind must not depend on the minimum support. Then any `target + 1`
    of them, even from a search that gave up, show that the answer is above their lowest support.
    """
    options = replace(options, limit=4 * target)
    highest, best = max(1, options.filters.highest_support(sequences, options.weights)), 0

    def attempt(support: int) -> Array | TooLow:
        nonlocal best
        if support == highest:  # the last resort, whatever it gives
            return np.empty(0, np.int64)
        try:
            return search_all(sequences, support, options).supports
        except OverBudgetError as error:
            best = max(best, kth_highest(error.supports, 1))
            return TooLow(max(support, kth_highest(error.supports, target + 1)))

    with stage("Choosing a minimum support"), watching(Watcher()):
        for support, supports in descend(
            attempt, highest, guess=_guess(sequences, options, target)
        ):
            chosen, best = support, max(best, kth_highest(supports, 1))
            if len(supports) > target:
                chosen = min(kth_highest(supports, target + 1) + 1, highest)
                break
    # Where too many tie for the highest support, filters should still give them, and not nothing.
    return min(chosen, best) if best and options.filters != Filters() else chosen


def _guess(sequences: Sequences, options: SearchOptions, target: int) -> int:
    """A little below what a sample would choose, so that one search mostly settles it."""
    if sequences.n_rows < 4 * SAMPLE or options.reach is not None or options.cluster:
        return 0
    rows = np.random.default_rng(0).choice(sequences.n_rows, SAMPLE, replace=False)
    sample = sequences.take(rows)
    scaled = replace(options, weights=None if options.weights is None else options.weights[rows])
    if (chosen := choose_support(sample, scaled, target)) < 20:  # too few to go by
        return 0
    return int(0.9 * chosen * options.total_weight(sequences) / scaled.total_weight(sample))
