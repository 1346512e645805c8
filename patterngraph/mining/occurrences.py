"""Which sequences contain given patterns under gaps, where every occurrence has to be followed.

Patterns are grown an itemset at a time, all at once. For each distinct prefix, `ends` has the
events on which an occurrence of it ends.
"""

import numpy as np

from patterngraph.compiled import Array, pack, unpack
from patterngraph.mining.gaps import Spaced
from patterngraph.progress import stage
from patterngraph.ragged import Ragged, spans
from patterngraph.sequences.extents import extents_of, intersections, members
from patterngraph.sequences.steps import ITEM, split_events, split_itemsets

CHUNK = 1 << 24  # occurrences of itemsets, in the patterns that are followed at once


def extents_under_gaps(patterns: Ragged, spaced: Spaced) -> Ragged:
    """Sequences are numbered by their positions."""
    assert spaced.reach is not None
    if not patterns.n_rows:
        return Ragged.of([], np.uint64)
    items, events = split_events(spaced.sequences.steps)
    owners, (itemsets, numbered) = events.owners, split_itemsets(patterns)
    by_item = extents_of(Ragged.grouped(items.values, items.owners.astype(np.int64), 0))
    events_of = members(intersections(by_item, itemsets.holding(itemsets.values & ITEM)))
    reach = spaced.reach + events.starts[owners, None]
    parts = []
    with stage("Finding the patterns' sequences", numbered.n_rows) as advance:
        for start, stop in spans(numbered.totals(events_of.sizes), CHUNK):
            ends = _ends(numbered.span(start, stop), events_of, reach)
            parts.append(extents_of(ends.holding(owners[ends.values].astype(np.int64))))
            advance(stop - start)
    return Ragged.stack(parts)


def _ends(numbered: Ragged, events_of: Ragged, reach: Array) -> Ragged:
    """For each pattern, as numbers of itemsets, the events on which its occurrences end."""
    keys = pack(events_of.owners, events_of.values)
    growing, lengths = np.arange(numbered.n_rows), numbered.sizes
    firsts, prefixes = np.unique(numbered.values[numbered.starts[:-1]], return_inverse=True)
    ends, finished, their_ends = events_of.take(firsts), [], []
    for length in range(1, lengths.max() + 1):
        is_whole = lengths[growing] == length
        finished.append(growing[is_whole])
        their_ends.append(ends.take(prefixes[is_whole]))
        growing, prefixes = growing[~is_whole], prefixes[~is_whole]
        following = numbered.values[numbered.starts[growing] + length]
        pairs, prefixes = np.unique(pack(prefixes, following), return_inverse=True)
        parents, itemsets = unpack(pairs)
        ends = _advance(ends.take(parents), itemsets, keys, reach)
    return Ragged.stack(their_ends).take(np.argsort(np.concatenate(finished)))


def _advance(ends: Ragged, itemsets: Array, keys: Array, reach: Array) -> Ragged:
    """For each row, the events that hold its itemset and are within reach of one of its ends."""
    wanted = pack(itemsets, 0)[ends.owners]
    low, high = (np.searchsorted(keys, wanted + reach[ends.values, side]) for side in (0, 1))
    # Reaches only move forward, so each end adds what the one before it did not reach.
    low = np.where(np.diff(ends.owners, prepend=-1) == 0, np.maximum(low, np.roll(high, 1)), low)
    found = Ragged.ranges(low, np.maximum(high - low, 0))
    return Ragged(unpack(keys[found.values])[1], found.starts[ends.starts])
