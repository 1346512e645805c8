"""Rows as JSON Lines, CSV or Parquet."""

import csv
import io
import shutil
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import IO, Any

lazy import polars as pl

from patterngraph.export.cells import cell
from patterngraph.export.fields import FIELDS, RULE_FIELDS
from patterngraph.resources.forking import with_polars
from patterngraph.tables import Row

FORMATS = ("jsonl", "csv", "parquet")


@contextmanager
def as_parquet(
    file: IO[bytes], columns: Sequence[str], classes: Sequence[str] = ()
) -> Iterator[IO[bytes]]:
    """A file for JSON Lines, which become Parquet when the block ends."""
    with tempfile.TemporaryDirectory() as folder:
        lines, table = Path(folder, "rows.jsonl"), Path(folder, "rows.parquet")
        with lines.open("wb") as opened:
            yield opened
        with_polars(_convert, lines, table, columns, classes)
        with table.open("rb") as converted:
            shutil.copyfileobj(converted, file)


def _convert(lines: Path, table: Path, columns: Sequence[str], classes: Sequence[str]) -> None:

    types: Any = {str: pl.String, int: pl.Int64, float: pl.Float64, bool: pl.Boolean}
    types[dict] = pl.Struct(dict.fromkeys(classes, pl.Int64))
    schema = {}
    for name in columns:
        field = (FIELDS | RULE_FIELDS)[name]
        schema[name] = types[field.type]
        for _ in range(field.depth):
            schema[name] = pl.List(schema[name])
    rows = (
        pl.scan_ndjson(lines, schema=schema) if lines.stat().st_size else pl.LazyFrame([], schema)
    )
    try:
        rows.sink_parquet(table)
    except pl.exceptions.PolarsError as error:  # as which it reports a full disk
        raise OSError(str(error)) from None


def write_cells(file: IO[bytes], columns: Sequence[str], rows: Iterable[Row]) -> None:
    text = io.TextIOWrapper(file, "utf-8", newline="")
    writer = csv.writer(text)
    writer.writerow(columns)
    writer.writerows(map(cell, row.values()) for row in rows)
    text.detach()
