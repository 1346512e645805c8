"""Where the time of some cases goes, along the partial order that they follow.

Medians do not add up, and parallel branches pass the same hours twice. So shares follow each
case's *critical path*: back from the vertex that lands last, always to the parent that landed
last. Every moment of a case then counts once. Vertices that land together split it evenly.
An edge has the time from one activity's end to the next one's start, and a vertex its own work.
"""

from collections import defaultdict
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from patterngraph.analysis.figures import Delay, Edge, Ranked, Timing
from patterngraph.compiled import Array
from patterngraph.sequences.database import Database
from patterngraph.sequences.durations import PER_SECOND
from patterngraph.sequences.intervals import BOTH
from patterngraph.sequences.notation import Itemset
from patterngraph.sequences.steps import ITEM, event_starts
from patterngraph.sequences.weights import quantile_among, quantiles

ENDINGS = 5  # last activities that are told apart in each pathway


class Embedded(NamedTuple):
    """A partial order in some sequences."""

    vertices: Sequence[Itemset]
    edges: Sequence[Edge]
    sequences: Array
    landings: Array  # a row for each vertex, with its event in each of the sequences


class _Clock(NamedTuple):
    """Times since the first event of each sequence."""

    reached: Array  # a row for each vertex, with its start
    left: Array  # and with its end
    is_whole: Array | None  # for intervals: whether both of those were recorded
    ended: Array
    last_items: Array
    weights: Array | None

    def total(self, times: Array) -> float:
        """Sorted, so that the order of the sequences cannot change the rounding."""
        return float(np.sort(times if self.weights is None else times * self.weights).sum())


def time_orders(database: Database, orders: Sequence[Embedded]) -> list[Timing | None]:
    """For orders that divide the sequences. Those without times or events get None."""
    if database.times is None:
        return [None] * len(orders)
    starts = event_starts(database.steps)
    clocks = [_clock(database, starts, order) for order in orders]
    totals = [clock.total(clock.ended) for clock in clocks]
    timings: list[Timing | None] = []
    for order, clock, total in zip(orders, clocks, totals, strict=True):
        if not len(clock.ended):
            timings.append(None)
            continue
        duration = Delay(*_spread(clock.ended, clock.weights), _ratio(total, sum(totals)))
        timings.append(
            _along(order, clock, total, duration, database.names)
            if order.vertices
            else Timing(duration, [], [], [], [])
        )
    ranks = _rank(orders, clocks, timings)
    return [
        timing and timing._replace(ranks=[ranks[_labels(order, edge)] for edge in order.edges])
        for order, timing in zip(orders, timings, strict=True)
    ]


def _clock(database: Database, starts: Array, order: Embedded) -> _Clock:
    times, per_second = database.times, PER_SECOND.get(database.time_unit or "", 1)
    assert times is not None
    sequences = order.sequences[starts[order.sequences + 1] > starts[order.sequences]]
    began, firsts = database.case_starts[sequences], starts[sequences]

    def since_start(moments: Array) -> Array:
        rows = np.empty((len(order.vertices), len(sequences)))
        for row, events in zip(rows, order.landings, strict=True):
            row[:] = (moments[firsts + events] - began) / per_second
        return rows

    reached = left = since_start(times)
    is_whole = None
    if database.intervals and order.vertices:
        reached = since_start(database.began)
        is_whole = database.recorded[firsts + order.landings] == BOTH
    ended = (times[starts[sequences + 1] - 1] - began) / per_second
    weights = None if database.weights is None else database.weights[sequences]
    last_items = database.steps.values[database.steps.starts[sequences + 1] - 1] & ITEM
    return _Clock(reached, left, is_whole, ended, last_items, weights)


