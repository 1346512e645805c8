"""BIDE's periods: the events of a sequence on which an item could be put into the pattern.

Period 2i is before itemset i, and 2i + 1 is inside it. An event is numbered 64 * block + bit.
"""

import numpy as np

from patterngraph.compiled import ALL, NONE, Bits, bit, highest, inlined, lowest, signed
from patterngraph.mining.kernel.index import Index, events_between, events_with, up_to
from patterngraph.mining.kernel.stack import Stack
from patterngraph.sequences.steps import ITEM


@inlined
def bounds(
    index: Index, stack: Stack, match: int, n_itemsets: int, period: int, pinned: bool
) -> tuple[int, int]:
    """The events that a period spans in a sequence, which is given by its first match."""
    block = signed(stack.blocks[match])
    sequence = signed(index.owner[block])
    end = signed(index.first_block[sequence + 1]) * 64
    if pinned:
        end = block * 64 + lowest(stack.masks[match]) + 1
    start = _after_earliest(index, stack, sequence, period >> 1)
    return start, _latest(index, stack, sequence, (period + 1) >> 1, n_itemsets, end)


@inlined
def _events_of(index: Index, stack: Stack, block: int, itemset: int) -> Bits:
    """The block's events that hold a whole itemset of the pattern."""
    if not index.has_itemsets:
        return events_with(index, block, stack.path[np.uint64(itemset)])
    mask = ALL
    for position in range(stack.itemsets[itemset].start, stack.itemsets[itemset].stop):
        mask &= events_with(index, block, stack.path[position] & ITEM)
    return mask


@inlined
def _after_earliest(index: Index, stack: Stack, sequence: int, n_itemsets: int) -> int:
    """The event after the earliest occurrence of the pattern's first itemsets."""
    memos = stack.earliest[index.first_event[sequence] :]
    known = n_itemsets
    while known > 0 and memos[known - 1].serial != stack.itemsets[known - 1].serial:
        known -= 1
    origin = signed(index.first_block[sequence]) * 64
    event: int = origin + memos[known - 1].event if known else origin
    for itemset in range(known, n_itemsets):
        block, mask, window = (event >> 6) - 1, NONE, NONE - bit(event)
        while mask == NONE:
            block += 1
            mask, window = _events_of(index, stack, block, itemset) & window, ALL
        event = block * 64 + lowest(mask) + 1
        memos[itemset].serial, memos[itemset].event = stack.itemsets[itemset].serial, event - origin
    return event


@inlined
def _latest(
    index: Index, stack: Stack, sequence: int, itemset: int, n_itemsets: int, end: int
) -> int:
    """Where the latest occurrence before `end` of the pattern from `itemset` on begins."""
    memo, serial = stack.latest[sequence], stack.counters[0].serial
    origin = signed(index.first_block[sequence]) * 64
    if memo.serial != serial:
        memo.serial, memo.itemset, memo.event = serial, n_itemsets, end - origin
    event: int = origin + memo.event
    for earlier in range(memo.itemset - 1, itemset - 1, -1):
        block, mask, window = ((event - 1) >> 6) + 1, NONE, up_to(event - 1)
        while mask == NONE:
            block -= 1
            mask, window = _events_of(index, stack, block, earlier) & window, ALL
        event = block * 64 + highest(mask)
    memo.itemset, memo.event = itemset, event - origin
    return event


@inlined
def window_of(index: Index, stack: Stack, block: int, start: int, stop: int, host: int) -> Bits:
    """The block's events from `start` to before `stop` that hold itemset `host`, if it is one."""
    mask = events_between(block, start, stop)
    return mask & _events_of(index, stack, block, host) if host >= 0 else mask
