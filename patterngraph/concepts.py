"""Concepts and patterns as Python objects, and the interface of a run, stored or in memory."""

from abc import ABC, abstractmethod
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Literal, overload

from patterngraph.errors import InputError, NotFoundError
from patterngraph.job import SUMMARY_LIMIT
from patterngraph.partial_order import PartialOrder
from patterngraph.sequences.notation import Events, SequenceLike, events_of, write
from patterngraph.tables import Row, Tabular

if TYPE_CHECKING:
    from patterngraph.result import Result

Relation = Literal["predecessors", "successors", "ancestors", "descendants"]
FIELDS = ("id", "support", "valid_pair", "predecessors", "patterns", "vertices", "edges")
PAGE = 1000  # concepts fetched at once


@dataclass(frozen=True)
class Pattern:
    id: str
    support: int
    events: Events

    def __str__(self) -> str:
        return write(self.events)


@dataclass(frozen=True, repr=False)
class Concept:
    """Some sequences, the maximal patterns that they all contain, and those as a partial order."""

    id: str
    support: int
    valid_pair: bool
    patterns: tuple[Events, ...]
    partial_order: PartialOrder
    predecessor_ids: tuple[str, ...]
    run: "Run" = field(compare=False)

    @staticmethod
    def from_row(row: Row, run: "Run") -> "Concept":
        order = PartialOrder(tuple(map(tuple, row["vertices"])), tuple(map(tuple, row["edges"])))
        patterns = tuple(tuple(map(tuple, pattern)) for pattern in row["patterns"])
        facts = row["id"], row["support"], row["valid_pair"]
        return Concept(*facts, patterns, order, tuple(row["predecessors"]), run)

    def __repr__(self) -> str:
        return f"<Concept {self.id}, support {self.support}: {caption(self.patterns)}>"

    def predecessors(self) -> "Concepts":
        """The next more general concepts."""
        return Concepts(self.run, self.predecessor_ids)

    def successors(self) -> "Concepts":
        """The next more specific concepts."""
        return Concepts(self.run, self.run._related(self.id, "successors"))

    def ancestors(self) -> "Concepts":
        return Concepts(self.run, self.run._related(self.id, "ancestors"))

    def descendants(self) -> "Concepts":
        return Concepts(self.run, self.run._related(self.id, "descendants"))

    def sequences(self) -> dict[str, Events]:
        """The sequences that support it, by case id."""
        return self.run._sequences(self.id)


def caption(patterns: Sequence[Sequence[Sequence[str]]]) -> str:
    """One line for an intent: its longest pattern, and how many more there are."""
    longest = max(patterns, key=lambda pattern: sum(map(len, pattern)))
    return write(longest) + (f"  +{len(patterns) - 1} more" if len(patterns) > 1 else "")


class Concepts(Sequence[Concept], Tabular):
    """Concepts of one run. Only their ids are held, and the rest is fetched a page at a time."""

    def __init__(self, run: "Run", ids: Sequence[str]) -> None:
        self.run, self.ids = run, list(ids)
        self._page: tuple[int, list[Row]] = -1, []

    def __len__(self) -> int:
        return len(self.ids)

    def __repr__(self) -> str:
        return f"<Concepts: {len(self):,} of run {self.run.name!r}>"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and list(self) == list(other)

    __hash__ = None  # type: ignore[assignment]

    def __contains__(self, concept: object) -> bool:
        return isinstance(concept, Concept) and concept.id in self.ids

    @overload
    def __getitem__(self, index: int) -> Concept: ...
    @overload
    def __getitem__(self, index: slice) -> "Concepts": ...
    def __getitem__(self, index: int | slice) -> "Concept | Concepts":
        if isinstance(index, slice):
            return Concepts(self.run, self.ids[index])
        return Concept.from_row(self._row(range(len(self))[index]), self.run)

    def _row(self, index: int) -> Row:
        start = index - index % PAGE
        if self._page[0] != start:
            self._page = start, self.run._rows(self.ids[start : start + PAGE])
        return self._page[1][index - start]

    def rows(self) -> Iterator[Row]:
        return map(self._row, range(len(self)))

    @property
    def columns(self) -> Sequence[str]:
        return FIELDS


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

    def export(self, path: str | PathLike[str], *, with_sequences: bool | None = None) -> None:
        """Write the run to a file in the format that its extension names."""
        from patterngraph.export.files import format_of, write_result

        format_of(Path(path))
        write_result(self._result(), Path(path), with_sequences)

    def _require_orders(self) -> None:
        if self.kind != "orders":
            raise InputError(
                f"Run {self.name!r} has only {self.kind} sequences. "
                "Mine with --kind orders to get concepts and partial orders."
            )

    def _no_concept(self, id: str) -> NotFoundError:
        return NotFoundError(f"Run {self.name!r} has no concept {id!r}.")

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
