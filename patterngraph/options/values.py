"""The kinds of value that options take."""

from typing import Any, get_args

from patterngraph.errors import InputError
from patterngraph.options.declaring import Values
from patterngraph.options.support import Support
from patterngraph.sequences.durations import Duration
from patterngraph.sequences.notation import events_of

MOST = 2**31 - 1


def count_of(given: Any, flag: str, least: int = 1, most: int = MOST) -> int:
    text = str(given).removesuffix(".0") if isinstance(given, float) else str(given)
    if not text.isdecimal() or int(text[:20]) < least:
        raise InputError(f"{flag} must be {least} or more, not {given}.")
    if int(text[:20]) > most:
        raise InputError(f"{flag} must be at most {most:,}.")
    return int(text)


def count(least: int = 1, most: int = MOST, metavar: str = "N") -> Values:
    return Values(int, metavar, lambda given, flag: count_of(given, flag, least, most))


def events(timed: str, least: int = 1) -> Values:
    """A number of events. `timed` is the option for whoever gives a length of time."""

    def parse(given: Any, flag: str) -> int:
        try:
            return count_of(given, flag, least, 10**18)
        except InputError as error:
            raise InputError(
                f"{error} It counts events. For a length of time, use {timed}."
            ) from None

    return Values(str, "N", parse)


def number(least: float, most: float, type: type = float, metavar: str = "N") -> Values:
    def parse(given: Any, flag: str) -> Any:
        if not least <= given <= most:
            raise InputError(f"{flag} must be from {least} to {most:,}, not {given}.")
        return given

    return Values(type, metavar, parse)


def one_of(choices: Any, metavar: str | None = None) -> Values:
    """`choices` is a `Literal`."""

    def parse(given: Any, flag: str) -> Any:
        if given not in get_args(choices):
            raise InputError(f"{flag} must be one of: {', '.join(get_args(choices))}.")
        return given

    return Values(choices, metavar, parse)


def text(metavar: str) -> Values:
    return Values(str, metavar)


def _items(given: Any, flag: str) -> tuple[str, ...]:
    return () if isinstance(given, list | tuple | set) and not given else events_of([given])[0]


def _item(given: Any, flag: str) -> str | None:
    if len(items := _items(given, flag)) > 1:
        raise InputError(f"{flag} takes one item.")
    return items[0] if items else None


FLAG = Values(bool, None, lambda given, flag: bool(given))  # with no default, it has a --no- form
ITEM, ITEMS = Values(str, "ITEM", _item), Values(list[str], "ITEM", _items)
DURATION = Values(str, "TIME", Duration.parse)
MAXIMUM_SUPPORT = Values(str, "N", lambda given, flag: Support.parse(given, "maximum"))
