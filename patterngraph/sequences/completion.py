"""The reading of intervals by completion, for what counts positions: gaps, windows and models."""

from dataclasses import replace

import numpy as np

from patterngraph.progress import note
from patterngraph.sequences.arranging import arrange
from patterngraph.sequences.database import Database
from patterngraph.sequences.records import records_of


def note_completion(what: str) -> None:
    note(f"{what} go by completion: an activity counts when it ends, even if it overlaps another.")


def by_completion(database: Database, what: str = "") -> Database:
    """Each activity as an instant at its end, without those that are running.

    `what` asks for that reading, and is named in a note.
    """
    if database.intervals is None:
        return database
    if what:
        note_completion(what)
    ended = database.take(np.arange(len(database)), database.split[1].keep(~database.is_running))
    items, awaited, owners, _ = records_of(ended, ended.names)
    arranged = arrange(owners, ended.times, database.conventions.groups_ties)
    events = arranged.events[items.owners]
    plain = Database.assemble(
        ended.names, items.values, events, arranged.owners, len(ended), awaited
    )
    return replace(
        ended,
        names=plain.names,
        steps=plain.steps,
        awaited=plain.awaited,
        times=arranged.times,
        intervals=None,
        overlaps=None,
        conventions=replace(database.conventions, by_completion=True),
    )
