"""The attributes of cases: columns that never have two values in a case, and any that are named."""

from collections.abc import Collection
from datetime import UTC
from typing import Any, NamedTuple

import numpy as np
import polars as pl

from patterngraph.compiled import Array, pack, unpack
from patterngraph.errors import InputError
from patterngraph.options.reading import ReadOptions
from patterngraph.progress import counted, note, warn
from patterngraph.readers.table.cells import Table, is_flat, varies_within
from patterngraph.readers.table.columns import candidates, listing
from patterngraph.readers.table.value_types import typed
from patterngraph.sequences.case_table import CaseTable

_NO_ROW = np.iinfo(np.int64).max


class CaseRows(NamedTuple):
    """The rows that belong to a case."""

    rows: Array  # ascending
    owners: Array
    ranks: Array  # of the rows of a case, the one with the lowest comes first
    n_cases: int


class Attributes(NamedTuple):
    asked: CaseTable
    others: CaseTable
    late: dict[
        str, Array
    ]  # the rows with the first values, if some come after a case's first event


def read_attributes(
    table: Table, cases: CaseRows, used: Collection[int], options: ReadOptions
) -> Attributes:
    """`used` are the columns that have a role."""

    def firsts_of(name: str, values: pl.Series) -> list[Any]:
        rows = _first_rows(values.is_not_null().to_numpy(), cases)
        if np.any(cases.ranks[rows] > earliest[cases.owners[rows]]):
            late[name] = cases.rows[rows]
        return _values_at(values, rows, cases)

    earliest, late = np.full(cases.n_cases, cases.ranks.max(initial=0)), dict[str, Array]()
    np.minimum.at(earliest, cases.owners, cases.ranks)
    named = _named(table, options)
    free = [c for c in range(len(table.header)) if c not in {*used, *named.values()}]
    possible = [
        c for c in free if options.reads_attributes and _may_be_one(table, c, cases, options)
    ]
    table.load([*named.values(), *possible])
    asked, others = dict[str, list[Any]](), dict[str, list[Any]]()
    for name, column in named.items():
        values = typed(table.cells(column, cases.rows), options)
        asked[name] = firsts_of(name, values)
        if varies_within(cases.owners, values):
            note(f"Column {name!r} varies within cases. The attribute is each case's first value.")
    for column in possible:
        values, name = typed(table.cells(column, cases.rows), options), table.header[column]
        if values.count() and not varies_within(cases.owners, values):
            firsts = firsts_of(name, values)
            while (asked | others).get(name, firsts) != firsts:  # two columns have one name
                name += "_"
            others[name] = firsts
    if not options.all_attributes:
        return Attributes(asked, others, late)
    note(f"Found {counted(len(asked | others), 'attribute')} of cases.")
    return Attributes(others | asked, {}, late)


def _named(table: Table, options: ReadOptions) -> dict[str, int]:
    """A column that the dataset stores keeps the name that it has there."""
    named: dict[str, int] = {}
    for name in (*options.stored_attributes, *options.attribute):
        found = candidates(table.header, "label", name)
        is_stored = name in options.stored_attributes
        if found and found[0] not in named.values():
            if not is_flat(table.sample[str(found[0])]):
                raise InputError(f"--attribute {name!r} holds lists or objects, not single values.")
            named[name if is_stored else table.header[found[0]]] = found[0]
        elif not found and name in options.attribute:
            names = listing([each for each in table.header if each])
            raise InputError(f"--attribute {name!r} is no column. The columns are {names}.")
        elif not found and not options.is_matched:
            warn(f"The dataset has the attribute {name!r}, and the input has no such column.")
    return named


def _may_be_one(table: Table, column: int, cases: CaseRows, options: ReadOptions) -> bool:
    """The first rows rule out most columns of events, which then need not be read."""
    cells = table.sample[str(column)].alias(table.header[column])
    if not (cells.name and is_flat(cells)):
        return False
    first = cases.rows[: np.searchsorted(cases.rows, len(cells))]
    return not varies_within(cases.owners[: len(first)], typed(cells.gather(first), options))


def _first_rows(has_value: Array, cases: CaseRows) -> Array:
    filled, firsts = np.flatnonzero(has_value), np.full(cases.n_cases, _NO_ROW)
    np.minimum.at(firsts, cases.owners[filled], pack(cases.ranks[filled], filled))
    return np.asarray(unpack(firsts[firsts < _NO_ROW])[1])


def _values_at(values: pl.Series, firsts: Array, cases: CaseRows) -> list[Any]:
    chosen = np.full(cases.n_cases, len(values))
    chosen[cases.owners[firsts]] = firsts
    found = values.extend_constant(None, 1).gather(chosen).to_list()
    if getattr(values.dtype, "time_zone", None):  # as stored ones have it, since hashes show it
        return [moment and moment.astimezone(UTC) for moment in found]
    return found
