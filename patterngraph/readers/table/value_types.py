"""The type of an attribute: text, a whole number, a float, true or false, a date or a datetime.

Text takes another type only if every cell has it and nothing is lost. So `007` stays text.
"""

from contextlib import suppress

import numpy as np
import polars as pl

from patterngraph.errors import InputError
from patterngraph.options.reading import ReadOptions
from patterngraph.readers.table.cells import as_text, coded, from_row, with_nulls
from patterngraph.readers.table.contents import kind_of
from patterngraph.readers.table.times import read_times

# Among numbers or dates these stand for no value. Among text, only what pandas writes does.
GAPS = ["NA", "N/A", "#N/A", "NaN", "nan", "NaT", "NULL", "null", "None"]
_WHOLE = r"^-?(?:0|[1-9][0-9]{0,17})(?:\.0)?$"
_FLOAT = r"^-?(?:(?:0|[1-9][0-9]{0,14})(?:\.[0-9]+)?|\.[0-9]+)(?:[eE][-+][0-9]{1,2})?$"


def typed(cells: pl.Series, options: ReadOptions) -> pl.Series:
    """
    >>> [typed(pl.Series(each), ReadOptions()).to_list() for each in (["7.0", "NA"], ["007", "8"])]
    [[7, None], ['007', '8']]
    """
    if cells.dtype in (pl.Boolean, pl.Date):
        return cells
    if isinstance(cells.dtype, pl.Datetime):
        zoned = cells.dt.convert_time_zone("UTC") if cells.dtype.time_zone else cells
        return zoned.dt.cast_time_unit("us")
    if cells.dtype == pl.Duration:
        return cells.dt.total_microseconds() / 1e6
    if cells.dtype.is_float() or cells.dtype.is_decimal():
        floats = cells.cast(pl.Float64)
        return floats.set(~floats.is_finite().fill_null(True), None)
    codes, names = coded(cells)
    distinct = pl.Series(cells.name, [*names, None], pl.String).replace(["nan", "NaN"], None)
    return _from_text(distinct, options).gather(np.where(codes < 0, len(names), codes))


def _from_text(text: pl.Series, options: ReadOptions) -> pl.Series:
    values = text.replace(GAPS, None)
    if not values.count():
        return text
    if values.str.contains("(?i)^(?:true|false)$").all():
        return values.str.to_lowercase() == "true"
    if values.str.contains(_WHOLE).all():
        return values.str.strip_suffix(".0").cast(pl.Int64)
    if values.str.contains(_FLOAT).all():
        return values.cast(pl.Float64)
    with suppress(InputError):
        return _dates(values, options)
    return text


def _dates(text: pl.Series, options: ReadOptions) -> pl.Series:
    """Raises unless they are dates that can be read in only one way."""
    filled = as_text(text).drop_nulls()
    if filled.str.contains("^[0-9.]+$").all() and not filled.str.contains(r"\.[0-9]{4}$").all():
        raise InputError("These may be ids or versions.")
    if kind_of(filled.head(100)) not in ("moment", "date"):
        raise InputError("These are no dates.")
    times = read_times(filled, from_row(0), options)
    if times.values[1:] or "date" not in times.kinds or "yearless" in times.kinds:
        raise InputError("These dates are not sure.")
    moments = pl.Series(
        times.values[0].astype(f"datetime64[{times.unit}]").astype("datetime64[us]")
    )
    if "offset" in times.kinds:
        moments = moments.dt.replace_time_zone("UTC")
    elif (
        not filled.str.contains(":", literal=True).any()
        and (moments == moments.dt.truncate("1d")).all()
    ):
        moments = moments.dt.date()
    return with_nulls(moments, text)
