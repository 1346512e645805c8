"""What a database holds, as another program would see it."""

import json
from collections import Counter

_NODES = "MATCH (n) RETURN collect([elementId(n), labels(n), properties(n)])"
_LINKS = "MATCH (a)-[r]->(b) RETURN collect([elementId(a), type(r), properties(r), elementId(b)])"


def dump(cypher):
    """Every node and relationship. A relationship names its ends by their positions."""
    nodes = cypher(_NODES)[0][0]
    position = {node[0]: number for number, node in enumerate(nodes)}
    links = [
        [position[a], type, values, position[b]] for a, type, values, b in cypher(_LINKS)[0][0]
    ]
    return {"nodes": [[sorted(labels), values] for _, labels, values in nodes], "links": links}


def content(cypher, ignored=("created", "retired")):
    """The whole graph, less its random keys, in a form that is equal for equal graphs."""
    graph, ignored = dump(cypher), {"key", "uid", "revision", "changed", *ignored}

    def text(*parts):
        return json.dumps(parts, sort_keys=True, default=str)

    own = [
        text(labels, {k: v for k, v in values.items() if k not in ignored})
        for labels, values in graph["nodes"]
    ]
    names = list(own)
    for a, type, _, b in graph["links"]:  # these nodes are told apart by their concept
        if type == "HAS_VERTEX":
            names[b] += own[a]
        elif type == "ADMITS":
            names[a] += own[b]
    links = ((names[a], text(type, values), names[b]) for a, type, values, b in graph["links"])
    return Counter(name for name in names if '"Repository"' not in name) + Counter(links)


def wipe(cypher):
    while cypher("MATCH (node) WITH node LIMIT 20000 DETACH DELETE node RETURN count(*)")[0][0]:
        pass
