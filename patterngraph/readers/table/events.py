"""From an event table, one row an event, to sequences. Every tabular format ends here."""

from dataclasses import replace

import numpy as np

from patterngraph.compiled import Array
from patterngraph.errors import InputError
from patterngraph.options.reading import ReadOptions
from patterngraph.progress import counted, note, warn
from patterngraph.readers.table.activities import Items
from patterngraph.readers.table.cells import Coded, Table, coded
from patterngraph.readers.table.choosing import Chosen, choose, choose_time, conventions_of
from patterngraph.readers.table.lifecycle import apply_lifecycle
from patterngraph.readers.table.times import Times, read_times, with_clock
from patterngraph.sequences.arranging import Arrangement, arrange
from patterngraph.sequences.conventions import unsure_dates
from patterngraph.sequences.database import Database

STREAM = "stream"  # the id of the one case of a table that has no case column


def read_table(table: Table, options: ReadOptions) -> Database:
    chosen = choose(table, options)
    cases, prefixes = _column(table, chosen.case), _prefixes(table, chosen, options)
    parts = [Items.of(table, *pair) for pair in zip(chosen.activities, prefixes, strict=True)]
    kept = _complete_rows(table, chosen, cases, parts, prefixes[0])
    is_used = np.bincount(cases.codes[kept], minlength=len(cases.names)) > 0
    labels = None if chosen.label is None else _labels(table, chosen.label, cases, kept, is_used)

    lifecycle = apply_lifecycle(table, [p.where(kept[p.rows]) for p in parts], cases, options)
    items = lifecycle.items
    kept = np.bincount(items.rows, minlength=len(kept)) > 0
    rows = np.flatnonzero(kept)
    timed = choose_time(table, options, rows, chosen) if len(rows) else []
    _name_columns(table, chosen, timed)
    owners = (np.cumsum(is_used, dtype=np.int32) - 1)[cases.codes[rows]]
    times = _times(table, timed, rows, options) if timed else Times([None], None)
    ties = options.ties or options.dataset.ties or "group"
    arranged = _in_agreed_order(owners, times, group=ties == "group")

    events = arranged.events[(np.cumsum(kept, dtype=np.int32) - 1)[items.rows]]
    database = Database.assemble(
        items.names, items.codes, events, arranged.owners, is_used.sum(), lifecycle.awaited
    )
    if grouped := len(rows) - len(arranged.owners):
        count = counted(grouped, "event")
        message = f"Grouped {count} with an earlier one of the same case and time"
        if len(events) == len(rows) and (repeats := len(rows) - len(database.steps.values)):
            warn(f"{message}; {repeats:,} of them only repeat an activity.")
        else:
            note(f"{message}.")
    return replace(
        database,
        case_ids=[cases.names[code] for code in np.flatnonzero(is_used).tolist()],
        times=arranged.times,
        time_unit=times.unit,
        case_table={} if labels is None else {"label": labels},
        conventions=replace(
            conventions_of(table, chosen, timed, options),
            ties=ties if timed else None,
            date_orders=times.orders,
            time_kinds=times.kinds,
            lifecycle=lifecycle.rule,
            lifecycle_columns=lifecycle.columns,
            completed=lifecycle.completed,
        ),
    )


def _prefixes(table: Table, chosen: Chosen, options: ReadOptions) -> list[str]:
    """What keeps the values of several activity columns apart."""
    names = options.dataset.activity_columns or [table.header[c] for c in chosen.activities]
    return [f"{name}=" for name in names] if len(chosen.activities) > 1 else [""]


def _column(table: Table, column: int | None) -> Coded:
    if column is None:
        return Coded(np.zeros(len(next(iter(table.columns.values()))), np.int32), [STREAM])
    return coded(table.cells(column))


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
    if chosen.case is not None:
        is_header &= cases.equal_to(table.header[chosen.case])
        faults["no activity"] = has_case & ~has_item
    else:
        is_header &= _repeats_other_titles(table, chosen)
    for reason, fault in (faults | {"the header again": is_header}).items():
        if fault.any():
            rows = counted(int(fault.sum()), "row")
            warn(f"Left out {rows} with {reason} (first: {table.locate(int(fault.argmax()))}).")
    kept: Array = has_case & has_item & ~is_header
    if not kept.any():
        lack = "no row below the header has a case and an activity"
        if chosen.case is not None and has_case.any() != has_item.any():
            lack = f"column {title if has_case.any() else table.header[chosen.case]!r} is empty"
        raise InputError(f"There are no events: {lack}.")
    return kept


def _repeats_other_titles(table: Table, chosen: Chosen) -> Array | bool:
    """Without a case column, one more cell has to show that a row is no event."""
    for column, cells in table.columns.items():
        if column not in chosen.activities and not cells.dtype.is_nested():
            return (table.text(column) == table.header[column]).fill_null(False).to_numpy()
    return False


def _labels(
    table: Table, column: int, cases: Coded, kept: Array, is_used: Array
) -> list[str | None]:
    """A case's label may stand in any of its rows, but they must agree."""
    codes, names = _column(table, column)
    rows = np.flatnonzero(kept & (codes >= 0))
    theirs, firsts = cases.codes[rows], np.full(len(cases.names), -1)
    firsts[theirs[::-1]] = codes[rows[::-1]]
    if len(others := rows[codes[rows] != firsts[theirs]]):
        case = cases.codes[others[0]]
        raise InputError(
            f"In {table.locate(others[0])}, case {cases.names[case]!r} has the label "
            f"{names[codes[others[0]]]!r}, but earlier {names[firsts[case]]!r}. A case has one."
        )
    if lacking := int(np.count_nonzero(firsts[is_used] < 0)):
        warn(f"Column {table.header[column]!r} has no label for {counted(lacking, 'case')}.")
    return [names[code] if code >= 0 else None for code in firsts[is_used].tolist()]


def _name_columns(table: Table, chosen: Chosen, timed: list[int]) -> None:
    def named(role: str, *columns: int) -> str:
        return f"{role} {' and '.join(repr(table.header[column]) for column in columns)}"

    roles = ["no case, so one stream" if chosen.case is None else named("case", chosen.case)]
    roles.append(named("activity", *chosen.activities))
    if chosen.label is not None:
        roles.append(named("label", chosen.label))
    untimed = "no time, so events are in the order of the rows"
    roles.append(named("time", *timed) if timed else untimed)
    note(f"Columns: {', '.join(roles)}.")


def _times(table: Table, timed: list[int], rows: Array, options: ReadOptions) -> Times:
    columns = [table.cells(column, rows) for column in timed]
    cells = columns[0] if len(columns) == 1 else with_clock(*columns)
    return read_times(cells, lambda at: table.locate(rows[at]), options)


def _in_agreed_order(owners: Array, times: Times, group: bool) -> Arrangement:
    """Arrange the rows by each date order that fits, and refuse if the results differ."""
    first, *others = (arrange(owners, values, group) for values in times.values)
    if any(not np.array_equal(other.events, first.events) for other in others):
        raise unsure_dates(times.orders, "the order of events")
    if others:
        ways = " or ".join(f"--date-order={order}" for order in times.orders)
        warn(f"The dates fit {ways}, with events in the same order. The first was used.")
    return first
