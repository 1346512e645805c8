"""A time in several columns: a date and a clock, or a year, a month, a day and so on."""

import re
from collections.abc import Sequence

import polars as pl

from patterngraph.compiled import Array
from patterngraph.readers.table import time_numbers
from patterngraph.readers.table.cells import Table
from patterngraph.readers.table.columns import hints_at, words
from patterngraph.readers.table.contents import Contents
from patterngraph.readers.table.time_formats import MONTH, MONTHS
from patterngraph.readers.table.time_words import in_english

Parts = dict[str, int]  # by part: its column

_NAMES = {
    "year": "year|yr|yyyy|jahr|année|annee|año|ano|anno|jaar",
    "month": "month|mon|monat|mois|mes|mês|mese|maand",
    "day": "day|day of month|dd|date|tag|jour|día|dia|giorno|dag",
    "hour": "hour|hr|hh|stunde|heure|hora|ora|uur",
    "minute": "minute|min|minuto",
    "second": "second|sec|ss|sekunde|seconde|segundo",
}
# The parts that make a time: one way to give the day, and one to give the time of day.
_DAYS = [("date",), ("year", "month", "day"), ("month", "day"), ("year", "month")]
_CLOCKS = [("clock",), ("hour", "minute", "second"), ("hour", "minute"), ("hour",), ()]
_MIDNIGHT = r"(?i)[ t](0?0:00(:00(\.0+)?)?|12:00(:00)? am)(z|\+00:?00)?$"


def part_of(table: Table, contents: Contents, column: int) -> str | None:
    """Which part of a time the column could be."""
    kind, name = contents[column], table.header[column]
    if kind in ("date", "clock"):
        return kind
    if kind not in ("number", "text", "epoch"):
        return None
    cells = contents.first_cells(column)
    if kind == "epoch":
        return None if time_numbers.compact_dates(cells) is None else "date"
    if cells.str.contains(f"(?i)^(?:{MONTH})$").all():
        return "month"
    is_named = hints_at(name, "clock") and not hints_at(name, "duration")
    if kind == "number" and is_named and time_numbers.compact_clocks(cells) is not None:
        return "clock"
    named = (p for p, names in _NAMES.items() if re.search(rf"\b(?:{names})$", words(name)))
    part = next(named, None)
    return part if kind == "number" or part == "month" else None


def parts_among(table: Table, contents: Contents, columns: Sequence[int]) -> Parts:
    """Those that together make one time, with the first column for each part, or none."""
    column_of = {part_of(table, contents, column): column for column in reversed(columns)}
    for day in _DAYS:
        for clock in _CLOCKS if day != ("year", "month") else [()]:
            if len(day + clock) > 1 and column_of.keys() >= {*day, *clock}:
                return {part: column_of[part] for part in day + clock}
    return {}


def assemble(table: Table, parts: Parts, rows: Array) -> pl.Series:
    """As one column of text."""
    text = {part: table.text(column, rows) for part, column in parts.items()}
    if "date" in text:
        day = _day(text["date"])
    else:
        day = _month_names(text["month"]) + " " + text.get("day", "1")
        day = day + " " + text["year"] if "year" in text else day
    if "hour" in text:
        minute, second = (text.get(part, pl.Series(["00"])) for part in ("minute", "second"))
        padded = second.str.replace(r"^([0-9])\b", "0$1")
        return day + " " + text["hour"] + ":" + minute.str.zfill(2) + ":" + padded
    if "clock" not in text:
        return day
    clock = time_numbers.compact_clocks(text["clock"])
    return (day + " " + (text["clock"] if clock is None else clock)).fill_null(day)


def _day(text: pl.Series) -> pl.Series:
    if (dates := time_numbers.compact_dates(text)) is not None:
        return dates
    return next(iter(time_numbers.short_dates(text).values()), text).str.replace(_MIDNIGHT, "")


def _month_names(text: pl.Series) -> pl.Series:
    names = {str(number): name for number, name in enumerate(MONTHS, 1)}
    dates = "1 " + text.str.strip_chars_start("0").replace(names) + " 2000"
    return in_english(dates, dates.drop_nulls().unique()).str.extract(r"^1 (.*) 2000$")
