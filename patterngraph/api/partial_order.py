"""One closed partial order as a value, and how a sequence fits it."""

from collections.abc import Sequence
from dataclasses import dataclass, field

lazy import networkx as nx
lazy import numpy as np

from patterngraph.export.terminal import draw
from patterngraph.sequences.notation import (
    Events,
    Itemset,
    SequenceLike,
    events_of,
    overlaps_of,
    write,
)
from patterngraph.sequences.predicates import Predicate, describe_placement, remarks
lazy from patterngraph.export.svg import picture
lazy from patterngraph.orders.embedding import Embedder
lazy from patterngraph.sequences.containment import Scanner
lazy from patterngraph.sequences.database import Database
lazy from patterngraph.sequences.placements import Placed


@dataclass(frozen=True)
class PartialOrder:
    """A transitively reduced DAG. Every edge leads from a vertex to a later one in `vertices`.

    >>> print(PartialOrder((("a",), ("b", "c")), ((0, 1),)))
    ●  a
    ●  (b c)
    """

    vertices: tuple[Itemset, ...]
    edges: tuple[tuple[int, int], ...]
    # Patterns that a compatible sequence must also have at its start, or within a window.
    limits: tuple[Predicate, ...] = field(default=(), repr=False)

    def __str__(self) -> str:
        drawing = draw([write([itemset]) for itemset in self.vertices], self.edges)
        return "\n".join([drawing, *remarks(self.limits)])

    def _repr_svg_(self) -> str:
        return self.to_svg()

    def to_svg(self, notes: Sequence[str] = ()) -> str:
        """A picture, with a short note beside each edge if they are given."""

        return picture(self.vertices, self.edges, notes, remarks(self.limits))

    def to_networkx(self) -> nx.DiGraph[int]:
        """Nodes are positions in `vertices`, with the attributes `items` and `label`."""

        graph: nx.DiGraph[int] = nx.DiGraph()
        for vertex, items in enumerate(self.vertices):
            graph.add_node(vertex, items=items, label=write([items]))
        graph.add_edges_from(self.edges)
        return graph

    def explain(self, sequence: SequenceLike) -> Explanation:
        """Where each vertex lands in the sequence, or the first constraint that it breaks.

        >>> PartialOrder((("a",), ("b",)), ((0, 1),)).explain("b a").reason
        'a → b is broken: no b comes after event 2.'
        """

        database = Database.of([events := events_of(sequence)])
        landed = Embedder(database).embed(self.vertices, self.edges, np.arange(1))[0].tolist()
        landings, broken = tuple(at if at >= 0 else None for at in landed), None
        if self.limits:
            kept = Scanner(*Placed.of(self.limits, database.code_of)).scan(database.sequences)
            broken = None if kept.all() else self.limits[int(kept.argmin())]
        return Explanation(self, events, landings, broken)


@dataclass(frozen=True)
class Explanation:
    """`landings` has the event of each vertex, from 0, and None from the first that has none.

    Text for people counts events from 1.
    """

    order: PartialOrder
    events: Events
    landings: tuple[int | None, ...]
    broken_limit: Predicate | None = None

    @property
    def compatible(self) -> bool:
        return self.failed_vertex is None and self.broken_limit is None

    @property
    def failed_vertex(self) -> int | None:
        return self.landings.index(None) if None in self.landings else None

    @property
    def broken_edge(self) -> tuple[int, int] | None:
        """The edge that the failed vertex cannot keep. None also if no event has its items."""
        vertex = self.failed_vertex
        if vertex is None or not any(map(set(self.order.vertices[vertex]).issubset, self.events)):
            return None
        incoming = (edge for edge in self.order.edges if edge[1] == vertex)
        return max(incoming, key=lambda edge: self.landings[edge[0]] or 0)

    @property
    def reason(self) -> str | None:
        """Why the sequence is not compatible, if it is not."""
        if self.failed_vertex is None:
            if (limit := self.broken_limit) is None:
                return None
            where = describe_placement(limit.placement)
            return f"The sequence does not have {write(limit.events)} {where}."
        missing = write([self.order.vertices[self.failed_vertex]])
        if self.broken_edge is None:
            return f"{missing} is missing from the sequence."
        source = self.broken_edge[0]
        before, event = write([self.order.vertices[source]]), (self.landings[source] or 0) + 1
        reason = f"{before} → {missing} is broken: no {missing} comes after event {event}."
        if (other := self._overlapping(event - 1)) is None:
            return reason
        return f"{reason} The one at event {other + 1} overlaps it."

    def _overlapping(self, event: int) -> int | None:
        """An event that overlaps the given one, and has the items of the failed vertex."""
        wanted, overlaps = (
            set(self.order.vertices[self.failed_vertex or 0]),
            overlaps_of(self.events),
        )
        for other, items in enumerate(self.events):
            if 0 < abs(other - event) <= overlaps[max(other, event)] and wanted.issubset(items):
                return other
        return None

    def __str__(self) -> str:
        marks = ["" if event is None else f"event {event + 1}" for event in self.landings]
        if self.failed_vertex is not None:
            marks[self.failed_vertex] = "fails"
        width = max(map(len, marks))
        labels = [
            f"{mark:<{width}}  {write([items])}"
            for mark, items in zip(marks, self.order.vertices, strict=True)
        ]
        verdict = "Compatible." if self.compatible else f"Not compatible. {self.reason}"
        return f"{verdict}\n{draw(labels, self.order.edges)}"
