"""A sample of the variants, on which an order is tried in microseconds.

Where a variant has an activity is one word, with a bit for each event. A vertex then lands with
two operations and an edge takes one, on several variants at once. A variant with more than 64
events loses some of them, so it may seem to be incompatible where it is not, but never the reverse.
"""

from typing import NamedTuple

import numpy as np

from patterngraph.analysis.pathways.order import Order
from patterngraph.analysis.pathways.variants import Variants
from patterngraph.compiled import NONE, ONE, Array, inlined, kernel, lowest, pack
from patterngraph.ragged import Ragged
from patterngraph.sequences.overlaps import overlaps_among
from patterngraph.sequences.steps import ITEM, split_events

SIZE = 1536  # variants
MAX_ACTIVITIES = 1000  # the commonest. The others join an order only when it is closed.
MAX_VERTICES = 64
ABSENT = 127  # in place of a first event
WHOLE = 1 << 24  # the sum of the weights, but for rounding


class Measure(NamedTuple):
    """An order against each variant."""

    fits: Array  # whether it is compatible
    common: Array  # how many of the order's facts it has


class Sample:
    """The heaviest variants come first. Together they are worth `n_cases` cases of evidence.

    Their `weights` are whole numbers, so that no sum depends on how a machine rounds.
    """

    def __init__(self, variants: Variants) -> None:
        chosen, cases = _draw(variants)
        self.n_cases = float(cases.sum())
        self.weights = np.ceil(cases / self.n_cases * WHOLE).astype(np.int32)
        self.n_facts = np.maximum(variants.n_facts[chosen], 1)
        steps, overlaps = variants.sequences.take(chosen)
        self.activities, self._rows = _commonest(steps, self.weights, len(variants.names))
        self._positions, kept = _positions(steps, self._rows)
        self._bounds = _bounds(kept, overlaps and overlaps_among(overlaps, kept))
        self._followers = (
            np.empty((0, 65), np.uint64) if overlaps is None else _followers(self._bounds)
        )
        bits = self._positions & -self._positions
        self.firsts = np.where(bits, np.bitwise_count(bits - 1), ABSENT).astype(np.int8)
        # The events that precede each of `firsts` are those before this one.
        self.bounds = np.where(bits, self._bounds[np.arange(len(chosen)), self.firsts % 64], 0)
        self._free = np.empty((MAX_VERTICES, len(chosen)), np.uint64)
        self._measured: dict[Order, Measure] = {}
        owners, rows = np.nonzero(bits.T)
        self.having = Ragged.grouped(owners, rows, len(chosen))  # the rows of each variant
        self.effort = 0  # the facts of all orders that were measured

    def __len__(self) -> int:
        return len(self.weights)

    def rows(self, order: Order) -> Array:
        """Where `activities` and `firsts` have those of the order."""
        return np.asarray(self._rows[order.activities])

    def counts(self, activity: int) -> Array:
        """How often each variant has it."""
        return np.asarray(np.bitwise_count(self._positions[self._rows[activity]]))

    def share(self, chosen: Array) -> float:
        """Of the cases, for a mask of variants."""
        return int(self.weights.sum(where=chosen)) / WHOLE

    def order_of(self, variant: int) -> Order:
        """The facts of one variant."""
        rows = np.flatnonzero(self.firsts[:, variant] != ABSENT)[:MAX_VERTICES]
        before = self.firsts[rows, variant, None] < self.bounds[rows, variant]
        return Order.of(self.activities[rows], before)

    def widened(self, order: Order, variant: int) -> Order:
        """The order without the facts that keep a variant from being compatible."""
        events = np.empty(len(order), np.int64)
        bounds = self._bounds[variant]
        _place(self._positions[self.rows(order), variant], bounds, order.before, events)
        kept = np.flatnonzero(events >= 0)
        before = order.before & (events[:, None] < bounds[events])
        return Order.of(order.activities[kept], before[kept].take(kept, axis=1))

    def measure(self, order: Order) -> Measure:
        if (found := self._measured.get(order)) is None:
            found = Measure(np.ones(len(self), bool), np.zeros(len(self), np.int16))
            rows = self.rows(order)
            tables = self._positions, self.firsts, self.bounds, self._followers
            _measure(tables, rows, order.before, self._free, *found)
            self._measured[order] = found
            self.effort += order.n_facts
        return found


def _draw(variants: Variants) -> tuple[Array, Array]:
    """Evenly spaced cases, in an order that depends only on what their sequences hold."""
    hashes = variants.sequences.hashes(variants.names)
    shuffled = np.argsort(hashes)
    weights = variants.weights[shuffled].astype(np.float64)
    if len(variants) > SIZE:
        heaviest = np.sort(weights)[::-1][:SIZE]
        left = weights.sum() - np.cumsum(heaviest) + heaviest
        spacing = (left / np.arange(SIZE, 0, -1)).min()  # at which SIZE variants are drawn
        is_heavy = weights >= spacing
        marks = np.floor(np.cumsum(np.where(is_heavy, 0, weights)) / spacing + 0.5)
        weights = np.where(is_heavy, weights / spacing, np.diff(marks, prepend=0))
    drawn = np.flatnonzero(weights)
    drawn = drawn[np.argsort(-weights[drawn], kind="stable")]
    return shuffled[drawn], weights[drawn]


