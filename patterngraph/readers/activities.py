"""The items of a table's rows: from one column or several, and by the lifecycle of each."""

from typing import NamedTuple

import numpy as np
import polars as pl

from patterngraph.compiled import Array
from patterngraph.progress import counted, note
from patterngraph.readers.cells import Coded, Table, alike, coded
from patterngraph.sequences.conventions import Conventions


class Items(NamedTuple):
    """One record for each item of each row."""

    rows: Array
    codes: Array
    names: list[str]

    @staticmethod
    def of(table: Table, column: int, is_prefixed: bool) -> "Items":
        """A cell that holds a list gives several. A prefix keeps two columns' values apart."""
        cells = table.cells(column)
        rows = np.arange(len(cells), dtype=np.int32)
        if cells.dtype in (pl.List, pl.Array):
            exploded = pl.DataFrame([cells.alias("item"), pl.Series("row", rows)]).explode("item")
            cells, rows = exploded["item"].alias(cells.name), exploded["row"].to_numpy()
        codes, names = coded(cells)
        names = [f"{cells.name}={name}" for name in names] if is_prefixed else names
        return Items(rows, codes, names).where(codes >= 0)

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
    firsts, pairs = alike(items.codes.astype(np.int64) * len(suffixes) + theirs + 1)
    spelled = [items.names[items.codes[at]] + suffixes[theirs[at]] for at in firsts.tolist()]
    codes, names = coded(pl.Series(spelled, dtype=pl.String))
    return Items(items.rows, codes[pairs], names)


def completions(items: Items, steps: Coded) -> tuple[Array, Conventions]:
    """The rows to leave out: other records of activities that have 'complete' ones."""
    is_complete, has_none = steps.equal_to("complete")[items.rows], steps.codes[items.rows] < 0
    completes, is_bare, occurs = (
        np.bincount(codes, minlength=len(items.names)) > 0
        for codes in (items.codes[is_complete], items.codes[has_none], items.codes)
    )
    rows = np.unique(items.rows[completes[items.codes] & ~is_complete & ~has_none])
    if len(rows):
        note(
            f"Left out {counted(len(rows), 'record')} of activities that also have 'complete' "
            "records. --lifecycle all keeps them."
        )
    completed, unfinished = (
        tuple(items.names[code] for code in np.flatnonzero(which))
        for which in (completes, occurs & ~completes & ~is_bare)
    )
    return rows, Conventions(lifecycle="complete", completed=completed, unfinished=unfinished)
