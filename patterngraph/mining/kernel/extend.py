"""The frequent children of a pattern: those one step longer.

The pattern's matches decide on which events the next step may fall: on any match for an item that
joins the last itemset, and for a new itemset on one that follows the earliest match or, under gaps,
is within reach of any. A child's matches are the allowed events that hold its item. They can be
collected along either axis of the index, and the cheaper is taken: through the matches of the
pattern's siblings, as in SPADE (Zaki, 2001), which suits dense data, or through the cells of its
own blocks, as in PrefixSpan (Pei et al., 2001), which suits large alphabets.
"""

from typing import Any

import numpy as np

from patterngraph.compiled import ALL, NONE, ONE, Bits, inlined, lowest, signed, sort
from patterngraph.mining.kernel.index import Index, events_between, events_with
from patterngraph.mining.kernel.precedence import following, has_overlaps
from patterngraph.mining.kernel.stack import Stack, clear_tally, count_once
from patterngraph.sequences.steps import ITEM, JOIN

CELL_COST = 5  # reading a cell twice, with its share of branches, against reading one match


@inlined
def allow(index: Index, stack: Stack, node: Any, join: int, events: Any) -> int:
    """Set (`events=ALL`) or clear (`NONE`) the allowed events. Returns the cells they span."""
    cells = 0
    previous = -1
    for match in range(np.uint64(node.start), np.uint64(node.stop)):
        block, mask = stack.blocks[match], stack.masks[match]
        sequence = index.owner[block]
        stop = block + ONE
        if join:
            stack.allowed[block] = mask & events
        elif mask and len(index.reach):
            _allow_within_reach(index, stack, signed(block), mask, events)
        elif sequence != previous:
            after = mask ^ (NONE - mask) if mask else ALL  # only the empty pattern has no bit
            stack.allowed[block] = after & events
            while stop < index.first_block[sequence + ONE]:
                stack.allowed[stop] = events
                stop += ONE
            if has_overlaps(index) and mask and events:
                start = signed(block) * 64 + lowest(mask) + 1
                for later in range(start >> 6, signed(stop)):
                    stack.allowed[later] = following(index, later, start)
        previous = signed(sequence)
        cells += signed(index.first_cell[stop] - index.first_cell[block])
    return cells


@inlined
def _allow_within_reach(index: Index, stack: Stack, block: int, mask: Bits, events: Any) -> None:
    """Under gaps every match counts, as a later one may reach further."""
    sequence = signed(index.owner[block])
    origin = signed(index.first_block[sequence]) * 64
    reach, done = index.reach[index.first_event[sequence] + block * 64 - origin :], 0
    while mask:
        start, stop = max(origin + reach[lowest(mask), 0], done), origin + reach[lowest(mask), 1]
        for other in range(start >> 6, ((stop - 1) >> 6) + 1):
            widened = stack.allowed[other] | events_between(other, start, stop)
            stack.allowed[other] = widened & events
        mask, done = mask & (mask - ONE), stop


@inlined
def push_children(
    index: Index, stack: Stack, node: Any, join: int, siblings: tuple[int, int], min_support: int
) -> None:
    """Push the node's frequent children of one kind: `join` is `JOIN` or 0.

    `siblings` spans the nodes whose items are the only ones that can be frequent here.
    It is (0, 0) if the node's siblings are not on the stack.
    """
    first, stop = siblings
    if first == stop and stop > 0:
        return
    by_cells = CELL_COST * allow(index, stack, node, join, ALL)
    by_siblings = stack.nodes[stop - 1].stop - stack.nodes[first].start if stop else by_cells
    if by_siblings < by_cells:
        for sibling in range(first, stop):
            _join_sibling(index, stack, stack.nodes[sibling], join, min_support)
    else:
        _scan_cells(index, stack, node, join, min_support)
    stack.counters[0].work += min(by_siblings, by_cells)
    allow(index, stack, node, join, NONE)


@inlined
def push_node(stack: Stack, step: int, support: int, size: int) -> Any:
    """Make a node of the next `size` matches."""
    top = stack.counters[0]
    node = stack.nodes[top.nodes]
    node.step, node.support = step, support
    node.start, node.stop = top.matches, top.matches + size
    top.nodes += 1
    top.matches += size
    return node


