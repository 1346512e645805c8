"""The smallest graph whose paths are exactly the patterns of an intent.

The patterns go into a trie, and then vertices with the same label and the same successors become
one. Neither step adds a path, so neither needs a check.
"""

from typing import NamedTuple

import numpy as np

from patterngraph.compiled import NONE, Array, inlined, mix, signed
from patterngraph.ragged import Ragged, equal, prefetch_rows, row_of

# A vertex's targets are the first `degree` from `first` in an array of targets.
VERTEX = np.dtype([(field, np.int32) for field in ("label", "first", "degree", "merged", "ring")])
# A vertex of the trie that may still get successors. Those that it has are on `pending`.
OPEN = np.dtype([("label", np.int32), ("first", np.int32)])


class Graph(NamedTuple):
    """Vertices are numbered from the sinks, so every edge leads to a lower number.

    The last vertex is no part of the order: it has no label, and its targets are the sources.
    Merged vertices form a `ring`, and `merged` names the one that stands for them all.
    """

    vertices: Array
    targets: Array
    path: Array
    pending: Array
    table: Array

    @staticmethod
    def sized(n_positions: int) -> Graph:
        size = n_positions + 1
        return Graph(
            vertices=np.empty(size, VERTEX),
            targets=np.empty(size, np.int32),
            path=np.empty(size, OPEN),
            pending=np.empty(size, np.int32),
            table=np.empty(4 * size, np.int32),
        )


@inlined
def share_ends(words: Ragged, intent: Array, graph: Graph) -> int:
    """Build the graph of some sorted rows of labels. Returns the number of its last vertex."""
    n_positions, n_slots = 1, 2
    prefetch_rows(words, intent)
    for pattern in intent:
        n_positions += len(row_of(words, pattern))
    while n_slots < 2 * n_positions:
        n_slots *= 2
    table = graph.table[:n_slots]
    for slot in range(n_slots):
        table[slot] = -1

    graph.path[0].label, graph.path[0].first = -1, 0
    depth, n_pending, n_vertices = 1, 0, 0
    for number in range(len(intent) + 1):
        word = row_of(words, intent[min(number, len(intent) - 1)])
        kept = 0  # after the last word every vertex is closed
        if number < len(intent):
            kept = 1
            while kept < depth and graph.path[kept].label == word[kept - 1]:
                kept += 1
        while depth > kept:
            depth -= 1
            closing = graph.path[depth]
            targets = graph.pending[closing.first : n_pending]
            vertex = _find_or_add(graph, table, closing.label, targets, n_vertices)
            n_vertices = max(n_vertices, vertex + 1)
            graph.pending[closing.first] = vertex
            n_pending = closing.first + 1
        while 0 < depth <= len(word):
            graph.path[depth].label, graph.path[depth].first = word[depth - 1], n_pending
            depth += 1
    return n_vertices - 1


@inlined
def _find_or_add(graph: Graph, table: Array, label: int, targets: Array, n_vertices: int) -> int:
    code = mix(NONE, label)
    for target in targets:
        code = mix(code, target)
    slot = signed(code) & (len(table) - 1)
    while table[slot] >= 0:
        other = graph.vertices[table[slot]]
        if other.label == label and equal(graph.targets[other.first :][: other.degree], targets):
            return signed(table[slot])
        slot = (slot + 1) & (len(table) - 1)
    vertex = graph.vertices[n_vertices]
    vertex.label, vertex.degree, vertex.first = label, len(targets), 0
    vertex.merged = vertex.ring = table[slot] = n_vertices
    if n_vertices:
        vertex.first = graph.vertices[n_vertices - 1].first + graph.vertices[n_vertices - 1].degree
    for i in range(len(targets)):
        graph.targets[vertex.first + i] = targets[i]
    return n_vertices
