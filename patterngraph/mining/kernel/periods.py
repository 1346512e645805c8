"""BIDE's periods: the events of a sequence on which an item could be put into the pattern.

Period 2i is before itemset i, and 2i + 1 is inside it. An event is numbered 64 * block + bit.
A period has the events that follow all those before its start, and end before its stop.
"""

from typing import Any

import numpy as np

from patterngraph.compiled import ALL, NONE, Bits, highest, inlined, lowest, signed
from patterngraph.mining.kernel.index import Index, events_with, up_to
from patterngraph.mining.kernel.precedence import (
    following,
    greatest_bound,
    has_overlaps,
    least_bound,
)
from patterngraph.mining.kernel.stack import Stack
from patterngraph.sequences.steps import ITEM


@inlined
def bounds(
    index: Index, stack: Stack, node: Any, match: int, n_itemsets: int, period: int, pinned: bool
) -> tuple[int, int]:
    """The start and the stop of a period in a sequence, which is given by its first match."""
    sequence = signed(index.owner[stack.blocks[match]])
    memo, serial = stack.latest[sequence], stack.counters[0].serial
    if memo.serial != serial:
        end = signed(index.first_block[sequence + 1]) * 64
        if pinned:
            end = _before_all_matches(index, stack, node, match)
        memo.serial, memo.itemset = serial, n_itemsets - pinned
        memo.event = end - signed(index.first_block[sequence]) * 64
    start = _after_earliest(index, stack, sequence, period >> 1)
    return start, _latest(index, stack, sequence, (period + 1) >> 1)


@inlined
def _before_all_matches(index: Index, stack: Stack, node: Any, first: int) -> int:
    """The bound of the sequence's match that begins first. It need not be the first to end."""
    bound = least_bound(index, signed(stack.blocks[first]), stack.masks[first])
    for match in range(first + 1, node.stop if has_overlaps(index) else 0):
        if index.owner[stack.blocks[match]] != index.owner[stack.blocks[first]]:
            break
        bound = min(bound, least_bound(index, signed(stack.blocks[match]), stack.masks[match]))
    return bound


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
        block, mask = (event >> 6) - 1, NONE
        while mask == NONE:
            block += 1
            mask = _events_of(index, stack, block, itemset) & following(index, block, event)
        event = block * 64 + lowest(mask) + 1
        memos[itemset].serial, memos[itemset].event = stack.itemsets[itemset].serial, event - origin
    return event


@inlined
def _latest(index: Index, stack: Stack, sequence: int, itemset: int) -> int:
    """The bound of the pattern from `itemset` on, where it begins last. It goes on from a memo."""
    memo, origin = stack.latest[sequence], signed(index.first_block[sequence]) * 64
    bound: int = origin + memo.event
    for earlier in range(memo.itemset - 1, itemset - 1, -1):
        block, mask, window = ((bound - 1) >> 6) + 1, NONE, up_to(bound - 1)
        while mask == NONE:
            block -= 1
            mask, window = _events_of(index, stack, block, earlier) & window, ALL
        bound = block * 64 + highest(mask)
        if has_overlaps(index):  # one that ends earlier may begin later
            bound = greatest_bound(index, block, mask, origin)
            while block * 64 - 1 > bound:
                block -= 1
                bound = greatest_bound(
                    index, block, _events_of(index, stack, block, earlier), bound
                )
    memo.itemset, memo.event = itemset, bound - origin
    return bound


@inlined
def window_of(index: Index, stack: Stack, block: int, start: int, stop: int, host: int) -> Bits:
    """The block's events within a period that hold itemset `host`, if it is one."""
    mask = following(index, block, start) & (up_to(stop - 1) if block == (stop - 1) >> 6 else ALL)
    return mask & _events_of(index, stack, block, host) if host >= 0 else mask
