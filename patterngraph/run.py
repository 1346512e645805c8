"""The interface of a run, whether it is stored or in memory."""

from abc import ABC, abstractmethod
from collections.abc import Iterator
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Unpack

from patterngraph.concepts import Concept, Concepts, Pattern, Relation
from patterngraph.errors import InputError, NotFoundError
from patterngraph.export.files import check_path, format_of, write_result, write_text
from patterngraph.job import SUMMARY_LIMIT
from patterngraph.readers.options import Reading, ReadOptions
from patterngraph.sequences.notation import Events, SequenceLike, events_of
from patterngraph.tables import Row

if TYPE_CHECKING:
    import networkx as nx

    from patterngraph.matches import Matches
    from patterngraph.orders.landing import Lander
    from patterngraph.orders.matching import Matcher
    from patterngraph.readers.source import Source
    from patterngraph.result import Result

REPORT_LIMIT = 10_000  # concepts on a page


class Run(ABC):
    """The result of one mining. Concepts always come by falling support."""

    name: str
    kind: str
    min_support: int
    n_sequences: int
    n_patterns: int
    n_concepts: int

    def __repr__(self) -> str:
        counts = f"{self.n_concepts:,} concepts, {self.n_patterns:,} closed sequences"
        return f"<{type(self).__name__} {self.name!r}: {counts} at support {self.min_support:,}>"

    @abstractmethod
    def patterns(self) -> Iterator[Pattern]:
        """The closed sequences, the most frequent first."""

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
        self, source: "Source", *, all: bool = False, **reading: Unpack[Reading]
    ) -> "Matches":
        """Match and score whatever `patterngraph.read` takes, in compiled code."""
        from patterngraph.matches import Matches
        from patterngraph.readers.source import read

        self._require_orders()
        database = read(source, ReadOptions(**reading))
        matcher, ids = self._matcher()
        return Matches(database.cases, matcher.match(database, most_specific=not all), ids)

    def to_networkx(self) -> "nx.DiGraph[str]":
        """The whole lattice."""
        return self.concepts().to_networkx()

    def report(self, path: str | PathLike[str], *, max_concepts: int = REPORT_LIMIT) -> None:
        """Write one self-contained HTML page: the summary and the most frequent other concepts."""
        self._require_orders()
        check_path(Path(path), ["html"])
        if max_concepts < 0:
            raise InputError(f"--max-concepts must be 0 or more, not {max_concepts}.")
        from patterngraph.export.report import report

        write_text(Path(path), report(self.name, self._result().with_orders(), max_concepts))

    def export(self, path: str | PathLike[str], *, with_sequences: bool | None = None) -> None:
        """Write the run to a file in the format that its extension names."""
        format_of(Path(path), self.kind)
        write_result(self._result(), Path(path), with_sequences)

    def _require_orders(self) -> None:
        if self.kind != "orders":
            raise InputError(
                f"Run {self.name!r} has only {self.kind} sequences. "
                "Mine with --kind orders to get concepts and partial orders."
            )

    def _no_concept(self, id: str) -> NotFoundError:
        return NotFoundError(f"Run {self.name!r} has no concept {id!r}.")

    def _delays(self, concept: Concept) -> tuple[list[float], bool]:
        """By edge, and whether they are seconds."""
        import numpy as np

        order, lander = concept.partial_order, self._lander()
        if lander is None:
            return [], False
        everyone = np.arange(len(lander.database))
        landings = lander.land(order.vertices, order.edges, everyone)
        return lander.median_delays(order.edges, everyone, landings), bool(
            lander.database.time_unit
        )

    @abstractmethod
    def _lander(self) -> "Lander | None":
        """For the run's sequences, if they have times."""

    @abstractmethod
    def _matcher(self) -> tuple["Matcher", list[str]]:
        """With the id of each of its concepts."""

    @abstractmethod
    def _result(self) -> "Result": ...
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
