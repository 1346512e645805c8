"""All that one mining produced, in flat arrays: what the store and the exports take."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from patterngraph.analysis.figures import Division
from patterngraph.compiled import Array
from patterngraph.options.job import SUMMARY_LIMIT, Job
from patterngraph.options.kinds import noun_of
from patterngraph.progress import counted
from patterngraph.ragged import Ragged
from patterngraph.sequences.database import Database
from patterngraph.sequences.ids import format_ids, hash_sequences, name_concepts
from patterngraph.sequences.patterns import Patterns
lazy from patterngraph.lattice.summary import summarise
lazy from patterngraph.sequences.contrast import contrast

if TYPE_CHECKING:
    from patterngraph.hmm.network import Network
    from patterngraph.lattice.concepts import Lattice
    from patterngraph.orders.build import Orders
    from patterngraph.sequences.contrast import Contrast


class Recorded(NamedTuple):
    """What a stored run has of the values that a fresh result works out when they are asked for."""

    pattern_ids: Array
    pattern_contrast: Contrast | None
    concept_ids: Array = np.empty(0, "S17")
    concept_contrast: Contrast | None = None
    summary: Sequence[int] = ()


@dataclass(frozen=True)
class Result:
    job: Job
    database: Database
    min_support: int
    patterns: Patterns
    recorded: Recorded | None = field(default=None, kw_only=True)
    pathways: Division | None = field(default=None, kw_only=True)  # if they are to be stored

    def __str__(self) -> str:
        return f"{counted(len(self.patterns), self.noun)} at support {self.min_support:,}"

    @property
    def noun(self) -> str:
        return noun_of(self.job.kind, self.patterns.placements is not None)

    def with_orders(self) -> OrdersResult:
        """This result, for a caller that has made sure of its kind."""
        assert isinstance(self, OrdersResult)
        return self

    @cached_property
    def pattern_hashes(self) -> Array:
        return hash_sequences(self.patterns.steps, self.database.names, self.patterns.placements)

    @cached_property
    def pattern_ids(self) -> Array:
        if self.recorded:
            return self.recorded.pattern_ids
        return format_ids("p", self.pattern_hashes)

    @cached_property
    def pattern_contrast(self) -> Contrast | None:
        if self.recorded:
            return self.recorded.pattern_contrast
        return self._contrast([self.patterns.extents], len(self.patterns))

    @property
    def contrast(self) -> Contrast | None:
        """Of what the run is about: its concepts if it has them, or else its patterns."""
        return self.pattern_contrast

    def _contrast(self, extents: Iterable[Ragged], count: int) -> Contrast | None:
        if not self.database.classes:
            return None

        return contrast(extents, count, self.patterns.merged_into, self.database)


class WithLattice(NamedTuple):
    """A result without its partial orders, which take the longest to load."""

    result: Result
    lattice: Lattice
    concept_ids: Array


class Generators(NamedTuple):
    patterns: Patterns
    concepts: Array  # by generator: the one that it generates


@dataclass(frozen=True)
class OrdersResult(Result):
    lattice: Lattice
    orders: Orders
    generators: Generators | None = None

    def __str__(self) -> str:
        also = self.generators and f" and {counted(len(self.generators.concepts), 'generator')}"
        return f"{counted(len(self.lattice), 'partial order')} from {super().__str__()}{also or ''}"

    @cached_property
    def contrast(self) -> Contrast | None:
        if self.recorded:
            return self.recorded.concept_contrast
        return self._contrast(self.lattice.all_extents(self.patterns), len(self.lattice))

    @cached_property
    def concept_ids(self) -> Array:
        if self.recorded:
            return self.recorded.concept_ids
        return name_concepts(self.lattice.intents, self.pattern_hashes)

    @cached_property
    def summary(self) -> list[int]:
        """The most telling concepts, the best first."""

        if self.recorded:
            return list(self.recorded.summary)
        return summarise(self.patterns, self.lattice, SUMMARY_LIMIT, self.database.weights)

    @property
    def summary_ids(self) -> list[str]:
        return list(self.concept_ids[self.summary].astype(str).tolist())


@dataclass(frozen=True)
class ModelResult(Result):
    """The patterns' supports are counted in the data, and may be below the minimum, or 0."""

    networks: list[Network]
    probabilities: Array  # by pattern
    is_maximal: Array  # whether it lies within no other of them

    def __str__(self) -> str:
        sizes = counted(sum(map(len, self.networks)), "state"), counted(len(self.networks), "round")
        return f"a model of {' in '.join(sizes)} with {counted(len(self.patterns), self.noun)}"
