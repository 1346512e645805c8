"""Closed prefixes: the longest beginnings that some sequences have in common.

A sequence starts with a pattern if its first event holds the first itemset, and so on. Prefixes
grow by one event at a time, all together. Their itemsets are what some events have in common.
"""

from dataclasses import replace

import numpy as np

from patterngraph.compiled import Array
from patterngraph.errors import BudgetError
from patterngraph.mining.scheduler import SearchOptions, search_all
from patterngraph.ragged import Ragged, spans
from patterngraph.sequences.extents import members
from patterngraph.sequences.steps import deduplicate, split_itemsets

CHOICES = 100_000  # that are counted at once


def closed_prefixes(sequences: Ragged, min_support: int, request: SearchOptions) -> Ragged:
    """Sorted by their steps."""
    distinct, merged_into = deduplicate(sequences)
    weights = np.bincount(merged_into)
    itemsets, words = split_itemsets(distinct)
    shared, within = _shared_itemsets(itemsets, words, weights, min_support, request)
    lengths, sizes = words.sizes, shared.sizes
    # The prefixes of one length: as rows of shared itemsets, and with their sequences.
    prefixes, groups = np.empty((1, 0), np.int64), Ragged.of([range(len(weights))], np.int64)
    found = [Ragged.of([])]
    while len(prefixes):
        position, supports = prefixes.shape[1], groups.totals(weights)
        going_on = groups.keep(lengths[groups.values] > position)
        events = words.values[words.starts[going_on.values] + position]
        keys, groups = _frequent_steps(going_on, events, within, weights, min_support)
        longer = np.column_stack([prefixes[keys >> 32], keys & 0xFFFFFFFF])
        totals, is_closed = groups.totals(weights), np.full(len(prefixes), position > 0)
        is_closed[keys[totals == supports[keys >> 32]] >> 32] = False
        found.append(shared.regroup(_rows(prefixes[is_closed])))

        kept = np.argsort(-sizes[longer].sum(axis=1), kind="stable")
        kept = kept[groups.take(kept).distinct()[0]]  # the largest of those with the same sequences
        is_alone = groups.sizes[kept] == 1
        found.append(distinct.take(groups.take(kept[is_alone]).values))  # it has all of itself
        prefixes, groups = longer[kept[~is_alone]], groups.take(kept[~is_alone])
        if len(prefixes) + sum(part.n_rows for part in found) > request.limit:
            raise BudgetError(f"There are more than {request.limit:,} closed prefixes.")
    steps = Ragged.stack(found)
    return steps.take(steps.ranks()[0])


def _frequent_steps(
    groups: Ragged, events: Array, within: Ragged, weights: Array, min_support: int
) -> tuple[Array, Ragged]:
    """Each group << 32 | an itemset within the events of enough of it, and with those sequences."""
    all_keys, holders = [np.empty(0, np.int64)], [groups.span(0, 0)]
    for start, stop in spans(groups.holding(events).totals(within.sizes), CHOICES):
        part = groups.span(start, stop)
        choices = within.take(events[groups.starts[start] : groups.starts[stop]])
        keys = part.owners[choices.owners].astype(np.int64) + start << 32 | choices.values
        keys, numbers = np.unique(keys, return_inverse=True)
        sequences = part.values[choices.owners]
        is_frequent = np.bincount(numbers, weights[sequences]) >= min_support
        kept, places = is_frequent[numbers], np.cumsum(is_frequent) - 1
        all_keys.append(keys[is_frequent])
        holders.append(Ragged.grouped(places[numbers[kept]], sequences[kept], 0))
    return np.concatenate(all_keys), Ragged.stack(holders)


def _shared_itemsets(
    itemsets: Ragged, words: Ragged, weights: Array, min_support: int, request: SearchOptions
) -> tuple[Ragged, Ragged]:
    """The closed itemsets of enough events, and those of them that each distinct event holds."""
    counts = np.bincount(words.values, weights[words.owners]).astype(np.int64)
    events = Ragged.ranges(np.zeros_like(counts), np.minimum(counts, min_support))
    closed = search_all(
        itemsets.take(events.owners), min_support, replace(request, with_extents=True)
    )
    holders = members(closed.extents)
    held = Ragged.grouped(holders.values, holders.owners, len(closed.merged_into))
    return closed.steps, held.take(closed.merged_into[events.starts[:-1]])


def _rows(table: Array) -> Ragged:
    return Ragged(table.ravel(), np.arange(len(table) + 1) * table.shape[1])
