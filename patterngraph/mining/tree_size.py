"""Seeing in a moment that a search would pass its budget, where getting there would take minutes.

A sample of the tree gives, on average, at most the true spending. So while that is within the
budget, a gambler who is paid by each sample's share of the budget has no edge. By Ville's
inequality, one who brings a new coin to each of n bets ever has `ODDS` coins with a chance of at
most n / `ODDS`.
"""

import time

import numpy as np

from patterngraph.mining.budget import Budget, Spending
from patterngraph.mining.kernel.sampling import DEEP, Sampling
from patterngraph.mining.tasks import EVERYTHING, ROOM, Searcher, Tree

ODDS, MOST_BETS = 1e8, 100
EAGER_BETS = 30  # that follow each other with no pause, if the search seems near its budget
STAKE = 0.8  # of the gambler's wealth, on each bet
COUNTED = 1000  # the depths at which candidates are counted


class Lookout:
    def __init__(self, tree: Tree, budget: Budget) -> None:
        self._searcher, self._min_support = Searcher(tree), tree.aim.min_support
        self._sampling = Sampling.sized(len(tree.index.cell_item) + 2, ROOM)
        self._budget, self._width, self._n_bets = budget, 10.0, 0
        self._wealth, self._recent = np.zeros(len(Spending._fields)), 0.0
        self.pause: float | None = 0  # the seconds until another look is worth its time, if ever

    def look(self) -> str | None:
        """Take a sample. Returns how the search would pass its budget, once that is sure."""
        began = time.monotonic()
        spending, is_whole = self.sample(self._width, began + 0.02 + 0.004 * self._n_bets)
        self._width = max(2.0, self._width * (1.3 if is_whole else 0.7))
        shares = self._budget.shares(spending)
        self._wealth = (self._wealth + 1) * (1 - STAKE + STAKE * shares)
        self._recent = 0.8 * self._recent + 0.2 * shares.max()
        seems_near = self._recent > 0.2 or self._sampling.seen[DEEP:COUNTED].any()
        is_promising = self._wealth.max() > 10 or (seems_near and self._n_bets < EAGER_BETS)
        pause = 0 if is_promising else (time.monotonic() - began) * self._n_bets / 4
        self.pause = pause if self._n_bets < MOST_BETS else None
        return self._budget.excess(self._wealth >= ODDS)

    def sample(self, width: float, deadline: float) -> tuple[Spending, bool]:
        """An estimate, and whether it is of the whole tree or was cut short."""
        self._n_bets += 1
        sampling = self._sampling._replace(width=width * self._n_bets)
        self._searcher.begin(EVERYTHING)
        totals, before, is_last = np.zeros(3), sampling.seen[:COUNTED].sum(), False
        while not is_last and time.monotonic() < deadline:
            (steps, _, extents), passes, _, is_last = self._searcher.step(
                self._min_support, sampling
            )
            weights = sampling.found[: len(passes)].clip(max=1e100)
            sizes = 4 * steps.sizes + 8 * extents.sizes
            totals += weights[passes].sum(), weights.sum(), (weights[passes] * sizes).sum()
        candidates = min(sampling.seen[:COUNTED].sum() - before, 1e100)
        return Spending(*totals)._replace(candidates=candidates), is_last
