"""Leaving out cases, events and items. Only `with_cases` changes the number of sequences."""

from collections.abc import Collection
from dataclasses import replace

import numpy as np

from patterngraph.compiled import Array
from patterngraph.errors import InputError
from patterngraph.ragged import Ragged
from patterngraph.sequences.database import Database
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
    firsts = first_bounds(database, activity)
    return _with_events(database, events.keep(events.values >= firsts[events.owners]))


def until(database: Database, activity: str) -> Database:
    """
    >>> list(until(Database.of(["xaya", "x"]), "a"))
    [(('x',),), (('x',),)]
    """
    events = database.split[1]
    firsts = first_bounds(database, activity)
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
    steps, overlaps = database.sequences.recode(np.where(is_kept, is_kept.cumsum() - 1, -1))
    left = np.flatnonzero(itemsets.totals(is_kept))
    return replace(
        database,
        names=tuple(database.names[code] for code in codes),
        steps=steps,
        overlaps=overlaps,
        times=None if database.times is None else database.times[left],
        intervals=database.intervals and database.intervals.take(is_kept[itemsets.values], left),
        item_numbers=numbers and [numbers[code] for code in codes],
        awaited=None,
    )


def delays(database: Database, first: str, second: str) -> list[float | None]:
    """For each sequence, the time from the end of its first `first` until a `second` begins."""
    if database.times is None:
        raise InputError("--between needs times, and these events have none.")
    database.conventions.require_sure_dates("--between")
    events = database.split[1]
    earlier, later = _events_with(database, first), _events_with(database, second)
    sources = events.starts[1:].copy()
    np.minimum.at(sources, events.owners[earlier], earlier)
    later = later[database.bounds[later] > sources[events.owners[later]]]
    owners = events.owners[later]
    waits = database.began[later] - database.times[sources[owners]]
    shortest = np.minimum.reduceat(waits, np.flatnonzero(np.diff(owners, prepend=-1)))
    return elapsed(shortest, database.time_unit, np.bincount(owners, minlength=len(database)) > 0)


def first_bounds(database: Database, activity: str) -> Array:
    """In each sequence, where the events end that precede all with the activity."""
    events, having = database.split[1], _events_with(database, activity)
    bounds = events.starts[1:].copy()
    np.minimum.at(bounds, events.owners[having], database.bounds[having])
    return bounds


def _events_with(database: Database, activity: str) -> Array:
    itemsets = database.split[0]
    return np.asarray(itemsets.owners[itemsets.values == database.code_of.get(activity, -1)])


def _with_events(database: Database, events: Ragged) -> Database:
    return database.take(np.arange(len(database)), events)
