"""Spreadsheets: xlsx, and the others that calamine reads."""

import io
import re
import zipfile
import zlib
from functools import reduce
from typing import IO

import polars as pl
lazy import fastexcel

from patterngraph.errors import InputError
from patterngraph.options.reading import ReadOptions
from patterngraph.progress import note
from patterngraph.readers.streams import require_small, whole
from patterngraph.readers.table.cells import Table, from_row
from patterngraph.readers.table.columns import listing, plain
from patterngraph.readers.table.header import LINES_SEARCHED, Header, find_header, names_roles
from patterngraph.sequences.limits import MAX_ITEMS

_DAMAGE = zipfile.BadZipFile, zlib.error, RuntimeError, ValueError
_CORNER = re.compile(rb'dimension ref="\w+:([A-Z]+)([0-9]+)"')
_DAY_ZERO = "1899-12-31 "  # the date of a cell that holds only a time of day


def read_xlsx(stream: IO[bytes], options: ReadOptions) -> Table:
    sheets = _load(whole(stream), options.sheet)
    cells = sheets[_choose_sheet(sheets, options)]
    header = find_header(_headers(cells), options)
    columns = map(_without_day_zero, cells.slice(header.line + 1))
    return Table.of(header.names, columns, from_row(header.line + 2))


def _load(data: bytes, chosen: str | None) -> dict[str, pl.DataFrame]:

    try:
        if data.startswith(b"PK"):
            _require_modest(zipfile.ZipFile(io.BytesIO(data)))
        book = fastexcel.read_excel(data)
        names = book.sheet_names
        if chosen is not None:
            names = [chosen] if chosen in names else [n for n in names if plain(n) == plain(chosen)]
        if not names:
            raise InputError(f"No sheet is named {chosen!r}. They are {listing(book.sheet_names)}.")
        return {
            name: book.load_sheet(name, header_row=None, skip_rows=0, dtypes="string").to_polars()
            for name in names
        }
    except InputError:
        raise
    except (fastexcel.FastExcelError, *_DAMAGE) as error:
        reason = str(error).partition("\n")[0]
        raise InputError(
            f"It cannot be read as a workbook ({reason}). It may be damaged, have a password, or "
            "be of another format."
        ) from None


def _require_modest(archive: zipfile.ZipFile) -> None:
    """The reader allocates a sheet's whole rectangle, and aborts the process if it cannot."""
    require_small(sum(each.file_size for each in archive.filelist))
    for name in (name for name in archive.namelist() if "worksheets/" in name):
        if found := _CORNER.search(archive.open(name).read(4000)):
            letters, height = found[1].decode(), int(found[2])
            width = reduce(lambda total, letter: 26 * total + ord(letter) - 64, letters, 0)
            if width * height > MAX_ITEMS:
                raise InputError(
                    f"A sheet reaches to cell {letters}{height}, past the limit of {MAX_ITEMS:,} "
                    "cells. Delete the rows and columns beyond the data."
                )


def _choose_sheet(sheets: dict[str, pl.DataFrame], options: ReadOptions) -> str:
    """The one that has events, or else the only one that has anything."""
    filled = [name for name, cells in sheets.items() if not cells.is_empty()]
    found = [
        name
        for name in filled
        if any(names_roles(h.names, options, not options.cuts) for h in _headers(sheets[name]))
    ] or filled
    if not found:
        raise InputError("The workbook is empty." if len(sheets) > 1 else "The sheet is empty.")
    if (used := options.dataset.sheet) is not None:
        found = [name for name in filled if name == used or plain(name) == plain(used)][:1] or found
    if len(found) > 1:
        raise InputError(f"The events could be on any of {listing(found)}. Choose with --sheet.")
    if len(sheets) > 1:
        note(f"Sheet: {found[0]!r}.")
    return found[0]


def _headers(cells: pl.DataFrame) -> list[Header]:
    rows = cells.head(LINES_SEARCHED).rows()
    return [Header([(cell or "").strip() for cell in row], line) for line, row in enumerate(rows)]


def _without_day_zero(column: pl.Series) -> pl.Series:
    """Durations of a day or more have later dates, and stay comparable only if all keep theirs."""
    is_elapsed = column.str.starts_with("1900-").any()
    return column if is_elapsed else column.str.strip_prefix(_DAY_ZERO)
