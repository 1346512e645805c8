"""Reading a column of times: numbers, dates, clock times, or dates with clock times.

Day, month and year are in one order throughout a column, except in a date that shows its own. The
rest may vary from cell to cell, as when an export leaves out a zero fraction.
"""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np
import polars as pl

from patterngraph.compiled import Array
from patterngraph.options.reading import ReadOptions
from patterngraph.readers.table import time_numbers
from patterngraph.readers.table.cells import Locator, as_text
from patterngraph.readers.table.coding import factorize
from patterngraph.readers.table.columns import hints_at
from patterngraph.readers.table.time_formats import DATE_GROUPS, NUMBER, day_number, match_time
from patterngraph.readers.table.time_numbers import Column
from patterngraph.readers.table.time_parser import NO_CLOCK, TimeParser
from patterngraph.readers.table.time_words import in_english, with_year
from patterngraph.sequences.conventions import unsure_dates

DAY = {"us": 86_400 * 10**6, "ns": 86_400 * 10**9}

_UNREADABLE = "{} is not a date or a time. Write it like 2024-03-02 14:05:00."
_NO_TIME = "Fill it in, remove the row, or order by row with --time=none."
# The days that databases and spreadsheets write where a time is missing.
_PLACEHOLDERS = np.array(
    "0001-01-01 1601-01-01 1753-01-01 1800-01-01 1899-12-30 1899-12-31 1900-01-01 1904-01-01 "  # noqa: SIM905
    "1969-12-31 1970-01-01 2099-12-31 2999-12-31 9999-01-01 9999-12-31".split(),
    "datetime64[D]",
).astype(np.int64)


class Times(NamedTuple):
    values: Sequence[Array]  # one array for each way in which the whole column can be read
    unit: str | None  # "us" or "ns" since 1970, or None for plain numbers
    kinds: tuple[str, ...]  # as `Conventions.time_kinds`
    orders: tuple[str, ...] = ()  # of day and month in each way, where that is a question
    lack_clock: Array | None = None  # by row, where only some dates have a clock time


def read_times(cells: pl.Series, locate: Locator, options: ReadOptions) -> Times:
    is_typed = cells.dtype in (pl.Datetime, pl.Duration)
    column = Column(cells if is_typed else as_text(cells), locate)
    column.refuse(column.cells.is_null().to_numpy(), f"the event has no time. {_NO_TIME}")
    times = _typed(cells) if is_typed else _written(column, options)
    if times.unit and "date" in times.kinds:
        _refuse_placeholders(column, times.values[0], DAY[times.unit])
    return times


def _typed(cells: pl.Series) -> Times:
    ticks, unit = cells.to_physical().to_numpy(), getattr(cells.dtype, "time_unit", "us")
    zone = "offset" if getattr(cells.dtype, "time_zone", None) else "local"
    kinds = "date" if cells.dtype == pl.Datetime else "clock", zone
    if unit == "ns":
        return _from_nanoseconds(ticks, kinds)
    return Times([ticks * 1000 if unit == "ms" else ticks], "us", kinds)


