"""Telling an earlier result, which may be replaced, from any other file, which may not."""

import gzip
import re
import zlib
from contextlib import suppress
from itertools import dropwhile, islice
from pathlib import Path
from typing import BinaryIO

lazy import polars as pl

from patterngraph.export.fields import FIELDS, RULE_FIELDS
from patterngraph.resources.forking import with_polars

_RUN_COLUMNS = f"(id,support,valid_pair|pattern,support)(,({'|'.join(FIELDS)}))*"
_RULE_COLUMNS = ",".join(RULE_FIELDS)

# How each kind of result begins. Of a Parquet file, that is its columns as a line of CSV.
_OPENINGS = {
    "run.jsonl": r'\{"id": "c\w{16}", "support": \d+, "valid_pair": '
    r'|\{"pattern": \[\[".*"\]\], "support": \d',
    "run.csv": _RUN_COLUMNS + r"\r?\n",
    "run.parquet": _RUN_COLUMNS + r"\n",
    "run.graphml": r'<\?xml .*\n<graphml .*\n<key id="kind" .*\n(<key .*\n)*<key id="valid_pair" ',
    "run.dot": r"digraph \{\ncompound=true\nnode \[shape=box style=rounded\]\n"
    r"(subgraph cluster_c|\})",
    "run.spmf": r"[\d -]+ #SUP: \d",
    "run.cxt": r"<.*>\n",
    "rules.jsonl": r'\{"kind": "(implication|edge)", "support": \d+, "confidence": ',
    "rules.csv": _RULE_COLUMNS + r"\r?\n",
    "rules.parquet": _RULE_COLUMNS + r"\n",
    "picture.svg": r'<svg xmlns="[^"]*" width="\d+" height="\d+" viewBox="[^"]*" role="img" '
    r'style="background:#fff" ',
    "report.html": r"<!doctype html>\n(.*\n){1,8}<title>.* · patterngraph</title>\n",
    "backup": r'\{"patterngraph_backup":',
    "browser.zip": r"(?s:PK.{28})patterngraph/\w+\.cypher",
    "browser.grass": r"node\.PatternGraph \{",
}
_HEAD = 1 << 22  # bytes


def is_earlier_result(path: Path, kind: str) -> bool:
    with suppress(OSError, EOFError, ValueError, zlib.error):
        head = _head(path, kind)
        return head is None or bool(re.match(_OPENINGS[kind].encode(), head))
    return False


def _head(path: Path, kind: str) -> bytes | None:
    """From where a result shows what it is, or None if it has ended by then and holds nothing."""
    if kind.endswith(".parquet"):
        return with_polars(_parquet_columns, path)
    if kind == "backup":
        with gzip.open(path) as packed:
            return packed.read(100)
    with path.open("rb") as file:
        if kind == "run.spmf":
            return next(dropwhile(re.compile(b"@(ITEM=|CONVERTED_FROM)").match, file), None)
        return _first_column(file) if kind == "run.cxt" else file.read(_HEAD)


def _first_column(context: BinaryIO) -> bytes | None:
    _, _, n_rows, n_columns, _ = islice(context, 5)
    return next(islice(context, int(n_rows), None), b"") if int(n_columns) else None


def _parquet_columns(path: Path) -> bytes:

    with suppress(pl.exceptions.PolarsError), path.open("rb") as file:
        return ",".join(pl.read_parquet_schema(file)).encode() + b"\n"
    return b""
