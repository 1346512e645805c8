"""Extending many patterns by a step, and scoring each child by the sequences that contain it.

It walks the same index with the same steps as the depth-first search, but to prefixes that it is
given. A sequence's weight in the index is the most that it can add to a score, so a child's support
bounds the score of all its descendants.
"""

from typing import Any, NamedTuple

import numpy as np

from patterngraph.compiled import NONE, Array, inlined, kernel, lowest, mix, signed
from patterngraph.mining.kernel.extend import push_child, push_children, push_root
from patterngraph.mining.kernel.index import Index
from patterngraph.mining.kernel.stack import Stack
from patterngraph.ragged import Ragged, row_of
from patterngraph.sequences.steps import ITEM, JOIN

HORIZON = 64  # events after a match, beyond which the outlook tells no two sequences apart
CHILD = np.dtype(
    [
        *((name, np.int64) for name in ("parent", "step", "support", "cells")),
        # `outlook` is the highest gain of the sequences that have at least so many events left.
        *((name, np.float64) for name in ("gain", "size", "outlook")),
        # Hashes: of its sequences, and of its matches, which decide all its descendants.
        *((name, np.uint64) for name in ("extent", "state")),
    ]
)


class Scores(NamedTuple):
    gains: Array  # by sequence of the index
    sizes: Array  # likewise: the cases that it stands for
    by_room: Array  # a buffer of HORIZON gains


@kernel
def score_children(
    index: Index,
    stack: Stack,
    prefixes: Ragged,
    first: int,
    scores: Scores,
    min_support: int,
    children: Array,
) -> tuple[int, int]:
    """Of the prefixes from `first` on, which have one length and are best sorted.

    Returns the next prefix, and the number of children. `stack.nodes[n]` is the first n steps.
    """
    top, n_children, depth = stack.counters[0], 0, 0
    push_root(index, stack)
    for parent in range(first, len(prefixes.starts) - 1):
        if n_children + 2 * index.n_items > len(children):
            return parent, n_children
        steps, shared = row_of(prefixes, parent), 0
        while shared < depth and stack.path[shared] == steps[shared]:
            shared += 1
        top.nodes, top.matches, depth = shared + 1, stack.nodes[shared].stop, len(steps)
        for position in range(shared, depth):
            stack.path[position] = steps[position]
            push_child(index, stack, stack.nodes[position], signed(steps[position]))
        for way in range(2 if index.has_itemsets and depth else 1):
            none = signed(0), signed(0)
            push_children(index, stack, stack.nodes[depth], way * JOIN, none, min_support)
        for node in range(depth + 1, top.nodes):
            children[n_children].parent = parent
            _score(index, stack, stack.nodes[node], scores, children[n_children])
            n_children += 1
    return len(prefixes.starts) - 1, n_children


@inlined
def _score(index: Index, stack: Stack, node: Any, scores: Scores, child: Any) -> None:
    for room in range(HORIZON):
        scores.by_room[room] = 0
    size, cells, previous = 0.0, 0, -1
    extent, state = NONE, mix(NONE, node.step & ITEM)
    for match in range(node.start, node.stop):
        block, mask = signed(stack.blocks[match]), stack.masks[match]
        state = mix(state + np.uint64(block), mask)
        sequence = signed(index.owner[block])
        if sequence != previous:
            event = 64 * (block - signed(index.first_block[sequence])) + lowest(mask)
            room = index.first_event[sequence + 1] - index.first_event[sequence] - event - 1
            scores.by_room[min(room, HORIZON - 1)] += scores.gains[sequence]
            size += scores.sizes[sequence]
            cells += signed(index.first_cell[index.first_block[sequence + 1]])
            cells -= signed(index.first_cell[block])
            extent += mix(NONE, sequence)
            previous = sequence
    gain = outlook = 0.0
    for room in range(HORIZON - 1, -1, -1):
        gain += scores.by_room[room]
        outlook = max(outlook, gain)
    child.step, child.support, child.cells = node.step, node.support, cells
    child.gain, child.size, child.outlook = gain, size, outlook
    child.extent, child.state = extent, state
