"""Telling a file's path from a dataset's name, before anything heavy is imported."""

import os
from pathlib import Path
from typing import Any

FORMAT_OF_SUFFIX = {".spmf": "spmf", ".csv": "csv", ".tsv": "csv"}
UNREAD_SUFFIXES = {".gz", ".zip", ".xes", ".xlsx", ".xls", ".parquet", ".json", ".jsonl"}


def looks_like_file(name: str) -> bool:
    suffix = Path(name).suffix.lower()
    return "/" in name or os.sep in name or suffix in {*FORMAT_OF_SUFFIX, *UNREAD_SUFFIXES, ".txt"}


def names_dataset(source: Any) -> bool:
    return isinstance(source, str) and not looks_like_file(source) and not os.path.isfile(source)


def name_of(source: Any) -> str | None:
    """The name that a source gives its dataset, if it has one."""
    if names_dataset(source):
        return str(source)
    if not isinstance(source, str | os.PathLike):
        return None
    name = Path(source).stem
    while looks_like_file(name):
        name = Path(name).stem
    return name
