"""What is ours on each kind of node. Any other label, property or relationship is a user's."""

from collections.abc import Collection
from dataclasses import fields

from patterngraph.sequences.conventions import Conventions
from patterngraph.store.property_names import OF_INTERVALS, attribute_properties
from patterngraph.store.shapes import pathways, run
from patterngraph.tables import Row
lazy from patterngraph.sequences.case_table import COLUMNS

_CONTRAST = "class_supports class contrast p_value"


def _kind(labels: str, properties: str, types: str, more: Collection[str] = ()) -> Row:
    return {
        "labels": ["PatternGraph", "Draft", *labels.split()],
        "properties": ["key", "name", *properties.split(), *more],
        "types": types.split(),
    }


DATASET = _kind("Dataset", "uid", "CURRENT HAS_VERSION HAS_RUN HAS_SPARE")
ITEM = _kind("Item", "", "HAS_ITEM")
RUN = _kind(
    "Run",
    "uid revision created kind min_support support_asked patterns concepts summary release options "
    "classes class_sizes shaping has_predicates pathways rounds links findings",
    "HAS_RUN MINED_FROM MINED HAS_CONCEPT HAS_PATHWAY HAS_GENERATOR HAS_ALPHABET HAS_CHECK "
    "HAS_STATE HAS_SYMBOL HAS_RULES HAS_RETIRED HAS_FINDING",
)
PATTERN = _kind(
    "Pattern ClosedSequence Maximal Generator Retired",
    "id support items starts position sequences window at_start probability maximal retired "
    + _CONTRAST,
    "MINED HAS_PATTERN HAS_GENERATOR GENERATES HAS_RETIRED",
)
CONCEPT = _kind(
    "Concept PartialOrder ValidPair Retired",
    f"id support size paths position retired {_CONTRAST}",
    "HAS_CONCEPT HAS_PREDECESSOR HAS_PATTERN HAS_VERTEX ADMITS GENERATES IMPLIES HAS_RETIRED",
)
PATHWAY = _kind(
    "Pathway PartialOrder Retired",
    "size position retired",
    "HAS_PATHWAY HAS_VERTEX HAS_RETIRED",
    pathways.PROPERTIES,
)
VERTEX = _kind(
    "Vertex", "items position reached", "HAS_VERTEX PRECEDES", pathways.WAIT + pathways.WORK
)
STATE = _kind("State", "round position role emits_as emissions", "HAS_STATE TRANSITION EMITS")
SYMBOL = _kind("Symbol", "position item", "HAS_SYMBOL EMITS")
FINDING = _kind("Finding", "", "HAS_FINDING", run.FINDING)
RULE = _kind("Rule", "position premise conclusion support lift", "HAS_RULE IMPLIES")


def sequence_kind(version: Row) -> Row:
    attributes = attribute_properties(version.get("attributes", ())).values()
    return _kind(
        "Sequence", "id items starts times", "HAS_SEQUENCE", [*OF_INTERVALS, *COLUMNS, *attributes]
    )


def version_kind() -> Row:
    return _kind(
        "Version",
        "uid number created digest awaited_digest bare_digest sequences total_weight items "
        "itemsets has_case_ids has_times time_unit attributes attribute_types is_shaped unfinished "
        "has_intervals",
        "CURRENT HAS_VERSION MINED_FROM HAS_SEQUENCE HAS_ITEM",
        [*(field.name for field in fields(Conventions)), *(f"has_{name}s" for name in COLUMNS)],
    )


# Cypher expressions. `node` names a variable, and `kind` a parameter that has one of the above.


def their_labels(node: str, kind: str = "$kind") -> str:
    return f"[label IN labels({node}) WHERE NOT label IN {kind}.labels]"


def their_properties(node: str, kind: str = "$kind") -> str:
    return f"[name IN keys({node}) WHERE NOT name IN {kind}.properties]"


def is_marked(node: str, kind: str = "$kind") -> str:
    """Whether a user has put a label or a property on it."""
    return f"(size({their_labels(node, kind)} + {their_properties(node, kind)}) > 0)"


def is_structure(kind: str = "$kind") -> str:
    """Whether `link`, which leads to `other`, is part of a version or run."""
    return f"(type(link) IN {kind}.types AND other:PatternGraph)"


def has_additions(node: str, kind: str = "$kind") -> str:
    """Whether a user has put anything on it. What `link` made has the property `patterngraph`."""
    return f"""({is_marked(node, kind)} OR EXISTS {{
      ({node})-[link]-(other) WHERE NOT {is_structure(kind)} AND link.patterngraph IS NULL }})"""
