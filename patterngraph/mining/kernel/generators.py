"""Does the current pattern keep its support when one of its steps is deleted?

If none does, it is a generator. If a deletion leaves the very same matches, it does so for every
descendant, and the subtree is pruned. That is the backward prune of FEAT (Gao, Wang, He and Zhou,
2008), extended to itemsets. Its forward prune is this test on each child.

Nothing is counted afresh. For each step but its last, a pattern has a difference list: the
sequences in which the pattern without that step ends earlier, or occurs while the pattern does not.
For `a b` without `a`, it has `b a b` and `b`, but not `a b`. Once the two end on one event they
always will, so the lists shrink along a path. Each is kept as a node above the pattern's children,
with sequences in `blocks`, and in `masks` the event after the shorter pattern's first end.
"""

from typing import Any

import numpy as np

from patterngraph.compiled import ALL, NONE, Array, bit, inlined, lowest, signed
from patterngraph.mining.kernel.closure import EMIT, PRUNE, SKIP
from patterngraph.mining.kernel.extend import push_node
from patterngraph.mining.kernel.index import Index, events_with
from patterngraph.mining.kernel.stack import Stack
from patterngraph.sequences.steps import ITEM, JOIN


@inlined
def backward_prune(index: Index, stack: Stack, node: Any, depth: int, push: bool) -> int:
    """EMIT for a generator, PRUNE if no descendant is one either, or else SKIP.

    With `push`, the node's difference lists go on the stack for its children. Without, all that
    matters is whether it is a generator.
    """
    parent = stack.nodes[stack.frames[depth - 1].next - 1 if depth else 0]
    verdict = SKIP if parent.support == node.support else EMIT
    if verdict != EMIT and not push:
        return verdict
    serial = stack.frames[depth + 1].serial
    for match in range(node.stop - 1, node.start - 1, -1):
        end = stack.ends[index.owner[stack.blocks[match]]]
        end.serial, end.event = serial, _after_first(stack, match)
    for position in range(depth):
        deleted = position if push else depth - 1 - position
        if deleted + 2 <= depth and _is_repeated(stack.path, deleted):
            if push:
                push_node(stack, 0, 0, 0)
            continue
        verdict = max(verdict, _follow(index, stack, depth, deleted, push))
        if verdict == PRUNE or (verdict == SKIP and not push):
            break
    return verdict


@inlined
def _is_repeated(path: Array, position: int) -> bool:
    """Whether deleting the next step instead gives the same pattern, however that goes on."""
    return bool(path[position] == path[position + 1] and path[position + 2] < JOIN)


@inlined
def _follow(index: Index, stack: Stack, depth: int, deleted: int, push: bool) -> int:
    """Take the parent's difference list for a deleted step one step further."""
    top, below, step = stack.counters[0], stack.frames[depth + 1], stack.path[depth]
    last, is_new = stack.itemsets[below.itemsets - 1], deleted == depth - 1
    source = stack.nodes[_shortened(stack, depth) if is_new else stack.frames[depth].stop + deleted]
    is_within = deleted >= last.start
    top.work += 5 * (source.stop - source.start)
    start = filled = np.uint64(top.matches)
    previous, has_loss, serial = -1, False, below.serial
    for entry in range(np.uint64(source.start), np.uint64(source.stop)):
        if is_new:
            sequence = signed(index.owner[stack.blocks[entry]])
            after, previous = _after_first(stack, entry) * (sequence != previous), sequence
        else:
            sequence, earliest = signed(stack.blocks[entry]), signed(stack.masks[entry])
            if step < JOIN:  # by far the commonest case
                after = _next_with(index, sequence, earliest, step) + 1
            else:
                after = _next(index, stack, sequence, earliest - 1, last, deleted, False) + 1
        end = stack.ends[np.uint64(sequence)]
        is_lost, differs = end.serial != serial, end.event != after
        if is_within and not (is_lost or differs):
            differs = _next(index, stack, sequence, after, last, deleted, True) >= 0
        # No branch depends on these, as none could be predicted. `after` is 0 for no occurrence.
        stack.blocks[filled], stack.masks[filled] = sequence, after
        filled += np.uint64((after > 0) & (is_lost | differs))
        has_loss |= (after > 0) & is_lost
        if not push and has_loss:
            break
    if push:
        push_node(stack, 0, 0, signed(filled - start))
    return EMIT if has_loss else SKIP if filled > start else PRUNE


@inlined
def _after_first(stack: Stack, match: int) -> int:
    return signed(stack.blocks[match]) * 64 + lowest(stack.masks[match]) + 1


@inlined
def _shortened(stack: Stack, depth: int) -> int:
    """The pattern without its last step but one. It is frequent, so a sibling of the parent."""
    wanted = stack.path[depth] & (ITEM | stack.path[depth - 1] & JOIN)
    low, high = stack.frames[depth - 1].start, stack.frames[depth - 1].stop - 1
    while low < high:
        middle = (low + high) >> 1
        low, high = (middle + 1, high) if stack.nodes[middle].step < wanted else (low, middle)
    return signed(low)


@inlined
def _next_with(index: Index, sequence: int, start: int, item: int) -> int:
    block, last = start >> 6, signed(index.first_block[np.uint64(sequence + 1)]) - 1
    window = events_with(index, block, item) & (NONE - bit(start)) if block <= last else NONE
    while block < last and window == NONE:
        block += 1
        window = events_with(index, block, item)
    return signed((block * 64 + lowest(window) + 1) * (window != NONE) - 1)


@inlined
def _next(
    index: Index, stack: Stack, sequence: int, start: int, last: Any, deleted: int, lacking: bool
) -> int:
    """The first event from `start` on that holds the last itemset but for the deleted step, or -1.

    With `lacking`, the event must not hold that step's item.
    """
    window = NONE - bit(start)
    for block in range(start >> 6, signed(index.first_block[np.uint64(sequence + 1)])):
        for position in range(last.start, last.stop):
            events = events_with(index, block, stack.path[position] & ITEM)
            window &= events if position != deleted else ~events if lacking else ALL
        if window:
            return block * 64 + lowest(window)
        window = ALL
    return -1
