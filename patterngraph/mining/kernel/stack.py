"""The state of one depth-first search. It lives in arrays, so there is no recursion to limit.

A node is a pattern. Its matches are the events at which an occurrence of it can end, kept as a
mask for each block that has any, in block order. Nodes and matches both grow as stacks: a node's
children lie side by side, sorted by step, above everything that belongs to its ancestors.
"""

from typing import Any, NamedTuple

import numpy as np

from patterngraph.compiled import Array, inlined
from patterngraph.mining.kernel.index import Index

# `mass` is the support with a sequence counted once for each of its matches.
NODE = np.dtype([(field, np.int64) for field in ("step", "support", "mass", "start", "stop")])
# The children of one node of the current path: the search visits those from `next` to `limit`.
# `itemsets` and `serial` are the node's own.
FRAME = np.dtype(
    [(field, np.int64) for field in ("start", "next", "limit", "stop", "itemsets", "serial")]
)
# One itemset of the current pattern: its steps, and a serial number that is new when they are.
ITEMSET = np.dtype([(field, np.int64) for field in ("start", "stop", "serial")])
# Where an itemset falls in a sequence. It holds for as long as `serial` is the current one.
MEMO = np.dtype([("serial", np.int64), ("itemset", np.int32), ("event", np.uint32)])
# The event after the earliest match of the node with this serial number.
END = np.dtype([("serial", np.int64), ("event", np.int64)])
TALLY = np.dtype([(field, np.uint32) for field in ("support", "mass", "size", "last")])
COUNTERS = np.dtype(
    [(field, np.int64) for field in ("depth", "nodes", "matches", "serial", "work")]
)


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

    @staticmethod
    def for_index(index: Index) -> "Stack":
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
        )

    @property
    def growth(self) -> int:
        """The bytes that `doubled` adds."""
        return int(self.nodes.nbytes + self.blocks.nbytes + self.masks.nbytes)

    def doubled(self) -> "Stack":
        """The same state with twice the room for nodes and matches."""
        nodes, blocks, masks = (
            np.concatenate([array, np.zeros_like(array)])
            for array in (self.nodes, self.blocks, self.masks)
        )
        return self._replace(nodes=nodes, blocks=blocks, masks=masks)


@inlined
def clear_tally(tally: Any) -> None:
    tally.support = tally.mass = tally.size = tally.last = 0
