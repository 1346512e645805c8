"""Appending intervals. One input may have an activity's start, and the other its end.

So the activities of both are taken apart into starts and ends, those that both have are counted
once, and they are paired again.
"""

from collections.abc import Sequence

import numpy as np

from patterngraph.compiled import Array
from patterngraph.sequences.conventions import Conventions
from patterngraph.sequences.database import Database
from patterngraph.sequences.pairing import Halves, paired
from patterngraph.sequences.records import Records, assemble_spans
from patterngraph.sequences.repeats import kinds_of, repeats


def positions_as_times(parts: Sequence[Database]) -> Array:
    """For events without times, ends and starts that give them the same order."""
    overlaps = np.concatenate([part.sequences.all_overlaps().values for part in parts])
    numbers = np.arange(len(overlaps))
    return np.stack([2 * numbers + 1, 2 * (numbers - overlaps)])


def rejoined(
    names: Sequence[str], records: Records, times: Array, n_old: int, n_cases: int, how: Conventions
) -> Database:
    """The first `n_old` events are the dataset's. `times` has their ends, and their starts."""
    items, awaited, owners, counts = records
    prefix = f"{how.activity_columns[0]}=" if how.activity_columns[1:] else ""
    is_activity = np.array([name.startswith(prefix) for name in names], bool)[items.values]
    n_starts, n_ends = counts.T
    n_starts = n_starts * (is_activity | (n_ends == 0))
    record, is_end = np.divmod(
        np.repeat(np.arange(counts.size), np.c_[n_starts, n_ends].ravel()), 2
    )
    is_start, events = is_end == 0, items.owners[record]

    ended, began = times[0][events], times[-1][events]
    activities = kinds_of(owners[events], items.values[record])
    by_start = kinds_of(activities, began)
    moments = np.where(is_start, began, ended)
    # An end in a column of its own is told from another by its start as well.
    kinds = kinds_of(activities if how.started else by_start, moments, is_end)
    kept = np.flatnonzero(~repeats(kinds, np.searchsorted(events, n_old)) | ~is_activity[record])

    keys = []
    if how.instance_columns or not how.started:  # an end keeps the start that it was read with
        keys.append(np.where(n_starts[record] > 0, by_start, -1)[kept])
    if how.started:
        keys.append(activities[kept])
    record, events = record[kept], events[kept]
    ranks = events * (not how.groups_ties)
    halves = Halves(
        owners[events], moments[kept], is_start[kept], ranks, events, is_activity[record]
    )
    left, spans = paired(halves, *keys)
    return assemble_spans(names, items.values[record[left]], spans, n_cases, awaited[record[left]])
