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
from patterngraph.sequences.overlaps import Sequences
from patterngraph.sequences.patterns import Patterns
from patterngraph.sequences.steps import ITEM, split_events
from patterngraph.sequences.weights import weight_of

UNLIMITED = 2**62


@dataclass(frozen=True)
class Filters:
    """Items are codes. One that the database lacks has a code past all of its own."""

    min_length: int = 0
    max_length: int = UNLIMITED
    max_support: int = UNLIMITED
    required: tuple[int, ...] = ()
    excluded: tuple[int, ...] = ()
    first: int | None = None
    last: int | None = None

    @staticmethod
    def of(filters: FilterOptions, database: Database) -> Filters:
        names = [*filters.require, *filters.exclude, filters.starts_with, filters.ends_with]
        if absent := [name for name in names if name and name not in database.names]:
            warn(f"These items are not in the data: {' '.join(map(write_item, absent))}")

        def code(name: str) -> int:
            return (*database.names, name).index(name)

        return Filters(
            filters.min_length or 0,
            filters.max_length or UNLIMITED,
            filters.max_support.ceiling(database.total_weight)
            if filters.max_support
            else UNLIMITED,
            tuple(map(code, filters.require)),
            tuple(map(code, filters.exclude)),
            code(filters.starts_with) if filters.starts_with else None,
            code(filters.ends_with) if filters.ends_with else None,
        )

    def check_max_support(self, min_support: int) -> None:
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
            if self.first is not None:
                passes &= _has(itemsets, (self.first,))[events.starts[:-1]]
            if self.last is not None:
                passes &= _has(itemsets, (self.last,))[events.starts[1:] - 1]
        return np.asarray(passes)

    def select(self, patterns: Patterns) -> Patterns:
        return patterns.take(np.flatnonzero(self.passes(patterns.steps, patterns.supports)))

    def passes_concepts(self, patterns: Ragged, intents: Ragged, supports: Array) -> Array:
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
            {*self.required, *(end for end in (self.first, self.last) if end is not None)}
        )

    @property
    def exclusions(self) -> Filters:
        return Filters(excluded=self.excluded)

    def narrowed(self, sequences: Sequences) -> Sequences:
        """Empty the sequences that lack a needed item. They support no pattern that passes."""
        for item in self.needed:
            sequences = sequences.only(_has(sequences.steps, (item,)))
        return sequences

    def highest_support(self, sequences: Sequences, weights: Array | None) -> int:
        """An upper bound on the support of a pattern that passes."""
        searched = (
            self.narrowed(sequences).steps.sizes if self.needed else np.ones(sequences.n_rows)
        )
        return min(weight_of(searched, weights), self.max_support)

    def limits(self, items: Array) -> tuple[int, int, int, Array]:
        """The last fields of `KernelParameters`, for an index of the given items."""
        first = -1 if self.first is None else [*items.tolist(), self.first].index(self.first)
        return self.min_length, self.max_length, first, np.isin(items, self.excluded)


def kth_highest(supports: Array, k: int) -> int:
    """The least support among the top k, or 0 if there are fewer than `k`."""
    return int(np.partition(supports, -k)[-k]) if len(supports) >= k else 0


def _has(rows: Ragged, items: tuple[int, ...]) -> Array:
    return rows.keep(np.isin(rows.values & ITEM, items)).sizes > 0
