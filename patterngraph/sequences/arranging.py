"""Putting records into the order of their sequences and times."""

from typing import NamedTuple

import numpy as np

from patterngraph.compiled import Array, kernel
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
    records = np.arange(len(owners), dtype=np.int32)
    if np.all(owners[1:] >= owners[:-1]):
        by_owner = Ragged.sized(records, np.bincount(owners))
    else:
        by_owner = Ragged.grouped(owners, records, 0)
    order, opens = by_owner.values, np.ones(len(owners), bool)
    if times is not None:
        times = times[order]
        _sort_by_time(by_owner, times)
        if group:
            opens[1:] = times[1:] != times[:-1]
            opens[by_owner.starts[:-1][by_owner.sizes > 0]] = True
    events = np.empty(len(owners), np.int32)
    events[order] = np.cumsum(opens, dtype=np.int32)
    events -= 1
    if opens.all():
        return Arrangement(events, by_owner.owners, times)
    return Arrangement(events, by_owner.owners[opens], None if times is None else times[opens])


def sorted_within(owners: Array, *keys: Array) -> Array:
    """What `np.lexsort((*keys, owners))` gives, but far sooner."""
    order = np.arange(len(owners))
    for key in keys:
        order[arrange(owners[order], key[order], group=False).events] = order.copy()
    return order


@kernel
def _sort_by_time(records: Ragged, times: Array) -> None:
    """Shell sort of each row, and its times with it. A record's number breaks ties."""
    numbers = records.values
    for row in range(len(records.starts) - 1):
        start, stop, gap = records.starts[row], records.starts[row + 1], 1
        while gap < (stop - start) // 3:
            gap = 9 * gap // 4 + 2
        while gap > 0:
            for i in range(start + gap, stop):
                entry, hole = (times[i], numbers[i]), i
                while hole - gap >= start and (times[hole - gap], numbers[hole - gap]) > entry:
                    times[hole], numbers[hole] = times[hole - gap], numbers[hole - gap]
                    hole -= gap
                times[hole], numbers[hole] = entry
            gap = 0 if gap == 1 else max(1, 4 * gap // 9)
