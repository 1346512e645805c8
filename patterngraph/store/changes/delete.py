"""Deleting a draft and all that hangs from it, in batches. It may be cut off at any point.

It makes no node, not even a permit, so it works in a database that is full to its quota. It needs
none: a draft stays rubbish, and the next holder of the lock deletes it before it writes anything.
"""

from collections.abc import Iterator

from patterngraph.progress import stage
from patterngraph.store.connection import Connection
from patterngraph.store.shapes import pathways, run, version
from patterngraph.store.transactions.batches import BATCH, load
from patterngraph.store.transactions.lock import Lock
from patterngraph.store.transactions.tables import Columns

_MEMBERS = """
MATCH (:PatternGraph {key: $key})-[:<types>]->(node:PatternGraph)
WITH DISTINCT node
RETURN collect(node.key) AS keys, collect(4) AS weights
"""


def clear(connection: Connection, lock: Lock, key: str) -> None:
    """Sequences and items that another version shares stay, and only lose their link."""

    def found(statement: str) -> Iterator[Columns]:
        for batch in _batches(**connection.read(statement, key=key)[0]):
            lock.confirm()
            yield {"key": batch}

    def unlinked() -> Iterator[Columns]:
        """Links are cut by one writer, as two would deadlock all the time. They lead to earlier
        concepts, so that writer never comes back to a batch that it has handed on."""
        for concepts in found(run.CONCEPTS_LAST_FIRST):
            connection.write(run.DELETE_LINKS, keys=concepts["key"])
            yield concepts

    with stage("Clearing replaced or unfinished data") as advance:
        while connection.write(run.DELETE_FOLLOWS, key=key, limit=5 * BATCH)[0]["count"]:
            lock.confirm()
        load(connection, run.DELETE_CONCEPTS, unlinked(), advance)
        lock.confirm()
        connection.write(pathways.DELETE, key=key)
        for shape in (run, version):
            members = found(_MEMBERS.replace("<types>", shape.MEMBERS))
            load(connection, shape.DELETE_MEMBERS, members, advance, 1, draft=key)
        connection.write("MATCH (draft:PatternGraph {key: $key}) DETACH DELETE draft", key=key)


def _batches(keys: list[str], weights: list[int]) -> Iterator[list[str]]:
    start = total = 0
    for stop, weight in enumerate(weights, 1):
        total += weight
        if total >= BATCH or stop == len(keys):
            yield keys[start:stop]
            start, total = stop, 0
