"""Choosing a few orders that together explain a sample best, and of which any two differ.

It is a local search. Each round makes more candidates, takes some orders out, fills their places
greedily, and then improves each order against all the others. The best round wins.
"""

from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial
from itertools import combinations

import numpy as np

from patterngraph.analysis.figures import VISIBLE
from patterngraph.analysis.pathways.candidates import neighbours, widenings
from patterngraph.analysis.pathways.difference import Differences
from patterngraph.analysis.pathways.order import Order
from patterngraph.analysis.pathways.sample import Sample
from patterngraph.compiled import Array, kernel

ROUNDS, PATIENCE = 12, 3  # at most, and in a row without a gain
FIRST_SEEDS, SEEDS = 48, 16  # variants to start from in the first round, and in the others
EFFORT = 12_000_000  # facts measured, after which nothing is polished and no round begins
UNIT = 10_000  # the worth of a case's facts
BONUS = 0.2  # the further worth of a case once half its facts are explained
DOUBT = 1.5  # what a fact of an order costs, in facts, where a compatible case lacks it
LEAST_GAIN = 0.0005  # of what the others explain, for which an order is worth its place
SACRIFICE = 0.01  # of the score: for rare courses, and again for leaving out combinations
RARE_TRIED = 40  # the commonest activities, for which such a course is looked for
ADDED = 24  # activities that are tried as a further vertex
TRIES = 1000  # the best candidates for a place, of which one must differ from the other orders
SEED = 0


def search(sample: Sample, top: int) -> list[Order]:
    return _Search(sample, top).run()


