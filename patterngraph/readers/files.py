"""Choosing the reader for a file."""

import io
from dataclasses import replace
from importlib import import_module
from pathlib import Path
from typing import IO, Any, NamedTuple, cast

from patterngraph.errors import InputError
from patterngraph.options.paths import ARCHIVES, FORMAT_OF_SUFFIX, STANDARD_INPUT
from patterngraph.options.reading import FOR_ANYTHING, FOR_TABLES, ReadOptions
from patterngraph.readers.recognising import format_of_bytes, format_of_text
from patterngraph.readers.streams import described, opened, peek, whole, whole_text
from patterngraph.resources.forking import needs_deputy, with_polars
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
    if needs_deputy() and (hasattr(source, "read") or str(source) == STANDARD_INPUT):
        with opened(source) as stream:
            source = io.BytesIO(whole(stream))
    return with_polars(_read, source, suffix, options)


def _read(source: Any, suffix: str, options: ReadOptions) -> Database:
    dataset = options.dataset
    with opened(source) as stream:
        if not (head := peek(stream, 1024)):
            raise InputError("The file is empty.")
        name = options.input_format or format_of_bytes(head)
        if name is None and suffix == dataset.forced_suffix:
            name = dataset.input_format
        if name := name or FORMAT_OF_SUFFIX.get(suffix):
            database = _read_as(name, stream, options)
        else:
            name = format_of_text(text := whole_text(stream, options.encoding), options)
            database = _read_as(name, io.BytesIO(text), replace(options, encoding="utf-8"))
    forced = suffix if options.input_format else None
    conventions = replace(database.conventions, input_format=name, forced_suffix=forced)
    return replace(database, conventions=conventions)


def _read_as(name: str, stream: IO[bytes], options: ReadOptions) -> Database:
    format = _FORMATS[name]
    options.refuse(format.title, but=("input_format", *FOR_ANYTHING, *format.options))
    reader = getattr(import_module(f"patterngraph.readers.formats.{format.module}"), f"read_{name}")
    return cast(Database, reader(stream, options))
