"""The Cypher files as favourites of Neo4j Browser, with parameters for which they give rows."""

from patterngraph.store.connection import Connection
from patterngraph.store.queries import library

# Some files need more than every run of partial orders has. In place of $run, their favourites
# have a parameter that names the newest run which meets a condition.
_CONDITIONS = {
    "model": "each.kind = 'hmm'",
    "labelled_run": "size(each.classes) > 0",
    "run_with_generators": "EXISTS { (each)-[:HAS_GENERATOR]->() }",
    "run_with_rules": "EXISTS { (each)-[:HAS_RULES]->()-[:HAS_RULE]->() }",
    "run_with_findings": "each.findings > 0",
    "run_with_retired": "EXISTS { (each)-[:HAS_RETIRED]->() }",
}
_NEEDS = {
    **dict.fromkeys(("decoded", "transitions", "emissions"), "model"),
    "contrast": "labelled_run",
    "generators": "run_with_generators",
    "implications": "run_with_rules",
    "findings": "run_with_findings",
    "retired": "run_with_retired",
}
_NEWEST = """head(COLLECT {{
  MATCH (each:Run:PatternGraph) WHERE {} RETURN each.name ORDER BY each.created DESC }})"""

_PRESETS = """
OPTIONAL MATCH (run:Run:PatternGraph) WHERE run.concepts > 0
WITH run ORDER BY run.pathways IS NULL, run.created DESC LIMIT 1
// A concept with neighbours on both sides, from the summary if it has one.
OPTIONAL MATCH (run)-[:HAS_CONCEPT]->(concept)
WITH run, concept ORDER BY
  EXISTS { ()<-[:HAS_PREDECESSOR]-(concept)<-[:HAS_PREDECESSOR]-() } DESC,
  concept.id IN run.summary[..10] DESC, concept.position
LIMIT 1
// Two items that one concept leaves unordered and another has in order, or else those of an edge.
CALL (run, concept) {
  OPTIONAL MATCH (run)-[:HAS_CONCEPT]->(wide) WHERE wide.paths > 1
  WITH wide ORDER BY wide.position LIMIT 200
  OPTIONAL MATCH (wide)-[:HAS_VERTEX]->(a), (wide)-[:HAS_VERTEX]->(b)
  WHERE a.items[0] <> b.items[0] AND NOT EXISTS {
    (wide)-[:HAS_PATTERN]->(both) WHERE a.items[0] IN both.items AND b.items[0] IN both.items }
  WITH DISTINCT a.items[0] AS a, b.items[0] AS b
  WITH a, b WHERE EXISTS {
    (run)-[:HAS_CONCEPT]->()-[:HAS_VERTEX]->(earlier)-[:PRECEDES]->(later)
    WHERE a IN earlier.items AND b IN later.items }
  WITH a, b LIMIT 1
  WITH collect([a, b]) AS pairs
  RETURN head(pairs + [(concept)-[:HAS_VERTEX]->(a)-[:PRECEDES]->(b) | [a.items[0], b.items[0]]])
    AS pair
}
WITH run, concept, pair, head([(concept)-[:HAS_PATTERN]->(pattern) | pattern]) AS pattern
WITH run, concept, pair, pattern.items AS items, coalesce(pattern.starts, []) AS starts
RETURN run.name AS run, concept.id AS id, run.summary[..3] AS ids,
  head([(concept)-[:HAS_PREDECESSOR]->()<-[:HAS_PREDECESSOR]-(sibling)<-[:HAS_PREDECESSOR]-()
      -[:HAS_PREDECESSOR]->(concept) | sibling.id]
    + [(concept)<-[:HAS_PREDECESSOR]-(below) | below.id] + [concept.id]) AS other,
  pair[0] AS a, pair[1] AS b, pair AS items,
  [COLLECT { MATCH (concept)-[:HAS_VERTEX]->(vertex) RETURN vertex.items ORDER BY vertex.position }]
    AS sequences,
  [[k IN range(1, size(starts) - 1) | [item IN items[starts[k - 1]..starts[k]] | item]]]
    AS patterns,
  head([(run)-[:HAS_PATHWAY]->(first {position: 0}) | first.id]) AS pathway,
  head(COLLECT { MATCH (run)-[:MINED_FROM]->()-[:HAS_SEQUENCE]->(one) RETURN one.id LIMIT 1 })
    AS sequence,
  true AS most_specific, 10 AS limit, null AS min_support, null AS max_support,
  null AS min_size, null AS max_size, null AS min_paths, null AS max_paths,
  true AS maximal, 1 AS min_length, 1 AS round, 3 AS per_state, null AS generated,
"""
PRESETS = _PRESETS + ",\n".join(f"{_NEWEST.format(c)} AS {name}" for name, c in _CONDITIONS.items())


def presets_command() -> str:
    """It sets the parameters that it names, and leaves any others."""
    names = {name for query in library().values() for name in query.parameters}
    names |= {*_CONDITIONS, "generated"}
    return f":param [{{{', '.join(sorted(names))}}}] => {{{PRESETS}}}"


def usable_favourites(connection: Connection) -> dict[str, str]:
    """Each one's text. A file that no run has anything for is left out."""
    (presets,) = connection.read(PRESETS)
    texts = {}
    for name, query in library().items():
        if name not in _NEEDS:
            texts[name] = query.text
        elif presets[own := _NEEDS[name]] is not None:
            texts[name] = _renamed(_renamed(query.text, "run", own), "id", "generated")
    return texts


def _renamed(text: str, parameter: str, name: str) -> str:
    return text.replace(f"${parameter}", f"${name}").replace(
        f":param {parameter} ", f":param {name} "
    )
