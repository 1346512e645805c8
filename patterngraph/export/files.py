"""Writing a result to a file, in the format that its extension names."""

from collections.abc import Callable
from importlib import import_module
from os import PathLike
from typing import TYPE_CHECKING, BinaryIO

from patterngraph.errors import InputError
from patterngraph.export.destination import Destination

if TYPE_CHECKING:
    from patterngraph.pipeline.result import Result

# The module of this package that has `write_<format>`.
FORMATS = {"jsonl": "tabular", "csv": "tabular", "parquet": "tabular", "spmf": "spmf"}
FORMATS |= {"graphml": "graphs", "dot": "graphs", "cxt": "context"}
Writer = Callable[["Result", BinaryIO, bool | None], None]


def destination_of_run(path: str | PathLike[str], kind: str, overwrite: bool) -> Destination:
    destination = Destination.of(path, "run", FORMATS, overwrite)
    if FORMATS[destination.format] == "graphs" and kind != "orders":
        raise InputError(f"{path}: Only a run of partial orders has a graph to write.")
    return destination


def write_result(result: "Result", destination: Destination, with_sequences: bool | None) -> None:
    name = destination.format
    write: Writer = getattr(import_module(f"{__package__}.{FORMATS[name]}"), f"write_{name}")
    with destination.open() as file:
        write(result, file, with_sequences)
