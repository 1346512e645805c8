"""Reading a column of times: numbers, dates, clock times, or dates with clock times.

Day, month and year are in one order throughout a column. The rest may vary from cell to cell, as
it does when a spreadsheet leaves out midnight, or an export leaves out a zero fraction.
"""

from typing import Literal, NamedTuple

import polars as pl

from patterngraph.errors import InputError
from patterngraph.readers.options import DateOrder

_MONTHS = "jan feb mar apr may jun jul aug sep oct nov dec".split()  # noqa: SIM905
_WEEKDAY = r"(?:(?:mon|tue|wed|thu|fri|sat|sun)[a-z]*\.?,? +)?"
_PART = rf"[0-9]{{1,4}}|(?:{'|'.join(_MONTHS)})[a-z]*"
_GAP = r"(?:st|nd|rd|th)?(?:[-/]|[.,]? +|\.)"
_DATE = rf"{_WEEKDAY}(?<a>{_PART}){_GAP}(?<b>{_PART}){_GAP}(?<c>[0-9]{{1,4}})\.?"
_CLOCK = (
    r"(?<hour>[0-9]{1,2})[:.](?<minute>[0-9]{2})"
    r"(?:[:.](?<second>[0-9]{2})(?:[.,:](?<fraction>[0-9]+))?)?\s*(?:(?<half>[ap])\.?m\.?)?"
)
_ZONE = r"\s*(?<zone>z|utc|gmt)?\s*(?:(?<sign>[-+])(?<hours>[0-9]{1,2}):?(?<minutes>[0-9]{2})?)?"
_SPELLING = rf"^(?:{_DATE})?(?:(?:^|t|,?\s+(?:at )?){_CLOCK}{_ZONE})?$"
_NUMBER = r"^[-+]?[0-9]*[.,]?[0-9]+(?:e[-+]?[0-9]+)?$"
# The groups that hold the year, the month and the day.
_PLACES: dict[DateOrder, list[str]] = {"dmy": list("cba"), "mdy": list("cab"), "ymd": list("abc")}


class Times(NamedTuple):
    values: pl.Series
    unit: str | None  # "us" or "ns" since 1970, or None for plain numbers
    order: DateOrder | None = None


def kind_of_times(text: pl.Series) -> Literal["date", "clock", "moment", "other"]:
    """What most of a column's first cells look like. A moment is a date with a clock time."""
    sample = text.drop_nulls().head(200).str.to_lowercase()
    parts = _parts(sample.filter(~sample.str.contains(_NUMBER)))
    parts = parts.filter(
        pl.col("a").is_null() | pl.any_horizontal(_day(o).is_not_null() for o in _PLACES)
    )
    if 2 * parts["a"].count() > len(sample):
        return (
            "moment"
            if (parts["hour"].cast(pl.Int64) + parts["minute"].cast(pl.Int64)).sum()
            else "date"
        )
    return "clock" if 2 * parts["hour"].count() > len(sample) else "other"


