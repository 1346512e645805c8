"""Storing which items of a dataset count only until their activity has a 'complete' record.

That changes from version to version, so it is kept on `HAS_SEQUENCE` and not on the sequence:
`awaiting` has positions in the sequence's `items`, and `awaited` an activity for each of those.
"""

import hashlib
from collections.abc import Iterator
from typing import Any

import numpy as np

from patterngraph.compiled import Array
from patterngraph.ragged import Ragged
from patterngraph.sequences.database import Database
from patterngraph.sequences.steps import ITEM
from patterngraph.store.connection import Connection
from patterngraph.tables import Row

_READ = """
MATCH (:PatternGraph {key: $uid})-[link:HAS_SEQUENCE]->() WHERE link.awaiting IS NOT NULL
RETURN link.position AS position, link.awaiting AS awaiting, link.awaited AS awaited
"""


def awaited_rows(database: Database, start: int, stop: int) -> Iterator[list[Any] | None]:
    """For each of some sequences, `awaiting` and `awaited`, or None if it has neither."""
    if database.awaited is None:
        yield from [None] * (stop - start)
        return
    steps = database.steps
    for sequence in range(start, stop):
        own = database.awaited.span(steps.starts[sequence], steps.starts[sequence + 1])
        activities = [database.names[code] for code in own.values.tolist()]
        yield [own.owners.tolist(), activities] if activities else None


def awaited_digest(database: Database, sequence_hashes: Array) -> str | None:
    """The same for the same sequences in any order, if they await the same."""
    if (awaited := database.awaited) is None:
        return None
    hashes = database.steps.holding(awaited.hashes()).hashes() ^ sequence_hashes
    return hashlib.sha256(np.sort(hashes).astype("<u8").tobytes()).hexdigest()


def stored_digest(version: Row) -> str | None:
    return "unknown" if version.get("unfinished") else version.get("awaited_digest")


def load_awaited(connection: Connection, version: Row, database: Database) -> Ragged | None:
    code_of, steps = database.code_of, database.steps
    # Releases before 0.5 list only the activities of which every record awaits its own.
    if unfinished := [code_of[name] for name in version.get("unfinished", ()) if name in code_of]:
        items = steps.values & ITEM
        return Ragged.alone(len(items)).holding(items).keep(np.isin(items, unfinished))
    if not version.get("awaited_digest"):
        return None
    awaiting, awaited = list[int](), list[int]()
    for row in connection.stream(_READ, uid=version["uid"]):
        awaiting += (steps.starts[row["position"]] + position for position in row["awaiting"])
        awaited += map(code_of.__getitem__, row["awaited"])
    return Ragged.grouped(np.array(awaiting, np.int64), np.array(awaited), len(steps.values))
