"""Tables whose columns have types: Polars and pandas frames, lists of dicts, and Parquet."""

import os
from collections.abc import Iterable, Iterator, Mapping
from dataclasses import replace
from functools import partial
from typing import IO, Any

import numpy as np
import polars as pl

from patterngraph.errors import InputError
from patterngraph.options.query import Page
from patterngraph.options.reading import ReadOptions
from patterngraph.readers.partitions import Read, partitions_of
from patterngraph.readers.streams import stored_size, whole
from patterngraph.readers.table.cells import Locator, Table, from_row
from patterngraph.readers.table.shapes import read_table
from patterngraph.readers.table.stacking import joined
from patterngraph.readers.values import text_of
from patterngraph.sequences.database import Database
from patterngraph.sequences.limits import require_few

PARTITION = 2_000_000  # rows of a Parquet file that a worker reads in one call
_FROM_ZERO = from_row(0)  # as a frame's own library counts


def read_frame(frame: Any, options: ReadOptions) -> Database:
    if isinstance(frame, pl.DataFrame | pl.LazyFrame):
        table = table_of(frame.lazy(), _FROM_ZERO)
    elif isinstance(frame, list):
        table = table_of_records(frame, _FROM_ZERO)
    elif hasattr(frame, "iloc"):
        table = Table.of(*_from_pandas(frame), _FROM_ZERO)
    else:
        raise InputError(f"Give a pandas or Polars frame, not {type(frame).__name__}.")
    return read_table(table, options)


def read_pages(pages: Iterable[Page], options: ReadOptions) -> Database:
    """Each page is packed into columns as it comes, so that few Python objects are held."""
    frames, header, n_rows = [], [], 0
    for page in pages:
        header = [*page]
        frames.append(pl.LazyFrame({str(n): _packed(each) for n, each in enumerate(page.values())}))
        require_few(n_rows := n_rows + len(page[header[0]]), "The rows")
    if not frames:
        raise InputError("It gives no rows.")
    return read_table(Table(header, joined(frames).collect().lazy(), from_row(1)), options)


def _packed(values: list[Any]) -> pl.Series:
    types = {*map(type, values)} - {type(None)}
    if dict in types:
        raise InputError("A column holds nodes, relationships or maps. Return their properties.")
    return pl.Series(values) if len(types) < 2 and list not in types else _from_objects(values)


def read_parquet(stream: IO[bytes], options: ReadOptions) -> Table:
    """A plain file is left on the disk, and only the columns that are needed are read."""
    try:
        source = os.path.abspath(stream.name) if stored_size(stream) else whole(stream)
        table = table_of(_scan(source), from_row(1))
        require_few(n_rows := table.frame.select(pl.len()).collect().item(), "The rows")
        reads: list[Read] = [
            partial(_partition, at, PARTITION) for at in range(0, n_rows, PARTITION)
        ]
        return replace(table, partitions=partitions_of(stream, table.frame.collect_schema(), reads))
    except (pl.exceptions.PolarsError, pl.exceptions.PanicException) as error:
        reason = str(error).partition("\n")[0]
        raise InputError(f"It cannot be read as Parquet: {reason}.") from None


def _scan(source: str | bytes) -> pl.LazyFrame:
    return pl.scan_parquet(source, glob=False, hive_partitioning=False)


def _partition(start: int, n_rows: int, path: str) -> pl.LazyFrame:
    return table_of(_scan(path), from_row(1)).frame.slice(start, n_rows)


def table_of(cells: pl.LazyFrame, locate: Locator) -> Table:
    """A field of a nested object is a column of its own, such as `user.id`."""
    leaves = [
        leaf
        for number, (name, dtype) in enumerate(cells.collect_schema().items())
        for leaf in _leaves(name, pl.nth(number), dtype)
    ]
    header = [name.strip() for name, _ in leaves]
    cells = cells.select(column.alias(str(number)) for number, (_, column) in enumerate(leaves))
    return Table(header, cells, locate)


def _leaves(name: str, column: pl.Expr, dtype: Any) -> Iterator[tuple[str, pl.Expr]]:
    if isinstance(dtype, pl.Struct):
        for number, field in enumerate(dtype.fields):
            yield from _leaves(f"{name}.{field.name}", column.struct[number], field.dtype)
    else:
        yield name, column


def table_of_records(records: list[Any], locate: Locator) -> Table:
    if odd := [row for row, record in enumerate(records) if not isinstance(record, Mapping)]:
        raise InputError(f"Row {odd[0]} is not a dict, as the first is.")
    records = [dict(_flattened(record)) for record in records]
    names = dict.fromkeys(name for record in records for name in record)
    columns = [_from_objects([record.get(name) for record in records]) for name in names]
    return Table.of([name.strip() for name in names], columns, locate)


def _flattened(record: Mapping[Any, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    for name, value in record.items():
        if isinstance(value, dict):
            yield from _flattened(value, f"{prefix}{name}.")
        else:
            yield f"{prefix}{name}", value


def _from_pandas(frame: Any) -> tuple[list[str], list[pl.Series]]:
    """Polars' own conversion needs pyarrow, and fails on a column of mixed types."""
    if any(name is not None for name in frame.index.names) or frame.index.dtype.kind == "M":
        frame = frame.reset_index(allow_duplicates=True)
    columns = [_from_column(frame.iloc[:, number]) for number in range(frame.shape[1])]
    return [str(name).strip() for name in frame.columns], columns


def _from_column(column: Any) -> pl.Series:
    if column.dtype.kind in "mM" and hasattr(column.dt, "as_unit"):
        is_zoned = getattr(column.dt, "tz", None) is not None
        column = column.dt.tz_convert(None) if is_zoned else column
        cells = pl.Series(column.dt.as_unit("ns" if column.dt.unit == "ns" else "us").to_numpy())
        return cells.dt.replace_time_zone("UTC") if is_zoned else cells
    if isinstance(column.dtype, np.dtype) and column.dtype.kind in "iufb":
        return pl.Series(column.to_numpy())
    try:
        codes, distinct = column.factorize()
    except TypeError, NotImplementedError:  # it holds lists
        return _from_objects(column.astype(object).where(column.notna(), None).tolist())
    return _from_objects([*distinct.tolist(), None]).gather(codes)


def _from_objects(values: list[Any]) -> pl.Series:
    def is_many(value: Any) -> bool:
        return isinstance(value, list | tuple | set | frozenset | np.ndarray)

    def texts(value: Any) -> list[str | None]:
        return [text_of(item) for item in (value if is_many(value) else [value])]

    if not any(map(is_many, values)):
        return pl.Series([text_of(value) for value in values], dtype=pl.String)
    if not any(is_many(item) for value in values if is_many(value) for item in value):
        return pl.Series([*map(texts, values)], dtype=pl.List(pl.String))
    lists = [[*map(texts, value if is_many(value) else [value])] for value in values]
    return pl.Series(lists, dtype=pl.List(pl.List(pl.String)))
