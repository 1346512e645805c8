"""The interface of a run, whether it is stored or in memory."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from os import PathLike
from typing import TYPE_CHECKING, Unpack

from patterngraph.api.concepts import Concept, Concepts, Pattern, Relation
from patterngraph.errors import InputError, NotFoundError
from patterngraph.export.destination import Destination
from patterngraph.export.files import destination_of_run, write_result
from patterngraph.options.constraints import count_of
from patterngraph.options.job import SUMMARY_LIMIT
from patterngraph.options.kinds import NOUNS, noun_of
from patterngraph.options.reading import ReadKeywords, ReadOptions
from patterngraph.options.support import Support, SupportLike
from patterngraph.sequences.conventions import Conventions
from patterngraph.sequences.notation import Events, SequenceLike, events_of
from patterngraph.tables import CONTRAST_FIELDS, PREDICATE_FIELDS, Row, Table

if TYPE_CHECKING:
    import networkx as nx

    from patterngraph.api.hmm_model import Model
    from patterngraph.api.matches import Matches
    from patterngraph.api.rules import Rules
    from patterngraph.orders.embedding import Embedder
    from patterngraph.orders.matching import Matcher
    from patterngraph.pipeline.result import Result
    from patterngraph.readers.source import Source

REPORT_LIMIT = 10_000  # concepts on a page


class Run(ABC):
    """The result of one mining. Concepts always come by falling support."""

    name: str
    kind: str
    min_support: int
    n_sequences: int
    n_patterns: int
    n_concepts: int
    options: Row  # those given to `mine` that shape the result, beyond kind and support
    classes: dict[str, int]  # the number of sequences with each label
    has_predicates: bool  # whether its patterns are a lattice's own, and not closed sequences

    def __repr__(self) -> str:
        noun = noun_of(self.kind, self.has_predicates)
        counts = f"{self.n_concepts:,} concepts, {self.n_patterns:,} {noun}s"
        return f"<{type(self).__name__} {self.name!r}: {counts} at support {self.min_support:,}>"

    @abstractmethod
    def patterns(self) -> Iterator[Pattern]:
        """The most frequent first. Those of a run of partial orders are its closed sequences."""

    def concepts(self) -> Concepts:
        self._require_orders()
        return Concepts(self, self._all())

    def concept(self, id: str) -> Concept:
        self._require_orders()
        return Concepts(self, [id])[0]

    def summary(self, count: int = 10) -> Concepts:
        """Up to 100 concepts that together describe the data, the most telling first."""
        self._require_orders()
        if not 0 <= count <= SUMMARY_LIMIT:
            raise InputError(f"A summary has at most {SUMMARY_LIMIT} partial orders, not {count}.")
        return Concepts(self, self._summary()[:count])

    def match(self, sequence: SequenceLike, *, all: bool = False) -> Concepts:
        """The most specific partial orders that the sequence is compatible with, or all of them."""
        self._require_orders()
        return Concepts(self, self._compatible(events_of(sequence), not all))

    def match_many(
        self, source: "Source", *, all: bool = False, **reading: Unpack[ReadKeywords]
    ) -> "Matches":
        """Match and score whatever `patterngraph.read` takes. It is read as the run's data was."""
        from patterngraph.api.matches import Matches
        from patterngraph.readers.source import read

        self._require_orders()
        database = read(source, ReadOptions(**reading).like(self._conventions(), is_matched=True))
        matcher, ids = self._matcher()
        return Matches(database.cases, matcher.match(database, most_specific=not all), ids)

    def rules(
        self,
        max_size: int | None = None,
        *,
        min_support: SupportLike | None = None,
        min_confidence: float = 0,
    ) -> "Rules":
        """Implications from up to `max_size` patterns, and rules along the lattice's edges."""
        from patterngraph.api.rules import Rules

        self._require_orders()
        if self.has_predicates:
            raise InputError(
                f"Rules are about closed sequences, and run {self.name!r} has other predicates. "
                "The query edge_rules lists the rules along its edges."
            )
        if (max_size or 0) < 0 or not 0 <= min_confidence <= 1:
            raise InputError("--max-size is 0 or more, and --min-confidence is from 0 to 1.")
        result = self._result().with_orders()
        least = self.min_support
        if min_support is not None:
            least = Support.parse(min_support).count(self.n_sequences)
        if least < self.min_support:
            raise InputError(f"The run knows nothing below its support, {self.min_support:,}.")
        return Rules(result, max_size, least, min_confidence)

    def contrast(self, count: int = 10) -> Table:
        """The concepts, or else the patterns, that best tell the classes apart."""
        self._require_labels()
        columns = ["id", "support", *CONTRAST_FIELDS, "patterns"]
        columns += PREDICATE_FIELDS * self.has_predicates
        return Table(self._contrasting(count_of(count, "top", least=0) or 0), columns)

    @property
    def model(self) -> "Model":
        """The hidden Markov model of a run of `fit`."""
        self._require_model()
        return self._model()

    def evaluate(self, complete_at: SupportLike = "4%", precise_at: SupportLike = "1.5%") -> Table:
        """The share of the frequent patterns that a model decoded, and of those that are right."""
        from patterngraph.hmm.evaluation import evaluate

        self._require_model()
        counts = [Support.parse(each).count(self.n_sequences) for each in (complete_at, precise_at)]
        result = self._result()
        return Table(evaluate(result.database, result.patterns, *counts))

    def to_networkx(self) -> "nx.DiGraph[str]":
        """The whole lattice."""
        return self.concepts().to_networkx()

    def report(
        self,
        path: str | PathLike[str],
        *,
        max_concepts: int = REPORT_LIMIT,
        overwrite: bool = False,
    ) -> None:
        """Write one self-contained HTML page: the summary and the most frequent other concepts."""
        self._require_orders()
        destination = Destination.of(path, "report", ["html"], overwrite)
        if max_concepts < 0:
            raise InputError(f"--max-concepts must be 0 or more, not {max_concepts}.")
        from patterngraph.export.report import report

        destination.write_text(report(self.name, self._result().with_orders(), max_concepts))

    def export(
        self,
        path: str | PathLike[str],
        *,
        with_sequences: bool | None = None,
        overwrite: bool = False,
    ) -> None:
        """Write the run to a file in the format that its extension names."""
        destination = destination_of_run(path, self.kind, overwrite)
        write_result(self._result(), destination, with_sequences)

    def _require_orders(self) -> None:
        if self.kind != "orders":
            raise InputError(
                f"Run {self.name!r} has only {NOUNS[self.kind]}s. "
                "Mine with --kind orders to get concepts and partial orders."
            )

    def _require_model(self) -> None:
        if self.kind != "hmm":
            raise InputError(f"Run {self.name!r} has no model. Make one with: patterngraph hmm fit")

    def _require_labels(self) -> None:
        if not self.classes:
            raise InputError(f"Run {self.name!r} has no classes. Mine its data with --label.")

    def _require_generators(self) -> None:
        if not self.options.get("with_generators"):
            raise InputError(f"Run {self.name!r} was mined without --with-generators.")

    def _no_concept(self, id: str) -> NotFoundError:
        return NotFoundError(f"Run {self.name!r} has no concept {id!r}.")

    def _delays(self, concept: Concept) -> tuple[list[float], bool]:
        """By edge, and whether they are seconds."""
        order, embedder = concept.partial_order, self._embedder()
        if embedder is None:
            return [], False
        everyone = embedder.satisfying(order.limits)
        landings = embedder.embed(order.vertices, order.edges, everyone)
        return embedder.median_delays(order.edges, everyone, landings), bool(
            embedder.database.time_unit
        )

    @abstractmethod
    def _embedder(self) -> "Embedder | None":
        """For the run's sequences, if they have times."""

    @abstractmethod
    def _matcher(self) -> tuple["Matcher", list[str]]:
        """With the id of each of its concepts."""

    @abstractmethod
    def _conventions(self) -> Conventions: ...
    @abstractmethod
    def _result(self) -> "Result": ...
    @abstractmethod
    def _model(self) -> "Model": ...
    @abstractmethod
    def _all(self) -> list[str]: ...
    @abstractmethod
    def _summary(self) -> list[str]: ...
    @abstractmethod
    def _rows(self, ids: list[str]) -> list[Row]: ...
    @abstractmethod
    def _related(self, id: str, relation: Relation) -> list[str]: ...
    @abstractmethod
    def _compatible(self, events: Events, most_specific: bool) -> list[str]: ...
    @abstractmethod
    def _sequences(self, id: str) -> dict[str, Events]: ...
    @abstractmethod
    def _generators(self, id: str) -> list[Events]: ...
    @abstractmethod
    def _contrasting(self, count: int) -> list[Row]: ...
