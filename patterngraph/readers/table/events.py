"""From an event table, one row an event, to sequences."""

from collections.abc import Sequence
from dataclasses import replace
from functools import partial
from itertools import compress
from typing import Any

import numpy as np

from patterngraph.compiled import Array
from patterngraph.errors import InputError
from patterngraph.options.reading import NO_COLUMN, ReadOptions
from patterngraph.progress import counted, note, warn
from patterngraph.ragged import occurring
from patterngraph.readers.table.activities import Items
from patterngraph.readers.table.arrangements import Events, Order
from patterngraph.readers.table.assembling import assemble_cases, order_activities
from patterngraph.readers.table.attributes import CaseRows, read_attributes
from patterngraph.readers.table.case_columns import labels_of, weights_of
from patterngraph.readers.table.case_ids import cases_of
from patterngraph.readers.table.cells import Coded, Table, is_flat
from patterngraph.readers.table.choosing import Chosen, choose, conventions_of
from patterngraph.readers.table.contents import Contents
from patterngraph.readers.table.lifecycle import Outcome, apply_lifecycle
from patterngraph.readers.table.span_columns import find_span_columns
from patterngraph.readers.table.spans import describe_intervals
from patterngraph.readers.table.stacking import require_in_every_file
from patterngraph.readers.table.time_words import ANY_YEAR
from patterngraph.sequences.case_table import CaseTable, take
from patterngraph.sequences.completion import note_completion
from patterngraph.sequences.database import Database


def read_events(table: Table, options: ReadOptions, chosen: Chosen | None = None) -> Database:
    """`chosen` comes with a table that was made from one with a row a case."""
    contents, is_wide = Contents(table), chosen is not None
    chosen = chosen or choose(table, contents, options)
    require_in_every_file(table, [*chosen.cases, *chosen.activities, *chosen.weights])
    cases, prefixes = cases_of(table, chosen.cases), _prefixes(table, chosen, options)
    parts = [Items.of(table, *pair) for pair in zip(chosen.activities, prefixes, strict=True)]
    kept = _complete_rows(table, chosen, cases, parts, prefixes[0])
    case_table, kept = _case_table(table, chosen, cases, kept)
    of_cases, is_used = _indices(kept), occurring(cases.codes[kept], len(cases.names))

    parts = [part.where(kept[part.rows]) for part in parts]
    owners, n_cases = cases.codes, int(is_used.sum())
    if not is_used.all():
        owners = (np.cumsum(is_used, dtype=np.int32) - 1)[owners]

    def events_of(rows: Array) -> Events:
        return Events(
            table, contents, rows, owners if rows.size == kept.size else owners[rows], options
        )

    span = find_span_columns(events_of(of_cases), chosen)
    starts = span.start if span and span.is_wanted else ()
    rule, is_windowed = options.lifecycle_rule, options.cuts and not options.cutting().idle
    has_no_pairs = rule == "intervals" and (starts or is_windowed)
    lifecycle = apply_lifecycle(
        table, chosen, parts, cases, options, "complete" if has_no_pairs else rule
    )
    if has_no_pairs and lifecycle.completed and not starts:
        note_completion("Windows")
    items = lifecycle.items
    has_item = occurring(items.rows, len(kept))
    ordered = events_of(of_cases if np.array_equal(has_item, kept) else _indices(has_item))
    order, timed = order_activities(ordered, chosen, span, lifecycle)
    _describe(table, chosen, order, starts, lifecycle, is_wide)
    database = assemble_cases(ordered, order, timed, lifecycle, n_cases)
    end = " ".join(f"--time {table.header[column]!r}" for column in order.columns)
    describe_intervals(database, end if starts else "--lifecycle=complete")

    if options.reads_attributes or options.attribute or options.stored_attributes:
        ranks = np.full(len(kept), len(order.arranged.events))  # what does not count comes last
        if timed and starts:
            ranks[items.rows] = timed.spans.ranks
        else:
            ranks[ordered.rows] = order.arranged.events
        by_case = CaseRows(of_cases, owners[of_cases], ranks[of_cases], len(database))
        asked, others, late = read_attributes(
            table, by_case, [*starts, *_used(table, chosen, order, lifecycle)], options
        )
        activities = {name: items.among(own, len(kept)) for name, own in late.items()}
        database = replace(
            database,
            attributes=asked,
            other_attributes=partial(dict, others),
            recorded_with=partial(dict, activities),
        )
    used, times = np.flatnonzero(is_used), order.times
    start_columns = tuple(table.header[column] for column in starts)
    return replace(
        database,
        case_ids=[*compress(cases.names, is_used.tolist())] if table.has_ids else None,
        time_unit=times.unit if times else None,
        case_table=take(case_table, used),
        conventions=replace(
            conventions_of(table, chosen, order.columns, options),
            ties=ordered.ties if times else None,
            missing_clock=ordered.missing_clock,
            date_orders=times.orders if times else (),
            time_kinds=times.kinds if times else (),
            start_columns=start_columns or ((NO_COLUMN,) if span else ()),
            instance_columns=lifecycle.instance_columns,
            started=lifecycle.started,
            lifecycle=options.lifecycle_rule,
            lifecycle_columns=lifecycle.columns,
            completed=lifecycle.completed,
        ),
    )


