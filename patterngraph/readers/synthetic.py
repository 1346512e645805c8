"""Synthetic sequences with planted patterns, after IBM Quest (Agrawal and Srikant, 1995).

Itemsets are made of items, patterns of itemsets, and sequences of damaged copies of patterns,
shuffled together. Some patterns are picked far more often than others, and some are damaged less.

The number of frequent patterns doubles with each item of the longest intact pattern, so it would
vary a thousandfold with the seed. The patterns' shapes therefore come from a stream of their own.
"""

from typing import NamedTuple

import numpy as np

from patterngraph.compiled import Array, kernel, pack
from patterngraph.options.synthetic import SyntheticOptions
from patterngraph.ragged import Ragged
from patterngraph.sequences.database import Database
from patterngraph.sequences.limits import require_few, within_limits

SHAPES = 6938  # the seed of that stream, chosen so that the defaults give the paper's counts
SPAN = 10_000  # sequences made at a time
SPREAD = 0.2  # the deviation of the patterns' corruption, as a share of its mean


class Synthetic(NamedTuple):
    database: Database
    planted: Database  # the patterns, the most often planted first


def generate(recipe: SyntheticOptions) -> Synthetic:
    require_few(recipe.sequences * recipe.events * recipe.event_size, "The sequences")
    n_parts = max(recipe.patterns, recipe.sequences) * recipe.pattern_events + recipe.itemsets
    require_few(n_parts * recipe.pattern_event_size, "The patterns")
    chance = np.random.RandomState(recipe.seed)  # its streams are the same in every NumPy
    names = [str(item + 1) for item in range(recipe.items)]
    itemsets, patterns, damage = _plant(recipe, chance)
    parts = [
        _sample(recipe, chance, itemsets, patterns, damage, min(SPAN, recipe.sequences - start))
        for start in range(0, recipe.sequences, SPAN)
    ]
    events, lengths = Ragged.stack([part[0] for part in parts]), [part[1] for part in parts]
    return Synthetic(
        within_limits(Database.of_itemsets(names, events, np.concatenate(lengths))),
        Database.of_itemsets(names, itemsets.take(patterns.values), patterns.sizes),
    )


def _sample(
    recipe: SyntheticOptions,
    chance: np.random.RandomState,
    itemsets: Ragged,
    patterns: Ragged,
    damage: Array,
    count: int,
) -> tuple[Ragged, Array]:
    """The items of each event of some sequences, and their numbers of events."""
    weights = _weights(recipe.patterns)
    copy_size = weights @ (patterns.totals(itemsets.sizes) * (1 - damage))
    n_copies = _sizes(chance, recipe.events * recipe.event_size / copy_size, count)
    chosen = chance.choice(recipe.patterns, n_copies.sum(), p=weights)
    copies = patterns.take(chosen)

    # Each itemset of a copy gets a moment, and those of a sequence are then gathered into events.
    moments = copies.holding(chance.randint(2**31 - 1, size=len(copies.values))).sorted().values
    owners = np.repeat(np.arange(count), n_copies)[copies.owners]
    order = np.argsort(pack(owners, moments), kind="stable")
    parts, sources = itemsets.take(copies.values[order]), copies.owners[order]
    stays = chance.random(len(parts.values)) >= damage[chosen[sources]][parts.owners]
    is_empty = np.bincount(owners[parts.owners], stays, count) == 0
    stays[parts.starts[np.searchsorted(owners, np.flatnonzero(is_empty))]] = True
    is_left = (parts := parts.keep(stays)).sizes > 0
    sizes, sources, owners = parts.sizes[is_left], sources[is_left], owners[is_left]
    opens, rooms = np.zeros(len(sizes), bool), _sizes(chance, recipe.event_size, len(sizes))
    _gather(sizes, sources, owners, rooms, np.full(copies.n_rows, -1), opens)
    events = Ragged(parts.values, np.append(parts.starts[:-1][is_left][opens], len(parts.values)))
    return events, np.bincount(owners[opens])


def _plant(recipe: SyntheticOptions, chance: np.random.RandomState) -> tuple[Ragged, Ragged, Array]:
    """The items of each itemset, the itemsets of each pattern, and the share that copies lose."""
    shapes = np.random.RandomState(SHAPES)
    sizes = _sizes(shapes, min(recipe.pattern_event_size, recipe.event_size), recipe.itemsets)
    lengths = _sizes(shapes, min(recipe.pattern_events, recipe.events), recipe.patterns)
    patterns = Ragged.sized(shapes.randint(recipe.itemsets, size=lengths.sum()), lengths)
    damage = recipe.corruption * shapes.normal(1, SPREAD, recipe.patterns)
    items = Ragged.sized(chance.randint(recipe.items, size=sizes.sum()), sizes)
    return items.unique(), patterns, damage.clip(0, 0.95)


def _sizes(chance: np.random.RandomState, mean: float, count: int) -> Array:
    return 1 + chance.poisson(max(mean - 1, 0), count)


def _weights(count: int) -> Array:
    """The quantiles of an exponential distribution, the highest first, as shares."""
    weights = -np.log((np.arange(count) + 0.5) / count)
    return np.asarray(weights / weights.sum())


@kernel
def _gather(
    sizes: Array, copies: Array, owners: Array, rooms: Array, last: Array, opens: Array
) -> None:
    """An event ends when it is full, or has a part of the same copy. Room is carried over."""
    event, room = -1, 0
    for part in range(len(sizes)):
        is_first = part == 0 or owners[part] != owners[part - 1]
        if is_first or room <= 0 or last[copies[part]] == event:
            event, opens[part] = event + 1, True
            room += rooms[event]
        room -= sizes[part]
        last[copies[part]] = event
