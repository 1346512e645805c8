"""Concepts and patterns as Python objects."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, fields
from typing import overload

lazy import networkx as nx

from patterngraph.api.backend import Backend
from patterngraph.api.partial_order import PartialOrder
from patterngraph.export.fields import fields_with
from patterngraph.export.terminal import draw
from patterngraph.sequences.notation import Events, write
from patterngraph.sequences.predicates import (
    Predicate,
    caption_of,
    limits_of,
    mark,
    placement_of,
    predicates_of,
    remarks,
)
from patterngraph.tables import Row, Tabular
lazy from patterngraph.export.svg import picture, timed_picture
lazy from patterngraph.orders.embedding import Medians

PAGE = 1000  # concepts fetched at once


@dataclass(frozen=True)
class Pattern:
    id: str
    support: int
    events: Events
    class_supports: Mapping[str, int] | None = field(default=None, hash=False, repr=False)
    p_value: float | None = field(default=None, repr=False)
    placement: str = field(default="anywhere", repr=False)
    probability: float | None = field(default=None, repr=False)  # if it was decoded from a model

    @staticmethod
    def from_row(row: Row) -> Pattern:
        known = {each.name: row[each.name] for each in fields(Pattern) if each.name in row}
        return Pattern(**known, events=tuple(map(tuple, row["pattern"])))

    def __str__(self) -> str:
        return write(self.events) + mark(placement_of(self.placement))


@dataclass(frozen=True, repr=False)
class Concept:
    """Some sequences, the maximal patterns that they all contain, and those as a partial order."""

    id: str
    support: int
    valid_pair: bool
    patterns: tuple[Events, ...]
    partial_order: PartialOrder
    predecessor_ids: tuple[str, ...]
    _backend: Backend = field(compare=False)
    class_supports: Mapping[str, int] | None = field(default=None, hash=False)
    p_value: float | None = None
    _row: Row = field(default_factory=dict, compare=False)

    @staticmethod
    def from_row(row: Row, backend: Backend) -> Concept:
        vertices, edges = (tuple(map(tuple, row[name])) for name in ("vertices", "edges"))
        return Concept(
            id=row["id"],
            support=row["support"],
            valid_pair=row["valid_pair"],
            patterns=tuple(tuple(map(tuple, pattern)) for pattern in row["patterns"]),
            partial_order=PartialOrder(vertices, edges, limits_of(row)),
            predecessor_ids=tuple(row["predecessors"]),
            class_supports=row.get("class_supports"),
            p_value=row.get("p_value"),
            _backend=backend,
            _row=row,
        )

    def __repr__(self) -> str:
        return f"<Concept {self.id}, support {self.support}: {caption_of(self._row)}>"

    @property
    def predicates(self) -> tuple[Predicate, ...]:
        """All that a sequence must satisfy: `patterns` as placed, and then any selectors."""
        return predicates_of(self._row)

    def predecessors(self) -> Concepts:
        """The next more general concepts."""
        return Concepts(self._backend, self.predecessor_ids)

    def successors(self) -> Concepts:
        """The next more specific concepts."""
        return Concepts(self._backend, self._backend.related(self.id, "successors"))

    def ancestors(self) -> Concepts:
        return Concepts(self._backend, self._backend.related(self.id, "ancestors"))

    def descendants(self) -> Concepts:
        return Concepts(self._backend, self._backend.related(self.id, "descendants"))

    def generators(self) -> list[Events]:
        """The smallest patterns that have its sequences, if the run was mined with them."""
        self._backend.properties.require_generators()
        return self._backend.generators(self.id)

    def sequences(self) -> dict[str, Events]:
        """The sequences that support it, by case id."""
        return self._backend.sequences(self.id)

    def delays(self) -> dict[tuple[int, int], float]:
        """The median wait along each edge: in seconds for dates, and none for untimed data."""
        return dict(zip(self.partial_order.edges, self._medians()[0].delays, strict=False))

    def work(self) -> dict[int, float]:
        """By vertex, the median time from its start to its end, if the log has both."""
        return dict(enumerate(self._medians()[0].work))

    def to_svg(self) -> str:
        """A picture of its partial order, with the median waits and work times."""
        order = self.partial_order
        return timed_picture(order.vertices, order.edges, remarks(order.limits), *self._medians())

    def _repr_svg_(self) -> str:
        return self.partial_order.to_svg()

    def _medians(self) -> tuple[Medians, bool]:
        """With whether they are seconds."""
        order, embedder = self.partial_order, self._backend.embedder()
        if embedder is None:
            return Medians([], []), False
        everyone = embedder.satisfying(order.limits)
        landings = embedder.embed(order.vertices, order.edges, everyone)
        return embedder.medians(order.edges, everyone, landings), bool(embedder.database.time_unit)


class Concepts(Sequence[Concept], Tabular):
    """Concepts of one run. Only their ids are held, and the rest is fetched a page at a time."""

    def __init__(self, backend: Backend, ids: Sequence[str]) -> None:
        self._backend, self.ids = backend, list(ids)
        self._page: tuple[int, list[Row]] = -1, []

    def __len__(self) -> int:
        return len(self.ids)

    def __repr__(self) -> str:
        return f"<Concepts: {len(self):,} of run {self._backend.properties.name!r}>"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and list(self) == list(other)

    __hash__ = None  # type: ignore[assignment]

    def __contains__(self, concept: object) -> bool:
        return isinstance(concept, Concept) and concept.id in self.ids

    @overload
    def __getitem__(self, index: int) -> Concept: ...
    @overload
    def __getitem__(self, index: slice) -> Concepts: ...
    def __getitem__(self, index: int | slice) -> Concept | Concepts:
        if isinstance(index, slice):
            return Concepts(self._backend, self.ids[index])
        return Concept.from_row(self._row(range(len(self))[index]), self._backend)

    def _row(self, index: int) -> Row:
        start = index - index % PAGE
        if self._page[0] != start:
            self._page = start, self._backend.concepts(self.ids[start : start + PAGE])
        return self._page[1][index - start]

    def rows(self) -> Iterator[Row]:
        return map(self._row, range(len(self)))

    @property
    def columns(self) -> Sequence[str]:
        return fields_with(self._backend.properties.traits)

    def to_networkx(self) -> nx.DiGraph[str]:
        """Nodes are ids, with the other fields as attributes. Edges lead to predecessors."""

        graph: nx.DiGraph[str] = nx.DiGraph()
        graph.add_nodes_from((row["id"], row) for row in self.rows())
        links = [(id, other) for id in graph for other in graph.nodes[id]["predecessors"]]
        graph.add_edges_from(link for link in links if link[1] in graph)
        return graph

    def to_text(self) -> str:
        """This piece of the lattice for a terminal, with the more general concepts above."""
        labels, edges = self._piece()
        return draw(["  ".join(label) for label in labels], edges)

    def to_svg(self) -> str:
        """This piece of the lattice as a picture, with the more general concepts above."""

        return picture(*self._piece(), coloured=False)

    def _piece(self) -> tuple[list[tuple[str, str]], list[tuple[int, int]]]:
        concepts = sorted({each.id: each for each in self}.values(), key=lambda c: -c.support)
        position = {concept.id: number for number, concept in enumerate(concepts)}
        width = len(str(concepts[0].support)) if concepts else 0
        labels = [(f"{c.id}  support {c.support:>{width}}", caption_of(c._row)) for c in concepts]
        links = ((other, concept.id) for concept in concepts for other in concept.predecessor_ids)
        return labels, [
            (position[above], position[below]) for above, below in links if above in position
        ]
