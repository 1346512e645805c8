"""Records as JSON Lines, CSV and Parquet."""

import tempfile
from typing import BinaryIO

from patterngraph.export.chunks import write_lines
from patterngraph.export.records import Records
from patterngraph.export.rows import write_cells
from patterngraph.result import Result


def write_jsonl(result: Result, file: BinaryIO, with_sequences: bool | None) -> None:
    records = Records(result, with_sequences)
    write_lines(file, records.pieces, records.lines, result.job.threads)


def write_csv(result: Result, file: BinaryIO, with_sequences: bool | None) -> None:
    records = Records(result, with_sequences)
    write_cells(file, records.fields, records)


def write_parquet(result: Result, file: BinaryIO, with_sequences: bool | None) -> None:
    import polars as pl

    texts, records = pl.List(pl.String), Records(result, with_sequences)
    types: dict[str, pl.DataType] = {
        "id": pl.String(),
        "support": pl.Int64(),
        "valid_pair": pl.Boolean(),
        "sequences": texts,
        "predecessors": texts,
        "edges": pl.List(pl.List(pl.Int64)),
        "pattern": pl.List(texts),
        "vertices": pl.List(texts),
        "patterns": pl.List(pl.List(texts)),
        "generators": pl.List(pl.List(texts)),
        "class_supports": pl.Struct(dict.fromkeys(records.classes, pl.Int64)),
        "class": pl.String(),
        "p_value": pl.Float64(),
    }
    schema = {name: types[name] for name in records.fields}
    with tempfile.TemporaryFile() as lines:
        write_lines(lines, records.pieces, records.lines, result.job.threads)
        lines.seek(0)
        table = (
            pl.scan_ndjson(lines, schema=schema)
            if len(records.pieces)
            else pl.LazyFrame(schema=schema)
        )
        table.sink_parquet(file)
