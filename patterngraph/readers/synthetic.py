"""Synthetic sequences with planted patterns, after IBM Quest (Agrawal and Srikant, 1995).

Itemsets are made of items, patterns of itemsets, and sequences of damaged copies of patterns,
shuffled together. Some patterns are picked far more often than others, and some are damaged less.

The number of frequent patterns doubles with each item of the longest intact pattern, so it would
vary a thousandfold with the seed. So the patterns' structure comes from a fixed seed.
"""

from typing import NamedTuple

import numpy as np

from patterngraph.compiled import Array, kernel, pack
from patterngraph.options.synthetic import SyntheticOptions
from patterngraph.ragged import Ragged
from patterngraph.sequences.database import Database
from patterngraph.sequences.limits import require_few, within_limits

STRUCTURE_SEED = 6938  # chosen so that the defaults give the paper's counts
SPAN = 10_000  # sequences made at a time
SPREAD = 0.2  # the deviation of the patterns' corruption, as a share of its mean


class Synthetic(NamedTuple):
    database: Database
    planted: Database  # the patterns, the most often planted first


def generate(options: SyntheticOptions) -> Synthetic:
    require_few(options.sequences * options.events * options.event_size, "The sequences")
    n_parts = max(options.patterns, options.sequences) * options.pattern_events + options.itemsets
    require_few(n_parts * options.pattern_event_size, "The patterns")
    rng = np.random.RandomState(options.seed)  # its streams are the same in every NumPy
    names = [str(item + 1) for item in range(options.items)]
    itemsets, patterns, damage = _plant(options, rng)
    parts = [
        _sample(options, rng, itemsets, patterns, damage, min(SPAN, options.sequences - start))
        for start in range(0, options.sequences, SPAN)
    ]
    events, lengths = Ragged.stack([part[0] for part in parts]), [part[1] for part in parts]
    return Synthetic(
        within_limits(Database.of_itemsets(names, events, np.concatenate(lengths))),
        Database.of_itemsets(names, itemsets.take(patterns.values), patterns.sizes),
    )


def _sample(
    options: SyntheticOptions,
    rng: np.random.RandomState,
    itemsets: Ragged,
    patterns: Ragged,
    damage: Array,
    count: int,
) -> tuple[Ragged, Array]:
    """The items of each event of some sequences, and their numbers of events."""
    weights = _weights(options.patterns)
    copy_size = weights @ (patterns.totals(itemsets.sizes) * (1 - damage))
    n_copies = _sizes(rng, options.events * options.event_size / copy_size, count)
    chosen = rng.choice(options.patterns, n_copies.sum(), p=weights)
    copies = patterns.take(chosen)

    # Each itemset of a copy gets a moment, and those of a sequence are then gathered into events.
    moments = copies.holding(rng.randint(2**31 - 1, size=len(copies.values))).sorted().values
    owners = np.repeat(np.arange(count), n_copies)[copies.owners]
    order = np.argsort(pack(owners, moments), kind="stable")
    parts, sources = itemsets.take(copies.values[order]), copies.owners[order]
    stays = rng.random(len(parts.values)) >= damage[chosen[sources]][parts.owners]
    is_empty = np.bincount(owners[parts.owners], stays, count) == 0
    stays[parts.starts[np.searchsorted(owners, np.flatnonzero(is_empty))]] = True
    is_left = (parts := parts.keep(stays)).sizes > 0
    sizes, sources, owners = parts.sizes[is_left], sources[is_left], owners[is_left]
    opens, capacities = np.zeros(len(sizes), bool), _sizes(rng, options.event_size, len(sizes))
    _gather(sizes, sources, owners, capacities, np.full(copies.n_rows, -1), opens)
    events = Ragged(parts.values, np.append(parts.starts[:-1][is_left][opens], len(parts.values)))
    return events, np.bincount(owners[opens])


def _plant(options: SyntheticOptions, rng: np.random.RandomState) -> tuple[Ragged, Ragged, Array]:
    """The items of each itemset, the itemsets of each pattern, and the share that copies lose."""
    fixed = np.random.RandomState(STRUCTURE_SEED)
    sizes = _sizes(fixed, min(options.pattern_event_size, options.event_size), options.itemsets)
    lengths = _sizes(fixed, min(options.pattern_events, options.events), options.patterns)
    patterns = Ragged.sized(fixed.randint(options.itemsets, size=lengths.sum()), lengths)
    damage = options.corruption * fixed.normal(1, SPREAD, options.patterns)
    items = Ragged.sized(rng.randint(options.items, size=sizes.sum()), sizes)
    return items.unique(), patterns, damage.clip(0, 0.95)


def _sizes(rng: np.random.RandomState, mean: float, count: int) -> Array:
    return 1 + rng.poisson(max(mean - 1, 0), count)


def _weights(count: int) -> Array:
    """The quantiles of an exponential distribution, the highest first, as shares."""
    weights = -np.log((np.arange(count) + 0.5) / count)
    return np.asarray(weights / weights.sum())


@kernel
def _gather(
    sizes: Array, copies: Array, owners: Array, capacities: Array, last: Array, opens: Array
) -> None:
    """An event ends when it is full, or has a part of the same copy. Free space carries over."""
    event, free = -1, 0
    for part in range(len(sizes)):
        is_first = part == 0 or owners[part] != owners[part - 1]
        if is_first or free <= 0 or last[copies[part]] == event:
            event, opens[part] = event + 1, True
            free += capacities[event]
        free -= sizes[part]
        last[copies[part]] = event
