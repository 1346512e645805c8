"""The database as the search sees it: frequent items only, equal sequences merged, events as bits.

A sequence is cut into blocks of 64 events. A block has one cell for each item that occurs in it,
and the cell's mask has a bit for each event that holds the item. Beyond a small grid, memory
is linear in the input, whatever the size of the alphabet and the length of the sequences.
"""

from typing import Literal, NamedTuple

import numpy as np

from patterngraph.compiled import ALL, NONE, ONE, Array, Bits, bit, inlined, kernel, signed
from patterngraph.ragged import Ragged, row_of
from patterngraph.sequences.overlaps import Sequences
from patterngraph.sequences.steps import (
    ITEM,
    JOIN,
    deduplicate,
    event_steps,
    item_supports,
    split_events,
)
from patterngraph.sequences.weights import merged_weights

GRID_CELLS = 1 << 20


class Index(NamedTuple):
    weight: Array  # by sequence: how many of the input's it stands for
    first_event: Array  # by sequence, and one past the last
    first_step: Array  # by event, and one past the last
    first_block: Array  # by sequence, and one past the last
    owner: Array  # by block: its sequence
    block_weight: Array  # by block: that of its sequence
    first_cell: Array  # by block, and one past the last
    first_probe: Array  # by block, and one past the last: its hash table in `probes`
    probes: Array  # cells by item, with linear probing; 0 is a free slot, and no cell
    cell_item: Array
    cell_mask: Array
    grid: Array  # masks by block and item, to spare the probing in the longest sequences
    first_gridded: int  # the block with which the grid begins
    reach: Array  # by event under gaps, or else empty: as in `Spaced`
    overlaps: Array  # by event, as in `Sequences`, or empty if none has any
    overlapping: Array  # likewise by block: the mask of the events that have one
    event_shift: Array  # likewise by block: from an event's number to its index in `overlaps`
    # None for no: as a type of its own it makes a search that has no code for overlaps.
    has_overlaps: Literal[True] | None
    n_items: int
    has_itemsets: bool


def build_index(
    sequences: Sequences, min_support: int, reach: Array | None, weights: Array | None
) -> tuple[Index, Array, Array]:
    """Also the input's code for each item of the index, and where each input sequence went."""
    frequent = item_supports(sequences.steps, weights) >= min_support
    kept = sequences.recode(np.where(frequent, np.cumsum(frequent) - 1, -1).astype(np.int32))
    # Short sequences rule out the most, and most tests stop at the first sequence that says no.
    if reach is None:
        (distinct, merged_into), reach = kept.deduplicate(), np.empty((0, 2), np.int32)
    else:
        reaches = _reach_among_kept(sequences.steps, frequent, reach)
        merged_into = deduplicate(Ragged.beside(kept.steps, reaches))[1]
        examples = np.unique(merged_into, return_index=True)[1]
        distinct, reach = kept.take(examples), reaches.take(examples).values.reshape(-1, 2)
    index = _build(distinct, merged_weights(merged_into, weights), reach, int(frequent.sum()))
    return index, np.flatnonzero(frequent).astype(np.int32), merged_into


def _reach_among_kept(sequences: Ragged, frequent: Array, reach: Array) -> Ragged:
    """Events with no frequent item vanish, but still count towards the gaps between the others."""
    itemsets, events = split_events(sequences)
    stays = itemsets.totals(frequent) > 0
    before, origins = np.append(0, np.cumsum(stays)), events.starts[events.owners][stays, None]
    renumbered = before[origins + reach[stays]] - before[origins]
    return Ragged(renumbered.astype(np.int32).ravel(), 2 * before[events.starts])


