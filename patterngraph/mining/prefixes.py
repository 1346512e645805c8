"""Closed prefixes: the longest beginnings that some sequences have in common.

A sequence starts with a pattern if its first event holds the first itemset, and so on. Prefixes
grow by one event at a time, all together. Their itemsets are what some events have in common.
"""

from dataclasses import replace

import numpy as np

from patterngraph.compiled import Array, pack, unpack
from patterngraph.errors import BudgetError
from patterngraph.mining.scheduler import SearchOptions, search_all
from patterngraph.ragged import Ragged, spans
from patterngraph.sequences.extents import members
from patterngraph.sequences.limits import MAX_WEIGHT
from patterngraph.sequences.overlaps import Sequences
from patterngraph.sequences.steps import deduplicate, split_itemsets
from patterngraph.sequences.weights import merged_weights

CHOICES = 100_000  # that are counted at once


def closed_prefixes(sequences: Ragged, min_support: int, options: SearchOptions) -> Ragged:
    """Sorted by their steps."""
    distinct, merged_into = deduplicate(sequences)
    weights = merged_weights(merged_into, options.weights)
    itemsets, numbered = split_itemsets(distinct)
    shared, within = _shared_itemsets(itemsets, numbered, weights, min_support, options)
    lengths, sizes = numbered.sizes, shared.sizes
    # The prefixes of one length: as rows of shared itemsets, and with their sequences.
    prefixes, groups = np.empty((1, 0), np.int64), Ragged.of([range(len(weights))], np.int64)
    found = [Ragged.of([])]
    while len(prefixes):
        position, supports = prefixes.shape[1], groups.totals(weights)
        going_on = groups.keep(lengths[groups.values] > position)
        events = numbered.values[numbered.starts[going_on.values] + position]
        keys, groups = _frequent_steps(going_on, events, within, weights, min_support)
        parents, added = unpack(keys)
        longer = np.column_stack([prefixes[parents], added])
        totals, is_closed = groups.totals(weights), np.full(len(prefixes), position > 0)
        is_closed[parents[totals == supports[parents]]] = False
        closed = prefixes[is_closed]
        found.append(shared.regroup(Ragged.sized(closed.ravel(), np.full(len(closed), position))))

        kept = np.argsort(-sizes[longer].sum(axis=1), kind="stable")
        kept = kept[groups.take(kept).distinct()[0]]  # the largest of those with the same sequences
        is_alone = groups.sizes[kept] == 1  # then the closed prefix is that whole sequence
        found.append(distinct.take(groups.take(kept[is_alone]).values))
        prefixes, groups = longer[kept[~is_alone]], groups.take(kept[~is_alone])
        if len(prefixes) + sum(part.n_rows for part in found) > options.limit:
            raise BudgetError(f"There are more than {options.limit:,} closed prefixes.")
    steps = Ragged.stack(found)
    return steps.take(steps.ranks()[0])


def _frequent_steps(
    groups: Ragged, events: Array, within: Ragged, weights: Array, min_support: int
) -> tuple[Array, Ragged]:
    """Each frequent `pack(group, itemset)`, and the group's sequences that go on with it."""
    all_keys, extents = [np.empty(0, np.int64)], [groups.span(0, 0)]
    for start, stop in spans(groups.holding(events).totals(within.sizes), CHOICES):
        part = groups.span(start, stop)
        choices = within.take(events[groups.starts[start] : groups.starts[stop]])
        keys = pack(part.owners[choices.owners] + start, choices.values)
        keys, numbers = np.unique(keys, return_inverse=True)
        sequences = part.values[choices.owners]
        is_frequent = np.bincount(numbers, weights[sequences]) >= min_support
        kept, ranks = is_frequent[numbers], np.cumsum(is_frequent) - 1
        all_keys.append(keys[is_frequent])
        extents.append(Ragged.grouped(ranks[numbers[kept]], sequences[kept], 0))
    return np.concatenate(all_keys), Ragged.stack(extents)


def _shared_itemsets(
    itemsets: Ragged, numbered: Ragged, weights: Array, min_support: int, options: SearchOptions
) -> tuple[Ragged, Ragged]:
    """The closed itemsets of enough events, and those of them that each distinct event holds."""
    counts = merged_weights(numbered.values, weights[numbered.owners])
    # All events together may weigh more than a search can count. So they are counted in units,
    # and rounded up: an itemset too many does no harm.
    unit = int(counts.sum()) // (MAX_WEIGHT // 2) + 1
    options = replace(options, with_extents=True, weights=-(-counts // unit))
    closed = search_all(Sequences(itemsets), -(-min_support // unit), options)
    extents = members(closed.extents)
    held = Ragged.grouped(extents.values, extents.owners, len(closed.merged_into))
    return closed.steps, held.take(closed.merged_into)