def _from_nanoseconds(ticks: Array, kinds: tuple[str, ...]) -> Times:
    return (
        Times([ticks], "ns", kinds) if np.any(ticks % 1000) else Times([ticks // 1000], "us", kinds)
    )


def _written(column: Column, options: ReadOptions) -> Times:
    parser = TimeParser(column.cells)
    samples = column.cells.gather(parser.firsts)
    is_number = np.array([bool(NUMBER.fullmatch(cell)) for cell in samples])[parser.templates]
    if 2 * is_number.sum() > len(is_number):
        column.refuse(~is_number, "the time {} is not a number, as the others are.")
        return _numbers(column, options)
    if all(map(match_time, samples)) and with_year(samples).equals(samples):
        return _dates(column, parser, options)
    english = in_english(column.cells, samples)
    dated = with_year(english)
    times = _dates(Column(dated, column.locate), TimeParser(dated), options)
    if (is_changed := (dated != english).to_numpy()).any():
        column.refuse(
            is_changed * (not is_changed.all()), "the date {} has no year, but others do."
        )
        return times._replace(kinds=(*times.kinds, "yearless"))
    return times


def _numbers(column: Column, options: ReadOptions) -> Times:
    text, known = column.cells, options.dataset.time_kinds
    if "number" not in known:
        if (dates := time_numbers.compact_dates(text)) is not None:
            return _written(Column(dates, column.locate), options)
        if scale := time_numbers.epoch_scale(text):
            return _from_nanoseconds(time_numbers.epochs(column, scale), ("date", "offset"))
    numbers = time_numbers.plain_numbers(column)
    if "number" not in known and (short := time_numbers.short_dates(text)):
        if options.date_order or "date" in known or hints_at(text.name, "date"):
            return _written(Column(next(iter(short.values())), column.locate), options)
        for order, dates in short.items():
            days = _written(Column(dates, column.locate), replace(options, date_order=order))  # type: ignore[arg-type]
            if np.any(np.diff(days.values[0][np.argsort(numbers)]) < 0):
                raise unsure_dates(tuple(dict.fromkeys([*short, "ymd"])), "the order of events")
    return Times([numbers], None, ("number",))


def _refuse_placeholders(column: Column, ticks: Array, day: int) -> None:
    """Such a day is a real one if other events come within a year of it."""
    span = ticks.min() // day, ticks.max() // day
    for placeholder in _PLACEHOLDERS[(span[0] <= _PLACEHOLDERS) & (span[1] >= _PLACEHOLDERS)]:
        distances = np.abs(ticks // day - placeholder)
        if distances.max() > 1 and not np.any((distances > 1) & (distances < 366)):
            column.refuse(distances == 0, f"{{}} stands for no time. {_NO_TIME}")


def _dates(column: Column, parser: TimeParser, options: ReadOptions) -> Times:
    matches: list[re.Match[str]] = []
    for template, cell in enumerate(column.cells.gather(parser.firsts)):
        if found := match_time(cell):
            matches.append(found)
        else:
            column.refuse(parser.templates == template, _UNREADABLE)
    keys, clocks, has_offsets = parser.read(matches)
    column.refuse(clocks == NO_CLOCK, _UNREADABLE)
    has_date, has_clock, has_zone = np.array(
        [[bool(f["a"]), bool(f["hour"]), bool(f["zone"] or f["sign"])] for f in matches]
    ).T
    if has_date.any():
        column.refuse(~has_date[parser.templates], "the time {} has no date, but others do.")
    if has_zone.any():
        lacks_zone = ~has_zone & (has_clock | has_offsets)
        column.refuse(lacks_zone[parser.templates], "the time {} has no time zone, but others do.")
    kinds = "date" if has_date.any() else "clock", "offset" if has_zone.any() else "local"
    (clocks,), unit, *_ = _from_nanoseconds(clocks, kinds)
    assert unit
    if not has_date.any():
        return Times([clocks], unit, kinds)

    firsts, dates = factorize(keys)
    days = _days(column, firsts, dates, options)
    distinct = {each.tobytes(): order for order, each in reversed(days.items())}
    orders = [order for order in days if order in distinct.values()]
    if unit == "ns":
        is_far = np.abs(days[orders[0]])[dates] > 106_000
        column.refuse(is_far, "{} is too far from 1970 for times with nanoseconds.")
    values = [days[order][dates] * DAY[unit] + clocks for order in orders]
    shows_own = all(len(f["a"]) == 4 or not (f["a"] + f["b"]).isdigit() for f in matches)
    tells_nothing = shows_own or (len(orders) == 1 and (len(days) > 1 or orders == ["ymd"]))
    is_mixed = has_clock.any() and not has_clock.all()
    lack_clock = ~has_clock[parser.templates] if is_mixed else None
    return Times(values, unit, kinds, () if tells_nothing else tuple(orders), lack_clock)


def _days(column: Column, firsts: Array, dates: Array, options: ReadOptions) -> dict[str, Array]:
    """For each order that fits the whole column, the day of each distinct date."""
    matches = [found for cell in column.cells.gather(firsts) if (found := match_time(cell))]
    orders = [options.date_order] if options.date_order else DATE_GROUPS
    days: dict[str, Array] = {
        o: np.array([day_number(found, o) for found in matches], float) for o in orders
    }
    counts = np.bincount(dates)
    best = min(days, key=lambda order: counts[np.isnan(days[order])].sum())
    fault = f"{{}} is not a date in the order {best}, which fits the column best."
    column.refuse(np.isnan(days[best])[dates], fault)
    fitting = {o: each.astype(np.int64) for o, each in days.items() if not np.isnan(each).any()}
    if "ymd" in fitting and all(
        np.ptp(fitting["ymd"]) < np.ptp(fitting[o]) for o in fitting if o != "ymd"
    ):
        fitting = {
            "ymd": fitting["ymd"]
        } | fitting  # days in a row are likelier than years in a row
    if options.date_order or len(options.dataset.date_orders) != 1:
        return fitting
    (usual,) = options.dataset.date_orders
    if usual in fitting:
        return {usual: fitting[usual]}
    # Other rows must not decide against the dataset what a date such as 01/02/2024 means.
    if np.any(np.abs(days[usual] - days[best]) > 0):
        fault = f"{{}} is not a date in the dataset's order, {usual}."
        column.refuse(
            np.isnan(days[usual])[dates], f"{fault} Add --date-order={best} if that is meant."
        )
    return fitting
