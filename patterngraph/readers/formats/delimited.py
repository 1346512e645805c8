"""CSV and its relatives: cutting the text into cells."""

import csv
import io
from collections.abc import Iterator
from itertools import islice
from typing import IO

import numpy as np
import polars as pl

from patterngraph.compiled import Array, kernel
from patterngraph.errors import InputError
from patterngraph.options.reading import ReadOptions
from patterngraph.readers.streams import whole_text
from patterngraph.readers.table.cells import Table, from_row
from patterngraph.readers.table.choosing import load_table
from patterngraph.readers.table.events import read_table
from patterngraph.readers.table.header import LONGEST, Header, find_header, text_headers
from patterngraph.sequences.database import Database

_QUOTE, _NEWLINE, _SPACE = b'"\n '
_BATCH = 100_000  # rows


def read_csv(stream: IO[bytes], options: ReadOptions) -> Database:
    return read_table(_cut(whole_text(stream, options.encoding), options), options)


def _cut(data: bytes, options: ReadOptions) -> Table:
    header = find_header(text_headers(data[: 4 * LONGEST].decode(errors="ignore")), options)
    schema = dict.fromkeys(map(str, range(len(header.names))), pl.String)
    start = sum(map(len, islice(io.BytesIO(data), header.line)))
    if _is_regular(np.frombuffer(data, np.uint8)[start:], ord(header.separator), len(schema)):
        cells = pl.scan_csv(
            data,
            separator=header.separator,
            schema=schema,
            has_header=False,
            skip_lines=header.line,
            truncate_ragged_lines=True,
        )
    else:
        rows = _cut_as_typed(data, header)
        batches = iter(lambda: list(islice(rows, _BATCH)), [])
        cells = pl.concat(pl.LazyFrame(batch, schema, orient="row") for batch in batches)
    return load_table(header.names, cells.slice(1), from_row(header.line + 2), options)


@kernel
def _is_regular(data: Array, separator: int, width: int) -> bool:
    """Whether quotes only enclose whole cells, and nothing stands beyond the last column.

    Polars is fast but takes that for granted, and loses rows where it does not hold. The data ends
    in a line feed, which index -1 also finds before the first byte.
    """
    is_quoted, cell = False, 0
    for position in range(len(data)):
        byte = data[position]
        if byte == _QUOTE:
            outside = data[position + 1] if is_quoted else data[position - 1]
            if outside != separator and outside != _NEWLINE and outside != _QUOTE:
                return False
            is_quoted = not is_quoted
        elif is_quoted:
            continue
        elif byte == _NEWLINE:
            cell = 0
        elif byte == separator:
            cell += 1
            continue
        if cell >= width and byte != _SPACE:
            return False
    return not is_quoted


def _cut_as_typed(data: bytes, header: Header) -> Iterator[list[str]]:
    """Allow spaces before quotes and quotes inside cells, and name the line of any other fault."""
    width = len(header.names)
    lines = islice(io.TextIOWrapper(io.BytesIO(data), "utf-8"), header.line, None)
    reader = csv.reader(lines, delimiter=header.separator, skipinitialspace=True, strict=True)
    line = header.line + 1
    try:
        for row in reader:
            if any(cell.strip() for cell in row[width:]):
                raise InputError(
                    f"Line {line} has {len(row)} cells, but the header has {width}. "
                    f"Put a cell in quotes if it holds a {header.separator!r}."
                )
            yield (row + [""] * width)[:width]
            line = header.line + reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"The quotes in the row at line {line} do not pair up: {error}.") from None
