"""The event table in which all tabular formats meet, and its columns as text or as codes."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np
import polars as pl

from patterngraph.compiled import Array
from patterngraph.errors import InputError

Locator = Callable[[int], str]  # from a row's index to its location for a message: "line 7"


def from_row(first: int) -> Locator:
    return lambda row: f"row {row + first}"


def on_lines(lines: Array) -> Locator:
    return lambda row: f"line {lines[row]}"


@dataclass(frozen=True)
class Table:
    header: list[str]  # names may repeat
    columns: dict[int, pl.Series]  # of any type; at least those that may have a role
    locate: Locator

    def cells(self, column: int, rows: Array | None = None) -> pl.Series:
        """All of them or those of some ascending rows, under the column's name for messages."""
        cells = self.columns[column].alias(self.header[column])
        return cells if rows is None or len(rows) == len(cells) else cells.gather(rows)

    def text(self, column: int) -> pl.Series:
        return as_text(self.cells(column))


class Coded(NamedTuple):
    codes: Array  # by row: its index in `names`, or -1 for an empty cell
    names: list[str]  # in the order in which they first occur

    def equal_to(self, name: str) -> Array:
        return np.asarray(self.codes == (self.names.index(name) if name in self.names else -2))


def as_text(cells: pl.Series) -> pl.Series:
    """Without the spaces around it, and null where empty.

    A whole number has no decimals, though pandas makes floats of a column that has a gap.
    """
    if cells.dtype.is_nested() or cells.dtype == pl.Object:
        raise InputError(f"Column {cells.name!r} holds lists or objects, not single values.")
    if cells.dtype.is_float():
        cells = cells.fill_nan(None)
        return cells.cast(pl.String).str.strip_suffix(".0")
    if cells.dtype == pl.Duration:
        return cells.dt.to_string("iso")
    try:
        return cells.cast(pl.String).str.strip_chars().replace("", None)
    except pl.exceptions.PolarsError:
        raise InputError(f"Column {cells.name!r} holds bytes that are not text.") from None


def coded(cells: pl.Series) -> Coded:
    """Names are cleaned as `notation.clean` does, but only once for each distinct cell."""
    raw, distinct = _code_distinct(cells if cells.dtype == pl.String else as_text(cells))
    cleaned = as_text(distinct.str.replace_all("\xa0", " ", literal=True)).str.normalize("NFC")
    if cleaned.equals(distinct):
        return Coded(raw, distinct.to_list())
    codes, names = _code_distinct(cleaned)
    return Coded(np.append(codes, np.int32(-1))[raw], names.to_list())


def _code_distinct(text: pl.Series) -> tuple[Array, pl.Series]:
    firsts, groups = factorize(text)
    distinct = text.gather(firsts)
    is_present = distinct.is_not_null().to_numpy()
    codes = np.where(is_present, np.cumsum(is_present) - 1, -1).astype(np.int32)
    return codes[groups], distinct.drop_nulls()


def factorize(keys: Array | pl.Series) -> tuple[Array, Array]:
    """The index at which each distinct key first occurs, and for every key its code.

    >>> [each.tolist() for each in factorize(np.array([7, 7, 3, 7]))]
    [[0, 2], [0, 0, 1, 0]]
    """
    rows = pl.DataFrame({"key": keys}).with_row_index()
    first = rows.select(pl.col("index").first().over("key")).to_series()
    firsts = (first == rows["index"]).arg_true().to_numpy()
    numbers = np.empty(len(keys), np.int32)
    numbers[firsts] = np.arange(len(firsts))
    return firsts, numbers[first.to_numpy()]
