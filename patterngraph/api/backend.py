"""What a run and its concepts need of the place where they are kept: memory, or Neo4j."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Any, Literal, Protocol

from patterngraph.analysis.figures import Division
from patterngraph.errors import InputError, NotFoundError
from patterngraph.export.fields import traits_of
from patterngraph.options.kinds import NOUNS
from patterngraph.options.shaping import ShapingOptions
from patterngraph.sequences.conventions import Conventions
from patterngraph.sequences.notation import Events
from patterngraph.tables import Row
lazy from patterngraph.analysis.deviations.profile import Profile
lazy from patterngraph.api.hmm_model import Model
lazy from patterngraph.orders.embedding import Embedder
lazy from patterngraph.orders.matching import Matcher
lazy from patterngraph.pipeline.result import Result, WithLattice
lazy from patterngraph.sequences.database import Database

Relation = Literal["predecessors", "successors", "ancestors", "descendants"]


@dataclass(frozen=True, kw_only=True)
class RunProperties:
    name: str
    kind: str
    min_support: int
    n_sequences: int
    n_patterns: int
    n_concepts: int
    options: Row
    classes: dict[str, int]
    has_predicates: bool

    @property
    def traits(self) -> set[str | None]:
        """They say which fields its records have."""
        return traits_of(self.kind, self.has_predicates, bool(self.classes))

    @property
    def shaping(self) -> ShapingOptions:
        return ShapingOptions.of(self.options)

    def require_orders(self) -> None:
        if self.kind != "orders":
            raise InputError(
                f"Run {self.name!r} has only {NOUNS[self.kind]}s. "
                "Mine with --kind=orders to get concepts and partial orders."
            )

    def require_model(self) -> None:
        if self.kind != "hmm":
            raise InputError(f"Run {self.name!r} has no model. Make one with: patterngraph hmm fit")

    def require_labels(self) -> None:
        if not self.classes:
            raise InputError(f"Run {self.name!r} has no classes. Mine its data with --label.")

    def require_generators(self) -> None:
        if not self.options.get("with_generators"):
            raise InputError(f"Run {self.name!r} was mined without --with-generators.")

    def no_concept(self, id: str) -> NotFoundError:
        return NotFoundError(f"Run {self.name!r} has no concept {id!r}.")

    def no_pathway(self, id: str) -> NotFoundError:
        return NotFoundError(f"Run {self.name!r} has no pathway {id!r}.")


class Backend(Protocol):
    """Concepts are named by their ids, and lists of them are by falling support.

    Rows are those of the Cypher file of the same name, less the fields that the run has no use for.
    """

    properties: RunProperties

    def patterns(self) -> Iterator[Row]: ...
    def concepts(self, ids: list[str]) -> list[Row]: ...
    def contrast(self, count: int) -> list[Row]: ...

    def pathways(self) -> Division:
        """The usual number of them."""

    def all_ids(self) -> list[str]: ...
    def summary_ids(self) -> list[str]: ...
    def related(self, id: str, relation: Relation) -> list[str]: ...
    def compatible(self, events: Events, most_specific: bool) -> list[str]: ...

    def sequences(self, id: str) -> dict[str, Events]: ...
    def generators(self, id: str) -> list[Events]: ...
    def known_items(self, items: list[str]) -> set[str]: ...
    def conventions(self) -> Conventions: ...
    def fetchable(self, source: Any) -> Any:
        """A query is bound to the database that holds the run."""

    # In arrays, for compiled code.
    def database(self) -> Database: ...
    def result(self) -> Result: ...
    def lattice(self) -> WithLattice: ...
    def model(self) -> Model: ...
    def profile(self) -> Profile: ...
    def matcher(self) -> tuple[Matcher, list[str]]:
        """With the id of each of its concepts."""

    def embedder(self) -> Embedder | None:
        """For the run's sequences, if they have times."""
