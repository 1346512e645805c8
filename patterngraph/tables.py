"""Rows that convert to data frames."""

from collections.abc import Iterable, Iterator, Mapping, Sequence, Sized
from html import escape
from importlib.util import find_spec
from itertools import islice
from typing import Any

lazy import pandas as pd
lazy import polars as pl

from patterngraph.errors import PatternGraphError

Row = dict[str, Any]
SHOWN, WIDEST = 20, 200  # rows, and characters of a cell, in a notebook


class Tabular:
    """Something with rows: dicts of plain values, as `--format json` prints them."""

    def rows(self) -> Iterator[Row]:
        raise NotImplementedError

    @property
    def columns(self) -> Sequence[str]:
        raise NotImplementedError

    def _repr_html_(self) -> str | None:
        """What draws itself as a picture is not also a table."""
        if hasattr(self, "_repr_svg_"):
            return None
        size = len(self) if isinstance(self, Sized) else None
        return html_table(self.rows(), self.columns, size)

    def to_polars(self) -> pl.DataFrame:

        return pl.DataFrame(list(self.rows()), list(self.columns), infer_schema_length=None)

    def to_pandas(self) -> pd.DataFrame:
        return import_pandas().DataFrame(list(self.rows()), columns=list(self.columns))


def html_table(
    rows: Iterable[Row], columns: Sequence[str], size: int | None, title: str = ""
) -> str:
    """The first rows, for a notebook."""
    shown = [*islice(rows, SHOWN + 1)]
    if shown[SHOWN:]:
        title += f" The first {SHOWN}" + (" rows." if size is None else f" of {size:,} rows.")
    lines = [
        "".join(f"<th>{escape(name)}</th>" for name in columns),
        *("".join(_html_cell(row.get(name)) for name in columns) for row in shown[:SHOWN]),
    ]
    body = "".join(f"<tr>{line}</tr>" for line in lines)
    return (
        '<table class="tex2jax_ignore mathjax_ignore">'
        f"<caption>{escape(title.strip() if shown else 'No rows.')}</caption>{body}</table>"
    )


def _html_cell(value: Any) -> str:
    text = "" if value is None else str(value)
    text = text if len(text) <= WIDEST else f"{text[:WIDEST]}…"
    return f'<td style="text-align:left">{escape(text)}</td>'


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
