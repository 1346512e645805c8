"""What a version consists of: its tables, and the statements that find and delete its parts."""

from patterngraph.store.legacy.properties import has_column
from patterngraph.store.property_names import OF_INTERVALS, attribute_properties
from patterngraph.store.transactions.tables import Listing, Shape, plain
from patterngraph.tables import Row
lazy from patterngraph.sequences.case_table import COLUMNS

MEMBERS = "HAS_SEQUENCE|HAS_ITEM"
ITEMS_AMONG = """
MATCH (:PatternGraph {key: $uid})-[:HAS_ITEM]->(item:PatternGraph) WHERE item.name IN $items
RETURN item.name AS name
"""
# A later version may share these, so the draft is locked and must then still be there.
DELETE_MEMBERS = f"""
MATCH (draft:PatternGraph {{key: $draft}}) SET draft.name = 'rubbish'
WITH count(*) AS _
MATCH (:PatternGraph {{key: $draft}})
<rows> MATCH (node:PatternGraph {{key: key}})
OPTIONAL MATCH (node)<-[link:{MEMBERS}]-({{key: $draft}})
DELETE link
WITH node WHERE NOT EXISTS {{ (node)<-[:{MEMBERS}]-(:PatternGraph) }}
DETACH DELETE node
"""
_ITEMS = "MATCH (root)-[node:HAS_ITEM]->(:PatternGraph)"
_AWAITED = "MATCH (root)-[node:HAS_SEQUENCE]->() WHERE node.awaiting IS NOT NULL"
_SEQUENCES = (
    "MATCH (root)-[link:HAS_SEQUENCE]->(node:PatternGraph) WITH node ORDER BY link.position"
)
_SOME_AWAITED = """UNWIND $keys AS key
MATCH (:PatternGraph {key: key})<-[node:HAS_SEQUENCE]-(holder)
WHERE holder = root AND node.awaiting IS NOT NULL"""
_SOME_SEQUENCES = "UNWIND $keys AS key MATCH (node:PatternGraph {key: key})"


def key_prefix(id: str) -> str:
    """A sequence's key is its dataset's uid, then this, and then a colon and its hash."""
    return f"s{id[:100]}"


def version_shape(version: Row, keys: list[str] | None = None) -> Shape:
    """With `keys`, it has only those sequences."""
    of_cases = [name for name in COLUMNS if has_column(version, name)]
    columns = plain("id", "items", "starts", "times", *of_cases)
    if version.get("has_intervals"):
        columns |= plain(*OF_INTERVALS)
    if attributes := [*attribute_properties(version.get("attributes", ())).values()]:
        columns["attributes"] = "[name IN $names | node[name]]"
    given, items = {"names": attributes, "keys": keys}, {"name": "endNode(node).name"}
    shape = {"items": Listing(_ITEMS, items | plain("number"), version["items"])}
    if keys is None:
        shape["sequences"] = Listing(_SEQUENCES, columns, version["sequences"], given)
    else:
        shape["sequences"] = Listing(_SOME_SEQUENCES, columns, len(keys), given)
    if version["awaited_digest"]:
        finding = _AWAITED if keys is None else _SOME_AWAITED
        shape["awaited"] = Listing(finding, plain("position", "awaiting", "awaited"), None, given)
    return shape
