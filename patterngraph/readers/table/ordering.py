"""Choosing the columns that order a table's events, by what they hold.

Dates come before clocks, and those before positions. Of several readings of one sort, a usual name
decides. Otherwise they must give the same sequences, or the user is asked.
"""

import re
from collections.abc import Sequence

import numpy as np

from patterngraph.errors import InputError
from patterngraph.readers.table import positions
from patterngraph.readers.table.arrangements import Events, Order, ask
from patterngraph.readers.table.choosing import Chosen, named_columns
from patterngraph.readers.table.columns import CLOCK_WORDS, DATE_WORDS, candidates, hints_at, plain
from patterngraph.readers.table.contents import DATED
from patterngraph.readers.table.remembered import names_for
from patterngraph.readers.table.time_parts import part_of, parts_among
from patterngraph.readers.table.times import DAY

Reading = list[int]  # the columns of one time


def order_events(events: Events, chosen: Chosen) -> Order:
    table = events.table
    free = [column for column in range(len(table.header)) if column not in chosen.columns]
    if table.is_declared:
        free = [c for c in free if table.header[c] in ("time:timestamp", "ocel:timestamp")]
    if names := names_for("time", table.header, events.options):
        return _as_named(events, names, free)
    usual = [column for column in candidates(table.header, "time", None) if column in free]
    order = _by_time(events, usual, free) or positions.by_position(events, chosen, usual, free)
    return positions.with_sort_key(events, order, free) if order.columns else order


def _as_named(events: Events, names: Sequence[str], free: list[int]) -> Order:
    """A clock is not taken without its date, unless 'none' follows it."""
    columns = named_columns(events.table, "time", names)
    if not columns:
        return events.by_row()
    order = events.by(columns)
    is_alone = len(names) == 1 and not events.options.dataset.time_columns
    if is_alone and part_of(events.table, events.contents, columns[0]) == "clock":
        for reading in _dated(events, [*columns, *free], must_pair=False):
            if reading[1:] and columns[0] in reading and not events.by(reading).agrees_with(order):
                error = ask(events, [reading], "A time of day needs its date.")
                raise InputError(f"{error.args[0]} To go by the clock alone, add --time=none.")
    return order


def _by_time(events: Events, usual: list[int], free: list[int]) -> Order | None:
    contents = events.contents
    if usual and all(contents[column] == "moment" and events.varies(column) for column in usual):
        return _agreed(events, [[column] for column in usual])
    readings = _dated(events, free) or _clocks(events, usual, free)
    events.table.load(column for reading in readings for column in reading)
    readings = _plausible(events, readings)
    if named := [reading for reading in readings if {*reading} & {*usual}]:
        return _agreed(events, named)
    if not readings:
        return None
    is_flat = not any(events.varies(column) for reading in readings for column in reading)
    if rivals := [[c] for c in usual if contents[c] == "number" or _has_digits(events, c)]:
        return _agreed(events, rivals if is_flat else readings + rivals)
    if is_flat or all(contents[reading[0]] == "epoch" for reading in readings):
        readings.append([])  # it may be an attribute of the case, or a number that is no time
    return _agreed(events, readings)


def _has_digits(events: Events, column: int) -> bool:
    is_text = events.contents[column] == "text"
    return is_text and bool(events.contents.first_cells(column).str.contains("[0-9]").all())


def _dated(events: Events, free: list[int], must_pair: bool = True) -> list[Reading]:
    """Every moment, and every date with the clock that belongs to it."""
    table, contents = events.table, events.contents
    part = {column: part_of(table, contents, column) for column in free}
    dates = [column for column in part if part[column] == "date"]
    clocks = [column for column in part if part[column] == "clock"]
    moments = [[c] for c in part if contents[c] in DATED and c not in dates]
    readings = []
    for date in dates:
        stem = _stem(table.header[date])
        own = [clock for clock in clocks if _stem(table.header[clock]) == stem]
        if not own and (len(dates) == 1 or not must_pair):
            own = [clock for clock in clocks if _is_clock(table.header[clock]) or not must_pair]
        hours = [c for c in part if part[c] in ("hour", "minute", "second") and len(dates) == 1]
        whole = [*parts_among(table, contents, [date, *hours]).values()] or [date]
        readings += [[date, clock] for clock in own] or [whole]
    if must_pair and not moments and not any(reading[1:] for reading in readings):
        _refuse_durations(events, [c for c in clocks if contents[c] == "clock"], readings)
    if not (readings or moments) and (parts := parts_among(table, contents, list(part))):
        return [list(parts.values())]
    return moments + readings