class _Search:
    """A *floor* has the worth of each variant under some orders, and a *gain* lies above it."""

    def __init__(self, sample: Sample, top: int) -> None:
        self.sample, self.top = sample, top
        self.differences = Differences(sample)
        self.random = np.random.RandomState(SEED)  # whose numbers stay the same in every NumPy
        self.worths = cache(self._worths)
        self.candidates: dict[Order, None] = {}
        self.table = np.empty((0, len(sample)), np.int16)  # their worths

    def run(self) -> list[Order]:
        best: list[Order] = []
        last_gain = 0
        for round in range(ROUNDS):
            self.add_candidates(best, round % 2 == 1)
            kept = [best[i] for i in self.random.permutation(len(best))[round % 4 :]]
            chosen = self.improved(self.filled(kept))
            if self.score(chosen) > self.score(best):
                best, last_gain = chosen, round
            if round == last_gain + PATIENCE or self.sample.effort > EFFORT:
                break
        return self.without_combinations(self.with_rare_courses(best))

    def without_combinations(self, chosen: list[Order]) -> list[Order]:
        """An order that only joins two others says nothing new, so it goes if it adds little."""
        least = (1 - SACRIFICE) * self.score(chosen)
        left = {order: self.score(_without(chosen, order)) for order in chosen}
        for order in sorted(chosen, key=left.__getitem__, reverse=True):
            others = _without(chosen, order)
            own = order.vertex_of.keys()
            parts = [other.vertex_of.keys() for other in others if other.vertex_of.keys() < own]
            if any(a | b == own for a, b in combinations(parts, 2)) and self.score(others) >= least:
                chosen = others
        return chosen

    def with_rare_courses(self, chosen: list[Order]) -> list[Order]:
        """A course through an activity that no order has replaces one that adds next to nothing."""
        sample, least = self.sample, (1 - SACRIFICE) * self.score(chosen)
        for activity in sample.activities[:RARE_TRIED].tolist():
            has = sample.counts(activity) > 0
            if len(chosen) < self.top or sample.share(has) < VISIBLE:
                break
            if any(activity in order.vertex_of for order in chosen):
                continue
            self.add_near(sample.weights * has, SEEDS // 2, partial(np.logical_and, has))
            if not (swapped := max(self.swaps(chosen, activity), key=self.score, default=[])):
                continue
            for _ in swapped:
                swapped = [*swapped[1:], self.polished(swapped[0], swapped[1:], keeps_own=True)]
            if self.score(swapped) >= least:
                chosen = swapped
        return chosen

    def swaps(self, chosen: list[Order], activity: int) -> Iterator[list[Order]]:
        """The best order with the activity, in place of each that has no activity to itself."""
        having = [order for order in self.candidates if activity in order.vertex_of]
        table = np.array([*map(self.worths, having)]).reshape(-1, len(self.sample))
        for order in chosen:
            others = _without(chosen, order)
            if _own_activities(order, others):
                continue
            floor = self.floor(others)
            ranked = np.argsort(-self.gains(table, floor), kind="stable")[:3].tolist()
            for rival in (self.differences.loosened(having[index]) for index in ranked):
                if self.may_join(rival, others, floor):
                    yield [*others, rival]
                    break

    def add_candidates(self, chosen: list[Order], is_for_gaps: bool) -> None:
        """Some start from variants that are poorly explained, and some from the chosen orders."""
        sample, floor = self.sample, self.floor(chosen)
        need = sample.weights * ((1 + BONUS) * UNIT + 1 - floor)
        bar = floor if is_for_gaps else 0
        self.add([*chosen, *(one.meet(other) for one, other in combinations(chosen, 2))])
        n_seeds = SEEDS if chosen else FIRST_SEEDS
        self.add_near(need, n_seeds, lambda common: self.worth_of(common) > bar)
        for order in chosen:
            self.add(neighbours(sample, order, self.worths(order) >= np.maximum(floor, 1), ADDED))

    def add_near(self, odds: Array, n_seeds: int, wants: Callable[[Array], Array]) -> None:
        """The widenings of some variants that are drawn by their odds."""
        possible = np.flatnonzero(odds)
        drawn = np.argsort(self.random.exponential(size=len(possible)) / odds[possible])[:n_seeds]
        self.add(
            o for seed in possible[drawn].tolist() for o in widenings(self.sample, seed, wants)
        )

    def add(self, found: Iterable[Order]) -> None:
        fresh = dict.fromkeys(o for o in found if len(o) and o not in self.candidates)
        self.candidates |= fresh
        self.table = np.vstack([self.table, *map(self.worths, fresh)])

    def filled(self, chosen: list[Order]) -> list[Order]:
        while len(chosen) < self.top:
            if (order := self.best_beside(chosen, self.least_gain(chosen))) is None:
                break
            chosen = [*chosen, order]
        return chosen

    def improved(self, chosen: list[Order]) -> list[Order]:
        """Each order gives way to a better one, if there is one."""
        for order in list(chosen):
            others = _without(chosen, order)
            floor = self.floor(others)
            order = self.polished(order, others)
            rival = self.best_beside(others, self.gain(order, floor) * 7 // 10)
            if rival and self.gain(rival, floor) > self.gain(order, floor):
                order = rival
            chosen = [*others, order]
        return self.pruned(self.filled(self.pruned(chosen)))

    def best_beside(self, others: list[Order], least_gain: int) -> Order | None:
        floor = self.floor(others)
        gains = self.gains(self.table, floor)
        candidates = list(self.candidates)
        for index in np.argsort(-gains, kind="stable")[:TRIES].tolist():
            if gains[index] <= least_gain:
                break
            if not self.is_new(candidates[index], others):
                continue
            order = self.differences.loosened(candidates[index])
            if self.may_join(order, others, floor):
                return self.polished(order, others)
        return None

    def polished(self, order: Order, others: list[Order], keeps_own: bool = False) -> Order:
        """Steepest ascent, a vertex or an edge at a time."""
        floor, kept = self.floor(others), _own_activities(order, others) if keeps_own else set()
        while self.sample.effort <= EFFORT:
            near = [order, *neighbours(self.sample, order, self.worths(order) > floor, 3)]
            near = [each for each in near if kept <= each.vertex_of.keys()] if kept else near
            gains = self.gains(np.array([*map(self.worths, near)]), floor)
            better = (near[i] for i in np.argsort(-gains, kind="stable") if gains[i] > gains[0])
            if (step := next((o for o in better if self.may_join(o, others, floor)), None)) is None:
                break
            order = step
        return order

    def pruned(self, chosen: list[Order]) -> list[Order]:
        """Without those that the others have made needless."""
        for order in list(chosen):
            others = _without(chosen, order)
            if self.gain(order, self.floor(others)) <= self.least_gain(others):
                chosen = others
        return chosen

    def may_join(self, order: Order, others: list[Order], floor: Array) -> bool:
        """One case alone is no pathway, unless it is a tenth of the log."""
        share = self.sample.share(self.worths(order) > floor)
        if share < min(1.5 / self.sample.n_cases, 0.1):
            return False
        return self.is_new(order, others) and self.differences.loosened(order) == order

    def is_new(self, order: Order, others: list[Order]) -> bool:
        return all(self.differences.are_different(order, other) for other in others)

    def least_gain(self, others: list[Order]) -> int:
        return int(LEAST_GAIN * self.score(others))

    def score(self, chosen: list[Order]) -> int:
        return int(self.floor(chosen) @ self.sample.weights.astype(np.int64))

    def floor(self, orders: Iterable[Order]) -> Array:
        return np.asarray(
            np.max([np.zeros(len(self.sample), np.int16), *map(self.worths, orders)], 0)
        )

    def gain(self, order: Order, floor: Array) -> int:
        return int(self.gains(self.worths(order)[None], floor)[0])

    def gains(self, table: Array, floor: Array) -> Array:
        gains = np.empty(len(table), np.int64)
        _sum_gains(table, floor, self.sample.weights, gains)
        return gains

    def worth_of(self, common: Array) -> Array:
        """Of each variant, if so many of its facts are explained."""
        worths = np.empty(len(common), np.int16)
        _value(common, self.sample.n_facts, BONUS, worths)
        return worths

    def _worths(self, order: Order) -> Array:
        fits, common = self.sample.measure(order)
        untrue = order.n_facts - common  # they hold only through repeats
        return self.worth_of(np.maximum(common - (DOUBT * untrue).astype(np.int16), 1) * fits)


def _without(chosen: list[Order], order: Order) -> list[Order]:
    return [other for other in chosen if other is not order]


def _own_activities(order: Order, others: list[Order]) -> set[int]:
    return set(order.vertex_of).difference(*(other.vertex_of for other in others))


@kernel
def _value(common: Array, n_facts: Array, bonus: float, worths: Array) -> None:
    for i in range(len(worths)):
        share = common[i] / n_facts[i]
        worths[i] = UNIT * (share + bonus * min(2 * share, 1.0))


@kernel
def _sum_gains(table: Array, floor: Array, weights: Array, gains: Array) -> None:
    for row in range(len(gains)):
        worths, gain = table[row], 0
        for i in range(len(floor)):
            gain += max(worths[i] - floor[i], 0) * weights[i]
        gains[row] = gain
