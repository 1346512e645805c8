"""Telling a file's path from a dataset's name, before anything heavy is imported."""

import os
from pathlib import Path
from typing import Any, TypeGuard

from patterngraph.errors import InputError
from patterngraph.options.query import Query

STANDARD_INPUT = "-"
FORMAT_OF_SUFFIX = {
    suffix: format
    for format, suffixes in {
        "spmf": ".spmf",
        "csv": ".csv .tsv",
        "xlsx": ".xlsx .xlsm .xls .ods",
        "parquet": ".parquet",
        "jsonl": ".jsonl .ndjson .json .jsonocel",
        "sqlite": ".sqlite .sqlite3",
        "xes": ".xes",
        "fasta": ".fasta .fa .fna .faa",
    }.items()
    for suffix in suffixes.split()
}
QUERY_SUFFIX = ".cypher"
ARCHIVES = {".7z", ".bz2", ".xz", ".zst", ".tar", ".tgz"}


def looks_like_file(name: str) -> bool:
    is_known = Path(name).suffix.lower() in {
        *FORMAT_OF_SUFFIX,
        *ARCHIVES,
        ".zip",
        ".gz",
        ".txt",
        QUERY_SUFFIX,
    }
    return is_known or "/" in name or os.sep in name or name == STANDARD_INPUT


def is_path(source: Any) -> TypeGuard[str | os.PathLike[str]]:
    return isinstance(source, str | os.PathLike)


def lists_files(source: Any) -> bool:
    """A list of texts holds sequences, unless each is the path of a file or folder."""
    if not isinstance(source, list | tuple) or not source or not all(map(is_path, source)):
        return False
    is_typed = any(isinstance(each, os.PathLike) for each in source)
    return is_typed or all(looks_like_file(each) and os.path.exists(each) for each in source)


def names_dataset(source: Any) -> bool:
    return isinstance(source, str) and not looks_like_file(source) and not os.path.isfile(source)


def name_of(source: Any) -> str | None:
    """The name that a source gives its dataset, if it has one."""
    if names_dataset(source):
        return str(source)
    if isinstance(source, Query):
        return source.name
    if lists_files(source):
        return name_of(Path(os.path.commonpath([*map(os.path.abspath, source)])))
    if not is_path(source):
        return None
    path = Path(os.path.abspath(source))
    while "*" in path.name and not path.exists():
        path = path.parent
    name = path.stem
    while name != STANDARD_INPUT and looks_like_file(name):
        name = Path(name).stem
    return "stdin" if name == STANDARD_INPUT else name


def require_plain_name(dataset: str) -> str:
    if looks_like_file(dataset):
        raise InputError(f"{dataset!r} would be taken for a file. Choose another --name.")
    return dataset
