"""Mined patterns, with the sequences that support them."""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from patterngraph.compiled import Array
from patterngraph.ragged import Ragged
from patterngraph.sequences.extents import members
from patterngraph.sequences.placements import Placed


@dataclass(frozen=True)
class Patterns:
    """Patterns sorted by their steps.

    Extents number the sequences in their own way: those that no pattern can tell apart may share a
    number, and `merged_into` gives the number of each sequence of the database.
    """

    steps: Ragged
    supports: Array
    extents: Ragged  # the rows are empty if the search was not asked for them
    merged_into: Array
    placements: Array | None = None  # as in `Placed`, for the predicates of a lattice

    def __len__(self) -> int:
        return len(self.supports)

    @cached_property
    def placed(self) -> Placed:
        """With a placement for each, also where all may lie anywhere."""
        if self.placements is None:
            return Placed.uniform(self.steps)
        return Placed(self.steps, self.placements)

    def take(self, rows: Array) -> Patterns:
        placements = None if self.placements is None else self.placements[rows]
        taken = self.steps.take(rows), self.supports[rows], self.extents.take(rows)
        return Patterns(*taken, self.merged_into, placements)

    def sequences(self, extents: Ragged) -> Ragged:
        """The positions of the sequences in each of some extents."""
        return self._merged.regroup(members(extents)).sorted()

    @cached_property
    def _merged(self) -> Ragged:
        return Ragged.grouped(self.merged_into, np.arange(len(self.merged_into)), 0)
