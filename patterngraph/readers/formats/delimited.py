"""CSV and its relatives: cutting the text into cells."""

import csv
import io
from collections.abc import Generator, Iterable, Iterator
from contextlib import closing
from functools import partial
from itertools import batched, chain, islice
from typing import IO, Any

import numpy as np
import polars as pl
from polars.io.plugins import register_io_source

from patterngraph.compiled import Array, kernel
from patterngraph.errors import InputError
from patterngraph.options.reading import ReadOptions
from patterngraph.readers.folders import File
from patterngraph.readers.partitions import Read, partitions_of
from patterngraph.readers.streams import (
    LONGEST_LINE,
    MAX_STREAMED,
    encoding_of,
    opened,
    pieces,
    require_small,
    stored_size,
    whole_text,
)
from patterngraph.readers.table.cells import Table, from_row
from patterngraph.readers.table.header import LONGEST, Header, cells_of, find_header, text_headers
from patterngraph.resources.threads import ahead
from patterngraph.sequences.limits import MAX_ITEMS

_QUOTE, _NEWLINE, _SPACE = b'"\n '
_BATCH = 100_000  # rows
BLOCK = 1 << 24  # bytes of a large file that are parsed at a time
PARTITION = 1 << 26  # and that a worker reads in one call


def read_csv(stream: IO[bytes], options: ReadOptions) -> Table:
    data = whole_text(stream, options.encoding, longest_line=LONGEST_LINE)
    header, rows = _from_header_on(data, options)
    if _regular_rows(rows, header) == len(rows):
        cells = _scanned(rows, header)
    else:
        cells = pl.concat(_cut_as_typed([rows], header, header.line))
    return Table(header.names, cells.slice(1), from_row(header.line + 2))


def stream_csv(file: File, options: ReadOptions) -> Table:
    """The same table for a large file, which is read again whenever columns are asked for."""
    with opened(file.open()) as stream:
        encoding = options.encoding or encoding_of(stream)
    with closing(_blocks(file, encoding)) as blocks:
        header = _from_header_on(next(blocks, b"\n"), options)[0]

    def frames() -> Iterator[pl.LazyFrame]:
        line = header.line
        with file.blamed(), closing(ahead(_blocks(file, encoding))) as blocks:
            rest = _from_header_on(next(blocks), options)[1]
            while rest:
                if not (size := _regular_rows(rest, header)):
                    yield from _cut_as_typed(chain([rest], blocks), header, line)
                    return
                yield _scanned(rest[:size], header)
                line += rest.count(b"\n", 0, size)
                rest = rest[size:] + next(blocks, b"")

    def batches(
        names: list[str] | None, condition: pl.Expr | None, n_rows: int | None, _: int | None
    ) -> Iterator[pl.DataFrame]:
        left = MAX_ITEMS + 1 if n_rows is None else n_rows
        for number, frame in enumerate(frames()):
            batch = frame.slice(int(number == 0), left).select(names or pl.all()).collect()
            yield batch if condition is None else batch.filter(condition)
            if not (left := left - len(batch)):
                return

    cells = register_io_source(batches, schema=_schema(header))
    with opened(file.open()) as stream:
        is_plain = encoding.lower().startswith(("utf-8", "utf8"))
        starts = range(0, stored_size(stream) if is_plain else 0, PARTITION)
        reads: list[Read] = [
            partial(_partition, header, options, at, at + PARTITION) for at in starts
        ]
        partitions = partitions_of(stream, _schema(header), reads)
    return Table(header.names, cells, from_row(header.line + 2), partitions=partitions)


def _partition(
    header: Header, options: ReadOptions, start: int, stop: int, path: str
) -> pl.LazyFrame:
    """The lines that begin after `start` and no later than `stop`.

    If each partition is regular to its end, then none begins within quotes.
    """
    with open(path, "rb") as file:
        file.seek(start)
        file.readline(LONGEST_LINE if start else 0)
        data = file.read(max(0, stop - file.tell()))
        if file.tell() <= stop:
            data += file.readline(LONGEST_LINE)
    if not data:
        return pl.LazyFrame(schema=_schema(header))
    rows = whole_text(io.BytesIO(data), "utf-8", LONGEST_LINE)
    rows = rows if start else _from_header_on(rows, options)[1]
    if _regular_rows(rows, header) != len(rows):
        raise InputError("The rows cannot be told apart from here.")
    return _scanned(rows, header).slice(0 if start else 1)


