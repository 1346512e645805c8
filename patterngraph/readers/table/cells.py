"""The table in which all tabular formats meet, and its columns as text or as codes."""

from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import cached_property
from typing import NamedTuple

import numpy as np
import polars as pl

from patterngraph.compiled import Array
from patterngraph.errors import InputError
from patterngraph.readers.table.coding import Dictionary, dictionary_of

SAMPLE = 2000  # rows

Locator = Callable[[int], str]  # from a row's index to its location for a message: "line 7"


def from_row(first: int) -> Locator:
    return lambda row: f"row {row + first}"


def on_lines(lines: Array) -> Locator:
    return lambda row: f"line {lines[row]}"


def _all_at_once(table: Table, names: list[str]) -> list[pl.Series]:
    return table.frame.select(names).collect().get_columns()


@dataclass(frozen=True)
class Table:
    """A column is read from the source only when it is asked for."""

    header: list[str]  # names may repeat
    frame: pl.LazyFrame  # its columns are named by their numbers
    locate: Locator
    is_declared: bool = False  # whether its format says which columns hold times and transitions
    has_ids: bool = True  # or its case column only numbers the cases
    parts: Sequence[tuple[str, Table]] = ()  # by name: the files that it was stacked from
    partitions: Sequence[pl.LazyFrame] = ()  # the frame in pieces that other processes can read
    read_columns: Callable[[Table, list[str]], Sequence[pl.Series | Dictionary]] = _all_at_once
    _loaded: dict[int, pl.Series | Dictionary] = field(default_factory=dict, init=False)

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
        self.load([] if self._loaded else [0])
        column = next(iter(self._loaded.values()))
        return len(column.codes if isinstance(column, Dictionary) else column)

    def load(self, columns: Iterable[int]) -> None:
        """Read several columns in one pass."""
        if wanted := sorted({*columns} - self._loaded.keys()):
            is_small, names = len(self.sample) < SAMPLE, [*map(str, wanted)]
            with _explained():
                found = self.sample[names] if is_small else self.read_columns(self, names)
            self._loaded.update(zip(wanted, found, strict=True))

    def cells(self, column: int, rows: Array | None = None) -> pl.Series:
        """All of them or those of some ascending rows, under the column's name for messages."""
        self.load([column])
        cells = self._loaded[column]
        if isinstance(cells, Dictionary):
            cells = cells.distinct.gather(cells.codes)
        cells = cells.alias(self.header[column])
        return cells if rows is None or len(rows) == len(cells) else cells.gather(rows)

    def coded(self, column: int) -> Coded:
        self.load([column])
        cells = self._loaded[column]
        return _named(cells) if isinstance(cells, Dictionary) else coded(self.cells(column))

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
        return replace(
            self,
            frame=frame,
            locate=lambda row: self.locate(int(rows[row])),
            parts=(),
            partitions=(),
        )

    def with_column(self, name: str, cells: pl.Series) -> Table:
        frame = self.frame.with_columns(cells.alias(str(len(self.header))))
        return replace(self, header=[*self.header, name], frame=frame, partitions=())


def _collected(frame: pl.LazyFrame) -> pl.DataFrame:
    with _explained():
        return frame.collect()


@contextmanager
def _explained() -> Iterator[None]:
    try:
        yield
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
        text = cells.cast(pl.String).str.strip_chars()
        return text.replace("", None) if (text == "").any() else text
    except pl.exceptions.PolarsError:
        raise InputError(f"Column {cells.name!r} holds bytes that are not text.") from None


def coded(cells: pl.Series) -> Coded:
    is_hashed = cells.dtype == pl.String or cells.dtype.is_integer()
    return _named(dictionary_of(cells if is_hashed else as_text(cells)))


def _named(column: Dictionary) -> Coded:
    """Names are cleaned as `notation.clean` does, but only once for each distinct cell."""
    text = as_text(column.distinct).str.replace_all("\xa0", " ", literal=True)
    text = as_text(text).str.normalize("NFC")
    numbers, distinct = dictionary_of(text)
    if len(distinct) == len(text) == distinct.count():
        return Coded(column.codes, distinct.to_list())
    is_present = distinct.is_not_null().to_numpy()
    codes = np.where(is_present, np.cumsum(is_present) - 1, -1).astype(np.int32)
    return Coded(codes[numbers][column.codes], distinct.drop_nulls().to_list())


def with_nulls(values: pl.Series, cells: pl.Series) -> pl.Series:
    """The values that were read from the filled cells, with a null for each empty cell."""
    is_filled = cells.is_not_null().to_numpy()
    rows = np.where(is_filled, is_filled.cumsum() - 1, len(values))
    return values.extend_constant(None, 1).gather(rows)
