"""Can an item be put inside the current pattern at no loss of support?

This is the backward check of BIDE (Wang and Han, 2004), extended to itemsets. An item fits before
itemset i of the pattern in a sequence if it occurs after the earliest occurrence of the itemsets
before i, and before the latest occurrence of those from i on. It fits into itemset i if some event
between the itemsets before and after i holds both. If one item fits one place in every supporting
sequence, the pattern is not closed.

If it still fits when the last itemset is pinned to its earliest match, then it fits every
descendant as well, since their last steps only move later. The whole subtree is then skipped.

An event is numbered 64 * block + bit.
"""

from typing import Any

import numpy as np

from patterngraph.compiled import ALL, NONE, Bits, bit, count_bits, highest, inlined, lowest, signed
from patterngraph.mining.index import Index, events_between, events_with, up_to
from patterngraph.mining.stack import Stack
from patterngraph.sequences.steps import ITEM

TIGHT, LOOSE, HOPELESS = 0, 1, 2


@inlined
def looseness(index: Index, stack: Stack, node: Any, n_itemsets: int) -> int:
    """TIGHT if no item fits anywhere, HOPELESS if one fits all descendants too, or else LOOSE."""
    # Place 2i is before itemset i, and place 2i + 1 is inside it.
    place = 2 * n_itemsets - 1
    verdict = TIGHT
    stack.counters[0].serial += 1
    while place >= 0 and verdict != HOPELESS:
        possible = index.has_itemsets or place & 1 == 0
        if possible and _some_item_fits(index, stack, node, n_itemsets, place, verdict == LOOSE):
            is_pinned = verdict == LOOSE or (
                place < 2 * n_itemsets - 1 and _ends_once(index, stack, node)
            )
            verdict = HOPELESS if is_pinned else LOOSE
            stack.counters[0].serial += 1  # pinning moves the latest occurrences
        else:
            place -= 1
    return verdict


@inlined
def _ends_once(index: Index, stack: Stack, node: Any) -> bool:
    """Whether each sequence has only one match, so that pinning would change nothing."""
    previous = -1
    for match in range(node.start, node.stop):
        sequence = signed(index.owner[stack.blocks[match]])
        if sequence == previous or count_bits(stack.masks[match]) > 1:
            return False
        previous = sequence
    return True


@inlined
def _some_item_fits(
    index: Index, stack: Stack, node: Any, n_itemsets: int, place: int, pinned: bool
) -> bool:
    """The first sequence proposes items, a block at a time, and the others keep those that fit."""
    # An item only stays with the last itemset as that grows if it is on every one of its matches.
    if pinned and place == 2 * n_itemsets - 1:
        return _some_item_is_on_every(index, stack, node, n_itemsets - 1)
    host = place >> 1 if place & 1 else -1
    first, beyond = bounds(index, stack, node.start, n_itemsets, place, pinned)
    for block in range(first >> 6, ((beyond - 1) >> 6) + 1):
        n_items = _propose(
            index, stack, block, window_of(index, stack, block, first, beyond, host), host
        )
        match = node.start + 1
        while n_items and match < node.stop:
            if index.owner[stack.blocks[match]] != index.owner[stack.blocks[match - 1]]:
                start, stop = bounds(index, stack, match, n_itemsets, place, pinned)
                n_items = _keep_fitting(index, stack, start, stop, host, n_items)
            match += 1
        stack.counters[0].work += 20 * (match - node.start)
        if n_items:
            return True
    return False


@inlined
def bounds(
    index: Index, stack: Stack, match: int, n_itemsets: int, place: int, pinned: bool
) -> tuple[int, int]:
    """The events that a place spans in a sequence, which is given by its first match."""
    block = signed(stack.blocks[match])
    sequence = signed(index.owner[block])
    end = signed(index.first_block[sequence + 1]) * 64
    if pinned:
        end = block * 64 + lowest(stack.masks[match]) + 1
    start = _after_earliest(index, stack, sequence, place >> 1)
    return start, _latest(index, stack, sequence, (place + 1) >> 1, n_itemsets, end)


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


@inlined
def _propose(index: Index, stack: Stack, block: int, window: Bits, host: int) -> int:
    """List the items on some events of a block, but for the host's own."""
    n_items = 0
    if window:
        for cell in range(index.first_cell[block], index.first_cell[block + 1]):
            stack.items[n_items] = index.cell_item[cell]
            n_items += index.cell_mask[cell] & window != NONE
    if host < 0:
        return n_items
    own = stack.path[stack.itemsets[host].start : stack.itemsets[host].stop]
    for step in own:
        stack.tallies[step & ITEM].size = 1  # as a mark
    n_others = 0
    for item in stack.items[:n_items]:
        stack.items[n_others] = item
        n_others += stack.tallies[item].size == 0
    for step in own:
        stack.tallies[step & ITEM].size = 0
    return n_others


@inlined
def _keep_fitting(
    index: Index, stack: Stack, start: int, stop: int, host: int, n_items: int
) -> int:
    """Move the items that are in the window to the front of the list, and count them."""
    n_kept = 0
    for block in range(start >> 6, ((stop - 1) >> 6) + 1):
        window = window_of(index, stack, block, start, stop, host)
        if window == NONE:
            continue
        for i in range(n_kept, n_items):
            item = stack.items[i]
            stack.items[i], stack.items[n_kept] = stack.items[n_kept], item
            n_kept += events_with(index, block, signed(item)) & window != NONE
        if n_kept == n_items:
            break
    return n_kept


@inlined
def _some_item_is_on_every(index: Index, stack: Stack, node: Any, last: int) -> bool:
    """Whether all events of all matches hold an item that no descendant can add by itself."""
    n_items = _propose(
        index, stack, signed(stack.blocks[node.start]), stack.masks[node.start], last
    )
    for match in range(node.start, node.stop):
        block, mask, n_kept = signed(stack.blocks[match]), stack.masks[match], 0
        for item in stack.items[:n_items]:
            stack.items[n_kept] = item
            n_kept += (
                item < node.step & ITEM and events_with(index, block, signed(item)) & mask == mask
            )
        n_items = n_kept
        if n_items == 0:
            return False
    return True
