"""From the rows that count to cases, whose activities are instants or intervals."""

from dataclasses import replace

import numpy as np

from patterngraph.progress import counted, note, warn
from patterngraph.readers.table.activities import Items
from patterngraph.readers.table.arrangements import Events, Order
from patterngraph.readers.table.choosing import Chosen
from patterngraph.readers.table.columns import candidates
from patterngraph.readers.table.lifecycle import Outcome
from patterngraph.readers.table.ordering import order_events
from patterngraph.readers.table.span_columns import SpanColumns
from patterngraph.readers.table.spans import Timed, from_columns, from_records
from patterngraph.readers.table.stacking import refuse_unordered_files
from patterngraph.sequences.database import Database
from patterngraph.sequences.records import assemble_spans


def order_activities(
    events: Events, chosen: Chosen, span: SpanColumns | None, lifecycle: Outcome
) -> tuple[Order, Timed | None]:
    """With the activities' spans, unless all are instants."""
    table, options = events.table, events.options
    if not len(events.rows):
        return events.by_row(), None
    if span and span.is_wanted:
        order, spans = from_columns(events, span)
        rows = np.searchsorted(events.rows, lifecycle.items.rows)
        return order, Timed(np.arange(len(rows)), spans.take(rows))
    is_named = options.time or options.dataset.time_columns
    if span and not (is_named or candidates(table.header, "time", None)):
        return events.by(span.end), None
    order = order_events(events, chosen)
    if not (order.columns or is_named):
        refuse_unordered_files(table, events.rows, events.owners)
    return order, lifecycle.transitions and from_records(events, order, lifecycle)


def assemble_cases(
    events: Events, order: Order, timed: Timed | None, lifecycle: Outcome, n_cases: int
) -> Database:
    items, awaited, rows = lifecycle.items, lifecycle.awaited, events.rows
    if timed:
        items = Items(items.rows[timed.records], items.codes[timed.records], items.names)
        awaited = None if awaited is None else awaited[timed.records]
        rows = np.flatnonzero(np.bincount(items.rows))
        database = assemble_spans(items.names, items.codes, timed.spans, n_cases, awaited)
        database = database if order.times else database.without_times()
    else:
        of_rows, owners, times = order.arranged
        if not np.array_equal(rows, items.rows):
            numbers = np.empty(events.table.n_rows, np.int32)
            numbers[rows] = of_rows
            of_rows = numbers[items.rows]
        database = Database.assemble(items.names, items.codes, of_rows, owners, n_cases, awaited)
        database = replace(database, times=times)
    if (grouped := len(rows) - database.n_itemsets) > 0:
        count, n_steps = counted(grouped, "event"), len(database.steps.values)
        message = f"Grouped {count} with an earlier one of the same case and time"
        if database.n_itemsets == len(database) < n_steps:
            warn(f"{message}, so no case has an order. --ties=row-order keeps the rows'.")
        elif len(items.rows) == len(rows) and (repeats := len(rows) - n_steps):
            warn(f"{message}; {repeats:,} of them only repeat an activity.")
        else:
            note(f"{message}.")
    return database
