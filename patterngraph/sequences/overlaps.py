"""Sequences whose events may overlap in time: interval orders (Fishburn, 1985).

Events stand in the order of their ends, and those that end together in the order of their starts.
The events that precede one are then all the earlier ones but the last few. The number of those few
is its *overlap*. A repair from 9 to 12, a call at 10 and a delivery at 13 are

    event     call  repair  delivery
    overlap   0     1       0

A sequence contains a pattern if it has a chain of events, each preceding the next, that hold its
itemsets. The chain that ends earliest is the best, since whatever follows a later end follows it.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from patterngraph.compiled import Array, pack
from patterngraph.ragged import Ragged
from patterngraph.sequences.ids import hash_sequences
from patterngraph.sequences.steps import deduplicate, event_starts, recode, split_events


class Sequences(NamedTuple):
    """
    >>> sequences = Sequences(Ragged.of([[0, 1, 2]]), Ragged.of([[0, 0, 2]]))
    >>> sequences.recode(np.array([0, -1, 1])).overlaps.lists()
    [[0, 1]]
    """

    steps: Ragged
    overlaps: Ragged | None = None  # by sequence and event. None stands for all 0.

    @staticmethod
    def stack(parts: Sequence[Sequences]) -> Sequences:
        steps = Ragged.stack([part.steps for part in parts])
        if all(part.overlaps is None for part in parts):
            return Sequences(steps)
        return Sequences(steps, Ragged.stack([part.all_overlaps() for part in parts]))

    @property
    def n_rows(self) -> int:
        return self.steps.n_rows

    def all_overlaps(self) -> Ragged:
        """Also where all are 0."""
        if self.overlaps is not None:
            return self.overlaps
        starts = event_starts(self.steps)
        return Ragged(np.zeros(starts[-1], np.int32), starts)

    def take(self, rows: Array) -> Sequences:
        return Sequences(self.steps.take(rows), self.overlaps and self.overlaps.take(rows))

    def span(self, start: int, stop: int) -> Sequences:
        overlaps = self.overlaps and self.overlaps.span(start, stop)
        return Sequences(self.steps.span(start, stop), overlaps)

    def only(self, wanted: Array) -> Sequences:
        """The other sequences are left without events."""
        overlaps = self.overlaps and self.overlaps.keep(wanted[self.overlaps.owners])
        return Sequences(self.steps.keep(wanted[self.steps.owners]), overlaps)

    def recode(self, codes: Array) -> Sequences:
        """Give item `i` the code `codes[i]`, or drop it where that is -1. Codes must ascend."""
        if self.overlaps is None:
            return Sequences(recode(self.steps, codes))
        itemsets, events = split_events(self.steps)
        staying = events.keep(itemsets.totals(codes >= 0) > 0)
        return Sequences(recode(self.steps, codes), overlaps_among(self.overlaps, staying))

    def distinct(self) -> tuple[Array, Array]:
        """As that of `Ragged`."""
        return self._whole().distinct()

    def deduplicate(self) -> tuple[Sequences, Array]:
        """The distinct sequences, the shortest first, and each given one's index among them."""
        if self.overlaps is None:
            steps, merged_into = deduplicate(self.steps)
            return Sequences(steps), merged_into
        merged_into = deduplicate(self._whole())[1]
        return self.take(np.unique(merged_into, return_index=True)[1]), merged_into

    def hashes(self, names: Sequence[str]) -> Array:
        """That of a sequence without overlaps is the hash of its steps."""
        hashes = hash_sequences(self.steps, names)
        if self.overlaps is None:
            return hashes
        has_any = self.overlaps.keep(self.overlaps.values > 0).sizes > 0
        return np.asarray(hashes + self.overlaps.hashes() * has_any)

    def _whole(self) -> Ragged:
        """A row of steps, and then of overlaps. Those are negative, and so no steps."""
        if self.overlaps is None:
            return self.steps
        return Ragged.beside(self.steps, self.overlaps.holding(~self.overlaps.values))


def overlaps_among(overlaps: Ragged, chosen: Ragged) -> Ragged | None:
    """Those that are left if each row of `chosen` becomes a sequence.

    A row has ascending numbers of events, which count through all sequences in turn.
    """
    rows, numbers = chosen.owners, chosen.values
    bounds = np.searchsorted(pack(rows, numbers), pack(rows, numbers - overlaps.values[numbers]))
    left = (np.arange(len(numbers)) - bounds).astype(np.int32)
    return chosen.holding(left) if left.any() else None
