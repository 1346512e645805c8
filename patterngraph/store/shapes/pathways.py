"""What a run's pathways consist of. A row of their table holds one with its vertices and edges."""

from patterngraph.analysis.figures import Delay, Ranked
from patterngraph.store.transactions.tables import Listing, plain


def prefixed(prefix: str, names: tuple[str, ...]) -> list[str]:
    return [f"{prefix}_{name}" for name in names]


DURATION, TAIL, WAIT = (prefixed(each, Delay._fields) for each in ("duration", "tail", "wait"))
WORK = prefixed("work", Delay._fields)
IN_LOG = prefixed("log", Ranked._fields)
PROPERTIES = [
    *("id", "name", "cases", "support", "explained", "sequences"),
    *("optional", "optional_shares", "optional_after", "repeated", "repeats"),
    *DURATION,
    *TAIL,
    *("endings", "ending_shares"),
]


def _picked(names: list[str]) -> str:
    return ", ".join(f".{name}" for name in names)


_VERTICES = f"""[(node)-[:HAS_VERTEX]->(vertex:PatternGraph) |
  vertex {{.position, .items, .reached, {_picked(WAIT + WORK)}}}]"""
_EDGES = f"""[(node)-[:HAS_VERTEX]->(a:PatternGraph)-[edge:PRECEDES]->(b:PatternGraph) |
  edge {{ends: [a.position, b.position], {_picked([*Delay._fields, *IN_LOG])}}}]"""
# A pathway that lost vertices is left out, so that the table falls short.
_WHOLE = """MATCH (root)-[:HAS_PATHWAY]->(node:PatternGraph)
WHERE COUNT { (node)-[:HAS_VERTEX]->() } = node.size
WITH node ORDER BY node.position"""

COUNT = """
MATCH (run:PatternGraph {key: $key})
RETURN COUNT { (run)-[:HAS_PATHWAY]->() } AS pathways,
  COUNT { (run)-[:HAS_PATHWAY]->()-[:HAS_VERTEX]->() } AS vertices,
  COUNT { (run)-[:HAS_PATHWAY]->()-[:HAS_VERTEX]->()-[:PRECEDES]->() } AS edges
"""
DELETE = """
MATCH (:PatternGraph {key: $key})-[:HAS_PATHWAY]->(pathway:PatternGraph)
CALL (pathway) { MATCH (pathway)-[:HAS_VERTEX]->(vertex:PatternGraph) DETACH DELETE vertex }
DETACH DELETE pathway
"""


def listing(total: int) -> Listing:
    return Listing(_WHOLE, plain(*PROPERTIES) | {"vertices": _VERTICES, "edges": _EDGES}, total)
