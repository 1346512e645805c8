"""A few concepts that together describe the data, with little overlap.

A concept accounts for some events of each sequence in its extent: for each item, as many as one
pattern of its intent has. Its worth is their number, with those on its longest path counted twice,
so that order tells more than mere presence. A sequence is credited only to the worthiest chosen
concept that it supports. Concepts are chosen one at a time, each adding the most to the total. That
comes within 1 - 1/e of the best possible choice (Nemhauser, Wolsey and Fisher, 1978).
"""

import numpy as np

from patterngraph.compiled import ONE, Array, kernel, lowest
from patterngraph.lattice.concepts import Lattice
from patterngraph.ragged import Ragged, row_of
from patterngraph.sequences.extents import MEMBERS, group_of, intersect, members
from patterngraph.sequences.patterns import Patterns
from patterngraph.sequences.steps import ITEM
from patterngraph.sequences.weights import merged_weights


def summarise(patterns: Patterns, lattice: Lattice, count: int, weights: Array | None) -> list[int]:
    """Up to `count` concepts in the order chosen."""
    n_items = int((patterns.steps.values & ITEM).max(initial=0)) + 1
    worth = np.zeros(len(lattice), np.int64)
    _appraise(patterns.steps, lattice.intents, np.zeros((n_items, 4), np.int64), worth)
    weights = merged_weights(patterns.merged_into, weights)
    credited = np.zeros(len(weights), np.int64)
    bounds = worth * lattice.supports
    extents = patterns.extents, lattice.definitions, np.empty(len(weights) // 32 + 1, np.uint64)
    chosen: list[int] = []
    while len(chosen) < count:
        best = _find_best(extents, worth, weights, credited, bounds)
        if best < 0:
            break
        chosen.append(best)
        extent = members(lattice.extents(patterns, np.array([best]))).values
        credited[extent] = np.maximum(credited[extent], worth[best])
    return chosen


@kernel
def _appraise(patterns: Ragged, intents: Ragged, tallies: Array, worth: Array) -> None:
    """An item's tallies: a pattern, its count there, a concept, and its highest count there."""
    for concept in range(len(worth)):
        longest = 0
        for index in range(intents.starts[concept], intents.starts[concept + 1]):
            longest = max(longest, len(row_of(patterns, intents.values[index])))
            for step in row_of(patterns, intents.values[index]):
                item = step & ITEM
                count = tallies[item, 1] + 1 if tallies[item, 0] == index else 1
                most = tallies[item, 3] if tallies[item, 2] == concept else 0
                worth[concept] += count > most
                tallies[item, 0], tallies[item, 1] = index, count
                tallies[item, 2], tallies[item, 3] = concept, max(count, most)
        worth[concept] += longest


@kernel
def _find_best(
    extents: tuple[Ragged, Ragged, Array],
    worth: Array,
    weights: Array,
    credited: Array,
    bounds: Array,
) -> int:
    """The first concept that adds the most, or -1. Gains only fall, so old ones are bounds."""
    (by_pattern, definitions, buffer), best, best_gain = extents, -1, 0
    for concept in range(len(worth)):
        if bounds[concept] > best_gain:
            gain = 0
            for word in buffer[: intersect(by_pattern, row_of(definitions, concept), buffer)]:
                left = word & MEMBERS
                while left:
                    sequence = group_of(word) * 32 + lowest(left)
                    gain += weights[sequence] * max(worth[concept] - credited[sequence], 0)
                    left &= left - ONE
            bounds[concept] = gain
            if gain > best_gain:
                best, best_gain = concept, gain
    return best
