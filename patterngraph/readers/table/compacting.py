"""Reading the columns of a large table in batches, into forms that take little memory.

A cell of text takes 16 bytes or more. Its code takes 4, and a time that has been read takes 8.
"""

from collections.abc import Sequence
from contextlib import suppress
from dataclasses import replace
from functools import partial
from typing import Any

import numpy as np
import polars as pl

from patterngraph.compiled import Array
from patterngraph.errors import InputError
from patterngraph.options.reading import ReadOptions, Role
from patterngraph.progress import note, stage
from patterngraph.readers.table.cells import Table, as_text, from_row, is_flat, with_nulls
from patterngraph.readers.table.coding import Coder, Dictionary, factorize
from patterngraph.readers.table.contents import kind_of
from patterngraph.readers.table.header import possible
from patterngraph.readers.table.times import DAY, read_times
from patterngraph.resources.threads import other_machines
from patterngraph.sequences.limits import require_few

BATCH = 1_000_000  # rows
_REPETITIVE: tuple[Role, ...] = ("case", "activity", "lifecycle", "label")


class _UnsureError(Exception):
    """Other rows of the column have a say in what these times mean."""


def compacted(table: Table, options: ReadOptions) -> Table:
    """The same table, whose columns are loaded in this way."""
    samples = [table.sample[str(n)].alias(name) for n, name in enumerate(table.header)]
    ids = {n for role in _REPETITIVE for n in possible(table.header, role, options)}
    ids = {n for n in ids if is_flat(samples[n])}
    moments = {
        n
        for n, cells in enumerate(samples)
        if cells.dtype == pl.String and kind_of(as_text(cells).drop_nulls().head(100)) == "moment"
    }
    return replace(table, read_columns=partial(_read_anywhere, ids, moments - ids, options))


def _read_anywhere(
    ids: set[int], moments: set[int], options: ReadOptions, table: Table, names: list[str]
) -> Sequence[pl.Series | Dictionary]:
    """If a cluster's workers cannot read their partitions, this process reads them all."""
    if len(table.partitions) > 1 and (spread := other_machines.get()):
        partitions = [partition.select(names) for partition in table.partitions]
        read = partial(_read_columns, ids, moments, options)
        with suppress(InputError, _UnsureError):
            return [*map(_merged, zip(*spread(read, partitions), strict=True))]
        note("The workers could not read the log in parts, so it is read here.")
    return _read_columns(ids, moments, options, table.frame.select(names))


def _merged(parts: Sequence[Any]) -> pl.Series | Dictionary:
    if isinstance(parts[0], Dictionary):
        firsts, numbers = factorize(distinct := pl.concat(part.distinct for part in parts))
        starts = np.cumsum([0, *(len(part.distinct) for part in parts)])
        codes = [numbers[at:][part.codes] for at, part in zip(starts, parts, strict=False)]
        return Dictionary(np.concatenate(codes), distinct.gather(firsts))
    if len({part.dtype for part in parts}) > 1:
        raise _UnsureError
    whole: pl.Series = pl.concat(parts, rechunk=True)
    return whole


def _read_columns(
    ids: set[int], moments: set[int], options: ReadOptions, frame: pl.LazyFrame
) -> Sequence[pl.Series | Dictionary]:
    columns = [int(name) for name in frame.collect_schema()]
    parts = [
        _Ids() if n in ids else _Moments(options) if n in moments else _Cells() for n in columns
    ]
    n_rows = 0
    with stage("Reading rows") as advance:
        for batch in frame.collect_batches(chunk_size=BATCH):
            require_few(n_rows := n_rows + len(batch), "The rows")
            for column, part, cells in zip(columns, parts, batch, strict=True):
                try:
                    part.add(cells)
                except _UnsureError:
                    return _read_columns(ids, moments - {column}, options, frame)
            advance(len(batch))
    return [part.whole() for part in parts]


class _Cells:
    def __init__(self) -> None:
        self._parts: list[pl.Series] = []

    def add(self, cells: pl.Series) -> None:
        self._parts.append(cells)

    def whole(self) -> pl.Series | Dictionary:
        """In one piece, of which NumPy then needs no copy."""
        return pl.concat(self._parts, rechunk=True)


class _Ids(_Cells):
    def __init__(self) -> None:
        super().__init__()
        self._coder, self._codes = Coder(), list[Array]()

    def add(self, cells: pl.Series) -> None:
        firsts, codes = self._coder.add(cells)
        self._codes.append(codes)
        new = cells.gather(firsts)
        # Cells that are gathered would keep all the text of their batch alive.
        super().add(pl.Series(new.to_list(), dtype=pl.String) if new.dtype == pl.String else new)

    def whole(self) -> Dictionary:
        return Dictionary(np.concatenate(self._codes), pl.concat(self._parts))


class _Moments(_Cells):
    """Dates with clock times, as long as each batch can be read alone and in only one way."""

    def __init__(self, options: ReadOptions) -> None:
        super().__init__()
        self._options = options

    def add(self, cells: pl.Series) -> None:
        text = as_text(cells)
        moments = self._read(text.drop_nulls())
        if self._parts and moments.dtype != self._parts[0].dtype:
            raise _UnsureError
        super().add(with_nulls(moments, text) if text.has_nulls() else moments)

    def _read(self, text: pl.Series) -> pl.Series:
        if text.is_empty():
            raise _UnsureError
        try:
            (ticks, *others), unit, kinds, orders, lack_clock = read_times(
                text, from_row(0), self._options
            )
        except InputError:
            raise _UnsureError from None
        is_sure = not (others or orders) and lack_clock is None and kinds[0] == "date"
        if not (is_sure and unit and len(kinds) == 2 and np.any(ticks % DAY[unit])):
            raise _UnsureError
        zone = "UTC" if "offset" in kinds else None
        return pl.Series(ticks).cast(pl.Datetime("ns" if unit == "ns" else "us", zone))
