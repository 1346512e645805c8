"""The tables of several files as one."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np
import polars as pl

from patterngraph.compiled import Array
from patterngraph.errors import InputError
from patterngraph.options.reading import ReadOptions
from patterngraph.readers.table.cells import Table, as_text, is_flat, varies_within
from patterngraph.readers.table.columns import plain

FILE = "file"  # an option can name this column, which has the file of each row


def stack(parts: Sequence[tuple[str, Table]], options: ReadOptions) -> Table:
    """Columns go by their names, whatever their order, letter case and punctuation."""
    if not all(table.has_ids for _, table in parts):
        parts = [(name, _with_own_ids(name, table)) for name, table in parts]
    title_of: dict[tuple[str, int], str] = {}
    for _, table in parts:
        title_of = dict(zip(_keys(table), table.header, strict=True)) | title_of
    number_of = {key: str(number) for number, key in enumerate(title_of)}

    def renamed(table: Table, frame: pl.LazyFrame) -> pl.LazyFrame:
        return frame.rename({str(at): number_of[key] for at, key in enumerate(_keys(table))})

    frames = [renamed(table, table.frame) for _, table in parts]
    header, is_partitioned = list(title_of.values()), all(table.partitions for _, table in parts)
    if FILE in (*options.named_columns, *options.dataset.case_columns) and FILE not in header:
        frames = [
            frame.with_columns(pl.lit(name).alias(str(len(header))))
            for frame, (name, _) in zip(frames, parts, strict=True)
        ]
        parts = [(name, replace(table, header=[*table.header, FILE])) for name, table in parts]
        header, is_partitioned = [*header, FILE], False
    frame = joined(frames).select(map(str, range(len(header))))

    def locate(row: int) -> str:
        starts = _starts(parts)
        part = int(np.searchsorted(starts, row, "right")) - 1
        return f"{parts[part][1].locate(row - int(starts[part]))} of {parts[part][0]}"

    is_declared = all(table.is_declared for _, table in parts)
    partitions = [
        joined([frame.clear(), renamed(table, partition)])
        for _, table in (parts if is_partitioned else ())
        for partition in table.partitions
    ]
    return Table(header, frame, locate, is_declared, parts=parts, partitions=partitions)


def require_in_every_file(table: Table, columns: Sequence[int]) -> None:
    for name, part in table.parts:
        for title in (table.header[column] for column in columns):
            if plain(title) not in map(plain, part.header):
                raise InputError(f"{name} has no column {title!r}, as the other files have.")


def refuse_unordered_files(table: Table, rows: Array, owners: Array) -> None:
    if table.parts:
        files = pl.Series(np.searchsorted(_starts(table.parts), rows, "right"))
        if varies_within(owners, files):
            raise InputError(
                "A case has events in several files, and no times say which come first. List the "
                "files in their order, and give --time=none."
            )


def _keys(table: Table) -> list[tuple[str, int]]:
    names = [plain(name) for name in table.header]
    return [(name, names[:at].count(name)) for at, name in enumerate(names)]


def _starts(parts: Sequence[tuple[str, Table]]) -> Array:
    return np.cumsum([0, *(table.n_rows for _, table in parts)])


def _with_own_ids(name: str, table: Table) -> Table:
    """Where the first column only numbers the cases, those of two files must not meet."""
    if table.has_ids:
        return table
    return replace(table, frame=table.frame.with_columns((name + pl.col("0")).alias("0")))


def joined(frames: list[pl.LazyFrame]) -> pl.LazyFrame:
    """One below the other. A column whose type differs between files becomes text in all."""
    schemas = [frame.collect_schema() for frame in frames]
    types = {(name, dtype) for schema in schemas for name, dtype in schema.items()}
    names = [name for name, dtype in types if dtype != pl.Null]
    mixed = {name for name in names if names.count(name) > 1}
    alike = [
        frame.with_columns(
            pl.col(name).map_batches(as_text, pl.String, is_elementwise=True)
            for name, dtype in schema.items()
            if name in mixed and is_flat(pl.Series(dtype=dtype))
        )
        for frame, schema in zip(frames, schemas, strict=True)
    ]
    return pl.concat(alike, how="diagonal_relaxed")
