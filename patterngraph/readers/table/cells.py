"""The table in which all tabular formats meet, and its columns as text or as codes."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
import polars as pl

from patterngraph.compiled import Array
from patterngraph.errors import InputError

SAMPLE = 2000  # rows

Locator = Callable[[int], str]  # from a row's index to its location for a message: "line 7"


def from_row(first: int) -> Locator:
    return lambda row: f"row {row + first}"


def on_lines(lines: Array) -> Locator:
    return lambda row: f"line {lines[row]}"


@dataclass(frozen=True)
class Table:
    """A column is read from the source only when it is asked for."""

    header: list[str]  # names may repeat
    frame: pl.LazyFrame  # its columns are named by their numbers
    locate: Locator
    is_declared: bool = False  # whether its format says which columns hold times and transitions
    has_ids: bool = True  # or its case column only numbers the cases
    parts: Sequence[tuple[str, Table]] = ()  # by name: the files that it was stacked from
    _loaded: dict[int, pl.Series] = field(default_factory=dict, init=False)

    @staticmethod
    def of(header: list[str], columns: Iterable[pl.Series], locate: Locator) -> Table:
        frame = pl.LazyFrame({str(number): cells for number, cells in enumerate(columns)})
        return Table(header, frame, locate)

    @cached_property
    def sample(self) -> pl.DataFrame:
        """The first rows."""
        return _collected(self.frame.head(SAMPLE))

    @cached_property
    def n_rows(self) -> int:
        return len(next(iter(self._loaded.values())) if self._loaded else self.cells(0))

    def load(self, columns: Iterable[int]) -> None:
        """Read several columns in one pass."""
        if wanted := {*columns} - self._loaded.keys():
            source = self.sample.lazy() if len(self.sample) < SAMPLE else self.frame
            for cells in _collected(source.select(map(str, sorted(wanted)))):
                self._loaded[int(cells.name)] = cells

    def cells(self, column: int, rows: Array | None = None) -> pl.Series:
        """All of them or those of some ascending rows, under the column's name for messages."""
        self.load([column])
        cells = self._loaded[column].alias(self.header[column])
        return cells if rows is None or len(rows) == len(cells) else cells.gather(rows)

    def text(self, column: int, rows: Array | None = None) -> pl.Series:
        return as_text(self.cells(column, rows))

    def filled(self, wanted: Array) -> Array:
        """Which of the wanted rows have something in any cell."""
        flat = [cells.name for cells in self.sample if is_flat(cells)]
        if not (flat and wanted.any()):
            return wanted
        is_filled = pl.col(flat).cast(pl.String).str.contains(r"\S").fill_null(False)
        found = _collected(self.frame.select(pl.any_horizontal(is_filled)))
        return np.asarray(wanted & found.to_series().to_numpy())

    def take(self, rows: Array) -> Table:
        """Some of the rows, each as often as it is named."""
        frame = self.frame.select(pl.all().gather(pl.Series(rows)))
        return replace(self, frame=frame, locate=lambda row: self.locate(int(rows[row])), parts=())

    def with_column(self, name: str, cells: pl.Series) -> Table:
        frame = self.frame.with_columns(cells.alias(str(len(self.header))))
        return replace(self, header=[*self.header, name], frame=frame)


def _collected(frame: pl.LazyFrame) -> pl.DataFrame:
    try:
        return frame.collect()
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException) as error:
        reason = str(error).partition("\n")[0]
        raise InputError(f"The table cannot be read: {reason}.") from None


class Coded(NamedTuple):
    codes: Array  # by row: its index in `names`, or -1 for an empty cell
    names: list[str]  # in the order in which they first occur

    def equal_to(self, name: str) -> Array:
        return np.asarray(self.codes == (self.names.index(name) if name in self.names else -2))


def is_flat(cells: pl.Series) -> bool:
    """Whether each cell is a single value that can be written as text."""
    return not cells.dtype.is_nested() and cells.dtype not in (pl.Object, pl.Binary)


def varies_within(owners: Array, cells: pl.Series) -> bool:
    """Whether some owner has two different values. The first rows mostly settle that."""
    for count in (SAMPLE, len(cells)):
        values = as_text(cells[:count]) if cells.dtype == pl.String else cells[:count]
        filled, own = np.flatnonzero(values.is_not_null().to_numpy()), owners[:count]
        examples = np.zeros(own.max(initial=0) + 1, np.int64)
        examples[own[filled]] = filled
        if (values != values.gather(examples[own])).any():
            return True
    return False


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
