"""Backups of format 1, which list nodes and relationships, as the tables of later formats."""

import json
from collections import defaultdict
from collections.abc import Iterable, Iterator
from itertools import islice
from operator import itemgetter
from typing import Any

from patterngraph.sequences.predicates import ANYWHERE, AT_START
from patterngraph.store.transactions.tables import PAGE, Columns, Shape, Source
from patterngraph.tables import Row

_LABELS = {"Item", "Sequence", "Pattern", "ClosedSequence", "Maximal", "Generator", "Alphabet"}
_LABELS |= {"Concept", "ValidPair", "PartialOrder", "State", "Symbol", "Rule"}


def translated(sections: list[tuple[Row, list[bytes]]], shape: Shape) -> Source:
    tables = _tables(sections)

    def pages(name: str) -> Iterator[Columns]:
        rows = iter(tables[name])
        while page := list(islice(rows, PAGE)):
            yield {column: [row.get(column) for row in page] for column in shape[name].columns}

    return pages


def _tables(sections: list[tuple[Row, list[bytes]]]) -> dict[str, Iterable[Row]]:
    """A line has a node's key and properties and those of the link to it, or a node's links."""
    nodes: dict[str, dict[str, Row]] = defaultdict(dict)
    lines_of: dict[str, list[bytes]] = defaultdict(list)
    for heading, lines in sections:
        if "members" not in heading:
            lines_of[heading.get("links") or min(heading)] = lines
            continue
        if not _LABELS.issuperset(heading["labels"]):
            raise ValueError("a label is unknown")
        is_valid = {"is_valid": "ValidPair" in heading["labels"]}
        for key, node, link in map(json.loads, lines):
            nodes[heading["members"]][key] = node | link | is_valid

    def links(type: str, members: str) -> Iterator[tuple[Row, str, Row]]:
        for source, ends in map(json.loads, lines_of[type]):
            yield from ((nodes[members][source], target, link) for target, link in ends)

    def in_order(members: str) -> list[Row]:
        return sorted(nodes[members].values(), key=itemgetter("position"))

    patterns, concepts, states = nodes["MINED"], nodes["HAS_CONCEPT"], nodes["HAS_STATE"]
    for pattern in patterns.values():
        pattern["placement"] = (
            AT_START if "at_start" in pattern else pattern.get("window", ANYWHERE)
        )
    for concept in concepts.values():
        concept.update(intent=[], selectors=[], predecessors=[])
    for concept, key, link in links("HAS_PATTERN", "HAS_CONCEPT"):
        concept["intent"].append(patterns[key]["position"])
        if "selector" in link:
            concept["selectors"].append(patterns[key]["position"])
    for concept, key, _ in links("HAS_PREDECESSOR", "HAS_CONCEPT"):
        concept["predecessors"].append(concepts[key]["position"])
    for generator, key, link in links("GENERATES", "HAS_GENERATOR"):
        generator.update(position=link["position"], generated=concepts[key]["position"])
    for state in states.values():
        state["sources"] = []
    for state, key, link in links("TRANSITION", "HAS_STATE"):
        states[key]["sources"].append([state["position"], link["probability"]])
    for rule, key, _ in links("IMPLIES", "HAS_RULE"):
        rule["concept"] = key
    orders = sorted(lines_of["orders"], key=lambda line: concepts[json.loads(line)[0]]["position"])
    return {
        "items": nodes["HAS_ITEM"].values(),
        "sequences": in_order("HAS_SEQUENCE"),
        "awaited": [row for row in in_order("HAS_SEQUENCE") if "awaiting" in row],
        "patterns": in_order("MINED"),
        "concepts": in_order("HAS_CONCEPT"),
        "orders": map(_order, orders),
        "generators": in_order("HAS_GENERATOR"),
        "states": sorted(states.values(), key=itemgetter("round", "position")),
        "rules": in_order("HAS_RULE"),
    }


def _order(line: bytes) -> Row:
    _, labels, edges, _ = json.loads(line)  # a label is a caption and then items
    vertices: list[Any] = [[position, label[1:], []] for position, label in enumerate(labels)]
    for earlier, later in edges:
        vertices[earlier][2].append(later)
    return {"vertices": vertices}
