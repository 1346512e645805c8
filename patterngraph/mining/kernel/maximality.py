"""Can an item be put inside the current pattern, so that it is still frequent?

The periods are those of the closure check. There an item must fit in every
sequence. Here it may miss some, up to the slack between the pattern's support and the minimum.
"""

from typing import Any

from patterngraph.compiled import NONE, Bits, inlined, signed
from patterngraph.mining.kernel.index import Index, events_with
from patterngraph.mining.kernel.periods import bounds, window_of
from patterngraph.mining.kernel.stack import Stack, clear_tally, count_once
from patterngraph.sequences.steps import ITEM


@inlined
def some_insertion_is_frequent(
    index: Index, stack: Stack, node: Any, n_itemsets: int, min_support: int
) -> bool:
    """For a closed pattern."""
    slack = node.support - min_support
    stack.counters[0].serial += 1
    for period in range(2 * n_itemsets - 1 if slack else -1, -1, -1):
        is_possible = index.has_itemsets or period & 1 == 0
        if is_possible and some_item_is_frequent(
            index, stack, node, n_itemsets, period, False, slack
        ):
            return True
    return False


@inlined
def some_item_is_frequent(
    index: Index, stack: Stack, node: Any, n_itemsets: int, period: int, pinned: bool, slack: int
) -> bool:
    host = stack.itemsets[period >> 1]
    own = stack.path[host.start : host.stop if period & 1 else host.start]
    for step in own:
        stack.tallies[step & ITEM].size = 1  # as if listed, so that it never is
    n_items = _list_frequent(index, stack, node, n_itemsets, period, pinned, slack)
    for step in own:
        clear_tally(stack.tallies[step & ITEM])
    for item in stack.items[:n_items]:
        clear_tally(stack.tallies[item])
    return n_items > 0


@inlined
def _list_frequent(
    index: Index, stack: Stack, node: Any, n_itemsets: int, period: int, pinned: bool, slack: int
) -> int:
    """Sequences propose items until a new one would have missed too many."""
    host = period >> 1 if period & 1 else -1
    n_items, seen, previous = 0, 0, -1
    for match in range(node.start, node.stop):
        sequence = signed(index.owner[stack.blocks[match]])
        if sequence == previous:
            continue
        previous = sequence
        start, stop = bounds(index, stack, node, match, n_itemsets, period, pinned)
        for block in range(start >> 6, ((stop - 1) >> 6) + 1):
            window = window_of(index, stack, block, start, stop, host)
            if window:
                n_items = _tally(index, stack, block, window, n_items, seen <= slack)
        seen += signed(index.weight[sequence])
        stack.counters[0].work += 20 + 2 * n_items
        if seen > slack:
            n_items = _keep_frequent(stack, n_items, seen - slack)
            if n_items == 0:
                break
    return n_items


@inlined
def _tally(
    index: Index, stack: Stack, block: int, window: Bits, n_items: int, propose: bool
) -> int:
    sequence = signed(index.owner[block])
    weight = index.weight[sequence]
    first, stop = index.first_cell[block], index.first_cell[block + 1]
    if not propose and n_items < stop - first:
        for item in stack.items[:n_items]:
            if events_with(index, block, signed(item)) & window != NONE:
                count_once(stack.tallies[item], sequence, weight)
        return n_items
    for cell in range(first, stop):
        tally = stack.tallies[index.cell_item[cell]]
        if index.cell_mask[cell] & window != NONE and (propose or tally.size):
            stack.items[n_items] = index.cell_item[cell]
            n_items += tally.size == 0
            tally.size = 1
            count_once(tally, sequence, weight)
    return n_items


@inlined
def _keep_frequent(stack: Stack, n_items: int, least: int) -> int:
    n_kept = 0
    for item in stack.items[:n_items]:
        if stack.tallies[item].support >= least:
            stack.items[n_kept] = item
            n_kept += 1
        else:
            clear_tally(stack.tallies[item])
    return n_kept
