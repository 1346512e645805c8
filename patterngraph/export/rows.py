"""Rows as JSON Lines, CSV or Parquet."""

import csv
import io
import json
import tempfile
from collections.abc import Iterable, Iterator, Sequence
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import IO

from patterngraph.export.cells import cell
from patterngraph.export.files import check_path, replacing
from patterngraph.tables import Row, Tabular

FORMATS = ("jsonl", "csv", "parquet")


def write_rows(table: Tabular, path: Path) -> None:
    format = check_path(path, FORMATS)
    with replacing(path) as file:
        if format == "csv":
            write_cells(file, table.columns, table.rows())
            return
        with nullcontext(file) if format == "jsonl" else as_parquet(file, table.columns) as lines:
            lines.writelines(f"{json.dumps(row)}\n".encode() for row in table.rows())


@contextmanager
def as_parquet(
    file: IO[bytes], columns: Sequence[str], classes: Sequence[str] = ()
) -> Iterator[IO[bytes]]:
    """A file for JSON Lines, which become Parquet when the block ends."""
    import polars as pl

    texts = pl.List(pl.String)
    types: dict[str, pl.DataType] = {
        **dict.fromkeys(("id", "kind", "concept", "class"), pl.String()),
        **dict.fromkeys(("confidence", "lift", "p_value", "probability"), pl.Float64()),
        **dict.fromkeys(("sequences", "predecessors", "placements"), texts),
        **dict.fromkeys(("pattern", "vertices"), pl.List(texts)),
        **dict.fromkeys(
            ("patterns", "selectors", "generators", "if", "then"), pl.List(pl.List(texts))
        ),
        "support": pl.Int64(),
        **dict.fromkeys(("valid_pair", "maximal"), pl.Boolean()),
        "edges": pl.List(pl.List(pl.Int64)),
        "class_supports": pl.Struct(dict.fromkeys(classes, pl.Int64)),
    }
    schema = {name: types[name] for name in columns}
    with tempfile.TemporaryFile() as lines:
        yield lines
        is_empty = lines.tell() == 0
        lines.seek(0)
        table = pl.LazyFrame(schema=schema) if is_empty else pl.scan_ndjson(lines, schema=schema)
        table.sink_parquet(file)


def write_cells(file: IO[bytes], columns: Sequence[str], rows: Iterable[Row]) -> None:
    text = io.TextIOWrapper(file, "utf-8", newline="")
    writer = csv.writer(text)
    writer.writerow(columns)
    writer.writerows(map(cell, row.values()) for row in rows)
    text.detach()
