"""What each column of a table holds, judged from its first cells.

Digits alone do not tell a date from an order number, so for them the column's name has a say.
"""

import re
from typing import Literal

import polars as pl

from patterngraph.readers.table import time_numbers
from patterngraph.readers.table.cells import Table, as_text, is_flat
from patterngraph.readers.table.columns import hints_at
from patterngraph.readers.table.time_formats import DATE_GROUPS, NUMBER, day_number, match_time
from patterngraph.readers.table.time_words import in_english, with_year

# A moment is a date with a clock time. An epoch is a number that may be one.
Kind = Literal["moment", "epoch", "date", "clock", "number", "text", "nested", "empty"]
DATED = ("moment", "epoch", "date")

_CELLS = 100
# Whatever looks like this is a time, even if it cannot be read.
_DATE_LIKE = re.compile(
    r"(?:\w{2,9},? |\W)?(?:(?:19|20)\d\d([-/.])\d\d?\1\d\d?|\d\d?([-/.])\d\d?\2(?:19|20)\d\d)"
    r"\D{1,4}\d\d?\D\d\d.{0,30}"
)


class Contents:
    """By column: its kind."""

    def __init__(self, table: Table) -> None:
        self._table, self._kinds = table, dict[int, Kind]()

    def __getitem__(self, column: int) -> Kind:
        if column not in self._kinds:
            self._kinds[column] = kind_of(self.first_cells(column))
        return self._kinds[column]

    def first_cells(self, column: int) -> pl.Series:
        """As text, without the empty ones."""
        cells = self._table.sample[str(column)].alias(self._table.header[column])
        if is_flat(cells) and as_text(cells).is_null().all():
            sample = self._table.sample
            self._table.load(int(each.name) for each in sample if each.is_null().all())
            cells = self._table.cells(column)
        return as_text(cells).drop_nulls().head(_CELLS) if is_flat(cells) else cells


def kind_of(text: pl.Series) -> Kind:
    """What most cells are.

    >>> [kind_of(pl.Series("x", [cell])) for cell in ("3 mai 2024", "9:05", "1710493200", "7")]
    ['date', 'clock', 'epoch', 'number']
    """
    if text.dtype != pl.String:
        return "nested"
    if text.is_empty():
        return "empty"
    if 2 * sum(bool(NUMBER.fullmatch(cell)) for cell in text) > len(text):
        return _kind_of_numbers(text)
    cells = with_year(in_english(text, text)).to_list()
    found = [each for cell in cells if (each := match_time(cell))]
    dates = [f for f in found if f["a"] and any(day_number(f, o) is not None for o in DATE_GROUPS)]
    if 2 * len(dates) > len(cells):
        has_clock = any(int(f["hour"] or 0) + int(f["minute"] or 0) for f in dates)
        return "moment" if has_clock else "date"
    if 2 * sum(not f["a"] for f in found) > len(cells):
        return "clock"
    return (
        "moment" if 2 * sum(bool(_DATE_LIKE.fullmatch(c)) for c in cells) > len(cells) else "text"
    )


def _kind_of_numbers(text: pl.Series) -> Kind:
    if hints_at(text.name, "id") or hints_at(text.name, "duration"):
        return "number"
    is_named = hints_at(text.name, "time")
    if (dates := time_numbers.compact_dates(text)) is not None:
        return kind_of(dates) if is_named else "epoch"
    if time_numbers.epoch_scale(text):
        return "moment" if is_named else "epoch"
    return "date" if hints_at(text.name, "date") and time_numbers.short_dates(text) else "number"
