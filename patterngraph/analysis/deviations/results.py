"""What is known of a case's deviation, as plain values."""

from typing import NamedTuple

KINDS = "missing", "extra", "repeated", "early", "late"
MISSING, EXTRA, REPEATED, EARLY, LATE = range(len(KINDS))


class Step(NamedTuple):
    """The worst of a case."""

    kind: str
    item: str
    at: int  # its event, from 1. A missing one belongs before that event.
    reason: str


class Wait(NamedTuple):
    """One that is far longer than usual. Times are in seconds for dates."""

    earlier: str | None  # None if it is the later one itself that takes so long
    later: str
    at: int  # the later event
    took: float
    usual: float  # nineteen in twenty take at most this
