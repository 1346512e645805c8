"""A spanning tree of the lattice, along which a sequence can be matched with little work.

A sequence that fits a concept fits its predecessors. So each concept hangs under one predecessor,
its trunk, and is tested only if that passed, and only on the patterns that the trunk lacks.
"""

import numpy as np

from patterngraph.compiled import Array, inlined, kernel
from patterngraph.lattice.concepts import Lattice
from patterngraph.ragged import Ragged, row_of


def spanning_tree(lattice: Lattice, lengths: Array) -> tuple[Array, Ragged]:
    """Each concept's trunk, or -1, and the patterns to test: the least, by their `lengths`."""
    trunks = np.full(len(lattice), -1, np.int64)
    is_new = np.ones(len(lattice.intents.values), bool)
    _choose(lattice.intents, lattice.predecessors, lengths, trunks, lattice.intents.holding(is_new))
    return trunks, lattice.intents.keep(is_new)


@kernel
def _choose(
    intents: Ragged, predecessors: Ragged, lengths: Array, trunks: Array, is_new: Ragged
) -> None:
    for concept in range(len(trunks)):
        intent, marks, least = row_of(intents, concept), row_of(is_new, concept), -1
        for other in row_of(predecessors, concept):
            cost = _mark_new(intent, row_of(intents, other), lengths, marks)
            if least < 0 or cost <= least:  # of equals the last is the rarest, and prunes the most
                least, trunks[concept] = cost, other
        if least >= 0:
            _mark_new(intent, row_of(intents, trunks[concept]), lengths, marks)


@inlined
def _mark_new(intent: Array, known: Array, lengths: Array, marks: Array) -> int:
    """Mark the patterns of the intent that are not known, and add up their lengths."""
    cost = at = 0
    for index in range(len(intent)):
        while at < len(known) - 1 and known[at] < intent[index]:
            at += 1
        marks[index] = known[at] != intent[index]
        cost += marks[index] * lengths[intent[index]]
    return cost
