"""The labels and properties that users have put on our nodes, and retired nodes, in a backup.

They follow the version, run or rule set that they belong to. A node is named by its key, less the
uid with which that begins, and a vertex by its order's key and its position.
"""

from collections.abc import Callable, Iterator
from typing import Any

from patterngraph.store.backup.values import from_json, to_json
from patterngraph.store.changes.drafts import Change
from patterngraph.store.connection import Connection
from patterngraph.store.shapes import kinds
from patterngraph.store.shapes.kinds import is_marked, their_labels, their_properties
from patterngraph.tables import Row

_MARKED = f"""
MATCH (root:PatternGraph {{key: $key}}) <finding>
WITH DISTINCT node, name, position WHERE {is_marked("node")}
RETURN name, position, {their_labels("node")} AS labels,
  [name IN {their_properties("node")} | [name, node[name]]] AS properties
ORDER BY name, position
"""
_ROOT = "WITH root AS node, null AS name, null AS position"
_MEMBERS = """MATCH (root)-[:{}]->(node:PatternGraph)
WITH node, substring(node.key, 12) AS name, null AS position"""
_VERTICES = """MATCH (root)-[:HAS_CONCEPT|HAS_PATHWAY]->(order)-[:HAS_VERTEX]->(node:PatternGraph)
WITH node, substring(order.key, 12) AS name, node.position AS position"""
_RETIRED = """
MATCH (:PatternGraph {key: $key})-[:HAS_RETIRED]->(node:PatternGraph)
RETURN node.id AS id, labels(node) AS labels, properties(node) AS properties,
  COLLECT {
    MATCH (node)-[:HAS_VERTEX]->(vertex:PatternGraph)
    RETURN {labels: labels(vertex), properties: properties(vertex)} ORDER BY vertex.position
  } AS vertices,
  [(node)-[:HAS_VERTEX]->(a:PatternGraph)-[edge:PRECEDES]->(b:PatternGraph) |
    {ends: [a.position, b.position], properties: properties(edge)}] AS edges
ORDER BY id
"""
_MARK = """
UNWIND $rows AS row
MATCH (owner:PatternGraph {key: coalesce($prefix + row.name, $key)})
OPTIONAL MATCH (owner)-[:HAS_VERTEX]->(vertex:PatternGraph {position: row.position})
WITH row, coalesce(vertex, owner) AS node
SET node:$(row.labels), node += row.properties
"""
# The run that the backup replaces may have left the same one.
_RETIRE = """
MATCH (run:PatternGraph {key: $key})
UNWIND $rows AS row
MERGE (node:PatternGraph {key: run.uid + 'retired ' + row.id})
MERGE (run)-[:HAS_RETIRED]->(node)
SET node:$(row.labels), node += row.properties
WITH row, node WHERE NOT EXISTS { (node)-[:HAS_VERTEX]->() }
CALL (row, node) {
  UNWIND row.vertices AS own
  CREATE (node)-[:HAS_VERTEX]->(vertex:PatternGraph)
  SET vertex:$(own.labels), vertex += own.properties
  RETURN collect(vertex) AS vertices
}
UNWIND row.edges AS edge
WITH vertices[edge.ends[0]] AS earlier, vertices[edge.ends[1]] AS later, edge
CREATE (earlier)-[link:PRECEDES]->(later) SET link += edge.properties
"""


def of_dataset(connection: Connection, name: str) -> Row:
    return {"marks": [*_marks(connection, f"dataset:{name}", {_ROOT: kinds.DATASET})]}


def of_version(connection: Connection, version: Row) -> Row:
    findings = {
        _ROOT: kinds.version_kind(),
        _MEMBERS.format("HAS_ITEM"): kinds.ITEM,
        _MEMBERS.format("HAS_SEQUENCE"): kinds.sequence_kind(version),
    }
    return {"marks": [*_marks(connection, version["key"], findings)]}


def of_run(connection: Connection, run: Row) -> Row:
    findings = {
        _ROOT: kinds.RUN,
        _MEMBERS.format("MINED|HAS_GENERATOR"): kinds.PATTERN,
        _MEMBERS.format("HAS_CONCEPT"): kinds.CONCEPT,
        _MEMBERS.format("HAS_PATHWAY"): kinds.PATHWAY,
        _MEMBERS.format("HAS_STATE"): kinds.STATE,
        _MEMBERS.format("HAS_SYMBOL"): kinds.SYMBOL,
        _MEMBERS.format("HAS_FINDING"): kinds.FINDING,
        _VERTICES: kinds.VERTEX,
    }
    retired = [_converted(row, to_json) for row in connection.read(_RETIRED, key=run["key"])]
    return {"marks": [*_marks(connection, run["key"], findings)], "retired": retired}


def of_rules(connection: Connection, uid: str) -> Row:
    return {"marks": [*_marks(connection, uid, {_MEMBERS.format("HAS_RULE"): kinds.RULE})]}


def restore_additions(change: Change, additions: Row, key: str, prefix: str) -> None:
    """`key` is that of what they belong to, and the keys of its members begin with `prefix`."""

    def restore() -> None:
        change.publish(_MARK, rows=marks, key=key, prefix=prefix)
        change.publish(_RETIRE, rows=retired, key=key)

    marks = [_converted(row, from_json) for row in additions["marks"]]
    retired = [_converted(row, from_json) for row in additions.get("retired", ())]
    change.last_steps.append(restore)


def _marks(connection: Connection, key: str, findings: dict[str, Row]) -> Iterator[Row]:
    for finding, kind in findings.items():
        for row in connection.read(_MARKED.replace("<finding>", finding), key=key, kind=kind):
            yield _converted(row | {"properties": dict(row["properties"])}, to_json)


def _converted(node: Row, convert: Callable[[Any], Any]) -> Row:
    properties = {n: convert(v) for n, v in node["properties"].items() if n != "key"}
    parts = {
        part: [_converted(each, convert) for each in node[part]]
        for part in ("vertices", "edges")
        if part in node
    }
    return node | {"properties": properties} | parts
