"""From the times at which activities began and ended to an interval order.

A precedes B if A ends no later than B starts, and A starts before B ends. An activity that has
only an end is an instant. One that has only a start is *running*, and precedes nothing.
"""

from typing import NamedTuple

import numpy as np

from patterngraph.compiled import Array, kernel
from patterngraph.ragged import Ragged
from patterngraph.sequences.arranging import Arrangement, sorted_within

START, END, BOTH = 1, 2, 3  # which of an activity's times were recorded
INSTANT = 0, 1  # its starts and its ends


class Spans(NamedTuple):
    """Activities in any order. Where only one time was recorded, it is both `began` and `ended`."""

    owners: Array
    began: Array
    ended: Array
    recorded: Array
    ranks: Array  # Of those with equal times, the lower comes first, and equals form an itemset.

    def take(self, rows: Array) -> Spans:
        return Spans(*(column[rows] for column in self))


class Intervals(NamedTuple):
    """What a database knows of its events' starts."""

    counts: Array  # by step: the starts and the ends that it stands for, as equal ones are merged
    began: Array | None = None  # by event, unless there are no times

    @staticmethod
    def of(counts: Array, began: Array | None) -> Intervals | None:
        """None if every step is an instant."""
        return None if np.all(counts == INSTANT) else Intervals(counts.astype(np.int32), began)

    def take(self, steps: Array, events: Array) -> Intervals | None:
        return Intervals.of(self.counts[steps], None if self.began is None else self.began[events])


def arrange_spans(spans: Spans, n_sequences: int) -> tuple[Arrangement, Array, Ragged]:
    """The events, their starts and overlaps. A running event's time is the last that its case has.

    >>> began, ended = np.array([[9, 10, 13], [12, 11, 14]])
    >>> zeros = np.zeros(3, int)
    >>> arranged, _, overlaps = arrange_spans(Spans(zeros, began, ended, zeros + BOTH, zeros), 1)
    >>> arranged.events.tolist(), overlaps.lists()
    ([1, 0, 2], [[0, 1, 0]])
    """
    never = np.inf if spans.ended.dtype.kind == "f" else np.iinfo(spans.ended.dtype).max
    keys = spans.ranks, spans.began, np.where(spans.recorded == START, never, spans.ended)
    order = sorted_within(spans.owners, *keys)
    opens = np.arange(len(order)) == 0
    for key in (spans.owners, *keys):
        opens[1:] |= key[order[1:]] != key[order[:-1]]
    events, firsts = np.empty(len(order), np.int32), order[opens]
    events[order] = np.cumsum(opens) - 1

    owners, began = spans.owners[firsts], spans.began[firsts]
    ends = Ragged.sized(keys[2][firsts], np.bincount(owners, minlength=n_sequences))
    overlaps, times = np.empty(len(firsts), np.int32), spans.ended[firsts]
    _measure(ends, began, times, overlaps)
    return Arrangement(events, owners, times), began, ends.holding(overlaps)


@kernel
def _measure(ends: Ragged, began: Array, times: Array, overlaps: Array) -> None:
    for sequence in range(len(ends.starts) - 1):
        start, stop = ends.starts[sequence], ends.starts[sequence + 1]
        for event in range(start, stop):
            n_before = np.searchsorted(ends.values[start:event], began[event], "right")
            overlaps[event] = event - start - n_before
            times[event] = max(times[event], times[max(event - 1, start)])
        for event in range(start, stop):
            if times[event] < ends.values[event]:
                times[event] = times[stop - 1]
