"""Reading a column of times: numbers, dates, clock times, or dates with clock times.

Day, month and year are in one order throughout a column. The rest may vary from cell to cell, as
it does when a spreadsheet leaves out midnight, or an export leaves out a zero fraction.
"""

import re
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from patterngraph.compiled import Array
from patterngraph.errors import InputError
from patterngraph.options.reading import ReadOptions
from patterngraph.readers.table.cells import Locator, as_text, factorize
from patterngraph.readers.table.time_formats import DATE_GROUPS, NUMBER, day_number, match_time
from patterngraph.readers.table.time_parser import NO_CLOCK, TimeParser

_UNREADABLE = "{} is not a date or a time. Write it like 2024-03-02 14:05:00."
_YEAR_LAST = r"^([0-3]?[0-9])([0-3][0-9])((?:19|20)[0-9]{2})$"
_YEAR_FIRST = r"^(?:19|20)[0-9]{2}[01][0-9][0-3][0-9]$"


class Times(NamedTuple):
    values: Sequence[Array | None]  # one array for each way in which the whole column can be read
    unit: str | None  # "us" or "ns" since 1970, or None for plain numbers
    orders: tuple[str, ...] = ()  # of day and month in each way, where that is a question
    kinds: tuple[str, ...] = ()  # as `Conventions.time_kinds`


class _Column(NamedTuple):
    cells: pl.Series
    locate: Locator

    def refuse(self, faulty: Any, fault: str) -> None:
        if count := int(np.count_nonzero(faulty)):
            at = int(np.argmax(faulty))
            more = f" ({count:,} rows are like it.)" if count > 1 else ""
            cell = repr(str(self.cells[at])[:100])
            raise InputError(f"In {self.locate(at)}, " + fault.format(cell) + more)


def with_clock(dates: pl.Series, clocks: pl.Series) -> pl.Series:
    days = as_text(dates).str.replace(r"(?i)[ t](0?0:00(:00(\.0+)?)?|12:00(:00)? am)$", "")
    return days + " " + as_text(clocks)


def read_times(cells: pl.Series, locate: Locator, options: ReadOptions) -> Times:
    is_typed = cells.dtype in (pl.Datetime, pl.Duration)
    column = _Column(cells if is_typed else as_text(cells), locate)
    column.refuse(
        column.cells.is_null().to_numpy(),
        "the event has no time. Fill it in, remove the row, or order by row with --time=none.",
    )
    if is_typed:
        ticks, unit = cells.to_physical().to_numpy(), getattr(cells.dtype, "time_unit", "us")
        zone = "offset" if getattr(cells.dtype, "time_zone", None) else "local"
        kinds = "date" if cells.dtype == pl.Datetime else "clock", zone
        if unit == "ns" and np.any(ticks % 1000):
            return Times([ticks], "ns", kinds=kinds)
        if unit != "us":
            ticks = ticks * 1000 if unit == "ms" else ticks // 1000
        return Times([ticks], "us", kinds=kinds)

    parser = TimeParser(column.cells)
    samples = column.cells.gather(parser.firsts).to_list()
    is_number = np.array([bool(NUMBER.fullmatch(cell)) for cell in samples])[parser.templates]
    if 2 * is_number.sum() <= len(cells):
        return _dates(column, parser, samples, options)
    column.refuse(~is_number, "the time {} is not a number, as the others are.")
    text = column.cells
    is_compact = {*map(len, samples)} <= {7, 8} and text.str.contains(_YEAR_LAST).all()
    if is_compact and not text.str.contains(_YEAR_FIRST).all():
        return read_times(text.str.replace(_YEAR_LAST, "$1-$2-$3"), locate, options)
    return Times([_numbers(column, any("," in cell for cell in samples))], None)


def _numbers(column: _Column, has_commas: bool) -> Array:
    text = column.cells
    if has_commas and not text.str.contains(r",(?:[0-9]{1,2}|[0-9]{4,})$|(?:^0|[0-9]{4}),").any():
        column.refuse(
            text.str.contains(r"^[-+]?[1-9][0-9]{0,2},[0-9]{3}$").to_numpy(),
            "the comma in the time {} may mark decimals or thousands. Write it without one.",
        )
    whole = text.cast(pl.Int64, strict=False)
    if not whole.has_nulls():
        return whole.to_numpy()
    values: Array = text.str.replace(",", ".", literal=True).cast(pl.Float64).to_numpy() + 0.0
    is_long = text.str.contains(r"^[-+]?[0-9]{17,}$").to_numpy()
    column.refuse(~np.isfinite(values) | is_long, "the time {} is too large to be exact.")
    return values


def _dates(column: _Column, parser: TimeParser, samples: list[str], options: ReadOptions) -> Times:
    matches: list[re.Match[str]] = []
    for template, cell in enumerate(samples):
        if found := match_time(cell):
            matches.append(found)
        else:
            column.refuse(parser.templates == template, _UNREADABLE)
    keys, clocks, has_offsets = parser.read(matches)
    column.refuse(clocks == NO_CLOCK, _UNREADABLE)
    has_date = np.array([bool(found["a"]) for found in matches])
    if has_date.any():
        column.refuse(~has_date[parser.templates], "the time {} has no date, but others do.")
    has_zone = np.array([bool(found["zone"] or found["sign"]) for found in matches])
    kinds: tuple[str, ...] = ("date" if has_date.any() else "clock",)
    if has_offsets:
        column.refuse(~has_zone[parser.templates], "the time {} has no time zone, but others do.")
        kinds += ("offset",)
    elif not has_zone.all():
        kinds += ("local",)
    unit, scale = ("ns", 1) if np.any(clocks % 1000) else ("us", 1000)
    clocks //= scale
    if not has_date.any():
        return Times([clocks], unit, kinds=kinds)

    firsts, dates = factorize(keys)
    days = _days(column, firsts, dates, options)
    distinct = {each.tobytes(): order for order, each in reversed(days.items())}
    orders = [order for order in days if order in distinct.values()]
    if unit == "ns":
        is_far = np.abs(days[orders[0]])[dates] > 106_000
        column.refuse(is_far, "{} is too far from 1970 for times with nanoseconds.")
    values = [days[order][dates] * (86_400 * 10**9 // scale) + clocks for order in orders]
    tells_nothing = len(orders) == 1 and (len(days) > 1 or orders == ["ymd"])
    return Times(values, unit, () if tells_nothing else tuple(orders), kinds)


def _days(column: _Column, firsts: Array, dates: Array, options: ReadOptions) -> dict[str, Array]:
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
