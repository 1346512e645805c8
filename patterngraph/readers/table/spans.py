"""Each activity's start and end, from two columns or from two records."""

from typing import NamedTuple

import numpy as np
import polars as pl

from patterngraph.compiled import Array, pack
from patterngraph.errors import InputError
from patterngraph.progress import counted, note, warn
from patterngraph.readers.table.arrangements import Events, Order
from patterngraph.readers.table.cells import as_text
from patterngraph.readers.table.coding import factorize
from patterngraph.readers.table.columns import listing
from patterngraph.readers.table.lifecycle import Outcome
from patterngraph.readers.table.span_columns import SpanColumns
from patterngraph.readers.table.transitions import MISSING
from patterngraph.sequences.database import Database
from patterngraph.sequences.intervals import BOTH, END, START, Spans
from patterngraph.sequences.pairing import Halves, paired
from patterngraph.sequences.steps import ITEM


class Timed(NamedTuple):
    """The records of `Items` that count, and the span of each."""

    records: Array
    spans: Spans


def from_columns(events: Events, columns: SpanColumns) -> tuple[Order, Spans]:
    """A span for each row. The order is that of all starts and ends, read as one column."""
    (starts, _), (ends, keys) = events.time_cells(columns.start), events.time_cells(columns.end)
    starts, ends = _of_one_type(_without_gaps(starts), _without_gaps(ends))
    has_start = starts.is_not_null().to_numpy()
    has_end = ends.is_not_null().to_numpy() | ~has_start  # a row with no time is then refused
    points = np.append(np.flatnonzero(has_end), np.flatnonzero(has_start))
    cells = pl.concat([ends.filter(has_end), starts.filter(has_start)])
    both = events._replace(rows=events.rows[points], owners=events.owners[points])
    order = both.by_cells(columns.end, cells, [key.gather(points) for key in keys])

    first, last = np.cumsum(has_start) + (has_end.sum() - 1), np.cumsum(has_end) - 1
    spans = _spans(order, np.where(has_start, first, -1), np.where(has_end, last, -1))
    if (is_reversed := spans.began > spans.ended).any():
        at = int(is_reversed.argmax())
        start, end = (events.table.header[each[0]] for each in (columns.start, columns.end))
        raise InputError(
            f"On {events.locate(at)}, the activity ends before it starts: {start!r} is "
            f"{starts[at]}, and {end!r} is {ends[at]}. Correct it, or give --time with one of the "
            "two to order by that alone."
        )
    return order, spans


def from_records(events: Events, order: Order, lifecycle: Outcome) -> Timed:
    """An activity that has both records takes the further items of the one that ends it."""
    assert lifecycle.transitions
    (rows, codes, _), (is_start, may_pair, instances) = lifecycle.items, lifecycle.transitions
    points = np.searchsorted(events.rows, rows)
    owners, is_activity = events.owners[points], np.arange(len(rows)) < lifecycle.n_activities
    ranks = order.arranged.events[points]
    halves = Halves(owners, _times(order)[points], is_start[rows], ranks, rows, is_activity)

    has_starts = np.bincount(codes, halves.is_start)[codes] > 0
    chosen = np.flatnonzero(has_starts & may_pair[rows])
    keys = [factorize(pack(owners[chosen], codes[chosen]))[1]]
    if instances is not None:
        keys.insert(0, factorize(pack(keys[0], instances[rows[chosen]]))[1])
    by_record = np.full((len(keys), len(rows)), -1)
    by_record[:, chosen] = keys
    return Timed(*paired(halves, *by_record))


def describe_intervals(database: Database, other_reading: str) -> None:
    if database.intervals is None:
        return
    if database.overlaps:
        count = np.count_nonzero(database.overlaps.keep(database.overlaps.values > 0).sizes)
        note(
            f"Activities overlap in {counted(int(count), 'case')}, and those are left unordered. "
            f"{other_reading} orders them by their ends."
        )
    is_running, items = database.is_running[database.split[0].owners], database.steps.values & ITEM
    if is_running.any():
        note(f"{counted(int(is_running.sum()), 'start')} without an end: those precede nothing.")
    counts, ended = (np.bincount(items, each) for each in (is_running, ~is_running))
    if endless := [database.names[code] for code in np.flatnonzero((counts >= 10) & (ended == 0))]:
        warn(
            f"These activities begin and never end, so nothing follows them: {listing(endless)}. "
            "If they take no time, give each an end."
        )


def _times(order: Order) -> Array:
    """By point. Without times, the order of the rows stands in for them."""
    events, _, times = order.arranged
    return events.astype(np.int64) if times is None else times[events]


def _spans(order: Order, starts: Array, ends: Array) -> Spans:
    """From the point of each activity's start and of its end, or -1."""
    recorded = np.where(starts < 0, END, np.where(ends < 0, START, BOTH)).astype(np.int8)
    starts, ends = np.where(starts < 0, ends, starts), np.where(ends < 0, starts, ends)
    times, ranks = _times(order), order.arranged.events[ends]
    return Spans(order.arranged.owners[ranks], times[starts], times[ends], recorded, ranks)


def _without_gaps(cells: pl.Series) -> pl.Series:
    """Null for the words that exports write where there is no time yet."""
    if cells.dtype in (pl.Datetime, pl.Duration):
        return cells
    text = as_text(cells)
    return text.scatter(text.str.to_lowercase().is_in([*MISSING, "nat", "-"]).arg_true(), None)


def _of_one_type(starts: pl.Series, ends: pl.Series) -> tuple[pl.Series, pl.Series]:
    if not ends.count():
        return starts, ends.clear(len(ends)).cast(starts.dtype)
    return (starts, ends) if starts.dtype == ends.dtype else (as_text(starts), as_text(ends))
