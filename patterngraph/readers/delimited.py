"""CSV and its relatives: finding the header and the separator, and cutting the text into cells."""

import csv
import io
from collections.abc import Iterator
from typing import NamedTuple

import polars as pl

from patterngraph.errors import InputError
from patterngraph.readers.columns import Role, candidates
from patterngraph.readers.options import ReadOptions
from patterngraph.readers.table import Table, read_table
from patterngraph.sequences.database import Database

SEPARATORS = ",;\t|"
LINES_SEARCHED = 50  # for the header, below any titles


class _Header(NamedTuple):
    names: list[str]
    separator: str
    line: int  # from 0
    offset: int


def read_delimited(text: str, options: ReadOptions) -> Database:
    """Read text whose lines all end in a line feed."""
    header = _find_header(text, options)
    body = text[header.offset :]
    # Some exports end each row with a separator, so one empty column more than the header is fine.
    columns = [str(number) for number in range(len(header.names) + 1)]
    cells = _cut_strictly(body, header, columns)
    if cells is None:
        schema = dict.fromkeys(columns, pl.String)
        cells = pl.DataFrame(list(_cut_as_typed(body, header)), schema, orient="row")
    table = Table(header.names, cells.drop(columns[-1]).slice(1), first_row=header.line + 2)
    return read_table(table, options)


def _cut_strictly(body: str, header: _Header, columns: list[str]) -> pl.DataFrame | None:
    """The cells of a table that a program wrote, or None if it breaks the rules of CSV."""
    data = (header.separator.join(columns) + "\n" + body).encode()
    try:
        cells = pl.read_csv(data, separator=header.separator, infer_schema=False)
    except pl.exceptions.PolarsError:
        return None
    is_too_wide = pl.nth(-1).str.contains(r"\S")
    has_late_quote = pl.all().str.contains('^ +"')
    return (
        None if cells.select(pl.any_horizontal(is_too_wide, has_late_quote).any()).item() else cells
    )


def _cut_as_typed(body: str, header: _Header) -> Iterator[list[str]]:
    """Allow spaces before quotes and quotes inside cells, and name the line of any other fault."""
    width = len(header.names)
    reader = csv.reader(
        io.StringIO(body), delimiter=header.separator, skipinitialspace=True, strict=True
    )
    line = header.line + 1
    try:
        for row in reader:
            if any(cell.strip() for cell in row[width:]):
                raise InputError(
                    f"Line {line} has {len(row)} cells, but the header has {width}. "
                    f"Put a cell in quotes if it holds a {header.separator!r}."
                )
            yield (row + [""] * (width + 1))[: width + 1]
            line = header.line + reader.line_num + 1
    except csv.Error as error:
        raise InputError(f"The quotes in the row at line {line} do not pair up: {error}.") from None


def _find_header(text: str, options: ReadOptions) -> _Header:
    """The first line that names a case and an activity, or else the first that looks like a row."""
    roles: dict[Role, str | None] = {"case": options.case, "activity": options.activity}
    best, best_score = None, (-1, -1)
    for header in _possible_headers(text):
        n_roles = sum(bool(candidates(header.names, role, name)) for role, name in roles.items())
        if n_roles == len(roles):
            return header
        score = (min(sum(map(bool, header.names)), 3), n_roles)
        if score[0] > best_score[0] or (best and header.line == best.line and score > best_score):
            best, best_score = header, score
    if best is None or best_score[0] < 2:
        raise InputError(
            "This is neither an SPMF file nor a table. A table needs a header row that names "
            "a case column and an activity column."
        )
    return best


def _possible_headers(text: str) -> Iterator[_Header]:
    offset = 0
    for line in range(LINES_SEARCHED):
        for separator in SEPARATORS:
            start = io.StringIO(text[offset : offset + 100_000])
            names = next(csv.reader(start, delimiter=separator, skipinitialspace=True), [])
            yield _Header([name.strip() for name in names], separator, line, offset)
        offset = text.find("\n", offset) + 1 or len(text)
