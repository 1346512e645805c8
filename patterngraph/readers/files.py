"""Choosing the reader for a file."""

import io
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from typing import IO, Any, NamedTuple, cast

from patterngraph.errors import InputError
from patterngraph.readers.options import FOR_ANYTHING, FOR_TABLES, ReadOptions
from patterngraph.readers.paths import ARCHIVES, FORMAT_OF_SUFFIX
from patterngraph.readers.recognising import format_of_bytes, format_of_text
from patterngraph.readers.streams import described, opened, peek, whole_text
from patterngraph.sequences.database import Database


class _Format(NamedTuple):
    module: str  # which has `read_<format>`. It is imported late, as most need Polars.
    title: str
    options: tuple[str, ...] = ("encoding",)


_FORMATS = {
    "csv": _Format("delimited", "CSV files", ("encoding", *FOR_TABLES)),
    "jsonl": _Format("jsonl", "JSON files", ("encoding", *FOR_TABLES)),
    "xes": _Format("xes", "XES files", ("encoding", *FOR_TABLES)),
    "xlsx": _Format("workbook", "workbooks", ("sheet", *FOR_TABLES)),
    "parquet": _Format("frames", "Parquet files", FOR_TABLES),
    "spmf": _Format("spmf", "SPMF files"),
    "baskets": _Format("baskets", "baskets"),
    "lines": _Format("lines", "plain lines"),
    "characters": _Format("lines", "lines of characters"),
    "fasta": _Format("lines", "FASTA files"),
    "prose": _Format("prose", "prose"),
}


def read_file(source: Any, options: ReadOptions) -> Database:
    """The format is the one given, or else the one that the first bytes, name or text shows."""
    suffix = Path(described(source)[1].lower().removesuffix(".gz")).suffix
    if suffix in ARCHIVES and not options.input_format:
        raise InputError(f"{suffix} files cannot be read. Unpack it first, or use gzip.")
    with opened(source) as stream:
        if not (head := peek(stream, 1024)):
            raise InputError("The file is empty.")
        name = options.input_format or format_of_bytes(head) or FORMAT_OF_SUFFIX.get(suffix)
        if name is not None:
            return _read_as(name, stream, options)
        text = whole_text(stream, options.encoding)
    name = format_of_text(text, options)
    return _read_as(name, io.BytesIO(text), replace(options, encoding="utf-8"))


def _read_as(name: str, stream: IO[bytes], options: ReadOptions) -> Database:
    format = _FORMATS[name]
    options.refuse(format.title, but=("input_format", *FOR_ANYTHING, *format.options))
    reader = getattr(import_module(f"patterngraph.readers.{format.module}"), f"read_{name}")
    return cast(Database, reader(stream, options))
