"""What a version consists of: its tables, and the statements that find and delete its parts."""

from collections.abc import Collection

from patterngraph.store.legacy.properties import has_column
from patterngraph.store.transactions.tables import Listing, Shape, plain
from patterngraph.tables import Row
lazy from patterngraph.sequences.case_table import COLUMNS, free_names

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


def attribute_properties(names: Collection[str]) -> dict[str, str]:
    """The property of `Sequence` that each attribute is."""

    return free_names(names, ["key", "id", "name", "items", "starts", "times", *COLUMNS])


def version_shape(version: Row) -> Shape:

    of_cases = [name for name in COLUMNS if has_column(version, name)]
    sequences = plain("id", "items", "starts", "times", *of_cases)
    if attributes := [*attribute_properties(version.get("attributes", ())).values()]:
        sequences["attributes"] = "[name IN $names | node[name]]"
    shape = {
        "items": Listing(
            _ITEMS, {"name": "endNode(node).name"} | plain("number"), version["items"]
        ),
        "sequences": Listing(_SEQUENCES, sequences, version["sequences"], attributes),
    }
    if version["awaited_digest"]:
        shape["awaited"] = Listing(_AWAITED, plain("position", "awaiting", "awaited"))
    return shape
