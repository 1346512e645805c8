"""The path check: whether a path is contained in a pattern of the intent.

The graph before any merge has exactly the patterns as its paths. So a path is in a pattern if its
labels embed in that graph: each in the label of a vertex below the one before. A path's space is
the set of vertices where its embeddings can go on. Sets of vertices are rows of `width` words.
"""

from typing import NamedTuple

import numpy as np

from patterngraph.compiled import ALL, NONE, Array, bit, highest, inlined
from patterngraph.orders.graph import Graph
from patterngraph.ragged import Ragged, row_of
from patterngraph.sequences.steps import contains

# The end of one path, in a list for its vertex.
VISIT = np.dtype([("vertex", np.int32), ("previous", np.int32)])


class PathCheck(NamedTuple):
    below: Array  # by vertex: those that a path from it reaches
    above: Array  # by vertex: those from which a path reaches it
    supersets: Array  # by vertex: those whose label includes its own
    tail: Array  # by vertex: where an embedding of one longest path from it can begin
    height: Array  # by vertex: the length of that path
    twin: Array  # by vertex: the first with its label
    firsts: Array  # a list of those
    last_visit: Array  # by vertex
    visits: Array
    space: Array  # by visit: the vertices where an embedding of the path can go on

    @staticmethod
    def sized(width: int, n_visits: int) -> PathCheck:
        """Buffers for graphs of fewer than `64 * width` vertices."""
        below, above, supersets, tail = np.empty((4, 64 * width, width), np.uint64)
        height, twin, firsts, last_visit = np.empty((4, 64 * width), np.int32)
        visits, space = np.empty(n_visits, VISIT), np.empty((n_visits, width), np.uint64)
        return PathCheck(
            below, above, supersets, tail, height, twin, firsts, last_visit, visits, space
        )


@inlined
def prepare(itemsets: Ragged, graph: Graph, size: int, check: PathCheck, width: int) -> None:
    """Fill all that is kept by vertex."""
    for vertex in range(size + 1):
        check.last_visit[vertex] = -1
        for word in range(width):
            check.below[vertex, word] = check.above[vertex, word] = NONE
            check.supersets[vertex, word] = NONE
        own = graph.vertices[vertex]
        for edge in range(own.first, own.first + own.degree):
            _inherit(check.below, vertex, graph.targets[edge], width)
    for vertex in range(size - 1, -1, -1):
        own = graph.vertices[vertex]
        for edge in range(own.first, own.first + own.degree):
            _inherit(check.above, graph.targets[edge], vertex, width)
    _find_supersets(itemsets, graph, size, check, width)
    for vertex in range(size):
        _trace_tail(graph, check, vertex, width)


@inlined
def _inherit(sets: Array, heir: int, giver: int, width: int) -> None:
    for word in range(width):
        sets[heir, word] |= sets[giver, word]
    sets[heir, giver >> 6] |= bit(giver)


@inlined
def _find_supersets(
    itemsets: Ragged, graph: Graph, size: int, check: PathCheck, width: int
) -> None:
    """Labels are compared once, by the first vertices that have them."""
    n_labels = 0
    for vertex in range(size):
        check.firsts[n_labels], number = vertex, 0
        while graph.vertices[check.firsts[number]].label != graph.vertices[vertex].label:
            number += 1
        n_labels += number == n_labels
        check.twin[vertex] = check.firsts[number]
        check.supersets[check.twin[vertex], vertex >> 6] |= bit(vertex)
    for first in check.firsts[:n_labels]:
        label = row_of(itemsets, graph.vertices[first].label)
        for other in check.firsts[: n_labels if len(label) > 1 else 0]:
            smaller = row_of(itemsets, graph.vertices[other].label)
            if len(smaller) < len(label) and contains(label, smaller):
                for word in range(width):
                    check.supersets[other, word] |= check.supersets[first, word]
    for vertex in range(size):
        for word in range(width):
            check.supersets[vertex, word] = check.supersets[check.twin[vertex], word]


@inlined
def _trace_tail(graph: Graph, check: PathCheck, vertex: int, width: int) -> None:
    own, tail = graph.vertices[vertex], check.tail[vertex]
    check.height[vertex], next_one = 0, -1
    for edge in range(own.first, own.first + own.degree):
        if check.height[graph.targets[edge]] >= check.height[vertex]:
            next_one = graph.targets[edge]
            check.height[vertex] = check.height[next_one] + 1
    if next_one >= 0:
        spread(check.above, check.tail[next_one], check.supersets[next_one], tail, width)
    for word in range(width):
        tail[word] = check.supersets[vertex, word] & (tail[word] if next_one >= 0 else ALL)


@inlined
def spread(reach: Array, vertices: Array, among: Array, result: Array, width: int) -> None:
    """Unite what is reached from each vertex that is in both `vertices` and `among`."""
    for word in range(width):
        result[word] = NONE
    for word in range(width - 1, -1, -1):
        left = vertices[word] & among[word] & ~result[word]
        while left:
            vertex = word * 64 + highest(left)
            for other in range(width):
                result[other] |= reach[vertex, other]
            left &= ~(result[word] | bit(vertex))


@inlined
def meet(left: Array, right: Array, width: int) -> bool:
    shared = NONE
    for word in range(width):
        shared |= left[word] & right[word]
    return bool(shared)


@inlined
def within(part: Array, whole: Array, width: int) -> bool:
    beyond = NONE
    for word in range(width):
        beyond |= part[word] & ~whole[word]
    return not beyond
