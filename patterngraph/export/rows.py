"""Any rows as JSON Lines, CSV or Parquet."""

import csv
import io
import json
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import IO

from patterngraph.export.cells import cell
from patterngraph.export.files import check_path, replacing
from patterngraph.tables import Row, Tabular

FORMATS = ("jsonl", "csv", "parquet")


def write_rows(table: Tabular, path: Path) -> None:
    format = check_path(path, FORMATS)
    with replacing(path) as file:
        if format == "jsonl":
            file.writelines(f"{json.dumps(row)}\n".encode() for row in table.rows())
        elif format == "csv":
            write_cells(file, table.columns, table.rows())
        else:
            table.to_polars().write_parquet(file)


def write_cells(file: IO[bytes], columns: Sequence[str], rows: Iterable[Row]) -> None:
    text = io.TextIOWrapper(file, "utf-8", newline="")
    writer = csv.writer(text)
    writer.writerow(columns)
    writer.writerows(map(cell, row.values()) for row in rows)
    text.detach()
