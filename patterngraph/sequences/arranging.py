"""Putting records into the order of their sequences and times."""

from typing import NamedTuple

import numpy as np

from patterngraph.compiled import Array
from patterngraph.ragged import Ragged


class Arrangement(NamedTuple):
    events: Array  # by record: the number of its event
    owners: Array  # by event
    times: Array | None  # by event


def arrange(owners: Array, times: Array | None, group: bool) -> Arrangement:
    """Records that tie keep their order, or with `group` become one event.

    >>> arrange(np.array([1, 0, 0, 0]), np.array([1, 7, 5, 7]), group=True).events.tolist()
    [2, 1, 0, 1]
    """
    order = _by_owner(owners, np.arange(len(owners), dtype=np.int32))
    in_turn = owners[order]
    opens = np.ones(len(owners), bool)
    if times is not None:
        is_other, moments = in_turn[1:] != in_turn[:-1], times[order]
        if not np.all(is_other | (moments[1:] >= moments[:-1])):
            order = _by_owner(owners, np.argsort(times, kind="stable").astype(np.int32))
            moments = times[order]
        if group:
            opens[1:] = is_other | (moments[1:] != moments[:-1])
        times = moments[opens]
    events = np.empty(len(owners), np.int32)
    events[order] = np.cumsum(opens, dtype=np.int32) - 1
    return Arrangement(events, in_turn[opens], times)


def _by_owner(owners: Array, records: Array) -> Array:
    theirs = owners[records]
    return (
        records if np.all(theirs[1:] >= theirs[:-1]) else Ragged.grouped(theirs, records, 0).values
    )
