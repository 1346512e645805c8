"""A listing of cases."""

from collections.abc import Iterator, Mapping, Sequence
from datetime import date
from typing import Any, overload

lazy import pandas as pd
lazy import polars as pl

from patterngraph.api.queries import fetchable
from patterngraph.options.reading import ReadOptions
from patterngraph.options.shaping import CaseOptions, ShapingOptions
from patterngraph.pipeline.cases import select_cases
from patterngraph.pipeline.sources import Load, read_unshaped
from patterngraph.progress import counted
from patterngraph.readers.source import Source
from patterngraph.sequences.database import Database
from patterngraph.tables import Row, Tabular


def _plain(value: Any) -> Any:
    return value.isoformat() if isinstance(value, date) else value


class Cases(Sequence[Row], Tabular):
    """A row for each case, with its times as text. In data frames they are datetimes.

    It is also a source: its `database` has the same cases as sequences.
    """

    def __init__(self, database: Database) -> None:
        self._database, self._columns = database, database.case_columns()

    @property
    def database(self) -> Database:
        return self._database

    def __len__(self) -> int:
        return len(self._database)

    def __repr__(self) -> str:
        return f"<Cases: {counted(len(self), 'row')}, {len(self.columns)} columns>"

    @overload
    def __getitem__(self, index: int) -> Row: ...
    @overload
    def __getitem__(self, index: slice) -> list[Row]: ...
    def __getitem__(self, index: int | slice) -> Row | list[Row]:
        if isinstance(index, slice):
            return [self[position] for position in range(len(self))[index]]
        return {name: self._cell(name, range(len(self))[index]) for name in self._columns}

    def _cell(self, name: str, position: int) -> Any:
        if name == "sequence":  # one at a time, as all together are large
            return [*map(list, self._database[position])]
        return _plain(self._columns[name][position])

    def __iter__(self) -> Iterator[Row]:
        names, sequences = self.columns, ([*map(list, each)] for each in self._database)
        columns = (sequences if n == "sequence" else map(_plain, self._columns[n]) for n in names)
        return (dict(zip(names, row, strict=True)) for row in zip(*columns, strict=True))

    def rows(self) -> Iterator[Row]:
        return iter(self)

    @property
    def columns(self) -> Sequence[str]:
        return [*self._columns]

    def to_polars(self) -> pl.DataFrame:
        return self._database.to_polars()

    def to_pandas(self) -> pd.DataFrame:
        return self._database.to_pandas()


def list_cases(
    source: Source, given: Mapping[str, Any], load: Load | None = None, ids: set[str] | None = None
) -> Cases:
    options, shaping = CaseOptions.of(given), ShapingOptions.of(given)
    database = read_unshaped(fetchable(source), ReadOptions.of(given, needs_attributes=True), load)
    return Cases(select_cases(database, options, shaping, ids))
