"""What a table says of each case as a whole: its label and its weight."""

from typing import Any

import numpy as np
import polars as pl

from patterngraph.compiled import Array
from patterngraph.errors import InputError
from patterngraph.progress import counted, warn
from patterngraph.readers.table.cells import Coded, Table, coded
from patterngraph.sequences.limits import MAX_WEIGHT

_GROUPED = r"^[1-9][0-9]{0,2}(?:[,.' \x{a0}\x{202f}][0-9]{3})+$"


def labels_of(table: Table, column: int, cases: Coded, kept: Array) -> list[str | None]:
    """By case."""
    labels = table.coded(column)
    codes = _by_case(table, labels, "label", cases, kept)
    if lacking := len(np.unique(cases.codes[kept & (codes[cases.codes] < 0)])):
        warn(f"Column {table.header[column]!r} has no label for {counted(lacking, 'case')}.")
    return [labels.names[code] if code >= 0 else None for code in codes.tolist()]


def weights_of(table: Table, column: int, cases: Coded, kept: Array) -> Array:
    """By case. One that has no row among those kept has 0."""
    text = table.text(column)
    # 1,250 is no whole number if the comma marks decimals, but 1,000 would be.
    is_grouped = text.str.contains(_GROUPED)
    if not text.filter(is_grouped).str.contains("^[0-9]+[,.]000$").all() or _has_plain(text):
        text = text.zip_with(~is_grouped, text.str.replace_all("[^0-9]", ""))
    text = text.str.replace("[.,]00?$", "")
    scientific = text.cast(pl.Float64, strict=False)
    is_whole = text.str.contains("[eE]") & (scientific % 1 == 0)
    numbers = text.cast(pl.Int64, strict=False)
    numbers = numbers.zip_with(~is_whole.fill_null(False), scientific.cast(pl.Int64, strict=False))
    is_faulty: Any = text.is_not_null() & ~numbers.is_between(0, MAX_WEIGHT).fill_null(False)
    if len(faulty := np.flatnonzero(is_faulty.to_numpy() & kept)):
        row = int(faulty[0])
        raise InputError(
            f"In {table.locate(row)}, the weight {table.text(column)[row][:100]!r} is no count of "
            f"cases. Write a whole number from 0 to {MAX_WEIGHT:,}."
        )
    written = coded(numbers)
    codes = _by_case(table, written, "weight", cases, kept)
    if len(lacking := np.flatnonzero(kept & (codes[cases.codes] < 0))):
        raise InputError(f"In {table.locate(int(lacking[0]))}, the case has no weight.")
    weights: Array = np.array([*map(int, written.names), 0])[codes]
    if not weights.any():
        raise InputError(f"Every weight in {table.header[column]!r} is 0.")
    return weights


def _has_plain(text: pl.Series) -> bool:
    return bool(text.str.contains("^[0-9]+$").any())


def _by_case(table: Table, values: Coded, what: str, cases: Coded, kept: Array) -> Array:
    """The code of each case's value, or -1. It may stand in any rows, but they must agree."""
    codes, names = values
    rows = np.flatnonzero(kept & (codes >= 0))
    theirs, firsts = cases.codes[rows], np.full(len(cases.names), -1)
    firsts[theirs[::-1]] = codes[rows[::-1]]
    if len(others := rows[codes[rows] != firsts[theirs]]):
        case = cases.codes[others[0]]
        raise InputError(
            f"In {table.locate(others[0])}, case {cases.names[case]!r} has the {what} "
            f"{names[codes[others[0]]]!r}, but earlier {names[firsts[case]]!r}. A case has one."
        )
    return firsts
