"""All that one mining produced, in flat arrays: what the store and the exports take."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from patterngraph.compiled import Array
from patterngraph.job import SUMMARY_LIMIT, Job
from patterngraph.progress import counted
from patterngraph.sequences.database import Database
from patterngraph.sequences.ids import hash_sequences, name_concepts, spell_ids
from patterngraph.sequences.patterns import Patterns

if TYPE_CHECKING:
    from patterngraph.lattice.pairs import Lattice
    from patterngraph.orders.build import Orders


@dataclass(frozen=True)
class Result:
    job: Job
    database: Database
    min_support: int
    patterns: Patterns

    def __str__(self) -> str:
        return f"{counted(len(self.patterns), 'closed sequence')} at support {self.min_support:,}"

    def with_orders(self) -> "OrdersResult":
        """This result, for a caller that has made sure of its kind."""
        assert isinstance(self, OrdersResult)
        return self

    @cached_property
    def pattern_hashes(self) -> Array:
        return hash_sequences(self.patterns.steps, self.database.names)

    @cached_property
    def pattern_ids(self) -> Array:
        return spell_ids("p", self.pattern_hashes)


@dataclass(frozen=True)
class OrdersResult(Result):
    lattice: "Lattice"
    orders: "Orders"

    def __str__(self) -> str:
        return f"{counted(len(self.lattice), 'partial order')} from {super().__str__()}"

    @cached_property
    def concept_ids(self) -> Array:
        return name_concepts(self.lattice.intents, self.pattern_hashes)

    @cached_property
    def summary(self) -> list[int]:
        """The most telling concepts, the best first."""
        from patterngraph.lattice.summary import summarise

        return summarise(self.patterns, self.lattice, SUMMARY_LIMIT)

    @property
    def summary_ids(self) -> list[str]:
        return list(self.concept_ids[self.summary].astype(str).tolist())
