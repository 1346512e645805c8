"""Finding the node that stands for each case, by an id that may be text or a number."""

import re
from collections import defaultdict
from collections.abc import Iterable, Sequence
from typing import Any, NamedTuple

from patterngraph.store.changes.drafts import Change
from patterngraph.tables import Row

_NUMBER = re.compile(r"[+-]?[0-9]{1,19}(\.[0-9]{1,19})?")
_COLUMNS = "RETURN collect(elementId(node)) AS elements, collect(node[$property]) AS ids"
_THEIRS = f"""
MATCH (node:$($label)) WHERE NOT node:PatternGraph AND node[$property] IN $ids
{_COLUMNS}
"""
_OURS = f"MATCH (:PatternGraph {{key: $version}})-[:HAS_SEQUENCE]->(node:PatternGraph) {_COLUMNS}"
_EXAMPLES = """
CALL () { MATCH (node:$($label)) WHERE NOT node:PatternGraph RETURN node LIMIT 1000 }
RETURN count(node) AS count, collect(node[$property])[..3] AS ids,
  head(collect(keys(node))) AS names
"""


class Target(NamedTuple):
    """The nodes with a label, by one of their properties. With no label, our own sequences."""

    label: str = ""
    property: str = "id"

    def __str__(self) -> str:
        return f"{self.label or 'PatternGraph:Sequence'}.{self.property}"


class Nodes(NamedTuple):
    target: Target
    of_case: dict[str, list[str]]  # element ids
    ids: dict[str, Any]  # the value of the property, by element id
    unmatched: list[str]  # cases


def find_nodes(
    change: Change, target: Target, version: str, cases: Sequence[str], is_cut: bool
) -> Nodes:
    """The pieces of a stream that was cut, such as its sessions, all belong to its node."""
    is_cut = is_cut and bool(target.label)
    names = [case.rpartition("#")[0] for case in cases] if is_cut else cases
    if target.label:
        name_of: dict[Any, str] = {name: name for name in names} | _numbers({*names})
        (found,) = change.ask(_THEIRS, ids=[*name_of], **target._asdict())
        owners = [name_of[id] for id in found["ids"]]
    else:
        (found,) = change.ask(_OURS, version=version, property=target.property)
        owners = found["ids"]
    of_name = defaultdict(list)
    for element, name in zip(found["elements"], owners, strict=True):
        of_name[name].append(element)
    of_case = {
        case: of_name[name] for case, name in zip(cases, names, strict=True) if name in of_name
    }
    ids = dict(zip(found["elements"], found["ids"], strict=True))
    return Nodes(target, of_case, ids, [case for case in cases if case not in of_case])


def examples(change: Change, target: Target) -> Row:
    """A `count` of some nodes with the label, a few of their `ids`, and one's property `names`."""
    return change.ask(_EXAMPLES, **target._asdict())[0]


def _numbers(names: Iterable[str]) -> dict[Any, str]:
    """The id that each number stands for. Of several spellings, only the plainest counts.

    >>> _numbers(["7", "007", "08", "1.0", "09", "009", "x"])
    {7: '7', 8: '08', 1: '1.0'}
    """
    spellings = defaultdict(list)
    for name in filter(_NUMBER.fullmatch, names):
        whole, _, fraction = name.partition(".")
        number = float(name) if fraction.strip("0") else int(whole)
        if abs(number) < 2**63:
            spellings[number].append(name)
    return {
        number: own[0] if len(own) == 1 else str(number)
        for number, own in spellings.items()
        if len(own) == 1 or str(number) in own
    }