def readings(text: pl.Series, rows: pl.Series, order: DateOrder | None) -> list[Times]:
    """Every way in which the whole column can be read. `rows` number its cells in messages."""

    def refuse(faulty: pl.Series, fault: str) -> None:
        if faulty.any():
            at = faulty.arg_true()[0]
            more = f" ({faulty.sum():,} rows are like it.)" if faulty.sum() > 1 else ""
            raise InputError(f"In row {rows[at]}, " + fault.format(repr(text[at])) + more)

    refuse(
        text.is_null(),
        "the event has no time. Fill it in, remove the row, or order by row with --time none.",
    )
    lower = text.str.to_lowercase()
    is_number = lower.str.contains(_NUMBER)
    if 2 * is_number.sum() > len(text):
        refuse(~is_number, "the time {} is not a number, as the others are.")
        refuse(
            lower.str.contains(r"^[-+]?[1-9][0-9]{0,2},[0-9]{3}$")
            & (not lower.str.contains(r",(?:[0-9]{1,2}|[0-9]{4,})$|(?:^0|[0-9]{4}),").any()),
            "the comma in the time {} may mark decimals or thousands. Write it without one.",
        )
        whole = lower.cast(pl.Int64, strict=False)
        return [
            Times(
                lower.str.replace(",", ".").cast(pl.Float64) if whole.has_nulls() else whole, None
            )
        ]

    parts = _parts(lower)
    clock = parts.select(_nanoseconds()).to_series()
    unreadable = "{} is not a date or a time. Write it like 2024-03-02 14:05:00."
    refuse(clock.is_null() | (parts["a"].is_null() & parts["hour"].is_null()), unreadable)
    has_date = parts["a"].is_not_null()
    refuse(~has_date & has_date.any(), "the time {} has no date, but others do.")
    has_zone = parts["zone"].is_not_null() | parts["sign"].is_not_null()
    if parts.select(_offset() != 0).to_series().any():
        refuse(~has_zone, "the time {} has no time zone, but others do.")
    unit, scale = ("ns", 1) if (clock % 1000 != 0).any() else ("us", 1000)
    if not has_date.any():
        return [Times(clock // scale, unit)]

    days = parts.select(**{each: _day(each) for each in ([order] if order else _PLACES)})
    best = min(days, key=lambda column: column.null_count())
    refuse(
        best.is_null(), f"{{}} is not a date in the order {best.name}, which fits the column best."
    )
    if unit == "ns":
        refuse(best.abs() > 106_000, "{} is too far from 1970 for times with nanoseconds.")
    return [
        Times(column * (86_400 * 10**9 // scale) + clock // scale, unit, column.name)  # type: ignore[arg-type]
        for column in days
        if not column.has_nulls() and (column.name == best.name or not column.equals(best))
    ]


def _parts(lower: pl.Series) -> pl.DataFrame:
    return lower.str.extract_groups(_SPELLING).struct.unnest()


def _whole(name: str) -> pl.Expr:
    return pl.col(name).cast(pl.Int64, strict=False)


def _day(order: DateOrder) -> pl.Expr:
    """Days since 1970, or null where the date does not fit the order."""
    year, month, day = _PLACES[order]
    digits = pl.col(year).str.len_bytes()
    short = _whole(year) + pl.when(_whole(year) < 69).then(2000).otherwise(1900)
    years: pl.Expr = pl.when(digits == 4).then(_whole(year)).when(digits == 2).then(short)
    named = pl.col(month).str.head(3).replace_strict(_MONTHS, range(1, 13), default=None)
    if order == "ymd":  # nobody writes 24 Mar 02 for a day in 2024
        years = pl.when((digits == 4) | named.is_null()).then(years)
    date = pl.concat_str(years, pl.coalesce(_whole(month), named), _whole(day), separator="-")
    return date.str.to_date("%Y-%m-%d", strict=False).cast(pl.Int64)


def _offset() -> pl.Expr:
    """The zone's minutes ahead of UTC."""
    minutes = _whole("hours").fill_null(0) * 60 + _whole("minutes").fill_null(0)
    return pl.when(pl.col("sign") == "-").then(-minutes).otherwise(minutes)


def _nanoseconds() -> pl.Expr:
    """The time of day in UTC, or null if no clock shows it."""
    hour, minute, second = (_whole(name).fill_null(0) for name in ("hour", "minute", "second"))
    half = pl.col("half")
    is_valid = (
        (hour <= pl.when(half.is_null()).then(24).otherwise(12)) & (minute < 60) & (second <= 60)
    )
    hour = pl.when(half.is_null()).then(hour).otherwise(hour % 12 + (half == "p") * 12)
    fraction = pl.col("fraction").str.head(9).str.pad_end(9, "0").cast(pl.Int64).fill_null(0)
    return pl.when(is_valid).then(
        ((hour * 60 + minute - _offset()) * 60 + second) * 10**9 + fraction
    )
