"""Does the current pattern keep its support when one of its steps is deleted?

If none does, it is a generator. If a deletion leaves the very same matches, it does so for every
descendant, and the subtree is skipped. That is the pruning of FEAT (Gao, Wang, He and Zhou, 2008),
extended to itemsets. Its forward prune is this test on each child.

Nothing is counted afresh. For each step but its last, a pattern has a shadow: the sequences in
which the pattern without that step ends earlier, or occurs while the pattern does not. Once the two
end alike in a sequence they always will, so shadows shrink along a path. A shadow is a node above
the pattern's children. Its "blocks" are sequences, and its "masks" the event after the first end.
The shadow of the last step but one starts from an uncle, which is the pattern without that step.
"""

from typing import Any

import numpy as np

from patterngraph.compiled import ALL, NONE, Array, bit, inlined, lowest, signed
from patterngraph.mining.kernel.closure import HOPELESS, LOOSE, TIGHT
from patterngraph.mining.kernel.extend import push_node
from patterngraph.mining.kernel.index import Index, events_with
from patterngraph.mining.kernel.stack import Stack
from patterngraph.sequences.steps import ITEM, JOIN


@inlined
def redundancy(index: Index, stack: Stack, node: Any, depth: int, push: bool) -> int:
    """TIGHT for a generator, HOPELESS if no descendant is one either, or else LOOSE.

    With `push`, the node's shadows go on the stack for its children. Without, all that matters is
    whether it is a generator.
    """
    parent = stack.nodes[stack.frames[depth - 1].next - 1 if depth else 0]
    verdict = LOOSE if parent.support == node.support else TIGHT
    if verdict != TIGHT and not push:
        return verdict
    serial = stack.frames[depth + 1].serial
    for match in range(node.stop - 1, node.start - 1, -1):
        end = stack.ends[index.owner[stack.blocks[match]]]
        end.serial, end.event = serial, _after_first(stack, match)
    for place in range(depth):
        deleted = place if push else depth - 1 - place
        if deleted + 2 <= depth and _is_repeated(stack.path, deleted):
            if push:
                push_node(stack, 0, 0, 0)
            continue
        verdict = max(verdict, _follow(index, stack, depth, deleted, push))
        if verdict == HOPELESS or (verdict == LOOSE and not push):
            break
    return verdict


@inlined
def _is_repeated(path: Array, place: int) -> bool:
    """Whether deleting the next step instead gives the same pattern, however that goes on."""
    return bool(path[place] == path[place + 1] and path[place + 2] < JOIN)


@inlined
def _follow(index: Index, stack: Stack, depth: int, deleted: int, push: bool) -> int:
    """Take the parent's shadow for a deleted step one step further."""
    top, below, step = stack.counters[0], stack.frames[depth + 1], stack.path[depth]
    last, is_new = stack.itemsets[below.itemsets - 1], deleted == depth - 1
    source = stack.nodes[_uncle(stack, depth) if is_new else stack.frames[depth].stop + deleted]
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
    return TIGHT if has_loss else LOOSE if filled > start else HOPELESS


@inlined
def _after_first(stack: Stack, match: int) -> int:
    return signed(stack.blocks[match]) * 64 + lowest(stack.masks[match]) + 1


@inlined
def _uncle(stack: Stack, depth: int) -> int:
    """It is at least as frequent as the node, so it is among the parent's siblings."""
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
            holders = events_with(index, block, stack.path[position] & ITEM)
            window &= holders if position != deleted else ~holders if lacking else ALL
        if window:
            return block * 64 + lowest(window)
        window = ALL
    return -1
