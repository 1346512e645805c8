"""What a concept can say of its sequences: that they contain a pattern, and where."""

from collections.abc import Sequence
from numbers import Integral
from typing import NamedTuple

from patterngraph.errors import InputError
from patterngraph.sequences.notation import (
    WAYS_SHOWN,
    Events,
    SequenceLike,
    caption,
    events_of,
    write,
)
from patterngraph.tables import Row

# A placement says where a pattern must lie: it is a window's width in events, or one of these.
ANYWHERE, AT_START = 0, -1


class _Fields(NamedTuple):
    events: Events
    window: int | None
    at_start: bool


class Predicate(_Fields):
    """A sequence has the pattern: anywhere, within `window` events in a row, or as its beginning.

    >>> print(Predicate("a (b c)"), Predicate("a b", window=3), Predicate("a", at_start=True))
    a (b c) a b [within 3] a [at start]
    """

    __slots__ = ()

    def __new__(
        cls, events: SequenceLike, window: int | None = None, at_start: bool = False
    ) -> Predicate:
        events = events_of(events)
        if window is not None and not (isinstance(window, Integral) and 1 <= int(window) < 2**31):
            raise InputError(f"A predicate's window must be 1 or more events, not {window}.")
        if not events or (window and at_start):
            raise InputError(
                "A predicate has one event or more, and not both a window and a start."
            )
        return super().__new__(cls, events, window if len(events) > 1 else None, bool(at_start))

    @staticmethod
    def placed(events: Events, placement: int) -> Predicate:
        window = placement if placement > 0 else None
        return Predicate._make((events, window, placement == AT_START))

    @property
    def placement(self) -> int:
        return AT_START if self.at_start else self.window or ANYWHERE

    def __str__(self) -> str:
        return write(self.events) + mark(self.placement)

    def __repr__(self) -> str:
        return f"<Predicate {self}>"


def describe_placement(placement: int) -> str:
    """A placement as records have it."""
    return {ANYWHERE: "anywhere", AT_START: "at start"}.get(placement, f"within {placement}")


def mark(placement: int) -> str:
    return f" [{describe_placement(placement)}]" if placement else ""


def placement_of(text: str | None) -> int:
    """
    >>> [placement_of(describe_placement(each)) for each in (ANYWHERE, AT_START, 3)]
    [0, -1, 3]
    """
    if text and text.startswith("within"):
        return int(text.split()[1])
    return AT_START if text == "at start" else ANYWHERE


def predicates_of(row: Row) -> tuple[Predicate, ...]:
    """Those of a concept's record: its description, and then its selectors."""
    patterns = [tuple(map(tuple, each)) for each in row["patterns"] + row.get("selectors", [])]
    placements = map(placement_of, row.get("placements") or [None] * len(patterns))
    return tuple(map(Predicate.placed, patterns, placements, strict=True))


def limits_of(row: Row) -> tuple[Predicate, ...]:
    """The predicates that ask for more than the concept's partial order does."""
    if "placements" not in row:
        return ()
    return tuple(each for each in predicates_of(row) if each.placement)


def caption_of(row: Row) -> str:
    """One line for a concept. Only maximal patterns that may lie anywhere can be folded."""
    if row.get("selectors") or limits_of(row):
        return _few([*map(str, predicates_of(row))], " & ")
    return caption(row["patterns"])


def remarks(limits: Sequence[Predicate]) -> list[str]:
    """What a picture of a partial order has to add.

    >>> remarks([Predicate("a b", 3), Predicate("b a", 3), Predicate("c", at_start=True)])
    ['At start: c', 'Within 3: a b | b a']
    """
    return [
        f"{describe_placement(placement).capitalize()}: "
        + _few([write(each.events) for each in limits if each.placement == placement], " | ")
        for placement in sorted({each.placement for each in limits})
    ]


def _few(texts: list[str], separator: str) -> str:
    if len(texts) > WAYS_SHOWN:
        texts = [*texts[:WAYS_SHOWN], f"{len(texts) - WAYS_SHOWN} more"]
    return separator.join(texts)
