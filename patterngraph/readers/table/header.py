"""Finding a table's header, which may stand below titles."""

import csv
import io
from collections.abc import Iterable, Iterator, Sequence
from typing import NamedTuple

from patterngraph.errors import InputError
from patterngraph.options.reading import NO_COLUMN, ReadOptions, Role
from patterngraph.readers.table.columns import candidates, matching

SEPARATORS = ",;\t|"
LINES_SEARCHED = 50
LONGEST = 100_000  # characters


class Header(NamedTuple):
    names: list[str]
    line: int  # from 0
    separator: str = ""


def cells_of(text: str, separator: str) -> list[str]:
    """Those of the first row."""
    rows = csv.reader(io.StringIO(text[:LONGEST]), delimiter=separator, skipinitialspace=True)
    return [cell.strip() for cell in next(rows, [])]


def text_headers(text: str) -> Iterator[Header]:
    """Each of the first lines, cut in each possible way."""
    offset = 0
    for line in range(LINES_SEARCHED):
        ways = (Header(cells_of(text[offset:], each), line, each) for each in SEPARATORS)
        yield from sorted(ways, key=lambda way: -len(way.names))
        offset = text.find("\n", offset) + 1 or len(text)


def names_roles(names: Sequence[str], options: ReadOptions, with_case: bool = True) -> bool:
    wide = options.columns("sequence") or options.dataset.sequence_columns
    if any(matching(names, name) for name in wide):
        return True
    is_stream = NO_COLUMN in (*options.columns("case"), *options.dataset.case_columns)
    has_case = not with_case or is_stream or possible(names, "case", options)
    return bool(has_case and possible(names, "activity", options))


def possible(names: Sequence[str], role: Role, options: ReadOptions) -> list[int]:
    """The columns that may have the role: by the options, the dataset, or their usual names."""
    usual = (None,)
    wanted = *(options.columns(role) or usual), *options.dataset.columns(role)
    return [column for name in wanted for column in candidates(names, role, name)]


def find_header(ways: Iterable[Header], options: ReadOptions) -> Header:
    """The first that names a case and an activity, or else the first that looks like a row."""
    headers = []
    for header in ways:
        if names_roles(header.names, options):
            return header
        headers.append(header)
    streams = [h for h in headers if options.cuts and names_roles(h.names, options, False)]
    widths = [min(sum(map(bool, header.names)), 3) for header in headers]
    if not streams and max(widths, default=0) < 2:
        raise InputError(
            "There is no header row that names a case column and an activity column. "
            "If each line is a sequence, give --input-format=lines. If a column holds the "
            "sequences, name it with --sequence-column."
        )
    return streams[0] if streams else headers[widths.index(max(widths))]
