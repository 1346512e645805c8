"""The starts and overlaps of a sequence's events, as properties of its node.

A sequence whose events have only ends has none of them, and so is the same node in any dataset.
"""

from collections.abc import Sequence
from dataclasses import replace
from itertools import chain
from typing import Any

import numpy as np

from patterngraph.compiled import Array
from patterngraph.ragged import Ragged
from patterngraph.sequences.database import Database
from patterngraph.sequences.intervals import Intervals
from patterngraph.store.transactions.tables import Columns
from patterngraph.tables import Row


def add_intervals(properties: list[Row], database: Database, rows: Array) -> None:
    """To the properties of some sequences."""
    if database.intervals is None:
        return
    (counts, began), steps = database.intervals, database.steps
    chosen = np.flatnonzero(database.have_intervals[rows])
    rows = rows[chosen]
    by_step = Ragged.ranges(steps.starts[rows], steps.starts[rows + 1] - steps.starts[rows])
    columns = {
        "start_counts": by_step.holding(counts[by_step.values, 0]).lists(),
        "end_counts": by_step.holding(counts[by_step.values, 1]).lists(),
    }
    if began is not None:
        columns["begin_times"] = database.split[1].holding(began).take(rows).lists()
    if database.overlaps is not None:
        columns["overlap_counts"] = database.overlaps.take(rows).lists()
    for name, values in columns.items():
        for row, own in zip(chosen.tolist(), values, strict=True):
            if name != "overlap_counts" or any(own):
                properties[row][name] = own


def interval_columns(page: Columns) -> list[Array]:
    """For a page of sequences, each property with a value for every item or event."""
    otherwise: dict[str, list[Any]] = {
        "start_counts": [[0] * len(items) for items in page["items"]],
        "end_counts": [[1] * len(items) for items in page["items"]],
        "begin_times": [times or () for times in page["times"]],
        "overlap_counts": [[0] * (len(starts) - 1) for starts in page["starts"]],
    }
    return [
        np.array([*chain.from_iterable(a or b for a, b in zip(page[name], usual, strict=True))])
        for name, usual in otherwise.items()
    ]


def with_intervals(database: Database, pages: Sequence[list[Array]]) -> Database:
    if not pages:
        return database
    starts, ends, began, overlaps = (
        np.concatenate([part for part in parts if len(part)] or parts)
        for parts in zip(*pages, strict=True)
    )
    counts = np.stack([starts, ends], axis=1)
    by_sequence = database.split[1].holding(overlaps.astype(np.int32))
    return replace(
        database,
        intervals=Intervals.of(counts, None if database.times is None else began),
        overlaps=by_sequence if overlaps.any() else None,
    )
