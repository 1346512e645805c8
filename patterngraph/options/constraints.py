"""What a caller can ask of patterns besides their support."""

import hashlib
from dataclasses import dataclass, replace
from typing import Any, Self

from patterngraph.errors import InputError
from patterngraph.options.declaring import Options, option, tags_of
from patterngraph.options.support import Support
from patterngraph.options.values import DURATION, FLAG, ITEM, ITEMS, MAXIMUM_SUPPORT, count, events
from patterngraph.sequences.durations import Duration


class _Constraints(Options):
    def __bool__(self) -> bool:
        return bool(self.given())

    def given(self) -> dict[str, Any]:
        """As JSON has them."""
        return {name: _plain(value) for name, value in super().given().items()}


def _plain(value: object) -> object:
    if type(value) is tuple:
        return [*value]
    return value if isinstance(value, int) else str(value)


@dataclass(frozen=True)
class FilterOptions(_Constraints):
    """They select from a kind's patterns, and never change which patterns are of that kind."""

    min_length: int | None = option(count(), "At least this many items.")
    max_length: int | None = option(count(), "At most this many items.")
    max_support: Support | None = option(MAXIMUM_SUPPORT, "A count or a share.")
    require: tuple[str, ...] = option(ITEMS, "Has this item, or all of several.", ())
    exclude: tuple[str, ...] = option(ITEMS, "Lacks this item, or all of several.", ())
    starts_with: str | None = option(ITEM, "The first itemset has this item.")
    ends_with: str | None = option(ITEM, "The last itemset has this item.")

    def checked(self) -> Self:
        if self.min_length and self.max_length and self.min_length > self.max_length:
            raise InputError("--min-length is more than --max-length.")
        if both := {*self.exclude} & {*self.require, self.starts_with, self.ends_with}:
            raise InputError(f"{min(map(str, both))!r} is both asked for and excluded.")
        return self

    def tags(self) -> list[str]:
        """For a run's name. Items may be long or odd, so they are hashed."""
        given = self.given()
        names = [name for name in given if self.declared()[name].values in (ITEM, ITEMS)]
        items = [(name, given.pop(name)) for name in names]
        if items:
            given["items"] = hashlib.sha256(ascii(items).encode()).hexdigest()[:10]
        return tags_of(given)


@dataclass(frozen=True)
class GapOptions(_Constraints):
    """They change what it means for a sequence to contain a pattern."""

    contiguous: bool = option(FLAG, "No event between two of a pattern's.", False)
    min_gap: int | None = option(events("--min-time-gap"), "In events. Adjacent ones have gap 1.")
    max_gap: int | None = option(events("--max-time-gap"), "In events.")
    max_span: int | None = option(
        events("--max-time-span", least=0), "The gap from the first to the last event."
    )
    min_time_gap: Duration | None = option(DURATION, "Such as 30m, or a plain number.")
    max_time_gap: Duration | None = option(DURATION, "Such as 12h, or a plain number.")
    max_time_span: Duration | None = option(DURATION, "The time from the first to the last event.")

    def checked(self) -> Self:
        """Equal limits get one spelling."""
        if self.contiguous and self.max_gap not in (None, 1):
            raise InputError("--contiguous means --max-gap 1. Give only one of them.")
        least, most = self.min_gap, 1 if self.contiguous else self.max_gap
        shortest, longest = self.min_time_gap, self.max_time_gap
        if (least and most and least > most) or (
            shortest and longest and shortest.amount > longest.amount
        ):
            raise InputError("The minimum gap is more than the maximum gap.")
        return replace(self, contiguous=False, min_gap=None if least == 1 else least, max_gap=most)
