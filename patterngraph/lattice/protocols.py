"""Descriptions, strategies and filters, and what they see of a lattice that is being built."""

from collections.abc import Callable, Iterable
from dataclasses import dataclass, field
from functools import cached_property
from typing import Protocol

from patterngraph.compiled import Array
from patterngraph.sequences.database import Database
from patterngraph.sequences.notation import Events
from patterngraph.sequences.predicates import Predicate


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


class Description(Protocol):
    def predicates(self, database: Database, min_support: int) -> Iterable[Predicate]:
        """All that may describe `min_support` or more sequences. Rarer ones do no harm.

        A concept's description is the most specific of these that all its sequences satisfy.
        """


class Strategy(Protocol):
    def selectors(self, concept: Node) -> Iterable[Predicate]:
        """Predicates by which to cut smaller concepts out of this one."""


class Filter(Protocol):
    def passes(self, selectors: Selectors) -> Iterable[bool]:
        """For each of the selectors of one concept, whether to use it."""
