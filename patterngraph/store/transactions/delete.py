"""Deleting a draft and all that hangs from it, in batches. It may be cut off at any point.

It makes no node, not even a permit, so it works in a database that is full to its quota. It needs
none: a draft stays rubbish, and the next holder of the lock deletes it before it writes anything.
"""

from collections.abc import Iterator

from patterngraph.progress import stage
from patterngraph.store.connection import Connection
from patterngraph.store.schema import MEMBERS
from patterngraph.store.transactions.batches import BATCH, load
from patterngraph.store.transactions.lock import Lock

_CONCEPTS = """
MATCH (:PatternGraph {key: $key})-[:HAS_CONCEPT]->(node:PatternGraph)
WITH node ORDER BY node.position DESC
RETURN collect(node.key) AS keys, collect(3 * node.size + 4) AS weights
"""
_OTHERS = """
MATCH (:PatternGraph {key: $key})-[:<members>]->(node:PatternGraph)
WITH DISTINCT node
RETURN collect(node.key) AS keys, collect(4) AS weights
""".replace("<members>", "|".join(MEMBERS))
_DELETE_LINKS = """
UNWIND $rows AS key
MATCH (concept:PatternGraph {key: key})
CALL (concept) { MATCH (concept)<-[:ADMITS]-(check:PatternGraph) DETACH DELETE check }
CALL (concept) { MATCH (concept)-[link:HAS_PREDECESSOR|HAS_PATTERN]->() DELETE link }
"""
_DELETE_CONCEPTS = """
UNWIND $rows AS key
MATCH (concept:PatternGraph {key: key})
CALL (concept) { MATCH (concept)-[:HAS_VERTEX]->(vertex:PatternGraph) DETACH DELETE vertex }
DETACH DELETE concept
"""
# A later version may share these, so the draft is locked and must then still be there.
_DELETE_OTHERS = """
MATCH (draft:PatternGraph {key: $key}) SET draft.name = 'rubbish'
WITH count(*) AS _
MATCH (:PatternGraph {key: $key})
UNWIND $rows AS key
MATCH (node:PatternGraph {key: key})
OPTIONAL MATCH (node)<-[link:HAS_SEQUENCE|HAS_ITEM]-({key: $key})
DELETE link
WITH node WHERE NOT EXISTS { (node)<-[:HAS_SEQUENCE|HAS_ITEM]-(:PatternGraph) }
DETACH DELETE node
"""


def clear(connection: Connection, lock: Lock, key: str) -> None:
    """Sequences and items that another version shares stay, and only lose their link."""

    def members(statement: str) -> Iterator[list[str]]:
        for batch in _batches(**connection.read(statement, key=key)[0]):
            lock.confirm()
            yield batch

    def unlinked() -> Iterator[list[str]]:
        """Links are cut by one writer, as two would deadlock all the time. They lead to earlier
        concepts, so that writer never comes back to a batch that it has handed on."""
        for concepts in members(_CONCEPTS):
            connection.write(_DELETE_LINKS, rows=concepts)
            yield concepts

    with stage("Clearing replaced or unfinished data") as advance:
        load(connection, _DELETE_CONCEPTS, unlinked(), advance)
        load(connection, _DELETE_OTHERS, members(_OTHERS), advance, 1, key=key)
        connection.write("MATCH (draft:PatternGraph {key: $key}) DETACH DELETE draft", key=key)


def _batches(keys: list[str], weights: list[int]) -> Iterator[list[str]]:
    start = total = 0
    for stop, weight in enumerate(weights, 1):
        total += weight
        if total >= BATCH or stop == len(keys):
            yield keys[start:stop]
            start, total = stop, 0