def _stem(name: str) -> str:
    """What 'Start Date' and 'Start Time' have in common."""
    return re.sub(f"{DATE_WORDS}|{CLOCK_WORDS}", "", plain(name))


def _is_clock(name: str) -> bool:
    """Whether a column of values such as 10:05 says that they are times of day."""
    is_usual = bool(candidates([name], "time", None)) or plain(name) == "when"
    return is_usual or (hints_at(name, "clock") and _stem(name) in ("", "of", "start", "local"))


def _refuse_durations(events: Events, clocks: list[int], dates: list[Reading]) -> None:
    header = events.table.header
    if clocks and not any(_is_clock(header[clock]) for clock in clocks):
        reason = f"Column {header[clocks[0]]!r} may hold times of day or durations."
        without = dates[0] if dates else []
        raise ask(events, [[*without, clocks[0]], without], reason)


def _clocks(events: Events, usual: list[int], free: list[int]) -> list[Reading]:
    """Clock times serve without a date, unless something shows that the days differ."""
    header = events.table.header
    clocks = [c for c in free if events.contents[c] == "clock" and _is_clock(header[c])]
    days = [c for c in free if hints_at(header[c], "date") and c not in clocks]
    for clock in [column for column in clocks if column in usual] or clocks:
        if days := [c for c in days if events.contents[c] != "nested" and events.varies(c)]:
            reason = (
                f"Column {header[days[0]]!r} may hold the day of the times in {header[clock]!r}."
            )
            raise ask(events, [[days[0], clock], [clock], []], reason)
        if _passes_midnight(events, events.by([clock])):
            reason = f"The times in {header[clock]!r} have no date, and seem to pass midnight."
            raise ask(events, [[clock], []], reason)
    return [[clock] for clock in clocks]


def _passes_midnight(events: Events, order: Order) -> bool:
    """Whether the rows of each case are in order but for steps back of more than half a day."""
    assert order.times and order.times.unit  # noqa: PT018
    rows = np.argsort(events.owners, kind="stable")
    steps = np.diff(order.times.values[0][rows])[np.diff(events.owners[rows]) == 0]
    return bool(np.any(steps < 0) and np.all(-steps[steps < 0] > DAY[order.times.unit] // 2))


def _plausible(events: Events, readings: list[Reading]) -> list[Reading]:
    """Without those that say less than another does."""
    rivals = readings
    for is_better in (
        lambda each: 2 * events.table.text(each[0], events.rows).null_count() < len(events.rows),
        lambda each: any(map(events.varies, each)),
        lambda each: events.contents[each[0]] != "epoch",
        lambda each: not any(_is_day_of(events, each, other) for other in rivals),
    ):
        if len(readings) > 1:
            readings = list(filter(is_better, readings)) or readings
    return readings


def _is_day_of(events: Events, date: Reading, moment: Reading) -> bool:
    """The two may be a day apart, since their time zones may differ."""
    is_finer = len(moment) > 1 or events.contents[moment[0]] == "moment"
    if len(date) > 1 or events.contents[date[0]] != "date" or not is_finer:
        return False
    try:
        ours, theirs = events.by(date).times, events.by(moment).times
    except InputError:
        return False
    assert ours and theirs  # noqa: PT018
    days = theirs.values[0] // DAY[theirs.unit or "us"]
    return any(np.abs(each // DAY[ours.unit or "us"] - days).max() <= 1 for each in ours.values)


def _agreed(events: Events, readings: list[Reading]) -> Order:
    """An activity counts when it ends, so of readings that agree, that of the end is taken."""
    header = events.table.header
    ranked = sorted(readings, key=lambda each: not (each and hints_at(header[each[0]], "end")))
    orders = []
    for reading in ranked:
        try:
            orders.append(events.by(reading) if reading else events.by_row())
        except InputError:
            if len([each for each in readings if each]) == 1:
                raise
    if len(orders) < len(readings) or not all(order.agrees_with(orders[0]) for order in orders):
        raise ask(events, readings)
    return orders[0]
