"""Making activities of the records that start them and those that end them."""

from typing import NamedTuple

import numpy as np

from patterngraph.compiled import Array, kernel
from patterngraph.ragged import Ragged
from patterngraph.sequences.arranging import sorted_within
from patterngraph.sequences.intervals import BOTH, END, START, Spans


class Halves(NamedTuple):
    """A start or an end of one item each."""

    owners: Array
    times: Array
    is_start: Array
    ranks: Array  # as in `Spans`
    rows: Array  # of the table, or events: what came together
    is_activity: Array  # or else it is from a further column, and goes with its row's activities


def paired(halves: Halves, *keys: Array) -> tuple[Array, Spans]:
    """The halves that stand for an activity, and their spans. A pair is stood for by its end.

    An end goes with the earliest open start that has its key. Keys count from 0, and -1 is none.
    Those that one key leaves alone are tried by the next.
    """
    owners, times, is_start, ranks, rows, is_activity = halves
    leads = is_activity | ~np.isin(rows, rows[is_activity], kind="table")
    partners = np.full(len(times), -1)
    for key in keys:
        free = np.flatnonzero(leads & (key >= 0) & (partners < 0))
        order = free[sorted_within(key[free], ~is_start[free] * 1, times[free])]
        _pair(Ragged.sized(order, np.bincount(key[free])), is_start, partners)

    left = np.flatnonzero(leads & (~is_start | (partners < 0)))
    riders = np.flatnonzero(~leads)
    leaders = Ragged.grouped(rows[left], left, rows.max(initial=0) + 1).take(rows[riders])
    left, own = np.append(left, riders[leaders.owners]), np.append(left, leaders.values)
    recorded = np.where(is_start[own], START, np.where(partners[own] < 0, END, BOTH))
    began = times[np.where(partners[own] < 0, own, partners[own])]
    return left, Spans(owners[own], began, times[own], recorded, ranks[own])


@kernel
def _pair(records: Ragged, is_start: Array, partners: Array) -> None:
    for key in range(len(records.starts) - 1):
        oldest = records.starts[key]
        for at in range(oldest, records.starts[key + 1]):
            while oldest < at and not is_start[records.values[oldest]]:
                oldest += 1
            if oldest < at and not is_start[records.values[at]]:
                start, end = records.values[oldest], records.values[at]
                partners[start], partners[end] = end, start
                oldest += 1
