"""Columns of Python values, with None for a gap, and data frames made of them."""

import json
from collections.abc import Callable, Iterator, Mapping, Sequence
from datetime import UTC
from typing import Any

lazy import pandas as pd
lazy import polars as pl

from patterngraph.compiled import Array
from patterngraph.sequences.durations import PER_SECOND
from patterngraph.tables import import_pandas

Columns = Mapping[str, Sequence[Any]]


class LazyColumns(Columns):
    """Each is made when it is first asked for."""

    def __init__(self, makers: Mapping[str, Callable[[], Sequence[Any]]]) -> None:
        self._makers, self._made = makers, dict[str, Sequence[Any]]()

    def __getitem__(self, name: str) -> Sequence[Any]:
        if name not in self._made:
            self._made[name] = self._makers[name]()
        return self._made[name]

    def __contains__(self, name: object) -> bool:
        return name in self._makers

    def __iter__(self) -> Iterator[str]:
        return iter(self._makers)

    def __len__(self) -> int:
        return len(self._makers)


def moments(times: Array, unit: str | None, is_zoned: bool) -> list[Any]:
    """Dates as datetimes, to the microsecond. Plain numbers stay as they are."""
    if unit is None:
        return list(times.tolist())
    plain = times.astype(f"datetime64[{unit}]").astype("datetime64[us]").tolist()
    return [moment.replace(tzinfo=UTC) for moment in plain] if is_zoned else list(plain)


def elapsed(ticks: Array, unit: str | None, is_known: Array) -> list[Any]:
    """The lengths of time that are known, in seconds for dates."""
    return spread((ticks / PER_SECOND[unit] if unit else ticks).tolist(), is_known)


def spread(values: list[Any], is_known: Array) -> list[Any]:
    """
    >>> import numpy as np
    >>> spread([7], np.array([False, True]))
    [None, 7]
    """
    remaining = iter(values)
    return [next(remaining) if is_there else None for is_there in is_known.tolist()]


def polars_frame(columns: Columns) -> pl.DataFrame:

    def series(name: str, values: Sequence[Any]) -> pl.Series:
        if name != "sequence":
            return pl.Series(name, values, pl.String if name == "id" else None)
        texts = pl.Series(name, [*map(json.dumps, values)], pl.String)  # far faster than lists
        return texts.str.json_decode(pl.List(pl.List(pl.String)))

    return pl.DataFrame([series(name, values) for name, values in columns.items()])


def pandas_frame(columns: Columns) -> pd.DataFrame:
    return import_pandas().DataFrame(dict(columns))
