"""What a caller can ask of patterns besides their support. All is checked before work starts."""

import hashlib
from collections.abc import Iterable
from dataclasses import dataclass, fields
from typing import Any, TypedDict

from patterngraph.errors import InputError
from patterngraph.options.support import Support
from patterngraph.sequences.durations import Duration, DurationLike
from patterngraph.sequences.notation import events_of

Item = str | int


class Constraints(TypedDict, total=False):
    """The fields of `FilterOptions` and `GapOptions`, as keyword arguments."""

    min_length: int | None
    max_length: int | None
    max_support: int | float | str | None
    require: Item | Iterable[Item] | None
    exclude: Item | Iterable[Item] | None
    starts_with: Item | None
    ends_with: Item | None
    contiguous: bool | None
    min_gap: int | None
    max_gap: int | None
    max_span: int | None
    min_time_gap: DurationLike | None
    max_time_gap: DurationLike | None
    max_time_span: DurationLike | None


def flag(name: str) -> str:
    return f"--{name.replace('_', '-')}"


def count_of(given: Any, name: str, least: int = 1) -> int | None:
    if given is None:
        return None
    if not str(given).isdecimal() or not least <= int(str(given)[:19]) < 2**31:
        timed = name.replace("_", "_time_") if name.endswith(("gap", "span")) else None
        hint = f" It counts events. For a length of time, use {flag(timed)}." if timed else ""
        raise InputError(f"{flag(name)} must be {least} or more, not {given}.{hint}")
    return int(given)


class _Options:
    def given(self) -> dict[str, Any]:
        """The options that are set, as plain values that would set them again."""
        values = {each.name: getattr(self, each.name) for each in fields(self)}  # type: ignore[arg-type]
        return {name: _plain(value) for name, value in values.items() if value not in (None, ())}

    def __bool__(self) -> bool:
        return bool(self.given())

    def tags(self) -> list[str]:
        """For a run's name. Items may be long or odd, so they are hashed."""
        given = self.given()
        items = [(name, given.pop(name)) for name in _ITEMS if name in given]
        tags = [f"{name.replace('_', '')}{value}" for name, value in given.items()]
        return tags + [f"items{hashlib.sha256(ascii(items).encode()).hexdigest()[:10]}"] * any(
            items
        )


def _plain(value: object) -> object:
    return [*value] if type(value) is tuple else value if isinstance(value, int) else str(value)


_ITEMS = ("require", "exclude", "starts_with", "ends_with")


@dataclass(frozen=True)
class FilterOptions(_Options):
    """They select from a kind's patterns, and never change which patterns are of that kind."""

    min_length: int | None = None  # in items
    max_length: int | None = None
    max_support: Support | None = None
    require: tuple[str, ...] = ()
    exclude: tuple[str, ...] = ()
    starts_with: str | None = None
    ends_with: str | None = None

    @staticmethod
    def of(given: Constraints) -> "FilterOptions":
        least, most = (count_of(given.get(name), name) for name in ("min_length", "max_length"))
        require, exclude, first, last = (_items(given.get(name)) for name in _ITEMS)
        if least and most and least > most:
            raise InputError("--min-length is more than --max-length.")
        if len(first) > 1 or len(last) > 1:
            raise InputError("--starts-with and --ends-with each take one item.")
        if both := {*require, *first, *last} & {*exclude}:
            raise InputError(f"{min(both)!r} is both asked for and excluded.")
        highest = given.get("max_support")
        support = None if highest is None else Support.parse(highest, "maximum")
        ends = (each[0] if each else None for each in (first, last))
        return FilterOptions(least, most, support, require, exclude, *ends)


def _items(given: Any) -> tuple[str, ...]:
    is_none = given is None or (isinstance(given, list | tuple | set) and not given)
    return () if is_none else events_of([given])[0]


@dataclass(frozen=True)
class GapOptions(_Options):
    """They change what it means for a sequence to contain a pattern. Adjacent events have gap 1."""

    min_gap: int | None = None
    max_gap: int | None = None
    max_span: int | None = None
    min_time_gap: Duration | None = None
    max_time_gap: Duration | None = None
    max_time_span: Duration | None = None

    @staticmethod
    def of(given: Constraints) -> "GapOptions":
        least, most = (count_of(given.get(name), name) for name in ("min_gap", "max_gap"))
        if given.get("contiguous"):
            if most not in (None, 1):
                raise InputError("--contiguous means --max-gap 1. Give only one of them.")
            most = 1
        values: Any = given
        shortest, longest, span = (
            None if values.get(name) is None else Duration.parse(values[name], flag(name))
            for name in ("min_time_gap", "max_time_gap", "max_time_span")
        )
        if (least and most and least > most) or (
            shortest and longest and shortest.amount > longest.amount
        ):
            raise InputError("The minimum gap is more than the maximum gap.")
        width = count_of(given.get("max_span"), "max_span", least=0)
        return GapOptions(None if least == 1 else least, most, width, shortest, longest, span)
