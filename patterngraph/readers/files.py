"""Choosing the reader for a file."""

import io
from collections.abc import Callable
from dataclasses import replace
from pathlib import Path
from typing import IO, Any, NamedTuple

from patterngraph.errors import InputError
from patterngraph.options.paths import ARCHIVES, FORMAT_OF_SUFFIX, STANDARD_INPUT
from patterngraph.options.reading import FOR_ANYTHING, FOR_TABLES, ReadOptions
from patterngraph.readers.formats import lines, spmf
from patterngraph.readers.recognising import format_of_bytes, format_of_text
from patterngraph.readers.streams import described, opened, peek, whole, whole_text
from patterngraph.resources.forking import needs_deputy, with_polars
from patterngraph.sequences.database import Database


class _Format(NamedTuple):
    read: Callable[[IO[bytes], ReadOptions], Database]
    title: str
    options: tuple[str, ...] = ("encoding",)


def _format(name: str) -> _Format:
    """Polars takes a while to import, so the readers that use it are loaded only when needed."""
    without_polars = {
        "spmf": _Format(spmf.read_spmf, "SPMF files"),
        "lines": _Format(lines.read_lines, "plain lines"),
        "characters": _Format(lines.read_characters, "lines of characters"),
        "fasta": _Format(lines.read_fasta, "FASTA files"),
    }
    if name in without_polars:
        return without_polars[name]
    from patterngraph.readers.formats import baskets, delimited, frames, jsonl, prose, workbook, xes

    return {
        "csv": _Format(delimited.read_csv, "CSV files", ("encoding", *FOR_TABLES)),
        "jsonl": _Format(jsonl.read_jsonl, "JSON files", ("encoding", *FOR_TABLES)),
        "xes": _Format(xes.read_xes, "XES files", ("encoding", *FOR_TABLES)),
        "xlsx": _Format(workbook.read_xlsx, "workbooks", ("sheet", *FOR_TABLES)),
        "parquet": _Format(frames.read_parquet, "Parquet files", FOR_TABLES),
        "baskets": _Format(baskets.read_baskets, "baskets"),
        "prose": _Format(prose.read_prose, "prose"),
    }[name]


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
    format = _format(name)
    options.refuse(format.title, but=("input_format", *FOR_ANYTHING, *format.options))
    return format.read(stream, options)
