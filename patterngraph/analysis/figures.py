"""What is known of a log's pathways, as plain values. Times are in seconds for dates."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from patterngraph.sequences.notation import Itemset

LETTER = "w"  # with which a pathway's id begins
REST = "rest"  # the id of the cases that fit no pathway
VISIBLE = 0.05  # the share of cases from which an activity is always shown

Edge = tuple[int, int]


def names_pathway(id: str) -> bool:
    """Whether an id is of a pathway's kind, and not a concept's."""
    return id == REST or id.startswith(LETTER)


class Delay(NamedTuple):
    median: float
    p90: float  # nine cases in ten take at most this
    share: float  # of the total time


class Ranked(NamedTuple):
    """The edges between the same two labels in all pathways. The share is of the log's time."""

    rank: int  # from 1, by falling share
    cases: int
    median: float
    p90: float
    share: float


class Timing(NamedTuple):
    """The shares of the `waits`, the `work` and the `tail` add up to 1, unless no time passes."""

    duration: Delay  # from a case's first event to its last. The share is of the log's time.
    delays: Sequence[Delay]  # by edge
    ranks: Sequence[Ranked]  # by edge
    reached: Sequence[float]  # by vertex: the median time from the case's start to its own
    waits: Sequence[Delay]  # by vertex: since its latest parent, or else that first event
    tail: Delay | None = None  # from the latest vertex to the case's last event
    endings: Mapping[str, float] = {}  # the tail's share by the activity of that event, falling
    work: Sequence[Delay] = []  # by vertex, for intervals: from its start to its end


@dataclass(frozen=True)
class Group:
    """A pathway with the cases that it was given, or the rest."""

    id: str
    caption: str
    vertices: tuple[Itemset, ...]
    edges: tuple[Edge, ...]
    cases: int
    support: int
    explained: float  # the mean share of its cases' facts that it has
    optional: Mapping[str, float]  # the share of its cases with each other activity, falling
    follows: Mapping[str, int]  # for common optional ones: the last vertex that they come after
    repeats: Mapping[str, float]  # for activities that repeat: their mean count where they occur
    timing: Timing | None
    members: Sequence[int] = field(repr=False, compare=False)  # the positions of its sequences


@dataclass(frozen=True)
class Division:
    """The largest pathway comes first, and any rest last."""

    groups: tuple[Group, ...]
    is_seconds: bool

    @property
    def n_cases(self) -> int:
        return sum(group.cases for group in self.groups)

    @property
    def explained(self) -> float:
        return sum(group.cases * group.explained for group in self.groups) / max(self.n_cases, 1)

    def activities(self) -> dict[str, float]:
        """The share of all cases that has each activity, falling."""
        cases: dict[str, int] = {}
        for group in self.groups:
            for name, share in shares_of(group.vertices, group.optional).items():
                cases[name] = cases.get(name, 0) + round(share * group.cases)
        total = self.n_cases
        return {name: cases[name] / total for name in sorted(cases, key=lambda n: (-cases[n], n))}

    def slowest(self) -> list[tuple[Itemset, Itemset, Ranked]]:
        """The edges of all pathways by their labels, by falling share of the log's time."""
        found = {
            ranked.rank: (group.vertices[earlier], group.vertices[later], ranked)
            for group in self.groups
            if group.timing
            for (earlier, later), ranked in zip(group.edges, group.timing.ranks, strict=True)
        }
        return [found[rank] for rank in sorted(found)]


def endings_of(division: Division) -> dict[str, float]:
    """By a case's last activity: the share of the log's time that passes after its pathway."""
    shares: dict[str, float] = {}
    for timing in (group.timing for group in division.groups if group.timing):
        for name, share in timing.endings.items():
            shares[name] = shares.get(name, 0) + share * timing.duration.share
    return dict(sorted(shares.items(), key=lambda pair: (-pair[1], pair[0])))


def work_of(division: Division) -> dict[Itemset, float]:
    """By label: the share of the log's time in which a pathway's step is under way."""
    shares: dict[Itemset, float] = {}
    for labels, timing in ((g.vertices, g.timing) for g in division.groups if g.timing):
        for label, work in zip(labels, timing.work, strict=False):
            shares[label] = shares.get(label, 0) + work.share * timing.duration.share
    return shares


def shares_of(vertices: Sequence[Itemset], optional: Mapping[str, float]) -> dict[str, float]:
    """The share of a pathway's cases that has each activity."""
    return {**{name: 1.0 for vertex in vertices for name in vertex}, **optional}