def _indices(flags: Array) -> Array:
    return np.flatnonzero(flags).astype(np.int32)


def _used(table: Table, chosen: Chosen, order: Order, lifecycle: Outcome) -> list[int]:
    """The columns that the cases already show. A label's is also there under its own name."""
    shown = [*lifecycle.columns, *("label" for _ in chosen.labels)]
    named = [column for column, name in enumerate(table.header) if name in shown]
    return [*chosen.cases, *chosen.activities, *chosen.weights, *order.columns, *named]


def _prefixes(table: Table, chosen: Chosen, options: ReadOptions) -> list[str]:
    """What keeps the values of several activity columns apart."""
    names = options.dataset.activity_columns or [table.header[c] for c in chosen.activities]
    return [f"{name}=" for name in names] if len(chosen.activities) > 1 else [""]


def _complete_rows(
    table: Table, chosen: Chosen, cases: Coded, parts: list[Items], prefix: str
) -> Array:
    """All but empty rows, repeats of the header, and rows that lack a case or an activity."""
    has_case = cases.codes >= 0
    has_item, is_header = np.zeros((2, len(has_case)), bool)
    for part in parts:
        has_item[part.rows] = True
    title = table.header[chosen.activities[0]]
    titled = Coded(parts[0].codes, parts[0].names).equal_to(prefix + title)
    is_header[parts[0].rows[titled]] = True
    faults = {"no case id": ~has_case & has_item}
    if chosen.cases:
        is_header &= cases.equal_to("|".join(table.header[column] for column in chosen.cases))
        faults["no activity"] = has_case & ~has_item
        faults["neither a case id nor an activity"] = table.filled(~has_case & ~has_item)
    else:
        is_header &= _repeats_other_titles(table, chosen)
    for reason, fault in (faults | {"the header again": is_header}).items():
        if fault.any():
            rows = counted(int(fault.sum()), "row")
            warn(f"Left out {rows} with {reason} (first: {table.locate(int(fault.argmax()))}).")
    kept: Array = has_case & has_item & ~is_header
    if not kept.any():
        lack = "no row below the header has a case and an activity"
        if len(chosen.cases) == 1 and has_case.any() != has_item.any():
            lack = f"column {title if has_case.any() else table.header[chosen.cases[0]]!r} is empty"
        raise InputError(f"There are no events: {lack}.")
    return kept


def _repeats_other_titles(table: Table, chosen: Chosen) -> Array | bool:
    """Without a case column, one more cell has to show that a row is no event."""
    for column, cells in enumerate(table.sample):
        if column not in chosen.activities and is_flat(cells):
            return (table.text(column) == table.header[column]).fill_null(False).to_numpy()
    return False


def _case_table(table: Table, chosen: Chosen, cases: Coded, kept: Array) -> tuple[CaseTable, Array]:
    """With the rows that are still kept: a case of weight 0 does not count."""
    case_table: dict[str, list[Any]] = {}
    for column in chosen.weights:
        weights = weights_of(table, column, cases, kept)
        case_table["weight"] = weights.tolist()
        if (is_zero := kept & (weights[cases.codes] == 0)).any():
            note(f"Left out {counted(len(np.unique(cases.codes[is_zero])), 'case')} of weight 0.")
        kept = kept & ~is_zero
    for column in chosen.labels:
        case_table["label"] = labels_of(table, column, cases, kept)
    return case_table, kept


def _describe(
    table: Table,
    chosen: Chosen,
    order: Order,
    starts: Sequence[int],
    lifecycle: Outcome,
    is_wide: bool,
) -> None:
    def names(columns: Sequence[int]) -> list[str]:
        return [table.header[column] for column in columns]

    used = {
        "case": names(chosen.cases) if table.has_ids else [],
        "sequence" if is_wide else "activity": names(chosen.activities),
        "label": names(chosen.labels),
        "weight": names(chosen.weights),
        "lifecycle": [name for name in lifecycle.columns if name != NO_COLUMN],
        "start": names(starts),
        "end" if starts else "time": [] if is_wide else names(order.columns),
    }
    roles = [f"{role} {' and '.join(map(repr, each))}" for role, each in used.items() if each]
    if not chosen.cases:
        roles.insert(0, "no case, so one stream")
    if not (order.columns or is_wide):
        roles.append("no time, so events keep their order")
    note(f"Columns: {', '.join(roles)}.")
    if order.times and len(order.times.orders) > 1:
        ways = " or ".join(f"--date-order={each}" for each in order.times.orders)
        warn(f"The dates fit {ways}, with events in the same order. The first was used.")
    if order.times and "yearless" in order.times.kinds:
        note(f"The dates have no year, and are taken to be in {ANY_YEAR}.")
