"""What users have added to a sequence passes to the node that its case has in the next version."""

from patterngraph.store.changes.additions import pass_on
from patterngraph.store.changes.drafts import Change
from patterngraph.store.shapes.kinds import has_additions, sequence_kind
from patterngraph.tables import Row

_VERSION = """
MATCH (dataset:PatternGraph)-[:HAS_VERSION]->(version:PatternGraph {key: $uid})
RETURN dataset.uid AS family, properties(version) AS version
"""
_ALL = "MATCH (:PatternGraph {key: $old})-[:HAS_SEQUENCE]->(node:PatternGraph)"
_LISTED = "UNWIND $keys AS key MATCH (node:PatternGraph {key: key})"
_PAIRS = f"""
WITH node WHERE {has_additions("node")} AND NOT EXISTS {{
  (node)<-[:HAS_SEQUENCE]-(holder)
  WHERE holder.key = $uid OR EXISTS {{ (holder)<-[:CURRENT]-() }} }}
MATCH (twin:PatternGraph) WHERE twin.key STARTS WITH $family + 's' + left(node.id, 100) + ':'
  AND twin.id = node.id
MATCH (twin)<-[:HAS_SEQUENCE]-(holder) WHERE holder.key = $uid
RETURN collect([elementId(node), elementId(twin)]) AS pairs
"""


def keep_for_cases(change: Change, old: Row, uid: str, keys: list[str] | None = None) -> None:
    """From the version `old`, or only its sequences with the `keys`, to the version `uid`."""
    (new,) = change.ask(_VERSION, uid=uid)
    if not (old["has_case_ids"] and new["version"]["has_case_ids"]):
        return
    kind = sequence_kind(old)
    kind["properties"] += sequence_kind(new["version"])["properties"]
    given = {"old": old["uid"], "uid": uid, "keys": keys, "family": new["family"], "kind": kind}
    (found,) = change.ask((_ALL if keys is None else _LISTED) + _PAIRS, **given)
    pass_on(change, found["pairs"], kind, with_follows=False)
