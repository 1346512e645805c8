"""Applying the shaping options: to a job's own cases, and to new ones that meet its run."""

from dataclasses import replace
from difflib import get_close_matches
from fnmatch import fnmatchcase

import numpy as np

from patterngraph.errors import InputError
from patterngraph.options.shaping import ShapingOptions
from patterngraph.progress import counted, note
from patterngraph.sequences.conditions import holds
from patterngraph.sequences.database import Database
from patterngraph.sequences.notation import Events
from patterngraph.sequences.shaping import folded, since, until, with_cases, with_items
from patterngraph.sequences.weights import weight_of


def shape(database: Database, options: ShapingOptions) -> Database:
    """Raises if an option names no activity of the data, or if nothing is left."""
    require_known(database, options)
    shaped = shape_new(database, options)
    if options and not shaped.names:
        raise InputError(f"No {'event' if len(shaped) else 'case'} is left after {options}.")
    return shaped


def shape_new(database: Database, options: ShapingOptions) -> Database:
    """New cases need not have the activities that the options name."""
    if not options:
        return database
    shaped = database
    if options.where:
        shaped = with_cases(database, holds(options.where, database.case_columns()))
    shaped = shape_events(shaped, options)
    message = f"Shaping keeps {shaped.total_weight:,} of {counted(database.total_weight, 'case')}"
    message += f" and {len(shaped.names):,} of {counted(len(database.names), 'item')}"
    if n_empty := weight_of(shaped.steps.sizes == 0, shaped.weights):
        message += f". That includes {counted(n_empty, 'case')} with no event left"
    note(f"{message}.")
    return shaped


def shape_sequence(events: Events, options: ShapingOptions) -> Events:
    """A sequence alone has no columns for --where. If --since drops it, no event is left."""
    options = replace(options, where=None)
    return next(iter(shape_events(Database.of([events]), options)), ()) if options else events


def require_known(database: Database, options: ShapingOptions) -> None:
    if options and database.conventions.patterns_only:
        raise InputError("What came from --from-closed has no events to shape.")
    for option, activity in (("--since", options.since), ("--until", options.until)):
        if activity:
            require_activity(database, activity, option)
    for option, globs in (("--keep", options.keep), ("--ignore", options.ignore)):
        for glob in globs:
            if not _matching(database, (glob,)):
                raise _unknown(database, glob, option)


def require_activity(database: Database, activity: str, option: str) -> None:
    if activity not in database.code_of:
        raise _unknown(database, activity, option)


def _unknown(database: Database, given: str, option: str) -> InputError:
    by_folded = {name.casefold(): name for name in database.names}
    nearest = get_close_matches(given.casefold(), by_folded, 5, cutoff=0)
    names = ", ".join(repr(by_folded[name]) for name in nearest)
    return InputError(f"{option} {given!r} matches no activity. The nearest are: {names}.")


def _matching(database: Database, globs: tuple[str, ...]) -> set[str]:
    """An activity's own name stands for it alone, even if it has a `[` or a `?`."""
    found = {*globs} & {*database.names}
    others = {*globs} - found
    return found | {name for name in database.names if any(fnmatchcase(name, g) for g in others)}


def shape_events(database: Database, options: ShapingOptions) -> Database:
    if options.since:
        database = since(database, options.since)
        database = with_cases(database, np.asarray(database.steps.sizes > 0))
    if options.until:
        database = until(database, options.until)
    kept = _matching(database, options.keep) if options.keep else {*database.names}
    database = with_items(database, kept - _matching(database, options.ignore))
    return folded(database) if options.fold_repeats else database
