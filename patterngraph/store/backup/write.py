"""Writing a dataset with its versions and runs to a file, node by node. It only reads the server.

The file is gzipped JSON Lines. An object opens a section, and the arrays after it are its rows.
A node is named by its key less the uid that it starts with, since a restored one gets a new uid.
"""

import gzip
import json
from collections.abc import Iterator
from typing import Any, BinaryIO

from patterngraph.errors import ConflictError
from patterngraph.progress import stage
from patterngraph.resources.release import __version__
from patterngraph.store import schema
from patterngraph.store.connection import Connection
from patterngraph.tables import Row

FORMAT = 1
OPENING = b'{"patterngraph_backup":'

_OUTLINE = """
MATCH (dataset:PatternGraph {key: 'dataset:' + $name})-[current:CURRENT]->(newest:PatternGraph)
RETURN newest.number AS current, current.inputs AS inputs,
  COLLECT {
    MATCH (dataset)-[:HAS_VERSION]->(version:PatternGraph&Version)
    RETURN version {.*, created: toString(version.created)} ORDER BY version.number
  } AS versions,
  COLLECT {
    MATCH (dataset)-[:HAS_RUN]->(run:PatternGraph)-[:MINED_FROM]->(version:PatternGraph)
    RETURN {facts: run {.*, created: toString(run.created)}, version: version.number,
      rules: [(run)-[:HAS_RULES]->(set:PatternGraph) | set.uid]} ORDER BY run.name
  } AS runs
"""
_ROOT = "MATCH (root:PatternGraph {key: $key})"
_KINDS = f"""
{_ROOT}-[link]->(node:PatternGraph) WHERE type(link) IN $types
RETURN DISTINCT type(link) AS members, labels(node) AS labels
"""
_MEMBERS = f"""
{_ROOT}-[link:<type>]->(node:PatternGraph)
WHERE size(labels(node)) = size($labels) AND all(label IN labels(node) WHERE label IN $labels)
RETURN [substring(node.key, size(root.uid)), properties(node), properties(link)] AS row
"""
_ORDERS = f"""
{_ROOT}-[:HAS_CONCEPT]->(concept:PatternGraph)
RETURN [concept.id,
  COLLECT {{
    MATCH (concept)-[:HAS_VERTEX]->(vertex:PatternGraph)
    RETURN [vertex.name] + vertex.items ORDER BY vertex.position
  }},
  [(concept)-[:HAS_VERTEX]->(earlier:PatternGraph)-[:PRECEDES]->(later:PatternGraph) |
    [earlier.position, later.position]],
  head([(concept)<-[:ADMITS]-(check:PatternGraph) | check.itemsets])] AS row
"""
_CHECKS = f"""
{_ROOT}-[:HAS_CONCEPT]->(concept:PatternGraph)<-[:ADMITS]-(check:PatternGraph)
MATCH (check)<-[:HAS_CHECK]-(earlier:PatternGraph)
RETURN [concept.id, head([(earlier)-[:ADMITS]->(trunk:PatternGraph) | trunk.id] + [''])] AS row
"""
_LINKS = f"""
{_ROOT}-[:<members>]->(node:PatternGraph)
WITH substring(node.key, size(root.uid)) AS source, [(node)-[link:<type>]->(target:PatternGraph) |
  [substring(target.key, size(root.uid)), properties(link)]] AS targets
WHERE targets <> []
RETURN [source, targets] AS row
"""


def write_backup(connection: Connection, name: str, file: BinaryIO) -> list[str]:
    """Returns the names of the runs."""
    outlines = connection.read(_OUTLINE, name=name)
    spell = json.JSONEncoder(separators=(",", ":"), default=str).encode
    with gzip.GzipFile("", "wb", 3, file) as packed, stage("Backing up") as advance:
        for outline in outlines:
            for line in _lines(connection, name, outline):
                packed.write(spell(line).encode() + b"\n")
                advance(1)
    if not outlines or _uids(outlines) - _uids(connection.read(_OUTLINE, name=name)):
        raise ConflictError(f"Dataset {name!r} was changed while it was being read. Try again.")
    return [run["facts"]["name"] for run in outlines[0]["runs"]]


def _uids(outlines: list[Row]) -> set[str]:
    """What has a uid never changes, so it was read whole if it is still there afterwards."""
    runs = [run for outline in outlines for run in outline["runs"]]
    roots = [run["facts"] for run in runs] + [v for each in outlines for v in each["versions"]]
    return {root["uid"] for root in roots} | {uid for run in runs for uid in run["rules"]}


def _lines(connection: Connection, name: str, outline: Row) -> Iterator[Any]:
    yield {
        "patterngraph_backup": FORMAT,
        "schema": schema.VERSION,
        "release": __version__,
        "dataset": name,
        "current": outline["current"],
        "inputs": outline["inputs"],
        "runs": [run["facts"]["name"] for run in outline["runs"]],
    }
    for version in outline["versions"]:
        yield {"version": _portable(version)}
        yield from _contents(connection, version["key"])
    for run in outline["runs"]:
        yield {"run": _portable(run["facts"]), "mined_from": run["version"]}
        yield from _contents(connection, run["facts"]["key"])
        for uid in run["rules"]:
            yield {"rules": {"name": "implications"}}
            yield from _contents(connection, uid)
    yield {"end": True}


def _contents(connection: Connection, key: str) -> Iterator[Any]:
    def rows(statement: str, **parameters: Any) -> Iterator[Any]:
        return (found["row"] for found in connection.stream(statement, key=key, **parameters))

    found = connection.read(_KINDS, key=key, types=schema.MEMBERS)
    # Neo4j promises no order of a node's labels.
    kinds = sorted({(kind["members"], *sorted(kind["labels"])) for kind in found})
    for members, *labels in kinds:
        yield {"members": members, "labels": [each for each in labels if each in schema.LABELS]}
        for suffix, node, link in rows(_MEMBERS.replace("<type>", members), labels=labels):
            yield suffix, _portable(node), link
    present = {members for members, *_ in kinds}
    if "HAS_CONCEPT" in present:
        for section, statement in (("orders", _ORDERS), ("checks", _CHECKS)):
            yield {section: True}
            yield from rows(statement)
    for type, members in schema.LINKS.items():
        if members in present:
            yield {"links": type}
            yield from rows(_LINKS.replace("<members>", members).replace("<type>", type))


def _portable(facts: Row) -> Row:
    return {name: value for name, value in facts.items() if name not in ("key", "uid")}
