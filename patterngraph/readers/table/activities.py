"""The items of a table's rows: from one column or several, and by the lifecycle of each."""

from typing import NamedTuple

import numpy as np
import polars as pl

from patterngraph.compiled import Array
from patterngraph.progress import counted, warn
from patterngraph.ragged import Ragged
from patterngraph.readers.table.cells import Coded, Table, coded, factorize


class Items(NamedTuple):
    """One record for each item of each row."""

    rows: Array
    codes: Array
    names: list[str]

    @staticmethod
    def of(table: Table, column: int, prefix: str) -> "Items":
        """A cell that holds a list gives several. A prefix keeps two columns' values apart."""
        cells = table.cells(column)
        rows = np.arange(len(cells), dtype=np.int32)
        if cells.dtype in (pl.List, pl.Array):
            exploded = pl.DataFrame([cells.alias("item"), pl.Series("row", rows)]).explode("item")
            cells, rows = exploded["item"].alias(cells.name), exploded["row"].to_numpy()
        codes, names = coded(cells)
        return Items(rows, codes, [prefix + name for name in names]).where(codes >= 0)

    @staticmethod
    def joined(parts: list["Items"]) -> "Items":
        if len(parts) == 1:
            return parts[0]
        code_of: dict[str, int] = {}
        codes = [
            np.array([code_of.setdefault(name, len(code_of)) for name in part.names], int)[
                part.codes
            ]
            for part in parts
        ]
        return Items(np.concatenate([p.rows for p in parts]), np.concatenate(codes), list(code_of))

    def where(self, wanted: Array) -> "Items":
        return self if wanted.all() else Items(self.rows[wanted], self.codes[wanted], self.names)


def transitions(cells: pl.Series) -> Coded:
    codes, names = coded(cells)
    lower, distinct = coded(pl.Series(names, dtype=pl.String).str.to_lowercase())
    return Coded(np.append(lower, -1)[codes], distinct)


def with_transitions(items: Items, steps: Coded) -> Items:
    """Each pair of an activity and a transition as an item of its own, such as `pay+start`."""
    theirs, suffixes = steps.codes[items.rows], [f"+{name}" for name in steps.names] + [""]
    firsts, pairs = factorize(items.codes.astype(np.int64) * len(suffixes) + theirs + 1)
    spelled = [items.names[items.codes[at]] + suffixes[theirs[at]] for at in firsts.tolist()]
    codes, names = coded(pl.Series(spelled, dtype=pl.String))
    return Items(items.rows, codes[pairs], names)


def is_completed(activities: Items, steps: Coded) -> Array:
    """By activity: whether it has a 'complete' record."""
    is_complete = steps.equal_to("complete")[activities.rows]
    return np.bincount(activities.codes[is_complete], minlength=len(activities.names)) > 0


def is_completed_in_case(activities: Items, steps: Coded, cases: Array) -> Array:
    """By record: whether its activity has a 'complete' record in the same case."""
    pairs = cases[activities.rows].astype(np.int64) * len(activities.names) + activities.codes
    return np.isin(pairs, pairs[steps.equal_to("complete")[activities.rows]])


def completions(parts: list[Items], steps: Coded, completes: Array) -> tuple[Items, Array]:
    """The items that count, and for each the activity that it awaits, or -1.

    `completes` says for each record of the first part whether its activity has a 'complete' one.
    Then its other transitions are left out, with the items that further columns give to them.
    """
    activities = parts[0]
    is_open = ((steps.codes >= 0) & ~steps.equal_to("complete"))[activities.rows]
    is_cancelled = is_open & completes
    if is_cancelled.any():
        warn(
            f"Left out {counted(int(is_cancelled.sum()), 'record')} of activities that also have "
            "'complete' records. --lifecycle all keeps them."
        )
    awaited = np.where(is_open, activities.codes, -1)
    counting, by_part = [activities.where(~is_cancelled)], [awaited[~is_cancelled]]
    for part in parts[1:]:
        # An item of a further column has a record for each activity of its row, or one of its own.
        lone = np.setdiff1d(part.rows, activities.rows)
        rows = np.append(counting[0].rows, lone)
        by_row = Ragged.grouped(
            rows, np.append(by_part[0], np.full(len(lone), -1)), len(steps.codes)
        )
        theirs = by_row.take(part.rows)
        counting.append(Items(part.rows[theirs.owners], part.codes[theirs.owners], part.names))
        by_part.append(theirs.values)
    return Items.joined(counting), np.concatenate(by_part)