def _along(
    order: Embedded, clock: _Clock, total: float, duration: Delay, names: Sequence[str]
) -> Timing:
    def delay(times: Array, on_path: Array | int) -> Delay:
        return Delay(*_spread(times, clock.weights), _ratio(clock.total(times * on_path), total))

    reached, left, on_path = clock.reached, clock.left, _latest(order.landings)
    delays, waits = {}, []
    for vertex in reversed(range(len(order.vertices))):
        parents = [earlier for earlier, later in order.edges if later == vertex]
        if not parents:
            waits.append(delay(reached[vertex], on_path[vertex]))
            continue
        for parent, part in zip(parents, _latest(order.landings[parents]), strict=True):
            on_path[parent] += (on_edge := part * on_path[vertex])
            delays[parent, vertex] = delay(reached[vertex] - left[parent], on_edge)
        if len(parents) == 1:
            waits.append(delays[parents[0], vertex])
        else:
            waits.append(delay(reached[vertex] - left[parents].max(axis=0), on_path[vertex]))
    tails = clock.ended - left.max(axis=0)
    return Timing(
        duration,
        delays=[delays[edge] for edge in order.edges],
        ranks=[],
        reached=quantiles(reached, 0.5, clock.weights).tolist(),
        waits=waits[::-1],
        tail=delay(tails, 1),
        endings={names[item]: _ratio(part, total) for item, part in _by_last_item(clock, tails)},
        work=_work(clock, on_path, total),
    )


def _work(clock: _Clock, on_path: Array, total: float) -> list[Delay]:
    """A median is of the activities that have both a start and an end."""
    work = []
    for vertex, is_whole in enumerate(() if clock.is_whole is None else clock.is_whole):
        times = clock.left[vertex] - clock.reached[vertex]
        median, p90 = (quantile_among(times, is_whole, q, clock.weights) for q in (0.5, 0.9))
        work.append(Delay(median, p90, _ratio(clock.total(times * on_path[vertex]), total)))
    return work


def _by_last_item(clock: _Clock, times: Array) -> list[tuple[int, float]]:
    """The largest totals. Each item's times are added in rising order, as in `_Clock.total`."""
    times = times if clock.weights is None else times * clock.weights
    rising = np.argsort(times)
    totals = np.bincount(clock.last_items[rising], times[rising])
    largest = np.argsort(-totals, kind="stable")[:ENDINGS].tolist()
    return [(item, float(totals[item])) for item in largest if totals[item]]


def _latest(landings: Array) -> Array:
    """In each column, 1 shared among the rows that have its latest event."""
    is_latest = landings == landings.max(axis=0)
    return np.asarray(is_latest / is_latest.sum(axis=0))


def _rank(
    orders: Sequence[Embedded], clocks: Sequence[_Clock], timings: Sequence[Timing | None]
) -> dict[tuple[Itemset, Itemset], Ranked]:
    shares: dict[tuple[Itemset, Itemset], float] = defaultdict(float)
    sharing = defaultdict(list)
    for order, clock, timing in zip(orders, clocks, timings, strict=True):
        if timing is None:
            continue
        for edge, delay in zip(order.edges, timing.delays, strict=True):
            shares[_labels(order, edge)] += delay.share * timing.duration.share
            sharing[_labels(order, edge)].append((clock, *edge))
    ranks = {}
    for rank, labels in enumerate(sorted(shares, key=lambda key: (-shares[key], key)), 1):
        times = np.concatenate([c.reached[b] - c.left[a] for c, a, b in sharing[labels]])
        given = [clock.weights for clock, _, _ in sharing[labels] if clock.weights is not None]
        weights = np.concatenate(given) if given else None
        cases = len(times) if weights is None else int(weights.sum())
        ranks[labels] = Ranked(rank, cases, *_spread(times, weights), shares[labels])
    return ranks


def _labels(order: Embedded, edge: Edge) -> tuple[Itemset, Itemset]:
    return order.vertices[edge[0]], order.vertices[edge[1]]


def _spread(times: Array, weights: Array | None) -> tuple[float, float]:
    median, p90 = (float(quantiles(times[None], share, weights)[0]) for share in (0.5, 0.9))
    return median, p90


def _ratio(part: float, whole: float) -> float:
    return part / whole if whole else 0.0
