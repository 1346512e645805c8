"""Filters in terms of one database: which patterns pass them, and what a search can skip."""

from dataclasses import dataclass

import numpy as np

from patterngraph.compiled import Array
from patterngraph.constraints import Filters
from patterngraph.errors import InputError
from patterngraph.progress import note
from patterngraph.ragged import Ragged
from patterngraph.sequences.database import Database
from patterngraph.sequences.notation import write_item
from patterngraph.sequences.steps import ITEM, split_events

ENDLESS = 2**62


@dataclass(frozen=True)
class Sieve:
    """Items are codes. One that the database lacks has a code past all of its own."""

    min_length: int = 0
    max_length: int = ENDLESS
    max_support: int = ENDLESS
    required: tuple[int, ...] = ()
    excluded: tuple[int, ...] = ()
    first: int | None = None
    last: int | None = None

    @staticmethod
    def of(filters: Filters, database: Database) -> "Sieve":
        names = [*filters.require, *filters.exclude, filters.starts_with, filters.ends_with]
        if absent := [name for name in names if name and name not in database.names]:
            note(f"These items are not in the data: {' '.join(map(write_item, absent))}")

        def code(name: str) -> int:
            return (*database.names, name).index(name)

        return Sieve(
            filters.min_length or 0,
            filters.max_length or ENDLESS,
            filters.max_support.ceiling(len(database)) if filters.max_support else ENDLESS,
            tuple(map(code, filters.require)),
            tuple(map(code, filters.exclude)),
            code(filters.starts_with) if filters.starts_with else None,
            code(filters.ends_with) if filters.ends_with else None,
        )

    def require_room(self, min_support: int) -> None:
        if self.max_support < min_support:
            raise InputError(f"--max-support is below the minimum support, {min_support:,}.")

    def passes(self, patterns: Ragged, supports: Array) -> Array:
        sizes = patterns.sizes
        passes = (sizes >= self.min_length) & (sizes <= self.max_length)
        passes &= supports <= self.max_support
        for item in self.required:
            passes &= _has(patterns, (item,))
        if self.excluded:
            passes &= ~_has(patterns, self.excluded)
        if self.first is not None or self.last is not None:
            itemsets, events = split_events(patterns)
            for wanted, end in (
                (self.first, events.starts[:-1]),
                (self.last, events.starts[1:] - 1),
            ):
                passes &= wanted is None or _has(itemsets, (wanted,))[end]
        return np.asarray(passes)

    def passes_whole(self, patterns: Ragged, intents: Ragged, supports: Array) -> Array:
        """A concept passes if its own support does, and some pattern of it passes the rest."""
        passes = self.passes(patterns, np.zeros(patterns.n_rows))
        return np.asarray((intents.totals(passes) > 0) & (supports <= self.max_support))

    def narrowed(self, sequences: Ragged) -> Ragged:
        """Empty the sequences that hold no passing pattern, nor any pattern larger than one."""
        needed = {*self.required, self.first, self.last}
        for item in (item for item in needed if item is not None):
            sequences = sequences.keep(_has(sequences, (item,))[sequences.owners])
        return sequences

    def limits(self, items: Array) -> tuple[int, int, int, Array]:
        """The last fields of a `Goal`, for an index of the given items."""
        first = -1 if self.first is None else [*items.tolist(), self.first].index(self.first)
        return self.min_length, self.max_length, first, np.isin(items, self.excluded)


def _has(rows: Ragged, items: tuple[int, ...]) -> Array:
    return rows.keep(np.isin(rows.values & ITEM, items)).sizes > 0
