"""What users have added to a run, when another result replaces it.

A concept, pathway or pattern that is still in the result keeps its additions. One that is not
stays with the run as retired, until it is in a result again or has lost its additions.
"""

from collections.abc import Collection

from patterngraph.progress import counted, warn
from patterngraph.store.catalog import unfollow
from patterngraph.store.changes.additions import graft, pass_on
from patterngraph.store.changes.drafts import Change
from patterngraph.store.shapes import kinds
from patterngraph.store.shapes.kinds import has_additions, is_marked, is_structure

MANY = 50  # relationships. Moving more costs more than moving the node's own.
NAMED = 5  # retired nodes, in a message
_KINDS = {"Pathway": kinds.PATHWAY, "Concept": kinds.CONCEPT, "Pattern": kinds.PATTERN}
_HELD = "MINED|HAS_GENERATOR|HAS_CONCEPT|HAS_PATHWAY|HAS_RETIRED"

_FIND = f"""
MATCH (:PatternGraph {{key: $old}})-[:{_HELD}]->(node:PatternGraph&<label>)
WITH DISTINCT node
WITH node, [(node)-[:HAS_VERTEX]->(vertex:PatternGraph)
  WHERE {has_additions("vertex", "$vertex")} | vertex] AS vertices
WHERE size(vertices) > 0 OR {is_marked("node")} OR node.id IN $named
  OR EXISTS {{ (node)-[link]-(other) WHERE NOT {is_structure()} }}
OPTIONAL MATCH (twin:PatternGraph {{key: $uid + node.id}})
RETURN node.id AS id, elementId(node) AS old, elementId(twin) AS new, node:Retired AS was_retired,
  COUNT {{ (node)--() }} - COUNT {{ (twin)--() }} AS surplus,
  CASE WHEN twin IS NULL
    THEN size(vertices) > 0 OR node.id IN $named OR {has_additions("node")} END AS is_wanted,
  [vertex IN vertices | [elementId(vertex), head([(twin)-[:HAS_VERTEX]->(same:PatternGraph)
    WHERE same.position = vertex.position AND same.items = vertex.items | elementId(same)])]]
    AS vertices
ORDER BY node.support DESC, id
"""
# Its links to what goes are cleared with that. Its sequences were those of another version.
_RETIRE = f"""
MATCH (run:PatternGraph {{key: $run}})
UNWIND $nodes AS id MATCH (node) WHERE elementId(node) = id
CALL (node) {{ MATCH (node)<-[link:{_HELD}]-(:PatternGraph) DELETE link }}
CALL (node) {{ MATCH (node)<-[:ADMITS]-(check:PatternGraph) DETACH DELETE check }}
CALL (node) {{
  MATCH (node)-[link:HAS_PREDECESSOR|HAS_PATTERN|GENERATES]->(:PatternGraph) DELETE link
}}
SET node:Retired, node.key = run.uid + 'retired ' + node.id,
  node.retired = coalesce(node.retired, datetime())
REMOVE node.position, node.sequences
CREATE (run)-[:HAS_RETIRED]->(node)
"""
_RUNS = """
MATCH (old:PatternGraph {key: $old}), (new:PatternGraph {key: $run})
RETURN [elementId(old), elementId(new)] AS pair
"""


def keep_additions(change: Change, old: str, uid: str, name: str, named: Collection[str]) -> None:
    """The draft `old` has what the run no longer has. The concepts `named` count as added to."""
    run, retired = f"run:{name}", []
    for label, kind in _KINDS.items():
        given = {"old": old, "uid": uid, "named": [*named], "kind": kind, "vertex": kinds.VERTEX}
        found = change.ask(_FIND.replace("<label>", label), **given)
        staying = [row for row in found if row["new"]]
        vertices = [pair for row in staying for pair in row["vertices"] if pair[1]]
        pass_on(change, vertices, kinds.VERTEX)
        pass_on(change, [[r["old"], r["new"]] for r in staying if r["surplus"] <= MANY], kind)
        graft(change, [[r["old"], r["new"]] for r in staying if r["surplus"] > MANY], kind)
        if leaving := [row for row in found if row["is_wanted"]]:
            change.publish(_RETIRE, run=run, nodes=[row["old"] for row in leaving])
        retired += [f"{label.lower()} {row['id']}" for row in leaving if not row["was_retired"]]
    pass_on(change, [row["pair"] for row in change.ask(_RUNS, old=old, run=run)], kinds.RUN)
    unfollow(change, old)
    if retired:
        more = f" and {len(retired) - NAMED:,} more" if len(retired) > NAMED else ""
        warn(
            f"Run {name!r} no longer has {counted(len(retired), 'node')} that somebody has added "
            f"to or linked: {', '.join(retired[:NAMED])}{more}. Each is kept with the label "
            "Retired, and the query `retired` lists them."
        )
