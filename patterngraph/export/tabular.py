"""Records as JSON Lines, CSV and Parquet."""

from typing import BinaryIO

from patterngraph.export.chunks import write_lines
from patterngraph.export.records import Records
from patterngraph.export.rows import as_parquet, write_cells
from patterngraph.pipeline.result import Result


def write_jsonl(result: Result, file: BinaryIO, with_sequences: bool | None) -> None:
    records = Records(result, with_sequences)
    write_lines(file, records.pieces, records.lines, result.job.threads)


def write_csv(result: Result, file: BinaryIO, with_sequences: bool | None) -> None:
    records = Records(result, with_sequences)
    write_cells(file, records.fields, records)


def write_parquet(result: Result, file: BinaryIO, with_sequences: bool | None) -> None:
    records = Records(result, with_sequences)
    with as_parquet(file, records.fields, records.classes) as lines:
        write_lines(lines, records.pieces, records.lines, result.job.threads)
