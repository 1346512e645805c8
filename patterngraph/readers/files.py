"""Choosing the reader for each file, and making one database of them all."""

from __future__ import annotations

import io
from collections.abc import Callable
from dataclasses import replace
from functools import reduce
from typing import IO, Any, NamedTuple

from patterngraph.errors import InputError
from patterngraph.options.paths import ARCHIVES, FORMAT_OF_SUFFIX, STANDARD_INPUT
from patterngraph.options.reading import FOR_ANYTHING, FOR_TABLES, ReadOptions
from patterngraph.progress import Watcher, watching
from patterngraph.readers.folders import File, files_of
from patterngraph.readers.formats import lines, spmf
from patterngraph.readers.recognising import format_of_bytes, format_of_text, is_json
from patterngraph.readers.streams import longest_line, opened, peek, whole, whole_text
from patterngraph.resources.forking import needs_deputy, with_polars
from patterngraph.sequences.appending import append
from patterngraph.sequences.database import Database
lazy from patterngraph.readers.formats import (
    baskets,
    delimited,
    frames,
    jsonl,
    ocel,
    prose,
    workbook,
    xes,
)
lazy from patterngraph.readers.table.cells import Table
lazy from patterngraph.readers.table.compacting import compacted
lazy from patterngraph.readers.table.shapes import read_table
lazy from patterngraph.readers.table.stacking import stack

LARGE = 100_000_000  # bytes of a log, past which tables are read in batches


class _Format(NamedTuple):
    read: Callable[[IO[bytes], ReadOptions], Table | Database]
    title: str
    options: tuple[str, ...] = ("encoding",)


def _format(name: str) -> _Format:
    """Polars takes a while to import, so the readers that use it are loaded only when needed."""
    without_polars = {
        "spmf": _Format(spmf.read_spmf, "SPMF files"),
        "lines": _Format(lines.read_lines, "plain lines"),
        "paths": _Format(lines.read_paths, "paths"),
        "characters": _Format(lines.read_characters, "lines of characters"),
        "fasta": _Format(lines.read_fasta, "FASTA files"),
    }
    if name in without_polars:
        return without_polars[name]

    return {
        "csv": _Format(delimited.read_csv, "CSV files", ("encoding", *FOR_TABLES)),
        "jsonl": _Format(jsonl.read_jsonl, "JSON files", ("encoding", *FOR_TABLES)),
        "xes": _Format(xes.read_xes, "XES files", ("encoding", *FOR_TABLES)),
        "xlsx": _Format(workbook.read_xlsx, "workbooks", ("sheet", *FOR_TABLES)),
        "parquet": _Format(frames.read_parquet, "Parquet files", FOR_TABLES),
        "sqlite": _Format(ocel.read_sqlite, "OCEL databases", FOR_TABLES),
        "baskets": _Format(baskets.read_baskets, "baskets"),
        "prose": _Format(prose.read_prose, "prose"),
    }[name]


def read_files(source: Any, options: ReadOptions) -> Database:
    """A file, a folder, a zip, or a list of them."""
    if needs_deputy() and (hasattr(source, "read") or str(source) == STANDARD_INPUT):
        with opened(source) as stream:
            held = io.BytesIO(whole(stream))
        held.name, source = getattr(source, "name", None), held
    return with_polars(_read_all, source, options)


def _read_all(source: Any, options: ReadOptions) -> Database:
    parts: list[tuple[str, Any]] = []
    with files_of(source, options) as files:
        is_large = sum(file.likely_size for file in files) > LARGE
        for file in files:
            with file.blamed():
                format, part = _read(file, options, is_large)
            parts.append((file.name, part))
        database = _joined(parts, options, is_large)
    forced = files[0].suffix if options.input_format else None
    conventions = replace(
        database.conventions, input_format=format, forced_suffix=forced, sheet=options.sheet
    )
    return replace(database, conventions=conventions)


def _read(file: File, options: ReadOptions, is_large: bool) -> tuple[str, Table | Database]:
    """The format is the one given, or else the one that the first bytes, name or text shows."""
    if file.suffix in ARCHIVES and not options.input_format:
        raise InputError(
            f"{file.suffix} files cannot be read. Unpack it first, or use gzip or zip."
        )
    with opened(file.open()) as stream:
        if not (head := peek(stream, 1024)):
            raise InputError("The file is empty.")
        name = options.input_format or format_of_bytes(head)
        if name is None and file.suffix == options.dataset.forced_suffix:
            name = options.dataset.input_format
        if (
            name := name
            or FORMAT_OF_SUFFIX.get(file.suffix)
            or ("jsonl" if is_json(head) else None)
        ):
            return name, _read_as(name, stream, options, file if is_large else None)
        text = whole_text(stream, options.encoding, longest_line(options))
    name = format_of_text(text, options)
    return name, _read_as(name, io.BytesIO(text), replace(options, encoding="utf-8"))


def _read_as(
    name: str, stream: IO[bytes], options: ReadOptions, large: File | None = None
) -> Table | Database:
    format = _format(name)
    options.refuse(format.title, but=("input_format", *FOR_ANYTHING, *format.options))
    if large and name == "csv":
        return delimited.stream_csv(large, options)
    return format.read(stream, options)


def _joined(parts: list[tuple[str, Any]], options: ReadOptions, is_large: bool) -> Database:
    """Tables become one before they are read, so that all their rows decide how."""
    databases = [part for _, part in parts if isinstance(part, Database)]
    if len(databases) == len(parts):
        with watching(Watcher()):
            return reduce(append, databases)
    if databases:
        plain = next(name for name, part in parts if isinstance(part, Database))
        raise InputError(f"{plain} is no table, as other files are, so they cannot be one log.")
    table = stack(parts, options) if parts[1:] else parts[0][1]
    return read_table(compacted(table, options) if is_large else table, options)
