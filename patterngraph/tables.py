"""Rows that convert to data frames."""

from collections.abc import Iterable, Iterator, Mapping, Sequence
from importlib.util import find_spec
from typing import Any

lazy import pandas as pd
lazy import polars as pl

from patterngraph.errors import PatternGraphError

Row = dict[str, Any]


class Tabular:
    """Something with rows: dicts of plain values, as `--format json` prints them."""

    def rows(self) -> Iterator[Row]:
        raise NotImplementedError

    @property
    def columns(self) -> Sequence[str]:
        raise NotImplementedError

    def to_polars(self) -> pl.DataFrame:

        return pl.DataFrame(list(self.rows()), list(self.columns), infer_schema_length=None)

    def to_pandas(self) -> pd.DataFrame:
        return import_pandas().DataFrame(list(self.rows()), columns=list(self.columns))


def import_pandas() -> Any:
    if not find_spec("pandas"):
        raise PatternGraphError("to_pandas needs pandas: pip install pandas")

    return pd


class Table(list[Row], Tabular):
    """A list of rows.

    >>> Table([{"id": "a"}]).to_polars().shape
    (1, 1)
    """

    def __init__(self, rows: Iterable[Mapping[str, Any]], columns: Iterable[str] = ()) -> None:
        super().__init__(map(dict, rows))
        self._columns = list(columns)

    def rows(self) -> Iterator[Row]:
        return iter(self)

    @property
    def columns(self) -> Sequence[str]:
        return list(dict.fromkeys([*self._columns, *(name for row in self for name in row)]))
