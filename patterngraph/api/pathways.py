"""Pathways as Python objects."""

from collections.abc import Callable, Iterator, Mapping, Sequence
from functools import cache
from typing import Any, overload

from patterngraph.analysis.figures import REST, Delay, Division, Group
from patterngraph.api.partial_order import PartialOrder
from patterngraph.api.queries import fetchable
from patterngraph.options.job import PATHWAYS_LIMIT
from patterngraph.options.reading import ReadOptions
from patterngraph.options.shaping import ShapingOptions
from patterngraph.options.values import count_of
from patterngraph.progress import counted
from patterngraph.tables import Row, Table, Tabular
lazy from patterngraph.analysis.pathways.assigning import assign_new
lazy from patterngraph.analysis.pathways.diagram import Diagram
lazy from patterngraph.analysis.pathways.dividing import divide
lazy from patterngraph.export.pathways.pictures import picture_of_division, picture_of_group
lazy from patterngraph.export.pathways.text import draw_division, draw_group, list_slowest
lazy from patterngraph.pipeline.sources import Load, read_shaped
lazy from patterngraph.readers.source import Source
lazy from patterngraph.sequences.database import Database

FIELDS = [
    *("id", "caption", "cases", "support", "explained", "vertices", "edges"),
    *("optional", "repeats", "duration", "reached", "delays", "work", "sequences"),
]
SLOWEST_FIELDS = ("rank", "from", "to", "cases", "median", "p90", "share")


class Pathway:
    """A partial order with the cases that it was given. The rest has no vertices.

    Times are in seconds for dates. Untimed data has none.
    """

    def __init__(self, division: Division, group: Group, ids: Callable[[], Sequence[str]]) -> None:
        self._division, self._group, self._ids = division, group, ids
        self.id, self.caption = group.id, group.caption
        self.cases, self.support, self.explained = group.cases, group.support, group.explained
        self.partial_order = PartialOrder(group.vertices, group.edges)
        self.optional, self.repeats = dict(group.optional), dict(group.repeats)

    def __repr__(self) -> str:
        return f"<Pathway {self.id}, {counted(self.cases, 'case')}: {self.caption!r}>"

    def __str__(self) -> str:

        return draw_group(self._division, self._group)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Pathway) and self._group == other._group

    def __hash__(self) -> int:
        return hash(self.id)

    @property
    def duration(self) -> Delay | None:
        """From a case's first event to its last. The share is of the time of all cases."""
        return self._group.timing.duration if self._group.timing else None

    def delays(self) -> dict[tuple[int, int], Delay]:
        """By edge. A share is of the time of the pathway's cases."""
        timing = self._group.timing
        return dict(zip(self._group.edges, timing.delays, strict=True)) if timing else {}

    def work(self) -> dict[int, Delay]:
        """By vertex, the time from its start to its end, if the log has both."""
        return dict(enumerate(self._group.timing.work)) if self._group.timing else {}

    def sequences(self) -> list[str]:
        """The ids of its cases."""
        return list(map(self._ids().__getitem__, self._group.members))

    def to_svg(self) -> str:

        return picture_of_group(self._division, self._group)

    def _repr_svg_(self) -> str:
        return self.to_svg()

    def row(self) -> Row:
        group, timing = self._group, self._group.timing
        edges = zip(group.edges, timing.delays, timing.ranks, strict=True) if timing else ()
        return {
            "id": group.id,
            "caption": group.caption,
            "cases": group.cases,
            "support": group.support,
            "explained": group.explained,
            "vertices": [*map(list, group.vertices)],
            "edges": [*map(list, group.edges)],
            "optional": dict(group.optional),
            "repeats": dict(group.repeats),
            "duration": timing.duration._asdict() if timing else None,
            "reached": [*timing.reached] if timing else [],
            "delays": [
                {"edge": [*edge], **delay._asdict(), "rank": ranked.rank}
                for edge, delay, ranked in edges
            ],
            "work": [work._asdict() for work in self.work().values()],
            "sequences": self.sequences(),
        }


class Pathways(Sequence[Pathway], Tabular):
    """The largest comes first. Cases that fit none are the last, with the id `rest`."""

    def __init__(self, division: Division, ids: Callable[[], Sequence[str]]) -> None:
        self._division, ids = division, cache(ids)
        self._pathways = [Pathway(division, group, ids) for group in division.groups]

    def __len__(self) -> int:
        return len(self._pathways)

    @overload
    def __getitem__(self, index: int) -> Pathway: ...
    @overload
    def __getitem__(self, index: slice) -> list[Pathway]: ...
    def __getitem__(self, index: int | slice) -> Pathway | list[Pathway]:
        return self._pathways[index]

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Sequence) and list(self) == list(other)

    __hash__ = None  # type: ignore[assignment]

    def __repr__(self) -> str:
        count = sum(pathway.id != REST for pathway in self)
        return f"<Pathways: {count} for {counted(self._division.n_cases, 'case')}>"

    def __str__(self) -> str:
        return self.to_text()

    @property
    def explained(self) -> float:
        """The mean share of a case's facts that its pathway has."""
        return self._division.explained

    def slowest(self) -> Table:
        """The edges of all pathways by their labels, by falling share of the time of all cases."""
        edges = self._division.slowest()
        rows = ((edge.rank, [*earlier], [*later], *edge[1:]) for earlier, later, edge in edges)
        return Table((dict(zip(SLOWEST_FIELDS, row, strict=True)) for row in rows), SLOWEST_FIELDS)

    def assign(self, database: Database) -> Table:
        """The pathway of each of some other cases, and the share of its facts that this has."""

        groups = self._division.groups
        owners, shares = assign_new([Diagram(g.vertices, g.edges) for g in groups], database)
        ids, columns = [*(group.id for group in groups), REST], ("sequence", "pathway", "explained")
        rows = zip(database.cases, map(ids.__getitem__, owners), shares.tolist(), strict=True)
        return Table((dict(zip(columns, row, strict=True)) for row in rows), columns)

    def rows(self) -> Iterator[Row]:
        return (pathway.row() for pathway in self)

    @property
    def columns(self) -> Sequence[str]:
        return FIELDS

    def to_text(self, count: int | None = None) -> str:
        """For a terminal: all of them in a list, the first `count` drawn, and the slowest edges."""

        return draw_division(self._division, count)

    def slowest_text(self) -> str:
        """`slowest` for a terminal."""

        return list_slowest(self._division)

    def to_svg(self) -> str:

        return picture_of_division(self._division)

    def _repr_svg_(self) -> str:
        return self.to_svg()


def checked_top(top: int) -> int:
    return count_of(top, "--top", most=PATHWAYS_LIMIT)


def find_pathways(
    source: Source, top: int, given: Mapping[str, Any], load: Load | None = None
) -> Pathways:

    top = checked_top(top)
    database = read_shaped(fetchable(source), ReadOptions.of(given), ShapingOptions.of(given), load)
    return Pathways(divide(database, top), lambda: database.cases)
