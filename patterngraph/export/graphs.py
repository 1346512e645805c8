"""A run's lattice and partial orders as one graph, in GraphML or DOT."""

import json
from collections.abc import Iterable
from functools import lru_cache
from html import escape
from typing import Any, BinaryIO

from patterngraph.export.fields import FIELDS, fields_with
from patterngraph.export.records import Records
from patterngraph.pipeline.result import Result
from patterngraph.sequences.notation import visible
from patterngraph.sequences.predicates import caption_of, limits_of, remarks

_TYPES = {int: "long", bool: "boolean", float: "double"}  # all else is text, and lists are JSON
_OF_CONCEPT = [
    name
    for name in fields_with([None, "concepts", "sequences", "predicates", "generators", "classes"])
    if name not in ("id", "predecessors", "vertices", "edges")  # these become the graph itself
]
_KEYS = {
    "node": dict.fromkeys(("kind", "label", "items", "concept"), "string")
    | {name: _TYPES.get(FIELDS[name].type, "string") for name in _OF_CONCEPT},
    "edge": {"type": "string"},
}


def write_graphml(result: Result, file: BinaryIO, with_sequences: bool | None) -> None:
    """The nodes and relationships that Neo4j has for concepts and vertices. Lists are JSON."""
    file.write(b'<?xml version="1.0" encoding="UTF-8"?>\n')
    file.write(b'<graphml xmlns="http://graphml.graphdrawing.org/xmlns">\n')
    for owner, keys in _KEYS.items():
        for name, type in keys.items():
            key = f'<key id="{name}" for="{owner}" attr.name="{name}" attr.type="{type}"/>\n'
            file.write(key.encode())
    file.write(b'<graph edgedefault="directed">\n')
    for row in Records(result, with_sequences):
        file.write("".join(_graphml_elements(row)).encode())
    file.write(b"</graph>\n</graphml>\n")


def _graphml_elements(row: dict[str, Any]) -> list[str]:
    def edges(type: str, pairs: Iterable[tuple[str, str]]) -> list[str]:
        end = f'"><data key="type">{type}</data></edge>\n'
        return [f'<edge source="{source}" target="{target}{end}' for source, target in pairs]

    id, fields = row["id"], {name: row[name] for name in _OF_CONCEPT if name in row}
    ids, owner = [f"{id}.{number}" for number in range(len(row["vertices"]))], _data(concept=id)
    return [
        f'<node id="{id}">{_data(kind="Concept", label=caption_of(row), **fields)}</node>\n',
        *edges("HAS_PREDECESSOR", [(id, other) for other in row["predecessors"]]),
        *(
            f'<node id="{own}">{_vertex_data(*items)}{owner}</node>\n'
            for own, items in zip(ids, row["vertices"], strict=True)
        ),
        *edges("HAS_VERTEX", [(id, own) for own in ids]),
        *edges("PRECEDES", [(ids[earlier], ids[later]) for earlier, later in row["edges"]]),
    ]


def _data(**values: Any) -> str:
    texts = (
        v if isinstance(v, str) else json.dumps(v, ensure_ascii=False) for v in values.values()
    )
    return "".join(
        f'<data key="{key}">{escape(visible(text), quote=False)}</data>'
        for key, text in zip(values, texts, strict=True)
    )


@lru_cache(maxsize=4096)
def _vertex_data(*items: str) -> str:
    return _data(kind="Vertex", label=", ".join(items), items=items)


def write_dot(result: Result, file: BinaryIO, with_sequences: bool | None) -> None:
    """A cluster for each partial order, and a dashed edge from it to each predecessor."""
    file.write(b"digraph {\ncompound=true\nnode [shape=box style=rounded]\n")
    last_vertex = {}
    for row in Records(result, with_sequences=False):
        id = row["id"]
        last_vertex[id] = f"{id}_{len(row['vertices']) - 1}"
        title = [id, f"support {row['support']}", *remarks(limits_of(row))]
        lines = [f"subgraph cluster_{id} {{\nlabel={_dot_label(title)}"]
        lines += (
            f"{id}_{n} [label={_dot_label(items)}]" for n, items in enumerate(row["vertices"])
        )
        lines += (f"{id}_{earlier} -> {id}_{later}" for earlier, later in row["edges"])
        lines.append("}")
        lines += (  # written from the predecessor, so that the general ones are drawn above
            f"{last_vertex[other]} -> {id}_0 "
            f"[ltail=cluster_{other} lhead=cluster_{id} style=dashed dir=back minlen=2]"
            for other in row["predecessors"]
        )
        file.write("\n".join([*lines, ""]).encode())
    file.write(b"}\n")


def _dot_label(items: list[str]) -> str:
    """Graphviz reads both backslash escapes and HTML entities in a quoted label."""
    escapes = str.maketrans({"\\": "\\\\", '"': '\\"', "&": "&amp;"})
    return '"' + "\\n".join(visible(item).translate(escapes) for item in items) + '"'
