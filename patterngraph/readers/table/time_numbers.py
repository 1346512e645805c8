"""Times that are written as numbers: epochs, dates without separators, and plain numbers."""

from typing import Any, NamedTuple

import numpy as np
import polars as pl

from patterngraph.compiled import Array
from patterngraph.errors import InputError
from patterngraph.readers.table.cells import Locator

_YEAR, _MONTH, _DAY = "((?:19|20)[0-9]{2})", "(0[1-9]|1[0-2])", "(0[1-9]|[12][0-9]|3[01])"
_HOUR, _SIXTY, _TWO = "([01][0-9]|2[0-3])", "([0-5][0-9])", "([0-9]{2})"
# By the number of digits: patterns, and how a match is written as a date.
_COMPACT = {
    8: [(f"^{_YEAR}{_MONTH}{_DAY}$", "$1-$2-$3"), (f"^{_DAY}{_DAY}{_YEAR}$", "$1-$2-$3")],
    10: [(f"^{_YEAR}{_MONTH}{_DAY}{_HOUR}$", "$1-$2-$3 $4:00")],
    12: [(f"^{_YEAR}{_MONTH}{_DAY}{_HOUR}{_SIXTY}$", "$1-$2-$3 $4:$5")],
    14: [(f"^{_YEAR}{_MONTH}{_DAY}{_HOUR}{_SIXTY}{_SIXTY}$", "$1-$2-$3 $4:$5:$6")],
    17: [(f"^{_YEAR}{_MONTH}{_DAY}{_HOUR}{_SIXTY}{_SIXTY}([0-9]{{3}})$", "$1-$2-$3 $4:$5:$6.$7")],
}
_SHORT_DATES = {
    "ymd": f"^{_TWO}{_MONTH}{_DAY}$",
    "dmy": f"^{_DAY}{_MONTH}{_TWO}$",
    "mdy": f"^{_MONTH}{_DAY}{_TWO}$",
}
_CLOCKS = {6: f"^{_HOUR}{_SIXTY}{_SIXTY}$", 4: f"^{_HOUR}{_SIXTY}$"}
_EPOCHS = 315_532_800, 4_102_444_800  # seconds: the years 1980 and 2100


class Column(NamedTuple):
    cells: pl.Series
    locate: Locator

    def refuse(self, faulty: Any, fault: str) -> None:
        if count := int(np.count_nonzero(faulty)):
            at = int(np.argmax(faulty))
            more = f" ({count:,} rows are like it.)" if count > 1 else ""
            cell = repr(str(self.cells[at])[:100])
            raise InputError(f"In {self.locate(at)}, " + fault.format(cell) + more)


def compact_dates(text: pl.Series) -> pl.Series | None:
    """With separators, if all are dates with a full year. A leading zero may have been lost.

    >>> compact_dates(pl.Series(["28022024", "1032024"])).to_list()
    ['28-02-2024', '01-03-2024']
    """
    width = _width(text)
    width, text = (8, text.str.zfill(8)) if width in (7, 8) else (width, text)
    for pattern, written in _COMPACT.get(width, ()):
        if all(part.str.contains(pattern).all() for part in (text.head(), text)):
            return text.str.replace(pattern, written)
    return None


def short_dates(text: pl.Series) -> dict[str, pl.Series]:
    """For each order in which all are dates of six digits, those dates with separators."""
    if _width(text) != 6:
        return {}
    text = text.str.zfill(6)
    return {
        order: text.str.replace(pattern, "$1-$2-$3")
        for order, pattern in _SHORT_DATES.items()
        if text.str.contains(pattern).all()
    }


def compact_clocks(text: pl.Series) -> pl.Series | None:
    """With colons, if all are times of day such as 093000 or 0930."""
    width = {4: 4, 5: 6, 6: 6}.get(_width(text), 0)
    text = text.str.zfill(width)
    if not width or not text.str.contains(_CLOCKS[width]).all():
        return None
    return text.str.replace(_CLOCKS[width], "$1:$2:$3" if width == 6 else "$1:$2")


def epoch_scale(text: pl.Series) -> int | None:
    """The nanoseconds in their unit, if most count the time since 1970."""
    middle: Any = _pointed(text.head(1000)).cast(pl.Float64, strict=False).quantile(0.5, "higher")
    scales = (10**9, 10**6, 10**3, 1) if middle else ()
    return next((s for s in scales if _EPOCHS[0] <= middle * s / 10**9 < _EPOCHS[1]), None)


def epochs(column: Column, scale: int) -> Array:
    """In nanoseconds. Decimals are read as they are written, since a float has too few digits."""
    text = _pointed(column.cells)
    numbers = text.cast(pl.Int64, strict=False)
    is_whole = not numbers.has_nulls()
    seconds = (numbers if is_whole else text).cast(pl.Float64).to_numpy() * (scale / 10**9)
    is_odd = (seconds < _EPOCHS[1] / 1000) | (seconds >= 2 * _EPOCHS[1])
    column.refuse(is_odd & (seconds != 0), "the time {} is not in the unit of the others.")
    if is_whole:
        return np.asarray(numbers.to_numpy() * scale)
    column.refuse(
        text.str.contains(r"^[0-9](?:\.[0-9]{0,5})?E\+").to_numpy(),
        "the time {} has lost its last digits, as happens in a spreadsheet. Export it again.",
    )
    billionths = text.cast(pl.Decimal(38, 9)).to_physical()
    return (billionths // (10**9 // scale)).cast(pl.Int64).to_numpy()


def plain_numbers(column: Column) -> Array:
    text = column.cells
    whole = text.cast(pl.Int64, strict=False)
    if not whole.has_nulls():
        return whole.to_numpy()
    if not text.str.contains(r",(?:[0-9]{1,2}|[0-9]{4,})$|(?:^0|[0-9]{4}),").any():
        column.refuse(
            text.str.contains(r"^[-+]?[1-9][0-9]{0,2},[0-9]{3}$").to_numpy(),
            "the comma in the time {} may mark decimals or thousands. Write it without one.",
        )
    values: Array = _pointed(text).cast(pl.Float64).to_numpy() + 0.0
    is_long = text.str.contains(r"^[-+]?[0-9]{17,}$").to_numpy()
    column.refuse(~np.isfinite(values) | is_long, "the time {} is too large to be exact.")
    if _width(text) > 16:
        exact = _pointed(text).cast(pl.Decimal(38, 18), strict=False)
        rows = pl.DataFrame({"value": values, "exact": exact})
        is_lost = rows.select(pl.col("exact").n_unique().over("value") > 1).to_series()
        column.refuse(is_lost.to_numpy(), "the time {} has too many digits to be exact.")
    return values


def _pointed(text: pl.Series) -> pl.Series:
    return text.str.replace(",", ".", literal=True)


def _width(text: pl.Series) -> int:
    return int(text.str.len_bytes().fill_null(0).to_numpy().max(initial=0))
