"""Choosing the reader for whatever the caller has."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from os import PathLike
from pathlib import Path

from charset_normalizer import from_bytes

from patterngraph.errors import InputError
from patterngraph.progress import note, stage
from patterngraph.readers.options import ReadOptions
from patterngraph.readers.paths import FORMAT_OF_SUFFIX, UNREAD_SUFFIXES
from patterngraph.readers.spmf import read_spmf
from patterngraph.sequences.database import Database
from patterngraph.sequences.notation import SequenceLike, events_of

# A file, sequences, or sequences by case id.
Source = str | PathLike[str] | Iterable[SequenceLike] | Mapping[str, SequenceLike] | Database

MAX_BYTES = 2_000_000_000
_SPMF_START = re.compile(r"(?:[ \t]*(?:[#%@].*)?\n)*[ \t]*(?:-2\s|[\d<][\d<>. \t]*[ \t]-[12]\s)")


def read(source: Source, options: ReadOptions | None = None) -> Database:
    """Read an SPMF file, a CSV event log, a list of sequences or a mapping from case id to one.

    >>> print(read(["a (b c)", ["a", "c"]]))
    2 sequences, 3 items, 4 itemsets
    """
    options = options or ReadOptions()
    if isinstance(source, str | PathLike):
        return _read_file(Path(source), options)
    options.refuse("sequences that are already read")
    if isinstance(source, Database):
        return source
    if hasattr(source, "columns") or not isinstance(source, Iterable):
        raise InputError(f"Give a file's path or a list of sequences, not {type(source).__name__}.")
    sequences = source.values() if isinstance(source, Mapping) else source
    database = Database.of([events_of(sequence) for sequence in sequences])
    if not database.names:
        raise InputError("There are no events in the sequences.")
    if isinstance(source, Mapping):
        ids = [str(case) for case in source]
        if len(set(ids)) < len(ids):
            raise InputError("Two cases have ids that are the same as text.")
        return replace(database, case_ids=ids)
    return database


def _read_file(path: Path, options: ReadOptions) -> Database:
    try:
        with stage(f"Reading {path.name}"):
            database = _parse(path, _text(path, options), options)
    except InputError as error:
        raise InputError(f"{path}: {error}") from None
    except OSError as error:
        raise InputError(f"{path}: {error.strerror}.") from None
    note(f"Read {database} from {path.name}.")
    return database


def _text(path: Path, options: ReadOptions) -> str:
    if path.stat().st_size > MAX_BYTES:
        raise InputError(f"The file is larger than the limit of {MAX_BYTES // 10**9} GB.")
    if path.suffix.lower() in UNREAD_SUFFIXES and not options.input_format:
        raise InputError(f"{path.suffix} files cannot be read. Give a CSV event log or SPMF file.")
    data = path.read_bytes()
    try:
        decoded = data.decode(options.encoding) if options.encoding else from_bytes(data).best()
    except (LookupError, UnicodeError) as error:
        raise InputError(
            f"It cannot be read with --encoding {options.encoding}: {error}."
        ) from None
    if decoded is None or "\0" in (text := str(decoded)):
        raise InputError("This is not a text file. If it is one, name its --encoding.")
    text = text.removeprefix("\ufeff").replace("\r\n", "\n").replace("\r", "\n")
    text = text.replace("\xa0", " ")
    if not text or text.isspace():
        raise InputError("The file is empty.")
    return text if text.endswith("\n") else text + "\n"


def _parse(path: Path, text: str, options: ReadOptions) -> Database:
    by_suffix = FORMAT_OF_SUFFIX.get(path.suffix.lower())
    if (options.input_format or by_suffix or (_SPMF_START.match(text) and "spmf")) == "spmf":
        options.refuse("SPMF files", but=("input_format", "encoding"))
        return read_spmf(text)
    from patterngraph.readers.delimited import read_delimited  # Polars takes a while to import

    return read_delimited(text, options)
