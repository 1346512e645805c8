"""Orders that are worth trying: those near a variant, and those near another order."""

from collections.abc import Callable, Iterator

import numpy as np

from patterngraph.analysis.pathways.order import Order
from patterngraph.analysis.pathways.sample import ABSENT, MAX_VERTICES, Sample
from patterngraph.compiled import Array

MOSTLY = 0.85  # of the cases with an added activity: so many must agree on an edge for it


def widenings(sample: Sample, seed: int, wants: Callable[[Array], Array]) -> Iterator[Order]:
    """A variant's facts, widened again and again to take in the nearest variant that they lack.

    `wants` says from the facts that each variant shares with an order whether it is worth that.
    """
    order = sample.order_of(seed)
    while len(order):
        yield order
        fits, common = sample.measure(order)
        nearness = common * (~fits & wants(common))
        if not nearness.any():
            return
        order = sample.widened(order, int(nearness.argmax()))


def neighbours(sample: Sample, order: Order, members: Array, n_added: int) -> Iterator[Order]:
    """The order with a vertex or an edge less, or with one more that many of its members have."""
    if len(order) > 1:
        yield from map(order.without, range(len(order)))
    yield from (order.with_pair(*edge, is_ordered=False) for edge in order.edges)
    members = np.flatnonzero(members)
    own, bounds = (each[sample.rows(order)][:, members] for each in (sample.firsts, sample.bounds))
    weights = sample.weights[members]
    for earlier, later in _addable_pairs(order):
        if 2 * weights.sum(where=own[earlier] < bounds[later]) > weights.sum():
            yield order.with_pair(earlier, later, is_ordered=True)
    if len(order) == MAX_VERTICES:
        return
    rows = sample.having.take(members)
    having = np.bincount(rows.values, weights[rows.owners], len(sample.activities))
    having[sample.rows(order)] = 0
    for row in np.argsort(-having, kind="stable")[: min(n_added, np.count_nonzero(having))]:
        first, bound = sample.firsts[row, members], sample.bounds[row, members]
        has = np.flatnonzero(first != ABSENT)
        earlier, later = (
            side @ weights[has] >= MOSTLY * having[row]
            for side in (own[:, has] < bound[has], first[has] < bounds[:, has])
        )
        yield _with_vertex(order, sample.activities[row], earlier, later)


def _addable_pairs(order: Order) -> list[list[int]]:
    """Unordered pairs that can be ordered without ordering any other."""
    paths = order.before.astype(np.float32)
    is_free = ~(order.before | order.before.T | np.eye(len(order), dtype=bool))
    is_alone = (paths.T @ (1 - paths) == 0) & ((1 - paths) @ paths.T == 0)
    return list(np.argwhere(is_free & is_alone).tolist())


def _with_vertex(order: Order, activity: int, earlier: Array, later: Array) -> Order:
    earlier = earlier | order.before[:, earlier].any(axis=1)
    later = (later | order.before[later].any(axis=0)) & order.before[earlier].all(axis=0)
    before = np.zeros((len(order) + 1, len(order) + 1), bool)
    before[:-1, :-1], before[:-1, -1], before[-1, :-1] = order.before, earlier, later
    return Order.of(np.append(order.activities, activity), before)
