"""What a run consists of: its tables, and the statements that count and delete its parts."""

import json

from patterngraph.sequences.predicates import ANYWHERE, AT_START
from patterngraph.store.connection import Connection
from patterngraph.store.shapes import pathways
from patterngraph.store.transactions.tables import Listing, Shape, Tables, in_graph, plain
from patterngraph.tables import Row

# From a run or a rule set to all its nodes that have a key, other than concepts.
MEMBERS = "MINED|HAS_ALPHABET|HAS_GENERATOR|HAS_STATE|HAS_SYMBOL|HAS_RULE|HAS_FINDING"
_LINKS = "(concept)-[link:HAS_PREDECESSOR|HAS_PATTERN]->()"
_VERTICES = "(concept)-[:HAS_VERTEX]->(vertex)"
_CHECK = "(concept)<-[:ADMITS]-(check)"

COUNT = f"""
MATCH (run:PatternGraph {{key: $key}})
OPTIONAL MATCH (run)-[:HAS_CONCEPT]->(concept:PatternGraph)
WITH run, sum(COUNT {{ {_LINKS} }}) AS links, sum(COUNT {{ {_VERTICES} }}) AS vertices,
  sum(COUNT {{ {_VERTICES}-[:PRECEDES]->() }}) AS edges,
  sum(COUNT {{ {_CHECK}<-[:HAS_CHECK]-() }}) AS checks
RETURN COUNT {{ (run)-[:{MEMBERS}]->() }} - coalesce(run.findings, 0) AS members,
  links, vertices, edges, checks
"""
CONCEPTS_LAST_FIRST = """
MATCH (:PatternGraph {key: $key})-[:HAS_CONCEPT|HAS_RETIRED]->(node:PatternGraph)
WITH node ORDER BY node.position DESC
RETURN collect(node.key) AS keys, collect(3 * coalesce(node.size, 0) + 4) AS weights
"""
DELETE_LINKS = f"""
UNWIND $keys AS key MATCH (concept:PatternGraph {{key: key}})
CALL (concept) {{ MATCH {_CHECK} WHERE check:PatternGraph DETACH DELETE check }}
CALL (concept) {{ MATCH {_LINKS} DELETE link }}
"""
DELETE_CONCEPTS = f"""
<rows> MATCH (concept:PatternGraph {{key: key}})
CALL (concept) {{ MATCH {_VERTICES} WHERE vertex:PatternGraph DETACH DELETE vertex }}
DETACH DELETE concept
"""
DELETE_FOLLOWS = """
MATCH (:PatternGraph {key: $key})-[:HAS_PATHWAY|HAS_CONCEPT|HAS_RETIRED]->(node:PatternGraph)
MATCH (node)<-[link:FOLLOWS]-()
WITH link LIMIT $limit
DELETE link
RETURN count(*) AS count
"""
DELETE_MEMBERS = "<rows> MATCH (node:PatternGraph {key: key}) DETACH DELETE node"

_PLACEMENT = f"CASE WHEN node.at_start THEN {AT_START} ELSE coalesce(node.window, {ANYWHERE}) END"
_PATTERN_COLUMNS = plain("id", "support", "items", "starts") | {"placement": _PLACEMENT}
_CONCEPT_COLUMNS = plain("id", "support") | {
    "is_valid": "node:ValidPair",
    "intent": "[(node)-[:HAS_PATTERN]->(pattern:PatternGraph) | pattern.position]",
    "predecessors": "[(node)-[:HAS_PREDECESSOR]->(above:PatternGraph) | above.position]",
}
_SELECTORS = "[(node)-[:HAS_PATTERN {selector: true}]->(own:PatternGraph) | own.position]"
_ORDER = """[(node)-[:HAS_VERTEX]->(vertex:PatternGraph) | [vertex.position, vertex.items,
  [(vertex)-[:PRECEDES]->(later:PatternGraph) | later.position]]]"""
# A concept that lost vertices or its patterns is left out, so that the table falls short.
_WHOLE_CONCEPTS = """MATCH (root)-[:HAS_CONCEPT]->(node:PatternGraph)
WHERE COUNT { (node)-[:HAS_VERTEX]->() } = node.size AND EXISTS { (node)-[:HAS_PATTERN]->() }
WITH node ORDER BY node.position"""
_GENERATORS = Listing(
    """MATCH (root)-[:HAS_GENERATOR]->(node:PatternGraph)-[link:GENERATES]->(:PatternGraph)
    WITH node ORDER BY link.position""",
    plain("support", "items", "starts")
    | {"generated": "head([(node)-[:GENERATES]->(concept:PatternGraph) | concept.position])"},
)
_SOURCES = "[(node)<-[link:TRANSITION]-(other:PatternGraph) | [other.position, link.probability]]"


def _members(type: str, order: str = "node.position") -> str:
    return f"MATCH (root)-[:{type}]->(node:PatternGraph) WITH node ORDER BY {order}"


FINDING = [
    *("id", "position", "name", "question", "classes", "class_sizes", "class", "has", "lacks"),
    *("where", "support", "class_supports", "rate", "rate_otherwise", "p_value", "significant"),
    "quality",
]
RULE_SET: Shape = {
    "rules": Listing(
        _members("HAS_RULE"),
        plain("position", "name", "premise", "conclusion", "support", "lift")
        | {"concept": "head([(node)-[:IMPLIES]->(concept:PatternGraph) | concept.id])"},
    )
}


def run_shape(run: Row, for_matching: bool = False) -> Shape:
    """Rows refer to patterns, concepts, vertices and states by their positions."""
    options, patterns, concepts = (
        json.loads(run["options"]),
        {**_PATTERN_COLUMNS},
        {**_CONCEPT_COLUMNS},
    )
    shape = {"patterns": Listing(_members("MINED"), patterns, run["patterns"])}
    if run["classes"] and not for_matching:
        patterns |= (contrast := plain("class_supports", "class", "contrast", "p_value"))
        concepts |= contrast
    if options.get("from_closed") and not for_matching:
        patterns |= plain("sequences")
    if run["has_predicates"]:
        concepts["selectors"] = _SELECTORS
    if run["kind"] == "orders":
        shape["concepts"] = Listing(_WHOLE_CONCEPTS, concepts, run["concepts"])
        shape["orders"] = Listing(_members("HAS_CONCEPT"), {"vertices": _ORDER}, run["concepts"])
    if run.get("pathways"):
        shape["pathways"] = pathways.listing(run["pathways"])
    if run.get("findings"):
        shape["findings"] = Listing(
            _members("HAS_FINDING", "node.id"), plain(*FINDING), run["findings"]
        )
    if options.get("with_generators"):
        shape["generators"] = _GENERATORS
    if run["kind"] == "hmm":
        patterns |= plain("probability", "maximal")
        states = plain("round", "name", "role", "emits_as", "emissions") | {"sources": _SOURCES}
        shape["states"] = Listing(_members("HAS_STATE", "node.round, node.position"), states)
    return shape


def run_tables(connection: Connection, run: Row, for_matching: bool = False) -> Tables:
    shape = run_shape(run, for_matching)
    return in_graph(connection, run["key"], shape, "Loading the run", f"Run {run['name']!r}")
