"""Passing what users have put on a node to the node that takes its place."""

from patterngraph.store.changes.drafts import Change
from patterngraph.store.shapes.kinds import is_structure, their_labels, their_properties
from patterngraph.tables import Row

# Nodes are named by their element ids, which hold within the change's last transaction.
_PAIRS = """
UNWIND $pairs AS pair
MATCH (old) WHERE elementId(old) = pair[0]
MATCH (new) WHERE elementId(new) = pair[1]
"""
# The old node loses them first, since a user's constraint may allow only one node to have them.
_PASS_MARKS = f"""{_PAIRS}
WITH old, new, {their_labels("old")} AS labels,
  [name IN {their_properties("old")} | [name, old[name]]] AS properties
REMOVE old:$(labels)
FOREACH (property IN properties | REMOVE old[property[0]] SET new[property[0]] = property[1])
SET new:$(labels)
"""
_TURN_OUTGOING = f"""{_PAIRS}
MATCH (old)-[link]->(other) WHERE <condition>
CREATE (new)-[copy:$(type(link))]->(other) SET copy = properties(link) DELETE link
"""
_TURN_INCOMING = f"""{_PAIRS}
MATCH (old)<-[link]-(other) WHERE <condition>
CREATE (new)<-[copy:$(type(link))]-(other) SET copy = properties(link) DELETE link
"""
_STRIP = f"""{_PAIRS}
CALL (old) {{ MATCH (old)-[:HAS_VERTEX|ADMITS]-(part:PatternGraph) DETACH DELETE part }}
CALL (old) {{ MATCH (old)-[link]-(other) WHERE {is_structure()} DELETE link }}
"""
_TAKE_PLACE = f"""{_PAIRS}
WITH old, new, labels(new) AS labels, properties(new) AS properties,
  [label IN labels(old) WHERE NOT label IN labels(new)] AS outdated
SET new = {{}}
REMOVE old:$(outdated)
SET old = properties, old:$(labels)
DELETE new
"""

Pairs = list[list[str]]  # an old node and a new one


def pass_on(change: Change, pairs: Pairs, kind: Row, with_follows: bool = True) -> None:
    """`with_follows` also moves the relationships that `link` made."""
    if pairs:
        change.publish(_PASS_MARKS, pairs=pairs, kind=kind)
        made_by = "true" if with_follows else "link.patterngraph IS NULL"
        _turn_links(change, pairs, kind, f"NOT {is_structure()} AND {made_by}")


def graft(change: Change, pairs: Pairs, kind: Row) -> None:
    """The same outcome, for nodes with very many relationships: the old one becomes the new one."""
    if pairs:
        change.publish(_PASS_MARKS, pairs=pairs, kind=kind)
        change.publish(_STRIP, pairs=pairs, kind=kind)
        _turn_links(change, [[new, old] for old, new in pairs], kind, "true")
        change.publish(_TAKE_PLACE, pairs=pairs)


def _turn_links(change: Change, pairs: Pairs, kind: Row, condition: str) -> None:
    for statement in (_TURN_OUTGOING, _TURN_INCOMING):
        change.publish(statement.replace("<condition>", condition), pairs=pairs, kind=kind)
