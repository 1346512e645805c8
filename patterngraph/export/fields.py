"""The fields of a concept's or a pattern's record, in their order, and those of a rule."""

from collections.abc import Collection
from typing import NamedTuple


class Field(NamedTuple):
    type: type  # of the innermost values. A `dict` maps each class to a count.
    depth: int = 0  # how many lists they are nested in
    trait: str | None = None  # what a run or an export must have for the field to be there


FIELDS = {
    "id": Field(str, 0, "concepts"),
    "pattern": Field(str, 2, "patterns"),
    "support": Field(int),
    "valid_pair": Field(bool, 0, "concepts"),
    "probability": Field(float, 0, "model"),
    "maximal": Field(bool, 0, "model"),
    "sequences": Field(str, 1, "sequences"),
    "predecessors": Field(str, 1, "concepts"),
    "patterns": Field(str, 3, "concepts"),
    "vertices": Field(str, 2, "concepts"),
    "edges": Field(int, 2, "concepts"),
    "selectors": Field(str, 3, "predicates"),
    "placements": Field(str, 1, "predicates"),
    "generators": Field(str, 3, "generators"),
    "class_supports": Field(dict, 0, "classes"),
    "class": Field(str, 0, "classes"),
    "p_value": Field(float, 0, "classes"),
}
RULE_FIELDS = {
    "kind": Field(str),
    "support": Field(int),
    "confidence": Field(float),
    "lift": Field(float),
    "concept": Field(str),
    "if": Field(str, 3),
    "then": Field(str, 3),
}


def fields_with(traits: Collection[str | None]) -> list[str]:
    """
    >>> fields_with([None, "patterns", "model"])
    ['pattern', 'support', 'probability', 'maximal']
    """
    return [name for name, field in FIELDS.items() if field.trait in traits]


def traits_of(kind: str, has_predicates: bool, has_classes: bool) -> set[str | None]:
    """Those of every record of a run."""
    traits = {"model": kind == "hmm", "predicates": has_predicates, "classes": has_classes}
    own = (trait for trait, is_there in traits.items() if is_there)
    return {None, "concepts" if kind == "orders" else "patterns", *own}
