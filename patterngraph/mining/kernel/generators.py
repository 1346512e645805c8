"""Does the current pattern keep its support when one of its steps is deleted?

If none does, it is a generator. If a deletion leaves the very same matches, it does so for every
descendant, and the subtree is pruned. That is the backward prune of FEAT (Gao, Wang, He and Zhou,
2008), extended to itemsets. Its forward prune is this test on each child.

Nothing is counted afresh. For each step but its last, a pattern has a difference list: the
sequences in which the pattern without that step ends earlier, or occurs while the pattern does not.
For `a b` without `a`, it has `b a b` and `b`, but not `a b`. Once the two have the same matches
they always will, so the lists shrink along a path. Each is kept as a node above the pattern's
children, with sequences in `blocks`, and in `masks` the event after the shorter one's first end.
"""

from typing import Any

import numpy as np

from patterngraph.compiled import ALL, NONE, Array, Bits, bit, inlined, lowest, signed
from patterngraph.mining.kernel.closure import EMIT, PRUNE, SKIP
from patterngraph.mining.kernel.extend import push_node
from patterngraph.mining.kernel.index import Index, events_with
from patterngraph.mining.kernel.precedence import bound_of, following, has_overlaps, least_bound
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
    may_differ_later = deleted >= last.start or (index.has_itemsets and has_overlaps(index))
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
                since = earliest - 1
                if has_overlaps(index):  # an event that ends later may begin too early
                    since = _after_head(index, stack, sequence, below.itemsets - 1, deleted)
                after = _next(index, stack, sequence, since, last, deleted) + 1
        end = stack.ends[np.uint64(sequence)]
        is_lost, differs = end.serial != serial, end.event != after
        if may_differ_later and not (is_lost or differs):
            differs = _differs_later(index, stack, sequence, after, last, deleted)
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
    window = NONE
    if block <= last:
        window = events_with(index, block, item) & following(index, block, start)
    while block < last and window == NONE:
        block += 1
        window = events_with(index, block, item) & following(index, block, start)
    return signed((block * 64 + lowest(window) + 1) * (window != NONE) - 1)


@inlined
def _holding(index: Index, stack: Stack, block: int, itemset: Any, deleted: int) -> Bits:
    """The block's events that hold an itemset of the pattern, but for the deleted step."""
    events = ALL
    for position in range(itemset.start, itemset.stop):
        if position != deleted:
            events &= events_with(index, block, stack.path[position] & ITEM)
    return events


@inlined
def _next(index: Index, stack: Stack, sequence: int, start: int, itemset: Any, deleted: int) -> int:
    """The first such event that follows those before `start`, or -1."""
    for block in range(start >> 6, signed(index.first_block[np.uint64(sequence + 1)])):
        events = _holding(index, stack, block, itemset, deleted) & following(index, block, start)
        if events:
            return block * 64 + lowest(events)
    return -1


@inlined
def _after_head(index: Index, stack: Stack, sequence: int, n_itemsets: int, deleted: int) -> int:
    """The event after the first end of the shorter pattern's first itemsets, which do occur."""
    after = signed(index.first_block[sequence]) * 64
    for itemset in stack.itemsets[:n_itemsets]:
        if itemset.start != deleted or itemset.stop > deleted + 1:
            after = _next(index, stack, sequence, after, itemset, deleted) + 1
    return after


@inlined
def _differs_later(
    index: Index, stack: Stack, sequence: int, after: int, last: Any, deleted: int
) -> bool:
    """Whether the shorter pattern may have a further match, past the first end that both share.

    Such an event lacks the deleted item, or began before the one at that end.
    """
    window = NONE - bit(after)
    for block in range(after >> 6, signed(index.first_block[np.uint64(sequence + 1)])):
        events, window = _holding(index, stack, block, last, deleted) & window, ALL
        if deleted >= last.start and events & ~events_with(
            index, block, stack.path[deleted] & ITEM
        ):
            return True
        if least_bound(index, block, events) < bound_of(index, after - 1):
            return True
    return False
