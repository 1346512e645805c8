"""Leaving out cases, events and items. Only `with_cases` changes the number of sequences."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from patterngraph.compiled import Array
from patterngraph.errors import InputError
from patterngraph.ragged import Ragged
from patterngraph.sequences.database import Database
from patterngraph.sequences.steps import ITEM, recode
from patterngraph.sequences.tabulating import elapsed


def with_cases(database: Database, wanted: Array) -> Database:
    """Sequences that have no ids keep their old positions as ids."""
    if wanted.all():
        return database
    cases = np.flatnonzero(wanted)
    named = replace(database, case_ids=database.cases)
    return named.take(cases, database.split[1].take(cases))


def since(database: Database, activity: str) -> Database:
    """
    >>> list(since(Database.of(["xaya", "x"]), "a"))
    [(('a',), ('y',), ('a',)), ()]
    """
    events = database.split[1]
    firsts = next_with(database, activity, events.starts[:-1], events)
    return _with_events(database, events.keep(events.values >= firsts[events.owners]))


def until(database: Database, activity: str) -> Database:
    """
    >>> list(until(Database.of(["xaya", "x"]), "a"))
    [(('x',),), (('x',),)]
    """
    events = database.split[1]
    firsts = next_with(database, activity, events.starts[:-1], events)
    return _with_events(database, events.keep(events.values < firsts[events.owners]))


def folded(database: Database) -> Database:
    """
    >>> list(folded(Database.of(["aaba"])))
    [(('a',), ('b',), ('a',))]
    """
    itemsets, events = database.split
    is_new = np.diff(itemsets.distinct()[1], prepend=-1) != 0
    is_new[events.starts[:-1][events.sizes > 0]] = True
    return _with_events(database, events.keep(is_new))


def with_items(database: Database, names: Collection[str]) -> Database:
    """An event that has none of them vanishes. Items that no longer occur lose their codes."""
    itemsets = database.split[0]
    is_kept = np.array([name in names for name in database.names], bool)
    is_kept &= np.bincount(itemsets.values, minlength=len(is_kept)) > 0
    codes, numbers = np.flatnonzero(is_kept).tolist(), database.item_numbers
    return replace(
        database,
        names=tuple(database.names[code] for code in codes),
        steps=recode(database.steps, np.where(is_kept, is_kept.cumsum() - 1, -1).astype(np.int32)),
        times=None if database.times is None else database.times[itemsets.totals(is_kept) > 0],
        item_numbers=numbers and [numbers[code] for code in codes],
        awaited=None,
    )


def delays(database: Database, first: str, second: str) -> list[float | None]:
    """For each sequence, the time from its first `first` to the next `second`, if it has them."""
    if database.times is None:
        raise InputError("--between needs times, and these events have none.")
    database.conventions.require_sure_dates("--between")
    events = database.split[1]
    starts = next_with(database, first, events.starts[:-1], events)
    stops = next_with(database, second, starts + 1, events)
    return elapsed(database.times, database.time_unit, starts, stops, stops < events.starts[1:])


def next_with(database: Database, activity: str, starts: Array, events: Ragged) -> Array:
    """Each sequence's first event from its start on with the activity, or else its end."""
    steps = database.steps.values
    numbers = np.cumsum(steps <= ITEM) - 1
    having = np.append(numbers[steps & ITEM == database.code_of.get(activity, -1)], 2**62)
    return np.asarray(np.minimum(having[np.searchsorted(having, starts)], events.starts[1:]))


def _with_events(database: Database, events: Ragged) -> Database:
    return database.take(np.arange(len(database)), events)