@inlined
def push_root(index: Index, stack: Stack) -> Any:
    """The empty pattern, which has an empty match in the first block of each sequence."""
    top = stack.counters[0]
    top.nodes, top.matches = 0, 1
    size = support = 0
    for sequence in range(len(index.weight)):
        support += signed(index.weight[sequence])
        if index.first_block[sequence] < index.first_block[sequence + 1]:
            size += 1
            stack.blocks[size], stack.masks[size] = index.first_block[sequence], NONE
    push_node(stack, 0, support, size)
    return stack.nodes[0]


@inlined
def push_child(index: Index, stack: Stack, node: Any, step: int) -> None:
    """Push one given child, whose support is not counted."""
    allow(index, stack, node, step & JOIN, ALL)
    start = filled = stack.counters[0].matches
    for block in range(len(stack.allowed)):
        if stack.allowed[block]:
            mask = events_with(index, block, step & ITEM) & stack.allowed[block]
            stack.blocks[filled], stack.masks[filled] = block, mask
            stack.allowed[block] = NONE
            filled += mask != NONE
    stack.counters[0].work += len(stack.allowed)
    push_node(stack, step, 0, filled - start)


@inlined
def _join_sibling(index: Index, stack: Stack, sibling: Any, join: int, min_support: int) -> None:
    """Most siblings are barely frequent, and a few lost matches show that the child is not."""
    slack = sibling.mass - min_support
    for match in range(np.uint64(sibling.start), np.uint64(sibling.stop)):
        block = stack.blocks[match]
        slack -= index.block_weight[block] * (stack.masks[match] & stack.allowed[block] == NONE)
        if slack < 0:
            return
    start = filled = np.uint64(stack.counters[0].matches)
    for match in range(np.uint64(sibling.start), np.uint64(sibling.stop)):
        block = stack.blocks[match]
        mask = stack.masks[match] & stack.allowed[block]
        stack.blocks[filled], stack.masks[filled] = block, mask
        filled += np.uint64(mask != NONE)
    support = _support(index, stack, start, filled)
    if support >= min_support:
        node = push_node(stack, sibling.step & ITEM | join, support, signed(filled - start))
        node.mass = slack + min_support


@inlined
def _support(index: Index, stack: Stack, start: Any, stop: Any) -> int:
    support, previous = 0, -1
    for match in range(start, stop):
        sequence = index.owner[stack.blocks[match]]
        support += index.weight[sequence] * (sequence != previous)
        previous = signed(sequence)
    return support


@inlined
def _scan_cells(index: Index, stack: Stack, node: Any, join: int, min_support: int) -> None:
    """Tally the items on allowed events, make nodes of the frequent ones, then fill those."""
    n_seen = _sweep(index, stack, node, False)
    n_frequent = 0
    for item in stack.items[:n_seen]:
        tally = stack.tallies[item]
        if tally.support >= min_support and not (join and item <= node.step & ITEM):
            stack.items[n_frequent] = item
            n_frequent += 1
        else:
            clear_tally(tally)
    if n_frequent == 0:
        return
    frequent = stack.items[:n_frequent]
    sort(frequent)
    for item in frequent:
        tally = stack.tallies[item]
        tally.last = stack.counters[0].matches
        child = push_node(stack, signed(item) | join, signed(tally.support), signed(tally.size))
        child.mass = tally.mass
    _sweep(index, stack, node, True)
    for item in frequent:
        clear_tally(stack.tallies[item])


@inlined
def _sweep(index: Index, stack: Stack, node: Any, deliver: bool) -> int:
    """Visit each allowed cell once, to tally it or to deliver it to its item's node.

    While delivering, a tally's `last` is where the item's next match goes. The matches of items
    that are not frequent go to index 0, which is spare.
    """
    n_seen = 0
    block: Any = NONE
    for match in range(np.uint64(node.start), np.uint64(node.stop)):
        sequence = index.owner[stack.blocks[match]]
        weight = index.weight[sequence]
        block = max(block, np.uint64(stack.blocks[match]))
        while block < index.first_block[sequence + ONE]:
            allowed = stack.allowed[block]
            for cell in range(
                index.first_cell[block], index.first_cell[block + ONE if allowed else block]
            ):
                item, mask = index.cell_item[cell], index.cell_mask[cell] & allowed
                if mask == NONE:
                    continue
                tally = stack.tallies[item]
                if deliver:
                    stack.blocks[tally.last], stack.masks[tally.last] = block, mask
                    tally.last += tally.size > 0
                else:
                    stack.items[n_seen] = item
                    n_seen += tally.size == 0
                    tally.size += 1
                    tally.mass += weight
                    count_once(tally, signed(sequence), weight)
            block += ONE
    return n_seen
