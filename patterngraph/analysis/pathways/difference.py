"""Whether two orders are different courses, or one course that chance has split.

Steps that may come in either order must come in some order, and a stray event must fall somewhere.
Cases can be split by that, and each part then has more facts, but nobody learns anything from it.
"""

import math
from functools import cache

import numpy as np

from patterngraph.analysis.pathways.order import Order
from patterngraph.analysis.pathways.sample import MAX_VERTICES, Sample
from patterngraph.compiled import Array

LIFT, EXCESS = 1.8, 0.3  # a share is beyond chance if it is this many times as high, and this much
REVERSALS = 2  # pairs that two orders have the other way round. One alone is concurrency.
MANY = 0.3  # of an order's cases
USUAL = 0.85  # the chance from which an edge says little
_DURATIONS = np.random.RandomState(0).exponential(size=(MAX_VERTICES, 256))


class Differences:
    def __init__(self, sample: Sample) -> None:
        self._sample = sample
        self.are_different = cache(self._are_different)
        self.loosened = cache(self._loosened)
        self._has_place = cache(self._test_place)
        self._is_habit = cache(self._test_habit)

    def _loosened(self, order: Order) -> Order:
        """Without edges that shut a few cases out only because one branch is seldom the slower."""
        for edge in order.edges:
            if self._is_accident(order, looser := order.with_pair(*edge, is_ordered=False)):
                return self.loosened(looser)
        return order

    def _is_accident(self, order: Order, looser: Order) -> bool:
        """Whether an edge that `looser` lacks holds about as often as it would by chance."""
        seen = self._share(order) / (self._share(looser) or 1)
        if not USUAL <= seen < 1:
            return False
        chance = _chance(order, looser)
        return chance >= USUAL and 4 * (1 - seen) >= 1 - chance

    def _are_different(self, one: Order, other: Order) -> bool:
        shared = one.shared_with(other)
        if 2 * len(shared) <= max(len(one), len(other)):
            return True
        reversals = one.paths_among(shared) & other.paths_among(shared).T
        if reversals.sum() >= REVERSALS and self._strays(one, other) and self._strays(other, one):
            return True
        meet = one.meet(other)
        for order, rival in (one, other), (other, one):
            if any(self._has_place(order, each) for each in order.vertex_of if each not in shared):
                return True
            has_exceptions = rival == meet or self._strays(rival, order)
            if has_exceptions and self._is_habit(order.among(shared), meet):
                return True
        return False

    def _strays(self, order: Order, other: Order) -> bool:
        """Whether many cases of an order are not compatible with another."""
        outside = self._sample.measure(order).fits & ~self._sample.measure(other).fits
        return self._sample.share(outside) >= MANY * self._share(order)

    def _test_place(self, order: Order, activity: int) -> bool:
        """Whether the activity keeps to its place in the order, unlike a stray event."""
        vertex, before = order.vertex_of[activity], order.before.copy()
        before[vertex] = before[:, vertex] = False
        loose = Order.of(order.activities, before)
        among = self._sample.measure(loose).fits
        once = among & (self._sample.counts(activity) == 1)  # more events have more chances
        if self._sample.share(once) >= self._sample.share(among) / 10:
            among = once
        barred = order.n_facts - loose.n_facts  # of the gaps around the other vertices
        return self._beats(1 - barred / len(order), order, among)

    def _test_habit(self, order: Order, looser: Order) -> bool:
        """Whether the cases of `looser` keep to this order of the same activities by habit."""
        among = self._sample.measure(looser).fits
        return order != looser and self._beats(_chance(order, looser), order, among)

    def _beats(self, chance: float, order: Order, among: Array) -> bool:
        """Whether clearly more of some cases keep to the order than chance would have it."""
        if not (share := self._sample.share(among)):
            return False
        seen = self._sample.share(among & self._sample.measure(order).fits) / share
        if seen < max(LIFT * chance, chance + EXCESS):
            return False
        surprise = seen * math.log(seen / chance)  # the Kullback-Leibler divergence
        if seen < 1:
            surprise += (1 - seen) * math.log((1 - seen) / (1 - chance))
        n_cases = self._sample.n_cases
        return share * n_cases * surprise >= 2 * math.log(n_cases / 2)

    def _share(self, order: Order) -> float:
        return self._sample.share(self._sample.measure(order).fits)


def _chance(order: Order, looser: Order) -> float:
    """How likely steps that only keep to `looser` are to keep to `order` too.

    It is the higher of two guesses: that each step takes a random time, and that all sequences
    are equally likely. For the second, a trial counts by the choices that it had (Knuth).
    """
    ends = _DURATIONS[: len(looser)].copy()
    starts = np.zeros_like(ends)
    for vertex in range(len(looser)):
        starts[vertex] = ends[looser.before[:, vertex]].max(axis=0, initial=0)
        ends[vertex] += starts[vertex]
    choices = ((starts[:, None] < ends) & (ends <= ends[:, None])).sum(axis=0).prod(0, dtype=float)
    ends = ends[[looser.vertex_of[activity] for activity in order.vertex_of]]
    earlier, later = np.array(order.edges).T
    holds = (ends[earlier] < ends[later]).all(axis=0)
    return float(max(holds.mean(), choices[holds].sum() / choices.sum(), 1 / len(holds)))
