"""Writing a result in the format that its file's extension names."""

from os import PathLike
from typing import BinaryIO

from patterngraph.errors import InputError
from patterngraph.export.chunks import write_lines
from patterngraph.export.context import write_cxt
from patterngraph.export.destination import Destination
from patterngraph.export.graphs import write_dot, write_graphml
from patterngraph.export.records import Records
from patterngraph.export.rows import as_parquet, write_cells
from patterngraph.export.spmf import write_spmf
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


WRITERS = {
    "jsonl": write_jsonl,
    "csv": write_csv,
    "parquet": write_parquet,
    "spmf": write_spmf,
    "graphml": write_graphml,
    "dot": write_dot,
    "cxt": write_cxt,
}


def destination_of_run(path: str | PathLike[str], kind: str, overwrite: bool) -> Destination:
    destination = Destination.of(path, "run", WRITERS, overwrite)
    if destination.format in ("graphml", "dot") and kind != "orders":
        raise InputError(f"{path}: Only a run of partial orders has a graph to write.")
    return destination


def write_result(result: Result, destination: Destination, with_sequences: bool | None) -> None:
    with destination.open() as file:
        WRITERS[destination.format](result, file, with_sequences)
