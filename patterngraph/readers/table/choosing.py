"""Choosing a table's columns by their names and, for the time, by what they hold."""

import os
from typing import NamedTuple, get_args

import polars as pl

from patterngraph.compiled import Array
from patterngraph.errors import InputError
from patterngraph.options.reading import NO_COLUMN, ReadOptions
from patterngraph.readers.table.cells import Locator, Table, as_text
from patterngraph.readers.table.columns import Role, candidates, is_clock, listing, plain, unsure
from patterngraph.readers.table.header import possible
from patterngraph.readers.table.remembered import names_for
from patterngraph.readers.table.time_formats import kind_of_times
from patterngraph.sequences.conventions import Conventions

SAMPLE = 1000  # rows


class Chosen(NamedTuple):
    case: int | None  # None for one stream
    activities: list[int]
    label: int | None


def named(header: list[str], options: ReadOptions) -> set[int]:
    """The columns that have the name of some role."""
    return {column for role in get_args(Role) for column in possible(header, role, options)}


def load_table(
    header: list[str], cells: pl.LazyFrame, locate: Locator, options: ReadOptions
) -> Table:
    """The columns of `cells` are named by their numbers. Only those that may matter are loaded."""
    loaded = cells.select(map(str, _may_matter(header, cells, options))).collect()
    return Table(header, {int(column.name): column for column in loaded}, locate)


def _may_matter(header: list[str], cells: pl.LazyFrame, options: ReadOptions) -> list[int]:
    """The columns to load: those named and, unless that settles the time, any that may hold it."""
    head, wanted = cells.head(SAMPLE).collect().get_columns(), named(header, options)
    usual = candidates(header, "time", None)
    if options.time is not None or (usual and all(_kind(head[c]) == "moment" for c in usual)):
        return sorted(wanted)
    return [c for c in range(len(header)) if c in wanted or _kind(head[c]) != "other"]


def choose(table: Table, options: ReadOptions) -> Chosen:
    names = names_for("activity", table.header, options) or (None,)
    case = _choose_case(table, options, len(names))
    activities = list(dict.fromkeys(_find(table, "activity", name) for name in names))
    if case in activities:
        raise InputError("The case and the activity must be different columns.")
    if len({table.header[column] for column in activities}) < len(activities):
        raise unsure(table.header, "activity", None, activities)
    return Chosen(case, activities, _choose_label(table, options))


def _choose_case(table: Table, options: ReadOptions, n_activities: int) -> int | None:
    name = next(iter(names_for("case", table.header, options)), None)
    if _declines(table, "case", name):
        return None
    if name or not options.cuts or candidates(table.header, "case", None):
        return _find(table, "case", name)
    n_named = sum(map(bool, table.header))
    if options.dataset.case_columns or n_named > n_activities + _n_times(table):
        raise InputError(
            "Choose the case column with --case, or give --case=none if all rows are one "
            f"stream. The columns are {listing(table.header)}."
        )
    return None


def _choose_label(table: Table, options: ReadOptions) -> int | None:
    label = options.label
    if label is None and options.is_matched:
        return None
    if label is not None and not isinstance(label, str):
        return None
    if label and os.path.exists(label) and not candidates(table.header, "label", label):
        return None
    names = names_for("label", table.header, options)
    return _find(table, "label", names[0]) if names else None


def conventions_of(
    table: Table, chosen: Chosen, timed: list[int], options: ReadOptions
) -> Conventions:
    """The columns that were used."""
    used: dict[Role, list[int]] = {
        "case": [] if chosen.case is None else [chosen.case],
        "activity": chosen.activities,
        "time": timed,
    }
    names, overridden = dict[str, tuple[str, ...]](), list[str]()
    for role, columns in used.items():
        names[role] = tuple(table.header[column] for column in columns)
        if options.columns(role) and columns != candidates(table.header, role, None):
            overridden.append(role)
        if options.columns(role) and not columns:
            names[role] = (NO_COLUMN,)
    return Conventions(
        case_columns=names["case"],
        activity_columns=names["activity"],
        time_columns=names["time"],
        label_columns=() if chosen.label is None else (table.header[chosen.label],),
        overridden=tuple(overridden),
    )


def choose_time(table: Table, options: ReadOptions, rows: Array, chosen: Chosen) -> list[int]:
    """The time column, a date column and a clock column, or none if the table has no dates."""
    if names := names_for("time", table.header, options):
        return [_find(table, "time", name) for name in names if not _declines(table, "time", name)]
    taken = (chosen.case, chosen.label, *chosen.activities)
    kinds = {c: _kind(table.cells(c, rows)) for c in table.columns if c not in taken}
    usual = [column for column in candidates(table.header, "time", None) if column in kinds]
    dated = [column for column, kind in kinds.items() if kind in ("date", "moment")]
    clocks = [column for column, kind in kinds.items() if kind == "clock"]
    found = usual or dated or clocks
    if len(found) == 1 and kinds[found[0]] in ("date", "clock"):
        found = sorted({*found, *(clocks if kinds[found[0]] == "date" else dated)})
    found.sort(key=lambda column: kinds[column] == "clock")
    for column in found:
        if kinds[column] == "clock" and column not in usual and not is_clock(table.header[column]):
            raise InputError(
                f"Column {table.header[column]!r} may hold times of day or durations. Choose the "
                "time column with --time, or order by row with --time=none."
            )
    if [kinds[column] for column in found] == ["date", "clock"]:
        return found
    if not _are_copies(table, found):
        raise unsure(table.header, "time", None, found)
    return found[:1]


def _kind(cells: pl.Series) -> str:
    if cells.dtype.is_nested() or cells.dtype in (pl.Object, pl.Binary):
        return "other"
    sample = as_text(cells.drop_nulls().head(SAMPLE)).drop_nulls().head(100)
    return kind_of_times(sample.to_list()) if len(sample) else "empty"


def _n_times(table: Table) -> int:
    usual = candidates(table.header, "time", None)
    kinds = ("date", "moment", "clock")
    return max(1 if usual else 0, sum(_kind(cells) in kinds for cells in table.columns.values()))


def _declines(table: Table, role: Role, chosen: str | None) -> bool:
    return plain(chosen or "") == NO_COLUMN and not candidates(table.header, role, chosen)


def _find(table: Table, role: Role, chosen: str | None) -> int:
    found = candidates(table.header, role, chosen)
    if not found or not _are_copies(table, found):
        raise unsure(table.header, role, chosen, found)
    return found[0]


def _are_copies(table: Table, columns: list[int]) -> bool:
    return all(table.text(other).equals(table.text(columns[0])) for other in columns[1:])