def _build(given: Sequences, weight: Array, reach: Array, n_items: int) -> Index:
    sequences, overlaps = given.steps, (given.overlaps or Ragged.of([])).values
    itemsets, starts = event_steps(sequences)
    events = Ragged(np.empty(0), starts)
    blocks = Ragged.sized(np.empty(0), (events.sizes + 63) // 64)
    n_blocks, n_cells = int(blocks.starts[-1]), len(sequences.values) + 1
    n_gridded = min(n_blocks, GRID_CELLS // max(n_items, 1))
    overlapping, shifts = np.empty(0, np.uint64), np.empty(0, np.int64)
    if len(overlaps):
        by_sequence, marked = events.starts - 64 * blocks.starts, np.flatnonzero(overlaps)
        numbers = (marked - by_sequence[events.owners[marked]]).astype(np.uint64)
        overlapping, shifts = np.zeros(n_blocks, np.uint64), by_sequence[blocks.owners]
        np.bitwise_or.at(overlapping, numbers >> 6, ONE << (numbers & 63))
    index = Index(
        weight=weight.astype(np.uint32),
        first_event=events.starts,
        first_step=itemsets.starts,
        first_block=blocks.starts.astype(np.uint32),
        owner=blocks.owners.astype(np.uint32),
        block_weight=np.repeat(weight, blocks.sizes).astype(np.uint32),
        first_cell=np.ones(n_blocks + 1, np.uint32),
        first_probe=np.zeros(n_blocks + 1, np.uint32),
        probes=np.zeros(4 * n_cells, np.uint32),
        cell_item=np.zeros(n_cells, np.uint32),
        cell_mask=np.zeros(n_cells, np.uint64),
        grid=np.zeros(n_gridded * n_items, np.uint64),
        first_gridded=n_blocks - n_gridded,
        reach=reach,
        overlaps=overlaps,
        overlapping=overlapping,
        event_shift=shifts,
        has_overlaps=True if len(overlaps) else None,
        n_items=n_items,
        has_itemsets=itemsets.n_rows < len(sequences.values),
    )
    _fill(sequences, np.zeros(n_items, np.int64), index)
    return index


@inlined
def events_with(index: Index, block: int, item: int) -> Bits:
    """The mask of the block's events that hold the item."""
    if block >= index.first_gridded:
        return index.grid[np.uint64((block - index.first_gridded) * index.n_items + item)]
    return index.cell_mask[index.probes[_probe(index, block, item)]]


@inlined
def up_to(event: int) -> Bits:
    return (bit(event) << ONE) - ONE


@inlined
def events_between(block: int, start: int, stop: int) -> Bits:
    """The block's events from `start` to before `stop`. An event is numbered 64 * block + bit."""
    mask = NONE - bit(start) if block == start >> 6 else ALL
    return mask & (up_to(stop - 1) if block == (stop - 1) >> 6 else ALL)


@inlined
def _probe(index: Index, block: int, item: int) -> Bits:
    """Where the item's cell is in the block's hash table, or else where it would go."""
    start = np.uint64(index.first_probe[np.uint64(block)])
    wrap = index.first_probe[np.uint64(block + 1)] - start - np.uint64(1)
    offset = np.uint64(item) & wrap
    while True:
        cell = index.probes[start + offset]
        if (cell == 0) | (index.cell_item[cell] == item):
            return start + offset
        offset = (offset + np.uint64(1)) & wrap


@kernel
def _fill(sequences: Ragged, cell_of: Array, index: Index) -> None:
    n_cells = 1
    for sequence in range(len(sequences.starts) - 1):
        event = signed(index.first_block[sequence]) * 64 - 1
        for step in row_of(sequences, sequence):
            event += step < JOIN
            block, item = event >> 6, step & ITEM
            if cell_of[item] < index.first_cell[block]:
                cell_of[item] = n_cells
                index.cell_item[n_cells] = item
                index.cell_mask[n_cells] = NONE
                n_cells += 1
                index.first_cell[block + 1] = n_cells
            index.cell_mask[cell_of[item]] |= bit(event)
    for number in range(len(index.owner)):
        start, stop = index.first_cell[number], index.first_cell[number + 1]
        row, size = number - index.first_gridded, 2
        while size < 2 * signed(stop - start):
            size *= 2
        index.first_probe[number + 1] = index.first_probe[number] + size
        for cell in range(start, stop):
            index.probes[_probe(index, number, signed(index.cell_item[cell]))] = cell
            if row >= 0:
                index.grid[row * index.n_items + index.cell_item[cell]] = index.cell_mask[cell]
