"""Which cases and events a job is to see, and what else a listing of cases may ask for."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import Any

from patterngraph.errors import InputError
from patterngraph.options.declaring import Options, Values, flag, option
from patterngraph.options.reading import ReadOptions
from patterngraph.options.values import FLAG, ITEM, ITEMS
from patterngraph.sequences.notation import Events, events_of


def _condition(given: Any, flag: str) -> str | None:
    parts = [*given] if isinstance(given, list | tuple) else [given]
    if not all(isinstance(part, str) and part.strip() for part in parts):
        raise InputError(f"{flag} takes an SQL condition as text, such as 'duration > 86400'.")
    return parts[0] if len(parts) == 1 else " AND ".join(f"({part})" for part in parts) or None


_CONDITION = Values(list[str], "EXPR", _condition)
_GLOBS, _ACTIVITY = ITEMS._replace(metavar="GLOB"), ITEM._replace(metavar="ACTIVITY")


@dataclass(frozen=True)
class ShapingOptions(Options):
    """They apply in this order, whatever the order in which they were given."""

    where: str | None = option(_CONDITION, "Only cases that meet an SQL condition: 'Age >= 70'.")
    since: str | None = option(_ACTIVITY, "Start at its first event; drop the cases without one.")
    until: str | None = option(_ACTIVITY, "End each case just before its first such event.")
    keep: tuple[str, ...] = option(_GLOBS, "Only the activities that match. Repeatable.", ())
    ignore: tuple[str, ...] = option(_GLOBS, "Not the activities that match. Repeatable.", ())
    fold_repeats: bool = option(FLAG, "Only the first of equal events in a row.", False)

    def __bool__(self) -> bool:
        return bool(self.given())

    def __str__(self) -> str:
        """
        >>> print(ShapingOptions(keep=("ER *", "CRP"), fold_repeats=True))
        --keep 'ER *' --keep 'CRP' --fold-repeats
        """
        return " ".join(
            flag(name) if value is True else f"{flag(name)} {value!r}"
            for name, given in self.given().items()
            for value in (given if isinstance(given, list) else [given])
        )

    def given(self) -> dict[str, Any]:
        """As JSON has them."""
        given = super().given().items()
        return {name: [*value] if isinstance(value, tuple) else value for name, value in given}

    def reading(self, options: ReadOptions) -> ReadOptions:
        """A condition may name any attribute."""
        return replace(options, needs_attributes=True) if self.where else options

    def tags(self) -> list[str]:
        """For a run's name. Conditions and activities may be long or odd, so they are hashed."""
        digest = hashlib.sha256(ascii(self.given()).encode()).hexdigest()
        return [f"shaped{digest[:10]}"] if self else []


def _pair(given: Any, flag: str) -> tuple[str, str]:
    if isinstance(given, str) or not isinstance(given, Iterable) or len(pair := [*given]) != 2:
        raise InputError(f"{flag} takes two activities.")
    return ITEM.parse([pair[0]], flag), ITEM.parse([pair[1]], flag)


def _pattern(given: Any, flag: str) -> Events:
    if not (events := events_of(given)):
        raise InputError(f"{flag} takes a pattern of one event or more.")
    return events


@dataclass(frozen=True)
class CaseOptions(Options):
    between: tuple[str, str] | None = option(
        Values(tuple[str, str], "A B", _pair),
        "Add the column delay: the time from the first A to the first B after it.",
    )
    contains: Events | None = option(
        Values(str, "PATTERN", _pattern), "Only cases with a pattern such as 'A (B C)'."
    )


@dataclass(frozen=True)
class SideOptions(Options):
    before_where: str | None = option(_CONDITION, "As --where, for the cases before only.")
    after_where: str | None = option(_CONDITION, "As --where, for the cases after only.")


SIDE_OPTIONS = SideOptions.declared()
SHAPING_OPTIONS = ShapingOptions.declared()
CASE_OPTIONS = CaseOptions.declared() | SHAPING_OPTIONS
