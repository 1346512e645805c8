"""Pieces of a large file for other machines, which must have the same file at the same path."""

import os
from collections.abc import Callable, Mapping
from functools import partial
from typing import IO, Any

import polars as pl

from patterngraph.errors import InputError
from patterngraph.readers.streams import stored_size

Read = Callable[[str], pl.LazyFrame]  # from the file's path


def partitions_of(
    stream: IO[bytes], schema: Mapping[str, Any], reads: list[Read]
) -> list[pl.LazyFrame]:
    """A partition for each way to read a piece, or none unless the stream is a plain file."""
    if not stored_size(stream):
        return []
    path = os.path.abspath(stream.name)
    stamp = _stamp(path)
    return [pl.defer(partial(_read, path, stamp, read), schema=schema) for read in reads]


def _stamp(path: str) -> tuple[int, int]:
    return os.path.getsize(path), int(os.path.getmtime(path))


def _read(path: str, stamp: tuple[int, int], read: Read) -> pl.DataFrame:
    if _stamp(path) != stamp:
        raise InputError("This is another file.")
    return read(path).collect()