def _commonest(steps: Ragged, weights: Array, n_items: int) -> tuple[Array, Array]:
    """The activities that the most cases have, and each item's index among them, or -1."""
    distinct = steps.holding(steps.values & ITEM).unique()
    having = np.bincount(distinct.values, weights[distinct.owners], n_items)
    commonest = np.argsort(-having, kind="stable")[: min(MAX_ACTIVITIES, np.count_nonzero(having))]
    rows = np.full(n_items, -1)
    rows[commonest] = np.arange(len(commonest))
    return commonest, rows


def _positions(steps: Ragged, rows: Array) -> tuple[Array, Ragged]:
    """A word for each activity that has a row, and each variant. Also the events of its bits."""
    itemsets, events = split_events(steps)
    is_known = rows[itemsets.values] >= 0
    activities, event_of = rows[itemsets.values[is_known]], itemsets.owners[is_known]
    owners = events.owners[event_of]
    is_kept = _kept(events, activities, event_of)
    bits = (np.cumsum(is_kept) - 1 - events.keep(is_kept).starts[events.owners])[event_of]
    used = is_kept[event_of]
    positions = np.zeros((rows.max(initial=-1) + 1, steps.n_rows), np.uint64)
    words = np.uint64(1) << bits[used].astype(np.uint64)
    np.bitwise_or.at(positions, (activities[used], owners[used]), words)
    return positions, events.keep(is_kept)


def _bounds(kept: Ragged, overlaps: Ragged | None) -> Array:
    """By variant and bit: the events that precede it have the bits below this one."""
    bounds = np.tile(np.arange(64, dtype=np.int8), (kept.n_rows, 1))
    if overlaps is not None:
        bits = np.arange(len(kept.values)) - kept.starts[kept.owners]
        bounds[kept.owners, bits] = bits - overlaps.values
    return bounds


def _followers(bounds: Array) -> Array:
    """By variant and bit, a word with the events that follow it. The 65th stands for no event."""
    follows = bounds[:, None, :] > np.arange(65, dtype=np.int8)[:, None]
    return np.packbits(follows, axis=2, bitorder="little").view("<u8")[:, :, 0]


def _kept(events: Ragged, activities: Array, event_of: Array) -> Array:
    """Up to 64 events of each variant: each activity's first, then its last, its second and so on.

    Within each of those rounds the commoner activities come first.
    """
    groups = np.unique(pack(events.owners[event_of], activities), return_inverse=True)[1]
    repeats = Ragged.grouped(groups, np.arange(len(groups)), int(groups.max(initial=0)) + 1)
    rounds = np.arange(len(groups)) - repeats.starts[repeats.owners]
    rounds = np.where(rounds == repeats.sizes[repeats.owners] - 1, rounds > 0, 2 * rounds)
    urgency = activities.copy()
    urgency[repeats.values] += np.minimum(rounds, 128) * MAX_ACTIVITIES
    by_event = np.full(len(events.values), 129 * MAX_ACTIVITIES)
    np.minimum.at(by_event, event_of, urgency)
    ranked = np.argsort(pack(events.owners, by_event), kind="stable")
    is_kept = np.zeros(len(ranked), bool)
    is_kept[ranked] = events.values - events.starts[events.owners] < 64
    return is_kept


@kernel
def _measure(
    tables: tuple[Array, Array, Array, Array],
    rows: Array,
    before: Array,
    free: Array,
    fits: Array,
    common: Array,
) -> None:
    """`free[v]` has the events that follow the one on which vertex `v` lands."""
    positions, firsts, bounds, followers = tables
    for vertex in range(len(rows)):
        own, had, first = free[vertex], positions[rows[vertex]], firsts[rows[vertex]]
        bound = bounds[rows[vertex]]
        for i in range(len(own)):
            own[i] = had[i]
        for earlier in range(vertex):
            if before[earlier, vertex]:
                other = firsts[rows[earlier]]
                for i in range(len(own)):
                    common[i] += np.int16(other[i] < bound[i])
                if _is_edge(before, earlier, vertex):
                    allowed = free[earlier]
                    for i in range(len(own)):
                        own[i] &= allowed[i]
        for i in range(len(own)):
            fits[i] &= own[i] != NONE
            common[i] += np.int16(first[i] != ABSENT)
        if len(followers):
            for i in range(len(own)):
                own[i] = followers[i, lowest(own[i])]
        else:
            for i in range(len(own)):
                own[i] ^= NONE - own[i]


@inlined
def _is_edge(before: Array, earlier: int, later: int) -> bool:
    between = earlier + 1
    while between < later and not (before[earlier, between] and before[between, later]):
        between += 1
    return between == later


@kernel
def _place(positions: Array, bounds: Array, before: Array, events: Array) -> None:
    """The leftmost embedding, in which a vertex that finds no event takes its first one."""
    for vertex in range(len(events)):
        start = 0
        for earlier in range(vertex):
            if before[earlier, vertex]:
                start = max(start, events[earlier] + 1)
        later = positions[vertex]
        while later and bounds[lowest(later)] < start:
            later &= later - ONE
        events[vertex] = lowest(later or positions[vertex]) if positions[vertex] else -1
