"""The closed partial order of each concept, from its intent alone (Casas-Garriga, 2005, section 5).

The result depends only on the patterns and on the order of item codes, which follows item names.
"""

from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np

from patterngraph.compiled import Array, inlined, kernel, pack, sort, unpack
from patterngraph.orders.graph import Graph, share_ends
from patterngraph.orders.merge import merge_all
from patterngraph.orders.path_check import PathCheck
from patterngraph.ragged import Ragged, row_of
from patterngraph.resources.threads import Threads, Work
from patterngraph.sequences.steps import split_itemsets

MOST_PATHS = 2**53
_ONWARD = np.dtype([("paths", np.int64), ("is_source", np.int64)])


@dataclass(frozen=True)
class Orders:
    """One transitively reduced DAG a row."""

    itemsets: Ragged  # the steps of each label
    words: Ragged  # the labels of each pattern
    vertices: Ragged  # labels, in an order in which every edge leads forward
    edges: Ragged  # pack(source, target), ascending

    @cached_property
    def paths(self) -> Array:
        """The number of source-to-sink paths of each order, or `MOST_PATHS` if there are more."""
        paths = np.zeros(self.vertices.n_rows, np.int64)
        onward = np.empty(self.vertices.sizes.max(initial=0), _ONWARD)
        _count_paths(self.vertices, self.edges, onward, paths)
        return paths


class _Buffers(NamedTuple):
    vertices: Ragged
    edges: Ragged


def build_orders(patterns: Ragged, intents: Ragged, workers: Threads) -> Orders:
    """`patterns` must be sorted by their steps, and each intent must list them in that order."""
    itemsets, words = split_itemsets(patterns)
    parts = workers.spread(
        "Building partial orders", intents.n_rows, _builder, itemsets, words, intents
    )
    return Orders(itemsets, words, *(Ragged.stack(column) for column in zip(*parts, strict=True)))


def _builder(
    threads: int | None, itemsets: Ragged, words: Ragged, intents: Ragged
) -> Work[_Buffers]:
    lengths = words.sizes

    def work(start: int, stop: int, halt: Array) -> tuple[int, _Buffers]:
        part = intents.span(start, stop)
        positions = part.totals(lengths)
        graph = Graph.sized(int(positions.max(initial=0)))
        vertices = Ragged(np.empty(positions.sum(), np.int32), np.zeros_like(part.starts))
        edges = Ragged(np.empty(positions.sum(), np.int64), np.zeros_like(part.starts))
        out, done, width = _Buffers(vertices, edges), 0, 2
        while done < part.n_rows and not halt[0]:
            check = PathCheck.sized(width, 256 * width * width.bit_length())
            done = _build(itemsets, words, part, done, graph, check, out, halt)
            width += width // 2
        return stop, _Buffers(vertices.head(done), edges.head(done))

    return work


@kernel
def _build(
    itemsets: Ragged,
    words: Ragged,
    intents: Ragged,
    start: int,
    graph: Graph,
    check: PathCheck,
    out: _Buffers,
    halt: Array,
) -> int:
    """Build orders from row `start` on, and return the first for which `check` is too small."""
    for row in range(start, len(intents.starts) - 1):
        intent = row_of(intents, row)
        size = share_ends(words, intent, graph)
        is_chain = len(intent) == 1
        if halt[0] or not (is_chain or merge_all(itemsets, graph, size, check, halt)):
            return row
        _write(graph, size, out, row)
    return len(intents.starts) - 1


@inlined
def _write(graph: Graph, size: int, out: _Buffers, row: int) -> None:
    """Number the merged vertices breadth first from the sources, and write them and their edges."""
    waiting, queue, number = graph.table, graph.pending, graph.table[size + 1 :]
    for vertex in range(size):
        waiting[vertex] = 0
    n_edges = graph.vertices[size].first + graph.vertices[size].degree
    for target in graph.targets[:n_edges]:
        waiting[graph.vertices[target].merged] += 1

    labels = out.vertices.values[out.vertices.starts[row] :]
    queue[0], n_done, n_queued = size, 0, 1
    while n_done < n_queued:
        member = queue[n_done]
        while True:
            own = graph.vertices[member]
            for target in graph.targets[own.first : own.first + own.degree]:
                vertex = graph.vertices[target].merged
                waiting[vertex] -= 1
                if waiting[vertex] == 0:
                    labels[n_queued - 1] = graph.vertices[vertex].label
                    queue[n_queued], number[vertex] = vertex, n_queued - 1
                    n_queued += 1
            member = own.ring
            if member == queue[n_done]:
                break
        n_done += 1
    out.vertices.starts[row + 1] = out.vertices.starts[row] + n_queued - 1

    edges = out.edges.values[out.edges.starts[row] :][: graph.vertices[size].first]
    for own in graph.vertices[:size]:
        for edge in range(own.first, own.first + own.degree):
            head = number[graph.vertices[graph.targets[edge]].merged]
            edges[edge] = pack(number[own.merged], head)
    sort(edges)
    n_distinct = 0
    for edge in range(len(edges)):
        edges[n_distinct] = edges[edge]
        n_distinct += n_distinct == 0 or edges[edge] != edges[n_distinct - 1]
    out.edges.starts[row + 1] = out.edges.starts[row] + n_distinct


@kernel
def _count_paths(vertices: Ragged, edges: Ragged, onward: Array, paths: Array) -> None:
    for row in range(len(paths)):
        own = onward[: len(row_of(vertices, row))]
        for vertex in range(len(own)):
            own[vertex].paths, own[vertex].is_source = 0, 1
        for edge in row_of(edges, row)[::-1]:
            tail, head = unpack(edge)
            source, target = own[tail], own[head]
            source.paths = min(source.paths + max(target.paths, 1), MOST_PATHS)
            target.is_source = 0
        for vertex in range(len(own)):
            from_here = own[vertex].is_source * max(own[vertex].paths, 1)
            paths[row] = min(paths[row] + from_here, MOST_PATHS)
