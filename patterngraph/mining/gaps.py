"""Gaps and spans, brought to one form: for each event, the events on which the next may fall.

A span needs no state in the search. An occurrence keeps to it exactly if it lies in one window of
that width, so a sequence becomes its windows in a row, with no reach from one to the next.
"""

from typing import NamedTuple

import numpy as np

from patterngraph.compiled import Array, kernel
from patterngraph.options.constraints import GapOptions
from patterngraph.ragged import Ragged
from patterngraph.sequences.database import Database
from patterngraph.sequences.durations import Duration
from patterngraph.sequences.limits import require_few
from patterngraph.sequences.overlaps import Sequences
from patterngraph.sequences.steps import split_events
from patterngraph.sequences.ticks import whole_ticks


class Spaced(NamedTuple):
    sequences: Sequences
    reach: Array | None  # by event: a start and a stop, counted within its sequence


def spaced(database: Database, gaps: GapOptions) -> Spaced:
    """Gaps take no notice of overlaps."""
    if not gaps:
        return Spaced(database.sequences, None)
    itemsets, events = split_events(database.steps)
    numbers, ends = events.values, events.starts[events.owners + 1]

    def past(count: int | None, length: Duration | None) -> Array:
        """The first event that is too far from each."""
        stops: Array = ends if count is None else np.minimum(numbers + count + 1, ends)
        return stops if length is None else np.minimum(stops, _later(database, events, length, 1))

    starts = numbers + (gaps.min_gap or 1)
    if gaps.min_time_gap:
        starts = np.maximum(starts, _later(database, events, gaps.min_time_gap, 0))
    stops, edges = past(gaps.max_gap, gaps.max_time_gap), past(gaps.max_span, gaps.max_time_span)

    firsts = np.flatnonzero(np.diff(edges, prepend=0))  # of the windows that lie within no other
    sizes = edges[firsts] - firsts
    require_few(sizes.sum(), "The windows for the span", " Give a shorter one.")
    windows = Ragged.ranges(firsts, sizes)
    copies = Ragged(windows.values, windows.starts[np.searchsorted(firsts, events.starts)])
    reach = np.stack([starts, stops], axis=1)[copies.values]
    reach = np.minimum(reach, edges[firsts][windows.owners, None])
    shifts = np.arange(len(copies.values)) - copies.values - copies.starts[copies.owners]
    steps = itemsets.holding(database.steps.values).regroup(copies)
    return Spaced(Sequences(steps), reach + shifts[:, None])


def _later(database: Database, events: Ragged, length: Duration, extra: int) -> Array:
    """For each event, the first of its sequence that is the length and `extra` ticks later."""
    times, (ticks,) = whole_ticks(database, length)
    found = np.empty(len(times), np.int64)
    _find_later(events.holding(np.array(times)), ticks + extra, found)
    return found


@kernel
def _find_later(times: Ragged, ticks: int, found: Array) -> None:
    for sequence in range(len(times.starts) - 1):
        later, stop = times.starts[sequence], times.starts[sequence + 1]
        for event in range(later, stop):
            while later < stop and times.values[later] - times.values[event] < ticks:
                later += 1
            found[event] = later
