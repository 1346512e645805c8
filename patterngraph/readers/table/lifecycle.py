"""Which records of an activity count, in a table with a lifecycle column.

Under the rule `all`, each transition is an item of its own, such as `pay+start`. Under `complete`,
an activity that has 'complete' records loses its other transitions. One that has none keeps them,
and they await the activity: a 'complete' record that is appended later cancels them.
"""

from itertools import compress
from typing import NamedTuple

import numpy as np
import polars as pl

from patterngraph.compiled import Array
from patterngraph.errors import InputError
from patterngraph.options.reading import NO_COLUMN, ReadOptions
from patterngraph.progress import counted, warn
from patterngraph.ragged import Ragged
from patterngraph.readers.table.activities import Items
from patterngraph.readers.table.cells import Coded, Table, coded, factorize
from patterngraph.readers.table.choosing import Chosen, named_columns
from patterngraph.readers.table.columns import candidates, unsure
from patterngraph.readers.table.remembered import names_for
from patterngraph.readers.table.transitions import (
    COMPLETES,
    among,
    come_in_pairs,
    looks_like_transitions,
    transitions_of,
)


class Outcome(NamedTuple):
    items: Items  # those that count
    rule: str
    columns: tuple[str, ...] = ()
    awaited: Array | None = None  # by item: the activity that it awaits, or -1
    completed: tuple[str, ...] = ()  # the activities that have 'complete' records


def apply_lifecycle(
    table: Table, chosen: Chosen, parts: list[Items], cases: Coded, options: ReadOptions
) -> Outcome:
    """There is a part for each activity column. Transitions belong to the first."""
    dataset, activities = options.dataset, parts[0]
    rule = options.lifecycle or dataset.lifecycle or "complete"
    pairs = cases.codes[activities.rows].astype(np.int64) * len(activities.names) + activities.codes
    names = names_for("lifecycle", table.header, options)
    found = named_columns(table, "lifecycle", names)
    if names and not found:
        return Outcome(Items.joined(parts), rule, (NO_COLUMN,))
    if not (found := found or _find(table, chosen, activities.rows, pairs)):
        if rule == "all" and dataset.lifecycle_columns:
            raise InputError(
                "The dataset was read with --lifecycle=all, and this table has no column "
                f"{dataset.lifecycle_columns[0]!r}."
            )
        return Outcome(Items.joined(parts), rule)
    columns = (table.header[found[0]],)
    transitions = transitions_of(table.cells(found[0]), activities.rows)
    if rule == "all":
        items = Items.joined([_with_transitions(activities, transitions), *parts[1:]])
        return Outcome(items, rule, columns)

    is_complete = among(transitions, COMPLETES)
    completed = np.bincount(activities.codes[is_complete], minlength=len(activities.names)) > 0
    if options.is_matched:  # only the dataset and a record's own case count, not other cases
        completes = np.isin(activities.names, dataset.completed)[activities.codes]
        completes |= np.isin(pairs, pairs[is_complete])
    else:
        completes = completed[activities.codes]
    is_open = (transitions.codes >= 0) & ~is_complete
    items, awaited = _cancel(parts, is_open, is_open & completes, len(cases.codes))
    return Outcome(items, rule, columns, awaited, tuple(compress(activities.names, completed)))


def _find(table: Table, chosen: Chosen, rows: Array, pairs: Array) -> list[int]:
    """The column with a usual name, or else the one whose values are transitions."""
    header = table.header
    if (usual := candidates(header, "lifecycle", None)) or table.is_declared:
        return [column for column in usual if column not in chosen.activities]
    free = [column for column in range(len(header)) if column not in chosen.columns]
    likely = [column for column in free if looks_like_transitions(table, column)]
    table.load(likely)
    found = [c for c in likely if come_in_pairs(transitions_of(table.cells(c), rows), pairs)]
    if any(not table.text(other).equals(table.text(found[0])) for other in found[1:]):
        raise unsure(header, "lifecycle", None, found)
    return found


def _with_transitions(items: Items, transitions: Coded) -> Items:
    theirs, suffixes = transitions.codes, [f"+{name}" for name in transitions.names] + [""]
    firsts, pairs = factorize(items.codes.astype(np.int64) * len(suffixes) + theirs + 1)
    written = [items.names[items.codes[at]] + suffixes[theirs[at]] for at in firsts.tolist()]
    codes, names = coded(pl.Series(written, dtype=pl.String))
    return Items(items.rows, codes[pairs], names)


def _cancel(
    parts: list[Items], is_open: Array, is_cancelled: Array, n_rows: int
) -> tuple[Items, Array]:
    """The items that are left, and what each awaits. The flags are by record of the first part."""
    activities = parts[0]
    if is_cancelled.any():
        warn(
            f"Left out {counted(int(is_cancelled.sum()), 'record')} of activities that also have "
            "'complete' records. --lifecycle=all keeps them."
        )
    kept = [activities.where(~is_cancelled)]
    awaited = [np.where(is_open, activities.codes, -1)[~is_cancelled]]
    for part in parts[1:]:
        # An item of a further column has a record for each activity of its row, or one of its own.
        lone = np.setdiff1d(part.rows, activities.rows)
        rows = np.append(kept[0].rows, lone)
        by_row = Ragged.grouped(rows, np.append(awaited[0], np.full(len(lone), -1)), n_rows)
        theirs = by_row.take(part.rows)
        kept.append(Items(part.rows[theirs.owners], part.codes[theirs.owners], part.names))
        awaited.append(theirs.values)
    return Items.joined(kept), np.concatenate(awaited)
