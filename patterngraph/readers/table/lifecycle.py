"""Which records of an activity count, in a table with a lifecycle column.

Under the rule `all`, each transition is an item of its own, such as `pay+start`. Under `complete`,
an activity that has 'complete' records loses its other transitions. One that has none keeps them,
and they await the activity: a 'complete' record that is appended later cancels them.

Under `intervals`, 'start' records count too, and cancel other transitions in the same way. They
are instants that await their activity for as long as no activity has both a start and an end.
"""

from collections.abc import Callable
from functools import cache
from itertools import compress
from typing import NamedTuple

import numpy as np
import polars as pl

from patterngraph.compiled import Array, pack
from patterngraph.errors import InputError
from patterngraph.options.reading import NO_COLUMN, ReadOptions
from patterngraph.progress import counted, warn
from patterngraph.ragged import Ragged
from patterngraph.readers.table.activities import Items
from patterngraph.readers.table.cells import Coded, Table, coded
from patterngraph.readers.table.choosing import Chosen, named_columns
from patterngraph.readers.table.coding import factorize
from patterngraph.readers.table.columns import INSTANCE_NAMES, candidates, plain, unsure
from patterngraph.readers.table.remembered import names_for
from patterngraph.readers.table.transitions import (
    ABORTS,
    COMPLETES,
    STARTS,
    UNDER_WAY,
    among,
    come_in_pairs,
    looks_like_transitions,
    transitions_of,
)


class Transitions(NamedTuple):
    """By row."""

    is_start: Array
    may_pair: Array
    instances: Array | None  # codes from 0


class Outcome(NamedTuple):
    items: Items  # those that count. The first `n_activities` are from the first column.
    n_activities: int = 0
    columns: tuple[str, ...] = ()
    awaited: Array | None = None  # by item: the activity that it awaits, or -1
    completed: tuple[str, ...] = ()  # the activities that have 'complete' records
    started: tuple[str, ...] = ()
    transitions: Transitions | None = None  # if starts and ends are to be paired
    instance_columns: tuple[str, ...] = ()


def apply_lifecycle(
    table: Table, chosen: Chosen, parts: list[Items], cases: Coded, options: ReadOptions, rule: str
) -> Outcome:
    """There is a part for each activity column. Transitions belong to the first."""
    dataset, activities = options.dataset, parts[0]

    @cache
    def pairs() -> Array:
        """By record: its case and activity."""
        return np.asarray(pack(cases.codes[activities.rows], activities.codes))

    names = names_for("lifecycle", table.header, options)
    found = named_columns(table, "lifecycle", names)
    if names and not found:
        return Outcome(Items.joined(parts), columns=(NO_COLUMN,))
    if not (found := found or _find(table, chosen, activities.rows, pairs)):
        if rule == "all" and dataset.lifecycle_columns:
            raise InputError(
                "The dataset was read with --lifecycle=all, and this table has no column "
                f"{dataset.lifecycle_columns[0]!r}."
            )
        return Outcome(Items.joined(parts))
    columns = (table.header[found[0]],)
    transitions = transitions_of(table.coded(found[0]), activities.rows)
    if rule == "all":
        items = Items.joined([_with_transitions(activities, transitions), *parts[1:]])
        return Outcome(items, columns=columns)

    def having(flags: Array) -> tuple[str, ...]:
        counts = np.bincount(activities.codes[flags], minlength=len(activities.names))
        return tuple(compress(activities.names, counts))

    def has_any(flags: Array, stored: tuple[str, ...]) -> Array:
        """By record. In a match, only the dataset and the record's own case count."""
        known = stored if options.is_matched else stored + having(flags)
        found = np.isin(activities.names, known)[activities.codes]
        return found | np.isin(pairs(), pairs()[flags]) if options.is_matched else found

    words = STARTS if {*STARTS} & {*transitions.names} else UNDER_WAY
    is_start = among(transitions, words if rule == "intervals" else [])
    starts = has_any(is_start, dataset.started)
    is_end = among(transitions, COMPLETES) | (among(transitions, ABORTS) & starts)
    ends = has_any(is_end, dataset.completed)
    is_other = (transitions.codes >= 0) & ~is_start & ~is_end

    scopes = cases.codes[activities.rows] * options.is_matched
    is_paired = dataset.has_pairs | (np.bincount(scopes, starts & ends) > 0)[scopes]
    # An append cancels what the dataset makes needless.
    counts = starts | ends if options.is_matched else has_any(is_start | is_end, ())
    is_open, is_cancelled = is_other | (is_start & ~is_paired), is_other & counts
    counting = "'start' or 'complete'" if starts.any() else "'complete'"
    items, awaited = _cancel(parts, is_open, is_cancelled, len(cases.codes), counting)
    n_activities = int(np.count_nonzero(~is_cancelled))
    outcome = Outcome(items, n_activities, columns, awaited, having(is_end), having(is_start))
    if not is_paired.any():
        return outcome
    by_row = np.zeros((2, table.n_rows), bool)
    by_row[:, activities.rows] = is_start & is_paired, is_paired & ~is_other
    found = [c for c, name in enumerate(table.header) if plain(name) in INSTANCE_NAMES][:1]
    instances = table.coded(found[0]).codes + 1 if found else None
    return outcome._replace(
        transitions=Transitions(by_row[0], by_row[1], instances),
        instance_columns=tuple(table.header[column] for column in found),
    )


def _find(table: Table, chosen: Chosen, rows: Array, pairs: Callable[[], Array]) -> list[int]:
    """The column with a usual name, or else the one whose values are transitions."""
    header = table.header
    if (usual := candidates(header, "lifecycle", None)) or table.is_declared:
        return [column for column in usual if column not in chosen.activities]
    free = [column for column in range(len(header)) if column not in chosen.columns]
    likely = [column for column in free if looks_like_transitions(table, column)]
    table.load(likely)
    found = [c for c in likely if come_in_pairs(transitions_of(table.coded(c), rows), pairs())]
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
    parts: list[Items], is_open: Array, is_cancelled: Array, n_rows: int, counting: str
) -> tuple[Items, Array]:
    """The items that are left, and what each awaits. The flags are by record of the first part."""
    activities = parts[0]
    if is_cancelled.any():
        warn(
            f"Left out {counted(int(is_cancelled.sum()), 'record')} of activities that also have "
            f"{counting} records. --lifecycle=all keeps them."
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
