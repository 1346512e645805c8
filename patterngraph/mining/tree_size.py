"""Tree size estimates (Knuth, 1975), to refuse in a moment a search that is far over its budget.

Each sample gives a share x = estimated spending / budget, whose mean is at most 1 for a search that
fits. The evidence against that is kept as a gambler's wealth: w = (w + 1) * (1 - STAKE + STAKE * x)
after each sample. By Ville's inequality, a search that fits reaches w = `ODDS` within n samples
with a chance of at most n / `ODDS`: here, one in a million.
"""

import time
from functools import cached_property

import numpy as np

from patterngraph.mining.budget import Budget, Spending
from patterngraph.mining.kernel.sampling import DEEP, Sampling
from patterngraph.mining.tasks import BUFFER_SIZE, WHOLE_TREE, Searcher, Tree

FIRST_AFTER = 0.8  # seconds until the first sample, times 1 + millions of items
ODDS, MOST_BETS = 1e8, 100
EAGER_BETS = 30  # that follow each other with no pause, if the search seems near its budget
STAKE = 0.8  # of the gambler's wealth, on each bet
COUNTED = 1000  # the depths at which candidates are counted


class TreeSizeEstimator:
    def __init__(self, tree: Tree, budget: Budget) -> None:
        self._tree, self._min_support = tree, tree.parameters.min_support
        self._sampling = Sampling.sized(len(tree.index.cell_item) + 2, BUFFER_SIZE)
        self._budget, self._width, self._n_bets = budget, 10.0, 0
        self._wealth, self._recent = np.zeros(len(Spending._fields)), 0.0
        self._due = time.monotonic() + FIRST_AFTER * (1 + len(tree.index.cell_item) / 1e6)

    @property
    def pause(self) -> float | None:
        """The seconds until the next sample, or None for no more."""
        return max(0, self._due - time.monotonic()) if self._n_bets < MOST_BETS else None

    @cached_property
    def _searcher(self) -> Searcher:
        return Searcher(self._tree)

    def update(self) -> str | None:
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
        self._due = time.monotonic() + pause
        return self._budget.excess(self._wealth >= ODDS)

    def sample(self, width: float, deadline: float) -> tuple[Spending, bool]:
        """An estimate, and whether it is of the whole tree or was cut short."""
        self._n_bets += 1
        sampling = self._sampling._replace(width=width * self._n_bets)
        self._searcher.begin(WHOLE_TREE)
        totals, before, is_last = np.zeros(3), sampling.seen[:COUNTED].sum(), False
        while not is_last and time.monotonic() < deadline:
            found, passes, _, is_last = self._searcher.step(self._min_support, sampling)
            weights = sampling.found[: len(passes)].clip(max=1e100)
            sizes = 4 * found.patterns.sizes + 8 * found.extents.sizes
            totals += weights[passes].sum(), weights.sum(), (weights[passes] * sizes).sum()
        candidates = min(sampling.seen[:COUNTED].sum() - before, 1e100)
        return Spending(*totals)._replace(candidates=candidates), is_last
