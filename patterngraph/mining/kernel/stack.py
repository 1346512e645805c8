"""The state of one depth-first search. It lives in arrays, so there is no recursion to limit.

A node is a pattern. Its matches are the events at which an occurrence of it can end, kept as a
mask for each block that has any, in block order. Nodes and matches both grow as stacks: a node's
children lie side by side, sorted by step, above everything that belongs to its ancestors.
"""

from typing import Any, NamedTuple

import numpy as np

from patterngraph.compiled import Array, inlined
from patterngraph.mining.kernel.index import Index


def _fields(*names: str, dtype: type = np.int64) -> np.dtype[Any]:
    return np.dtype([(name, dtype) for name in names])


# `mass` is the support with a sequence counted once for each of its matches.
NODE = _fields("step", "support", "mass", "start", "stop")
# The children of one node of the current path: the search visits those from `next` to `limit`.
# `itemsets` and `serial` are the node's own.
FRAME = _fields("start", "next", "limit", "stop", "itemsets", "serial")
# One itemset of the current pattern: its steps, and a serial number that is new when they are.
ITEMSET = _fields("start", "stop", "serial")
# Where an itemset falls in a sequence. It holds for as long as `serial` is the current one.
MEMO = np.dtype([("serial", np.int64), ("itemset", np.int32), ("event", np.uint32)])
END = _fields("serial", "event")  # the event after the earliest match of the node with this serial
# Under weights, a mass can pass 32 bits.
TALLY = np.dtype(
    [*_fields("support", "size", "last", dtype=np.uint32).descr, ("mass", np.int64)], True
)
COUNTERS = _fields("depth", "nodes", "matches", "serial", "work")


class Task(NamedTuple):
    """The subtrees below those children of `prefix` whose steps are from `low` to before `high`."""

    prefix: Array
    low: int
    high: int


class Stack(NamedTuple):
    counters: Array  # one COUNTERS: the current depth and the heights of the stacks
    frames: Array
    path: Array  # the steps of the current pattern
    itemsets: Array
    nodes: Array
    blocks: Array  # by match
    masks: Array  # by match
    allowed: Array  # by block: the events on which the next step may fall; zero between uses
    tallies: Array  # by item; zero between uses
    items: Array  # a list of items, for whichever step needs one
    earliest: Array  # a MEMO by sequence and itemset, at the sequence's `first_event`
    latest: Array  # a MEMO by sequence
    ends: Array  # an END by sequence
    killers: Array  # by period: a sequence, which only decides the order of tests

    @staticmethod
    def for_index(index: Index) -> Stack:
        n_cells = int(index.first_cell[-1])
        depth = len(index.cell_item) + 2  # pages that no search reaches cost nothing
        return Stack(
            counters=np.zeros(1, COUNTERS),
            frames=np.zeros(depth, FRAME),
            path=np.zeros(depth, np.int32),
            itemsets=np.zeros(depth, ITEMSET),
            nodes=np.zeros(8 * index.n_items + 8, NODE),
            blocks=np.zeros(6 * n_cells, np.uint32),
            masks=np.zeros(6 * n_cells, np.uint64),
            allowed=np.zeros(len(index.owner), np.uint64),
            tallies=np.zeros(index.n_items, TALLY),
            items=np.zeros(index.n_items + 1, np.uint32),
            earliest=np.zeros(index.first_event[-1], MEMO),
            latest=np.zeros(len(index.weight), MEMO),
            ends=np.zeros(len(index.weight), END),
            killers=np.zeros(2 * depth, np.uint32),
        )

    @property
    def growth(self) -> int:
        """The bytes that `doubled` adds."""
        return int(self.nodes.nbytes + self.blocks.nbytes + self.masks.nbytes)

    def doubled(self) -> Stack:
        """The same state with twice the capacity for nodes and matches."""
        nodes, blocks, masks = (
            np.concatenate([array, np.zeros_like(array)])
            for array in (self.nodes, self.blocks, self.masks)
        )
        return self._replace(nodes=nodes, blocks=blocks, masks=masks)


@inlined
def count_once(tally: Any, sequence: int, weight: int) -> None:
    tally.support += weight * (tally.last != sequence + 1)
    tally.last = sequence + 1


@inlined
def clear_tally(tally: Any) -> None:
    tally.support = tally.mass = tally.size = tally.last = 0
