"""Can an item be put inside the current pattern at no loss of support?

This is the backward check of BIDE (Wang and Han, 2004), extended to itemsets. An item fits before
itemset i of the pattern in a sequence if it occurs after the earliest occurrence of the itemsets
before i, and before the latest occurrence of those from i on. It fits into itemset i if some event
between the itemsets before and after i holds both. If one item fits one period in every supporting
sequence, the pattern is not closed.

If it still fits when the last itemset is pinned to the match that begins first, then it fits every
descendant as well, since their last steps only move later. BIDE's BackScan then prunes the subtree.
"""

from typing import Any

from patterngraph.compiled import NONE, Bits, count_bits, inlined, signed
from patterngraph.mining.kernel.index import Index, events_with
from patterngraph.mining.kernel.maximality import some_item_is_frequent
from patterngraph.mining.kernel.periods import bounds, window_of
from patterngraph.mining.kernel.stack import Stack
from patterngraph.sequences.steps import ITEM

EMIT, SKIP, PRUNE = 0, 1, 2  # report a node; visit only its descendants; leave its subtree
WIDE = 256  # events, past which all blocks propose at once: one at a time is quadratic
# If the first sequences leave an item, the one that last ruled out all in this period is asked.
KILLER_TURN = 4


@inlined
def backscan(index: Index, stack: Stack, node: Any, n_itemsets: int) -> int:
    """EMIT if no item fits anywhere, PRUNE if one fits all descendants too, or else SKIP."""
    period = 2 * n_itemsets - 1
    verdict = EMIT
    stack.counters[0].serial += 1
    while period >= 0 and verdict != PRUNE:
        possible = index.has_itemsets or period & 1 == 0
        if possible and _some_item_fits(index, stack, node, n_itemsets, period, verdict == SKIP):
            is_pinned = verdict == SKIP or (
                period < 2 * n_itemsets - 1 and _ends_once(index, stack, node)
            )
            verdict = PRUNE if is_pinned else SKIP
            stack.counters[0].serial += 1  # pinning moves the latest occurrences
        else:
            period -= 1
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
    index: Index, stack: Stack, node: Any, n_itemsets: int, period: int, pinned: bool
) -> bool:
    """The first sequence proposes items, a block at a time, and the others keep those that fit."""
    # An item only stays with the last itemset as that grows if it is on every one of its matches.
    if pinned and period == 2 * n_itemsets - 1:
        return _some_item_is_on_every(index, stack, node, n_itemsets - 1)
    host = period >> 1 if period & 1 else -1
    first, beyond = bounds(index, stack, node, node.start, n_itemsets, period, pinned)
    for block in range(first >> 6, ((beyond - 1) >> 6) + 1):
        n_items = _propose(
            index, stack, block, window_of(index, stack, block, first, beyond, host), host
        )
        turn = 1
        while n_items and turn - (turn > KILLER_TURN) < node.stop - node.start:
            match = node.start + turn - (turn > KILLER_TURN)
            if turn == KILLER_TURN:
                match = _match_from(index, stack, node, stack.killers[period])
            sequence = index.owner[stack.blocks[match]]
            if sequence != index.owner[stack.blocks[match - 1]]:
                start, stop = bounds(index, stack, node, match, n_itemsets, period, pinned)
                n_items = _keep_fitting(index, stack, start, stop, host, n_items)
                if n_items == 0 and turn > KILLER_TURN:
                    stack.killers[period] = sequence
            turn += 1
        stack.counters[0].work += 20 * turn
        if n_items:
            return True
        if beyond - first > WIDE:
            return some_item_is_frequent(index, stack, node, n_itemsets, period, pinned, signed(0))
    return False


@inlined
def _match_from(index: Index, stack: Stack, node: Any, sequence: int) -> int:
    """Of the matches after the first, the earliest in that sequence or a later one, or the last."""
    low, size = node.start + 1, node.stop - node.start - 1
    while size > 1:
        half = size >> 1
        low += half * (stack.blocks[low + half - 1] < index.first_block[sequence])
        size -= half
    return signed(low)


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
