"""Filters in terms of one database: which patterns pass them, and what a search can skip."""

from dataclasses import dataclass

import numpy as np

from patterngraph.compiled import Array
from patterngraph.errors import InputError
from patterngraph.options.constraints import FilterOptions
from patterngraph.progress import warn
from patterngraph.ragged import Ragged
from patterngraph.sequences.database import Database
from patterngraph.sequences.extents import weigh
from patterngraph.sequences.notation import write_item
from patterngraph.sequences.steps import ITEM, split_events

ENDLESS = 2**62


@dataclass(frozen=True)
class Filters:
    """Items are codes. One that the database lacks has a code past all of its own."""

    min_length: int = 0
    max_length: int = ENDLESS
    max_support: int = ENDLESS
    required: tuple[int, ...] = ()
    excluded: tuple[int, ...] = ()
    first: int | None = None
    last: int | None = None

    @staticmethod
    def of(filters: FilterOptions, database: Database) -> "Filters":
        names = [*filters.require, *filters.exclude, filters.starts_with, filters.ends_with]
        if absent := [name for name in names if name and name not in database.names]:
            warn(f"These items are not in the data: {' '.join(map(write_item, absent))}")

        def code(name: str) -> int:
            return (*database.names, name).index(name)

        return Filters(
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
        """A concept needs a passing support, a pattern that passes, and no excluded item."""
        passes = intents.totals(self.passes(patterns, np.zeros(patterns.n_rows))) > 0
        passes &= intents.totals(_has(patterns, self.excluded)) == 0
        return np.asarray(passes & (supports <= self.max_support))

    def avoids_excluded(self, sequences: Ragged, merged_into: Array, extents: Ragged) -> Array:
        """For each extent, whether none of the excluded items is in all its sequences."""
        avoids = np.ones(extents.n_rows, bool)
        for item in self.excluded:
            lacking = np.bincount(
                merged_into[~_has(sequences, (item,))], minlength=len(merged_into)
            )
            avoids &= weigh(extents, lacking) > 0
        return avoids

    @property
    def needed(self) -> list[int]:
        """The items that every passing pattern has."""
        return sorted(
            {item for item in (*self.required, self.first, self.last) if item is not None}
        )

    @property
    def exclusions(self) -> "Filters":
        return Filters(excluded=self.excluded)

    def narrowed(self, sequences: Ragged) -> Ragged:
        """Empty the sequences that hold no passing pattern, nor any pattern larger than one."""
        for item in self.needed:
            sequences = sequences.keep(_has(sequences, (item,))[sequences.owners])
        return sequences

    def highest_support(self, sequences: Ragged) -> int:
        """That a passing pattern can have."""
        holders = (
            np.count_nonzero(self.narrowed(sequences).sizes) if self.needed else sequences.n_rows
        )
        return min(int(holders), self.max_support)

    def limits(self, items: Array) -> tuple[int, int, int, Array]:
        """The last fields of a `Goal`, for an index of the given items."""
        first = -1 if self.first is None else [*items.tolist(), self.first].index(self.first)
        return self.min_length, self.max_length, first, np.isin(items, self.excluded)


def _has(rows: Ragged, items: tuple[int, ...]) -> Array:
    return rows.keep(np.isin(rows.values & ITEM, items)).sizes > 0
