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
from patterngraph.readers.streams import LONGEST_LINE, whole_text
from patterngraph.readers.table.cells import Table, from_row
from patterngraph.readers.table.header import LONGEST, Header, cells_of, find_header, text_headers

_QUOTE, _NEWLINE, _SPACE = b'"\n '
_BATCH = 100_000  # rows


def read_csv(stream: IO[bytes], options: ReadOptions) -> Table:
    data = whole_text(stream, options.encoding, longest_line=LONGEST_LINE)
    head = data[: 4 * LONGEST].decode(errors="ignore")
    header = find_header(text_headers(head), options)
    start = sum(map(len, islice(io.BytesIO(data), header.line)))
    if _has_row_names(head, header):
        data = data[:start] + header.separator.encode() + data[start:]
        header = header._replace(names=["", *header.names])
    schema = dict.fromkeys(map(str, range(len(header.names))), pl.String)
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
    return Table(header.names, cells.slice(1), from_row(header.line + 2))


def _has_row_names(head: str, header: Header) -> bool:
    """R starts each row with its own name, and gives those no cell in the header."""
    lines = [line for line in head.split("\n")[header.line + 1 : -1][:100] if line]
    rows = [cells_of(line, header.separator) for line in lines]
    return (
        len({row[0] for row in rows}) == len(rows) > 1
        and all(len(row) == len(header.names) + 1 for row in rows)
        and all(line[0] == '"' or row[0].isdigit() for line, row in zip(lines, rows, strict=True))
        and any(row[-1] for row in rows)
    )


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
