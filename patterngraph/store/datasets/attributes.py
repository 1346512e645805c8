"""The attributes of cases as properties of `Sequence`, each with its own type.

A version lists their names as `attributes`, and their types as `attribute_types`.
"""

from collections.abc import Callable, Sequence
from datetime import date, datetime
from typing import Any

from patterngraph.sequences.case_table import CaseTable
from patterngraph.tables import Row

_TYPES = {str: "text", int: "integer", float: "float", bool: "boolean"}
_TYPES |= {date: "date", datetime: "datetime"}
# Neo4j gives its own classes for times, and a backup has their text.
_READERS: dict[str, Callable[[Any], Any]] = {
    "text": str,
    "integer": int,
    "float": float,
    "boolean": bool,
    "date": lambda value: date.fromisoformat(str(value)),
    "datetime": lambda value: datetime.fromisoformat(str(value)),
}


def type_of(values: Sequence[Any]) -> str | None:
    return next((_TYPES[type(value)] for value in values if value is not None), None)


def describe_attributes(attributes: CaseTable) -> Row:
    """Properties for the version."""
    types = [type_of(values) or "text" for values in attributes.values()]
    return {"attributes": [*attributes], "attribute_types": types} if attributes else {}


def attributes_of(version: Row, rows: Sequence[Sequence[Any]]) -> CaseTable:
    """From the values that each case has for the version's attributes."""
    described = zip(version.get("attributes", ()), version.get("attribute_types", ()), strict=True)
    return {
        name: [None if row[number] is None else _READERS[type](row[number]) for row in rows]
        for number, (name, type) in enumerate(described)
    }
