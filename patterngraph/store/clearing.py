"""Deleting a draft and all that hangs from it, in batches. It may be cut off at any point."""

from collections.abc import Iterator
from typing import NamedTuple

from patterngraph.progress import stage
from patterngraph.store.batches import BATCH, load
from patterngraph.store.connection import Connection


class _Sweep(NamedTuple):
    members: str  # the keys of some of the draft's nodes, and how much each one has to delete
    statement: str
    writers: int  # two that delete links between concepts would deadlock all the time


_CONCEPTS = """
MATCH (:PatternGraph {key: $key})-[:HAS_CONCEPT]->(node:PatternGraph)
RETURN collect(node.key) AS keys, collect(5 * node.size + 4) AS weights
"""
_MEMBERS = "MINED|HAS_GENERATOR|HAS_RULE|HAS_ALPHABET|HAS_STATE|HAS_SYMBOL|HAS_SEQUENCE|HAS_ITEM"
_OTHERS = """
MATCH (:PatternGraph {key: $key})-[:<members>]->(node:PatternGraph)
WITH DISTINCT node
RETURN collect(node.key) AS keys, collect(4) AS weights
""".replace("<members>", _MEMBERS)
_DELETE_IF_EMPTY = """
MATCH (draft:PatternGraph {key: $key})
WITH draft, EXISTS {
  (draft)-[:HAS_CONCEPT|<members>]->(node)
  WHERE node:PatternGraph AND node.key IS NOT NULL
} AS has_members
FOREACH (_ IN CASE WHEN has_members THEN [] ELSE [1] END | DETACH DELETE draft)
WITH has_members WHERE has_members
RETURN has_members
""".replace("<members>", _MEMBERS)
_SWEEPS = (
    _Sweep(
        _CONCEPTS,
        """
        UNWIND $rows AS key
        MATCH (:PatternGraph {key: key})-[:HAS_VERTEX]->(vertex:PatternGraph)
        DETACH DELETE vertex
        """,
        writers=2,
    ),
    _Sweep(
        _CONCEPTS,
        """
        UNWIND $rows AS key
        MATCH (concept:PatternGraph {key: key})
        OPTIONAL MATCH (concept)<-[:ADMITS]-(check:PatternGraph)
        DETACH DELETE check, concept
        """,
        writers=1,
    ),
    _Sweep(
        _OTHERS,
        """
        UNWIND $rows AS key
        MATCH (node:PatternGraph {key: key})
        OPTIONAL MATCH (node)<-[link:HAS_SEQUENCE|HAS_ITEM]-({key: $key})
        DELETE link
        WITH node WHERE NOT EXISTS { (node)<-[:HAS_SEQUENCE|HAS_ITEM]-(:PatternGraph) }
        DETACH DELETE node
        """,
        writers=1,
    ),
)


def clear(connection: Connection, key: str) -> None:
    """Sequences and items that another version shares stay, and only lose their link."""
    with stage("Clearing replaced or unfinished data") as advance:
        while connection.write(_DELETE_IF_EMPTY, key=key):
            for sweep in _SWEEPS:
                batches = _batches(**connection.read(sweep.members, key=key)[0])
                load(connection, sweep.statement, batches, advance, sweep.writers, key=key)


def _batches(keys: list[str], weights: list[int]) -> Iterator[list[str]]:
    start = total = 0
    for stop, weight in enumerate(weights, 1):
        total += weight
        if total >= BATCH or stop == len(keys):
            yield keys[start:stop]
            start, total = stop, 0
