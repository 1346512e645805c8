"""Telling a file's path from a dataset's name, before anything heavy is imported."""

import os
from pathlib import Path
from typing import Any

from patterngraph.errors import InputError

STANDARD_INPUT = "-"
FORMAT_OF_SUFFIX = {
    suffix: format
    for format, suffixes in {
        "spmf": ".spmf",
        "csv": ".csv .tsv",
        "xlsx": ".xlsx .xlsm .xls .ods",
        "parquet": ".parquet",
        "jsonl": ".jsonl .ndjson .json",
        "xes": ".xes",
        "fasta": ".fasta .fa .fna .faa",
    }.items()
    for suffix in suffixes.split()
}
ARCHIVES = {".zip", ".7z", ".bz2", ".xz", ".zst", ".tar", ".tgz"}


def looks_like_file(name: str) -> bool:
    is_known = Path(name).suffix.lower() in {*FORMAT_OF_SUFFIX, *ARCHIVES, ".gz", ".txt"}
    return is_known or "/" in name or os.sep in name or name == STANDARD_INPUT


def names_dataset(source: Any) -> bool:
    return isinstance(source, str) and not looks_like_file(source) and not os.path.isfile(source)


def name_of(source: Any) -> str | None:
    """The name that a source gives its dataset, if it has one."""
    if names_dataset(source):
        return str(source)
    if not isinstance(source, str | os.PathLike):
        return None
    name = Path(source).stem
    while name != STANDARD_INPUT and looks_like_file(name):
        name = Path(name).stem
    return "stdin" if name == STANDARD_INPUT else name


def require_plain_name(dataset: str) -> str:
    if looks_like_file(dataset):
        raise InputError(f"{dataset!r} would be taken for a file. Choose another --name.")
    return dataset