def _blocks(file: File, encoding: str) -> Generator[bytes]:
    """The text in blocks of whole lines."""
    held, size, total = list[bytes](), 0, 0
    with opened(file.open()) as stream:
        for piece in pieces(stream, encoding):
            require_small(total := total + len(piece), MAX_STREAMED)
            size, end = size + len(piece), piece.rfind(b"\n") + 1
            if end and size >= BLOCK:
                yield b"".join([*held, piece[:end]])
                held, size, piece = [], len(piece) - end, piece[end:]
            elif size > BLOCK + LONGEST_LINE:
                raise InputError(f"A line is longer than the limit of {LONGEST_LINE // 10**6} MB.")
            held.append(piece)
    if last := b"".join(held):
        yield last if last.endswith(b"\n") else last + b"\n"


def _from_header_on(data: bytes, options: ReadOptions) -> tuple[Header, bytes]:
    head = data[: 4 * LONGEST].decode(errors="ignore")
    header = find_header(text_headers(head), options)
    rows = data[sum(map(len, islice(io.BytesIO(data), header.line))) :]
    if _has_row_names(head, header):
        return header._replace(names=["", *header.names]), header.separator.encode() + rows
    return header, rows


def _schema(header: Header) -> dict[str, Any]:
    return dict.fromkeys(map(str, range(len(header.names))), pl.String)


def _scanned(rows: bytes, header: Header) -> pl.LazyFrame:
    return pl.scan_csv(
        rows,
        separator=header.separator,
        schema=_schema(header),
        has_header=False,
        truncate_ragged_lines=True,
    )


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


def _regular_rows(rows: bytes, header: Header) -> int:
    """The bytes up to the end of the last whole row, or 0 unless all is regular."""
    return _scan(np.frombuffer(rows, np.uint8), ord(header.separator), len(header.names))


@kernel
def _scan(data: Array, separator: int, width: int) -> int:
    """Regular means that quotes only enclose whole cells, and nothing follows the last column.

    Polars is fast but takes that for granted, and loses rows where it does not hold. The data ends
    in a line feed, which index -1 also finds before the first byte.
    """
    is_quoted, cell, size = False, 0, 0
    for position in range(len(data)):
        byte = data[position]
        if byte == _QUOTE:
            outside = data[position + 1] if is_quoted else data[position - 1]
            if outside != separator and outside != _NEWLINE and outside != _QUOTE:
                return 0
            is_quoted = not is_quoted
        elif is_quoted:
            continue
        elif byte == _NEWLINE:
            cell, size = 0, position + 1
        elif byte == separator:
            cell += 1
            continue
        if cell >= width and byte != _SPACE:
            return 0
    return size


def _cut_as_typed(blocks: Iterable[bytes], header: Header, skipped: int) -> Iterator[pl.LazyFrame]:
    rows = _typed_rows(blocks, header, skipped)
    for batch in batched(rows, _BATCH, strict=False):
        yield pl.LazyFrame(batch, _schema(header), orient="row")


def _typed_rows(blocks: Iterable[bytes], header: Header, skipped: int) -> Iterator[list[str]]:
    """Allow spaces before quotes and quotes inside cells, and name the line of any other fault."""
    width, line = len(header.names), skipped + 1
    lines = chain.from_iterable(io.TextIOWrapper(io.BytesIO(each), "utf-8") for each in blocks)
    reader = csv.reader(lines, delimiter=header.separator, skipinitialspace=True, strict=True)
    try:
        for row in reader:
            if any(cell.strip() for cell in row[width:]):
                raise InputError(
                    f"Line {line} has {len(row)} cells, but the header has {width}. "
                    f"Put a cell in quotes if it holds a {header.separator!r}."
                )
            yield (row + [""] * width)[:width]
            line = skipped + reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"The quotes in the row at line {line} do not pair up: {error}.") from None
