"""What a strategy and a filter see of a lattice that is being built."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import cached_property

from patterngraph.compiled import Array
from patterngraph.predicates import Predicate
from patterngraph.sequences.database import Database
from patterngraph.sequences.notation import Events


@dataclass(frozen=True)
class Node:
    """A concept whose children are about to be chosen."""

    description: tuple[Predicate, ...]
    support: int
    database: Database
    _positions: Callable[[], Array] = field(repr=False)

    def sequences(self) -> dict[str, Events]:
        """Those of its extent, by case id."""
        return self.database.by_case(self._positions())


@dataclass(frozen=True)
class Selectors:
    """Those proposed for one concept that cut out a frequent part of it, and not the whole."""

    concept: Node
    supports: Array  # by selector, within the concept
    class_supports: Array  # by selector and class, in the order of the database's `classes`
    _predicates: Callable[[], tuple[Predicate, ...]] = field(repr=False)

    @cached_property
    def predicates(self) -> tuple[Predicate, ...]:
        return self._predicates()
