"""The concepts of a run, with their edges, in flat arrays."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from patterngraph.compiled import Array, inlined
from patterngraph.ragged import Ragged, row_of, spans
from patterngraph.sequences.extents import intersections, is_subset
from patterngraph.sequences.patterns import Patterns
from patterngraph.sequences.placements import Placed, most_specific


@dataclass(frozen=True)
class Lattice:
    """Concepts by falling support, so that each comes after its predecessors."""

    supports: Array
    intents: Ragged  # patterns, ascending
    predecessors: Ragged  # the immediate ones, ascending
    witnesses: Array  # a pattern with the concept's extent, or -1
    is_valid: Array  # whether it is a valid pair
    # By value of `intents`: whether it is a selector, and no part of the description. It is None,
    # as are the patterns' placements, where intents are just the maximal common subsequences.
    selectors: Array | None = None

    def __len__(self) -> int:
        return len(self.supports)

    @cached_property
    def definitions(self) -> Ragged:
        """The patterns to intersect for each extent: the witness, or else the whole intent."""
        witnesses = Ragged.alone(len(self)).holding(self.witnesses.astype(np.int32))
        rows = np.arange(len(self)) + np.where(self.witnesses < 0, len(self), 0)
        return Ragged.stack([witnesses, self.intents]).take(rows)

    def parts(self, concepts: Array) -> tuple[Ragged, Ragged]:
        """The patterns of their descriptions, and their selectors."""
        intents = self.intents.take(concepts)
        marks = np.zeros(len(intents.values), bool)
        if self.selectors is not None:
            marks = self.intents.holding(self.selectors).take(concepts).values
        return intents.keep(~marks), intents.keep(marks)

    def drawn(self, patterns: Ragged) -> Ragged:
        """The patterns of each partial order: the maximal ones, wherever they have to lie."""
        if self.selectors is None:
            return self.intents
        firsts, groups = patterns.distinct()
        return most_specific(
            Placed.uniform(patterns), self.intents.holding(firsts[groups[self.intents.values]]), 0
        )

    def extents(self, patterns: Patterns, concepts: Array) -> Ragged:
        return intersections(patterns.extents, self.definitions.take(concepts))

    def all_extents(self, patterns: Patterns) -> Iterator[Ragged]:
        """In parts, since together they may outgrow the memory."""
        firsts = self.definitions.values[self.definitions.starts[:-1]]
        for start, stop in spans(patterns.extents.sizes[firsts], 1 << 22):
            yield self.extents(patterns, np.arange(start, stop))

    def sequences(self, patterns: Patterns, concepts: Array) -> Ragged:
        """The positions of the sequences in each extent."""
        return patterns.sequences(self.extents(patterns, concepts))


def witnesses_of(intents: Ragged, supports: Array, pattern_supports: Array) -> Array:
    """The first pattern of each intent that has the concept's support, or -1."""
    own = intents.keep(pattern_supports[intents.values] == supports[intents.owners]).ended(-1)
    return own.values[own.starts[:-1]].astype(np.int64)


@inlined
def includes_any(extents: Ragged, row: int, others: Array) -> bool:
    extent = row_of(extents, row)
    for other in others:  # noqa: SIM110 - Numba has no generators
        if is_subset(row_of(extents, other), extent):
            return True
    return False
