"""All that one mining produced, in flat arrays: what the store and the exports take."""

from dataclasses import dataclass
from functools import cached_property
from typing import TYPE_CHECKING

from patterngraph.compiled import Array
from patterngraph.job import SUMMARY_LIMIT, Job
from patterngraph.progress import counted
from patterngraph.sequences.database import Database
from patterngraph.sequences.ids import hash_sequences, spell_ids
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
        intents = self.lattice.intents
        return spell_ids("c", intents.holding(self.pattern_hashes[intents.values]).hashes())

    @cached_property
    def summary_ids(self) -> list[str]:
        """The most telling concepts, the best first."""
        from patterngraph.lattice.summary import summarise

        chosen = summarise(self.patterns, self.lattice, SUMMARY_LIMIT)
        return list(self.concept_ids[chosen].astype(str).tolist())
