"""Sequences as people write them: `A (B C) "two words"`.

Items are separated by spaces or commas, and parentheses make an itemset. An item that holds any
of these goes in quotes, where a backslash escapes a quote, a backslash or a character's code.
"""

import re
import unicodedata
from collections.abc import Callable, Iterable, Mapping, Sequence, Set
from functools import lru_cache
from itertools import takewhile
from typing import Any, cast

from patterngraph.errors import InputError

Itemset = tuple[str, ...]
Events = tuple[Itemset, ...]
# Text in the notation, or events that are each an item or a collection of items.
SequenceLike = str | Iterable[str | int | Iterable[str | int]]

WAYS_SHOWN = 3  # in a caption
ARROW = "[-=]*>+|[→⇒➔➜»›]"  # between the steps of a path, which files may have instead

_QUOTED = re.compile(r""""(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'|“[^”]*”""", re.DOTALL)
_TOKEN = re.compile(rf"[()]|(?:{_QUOTED.pattern})(?![^\s,()])|[^\s,()]+", re.DOTALL)
_QUOTE = re.compile("[\"'“]")
_ESCAPE = re.compile(r"""\\(?:(["'\\])|u([0-9a-fA-F]{4})|U(00(?:0[0-9a-fA-F]|10)[0-9a-fA-F]{4}))""")
_BARE = re.compile(r"""[^\s,()"“'\\][^\s,()"“\\]*""")


class Overlapping(Events):
    """A case's events in the order of their ends, some of which overlap.

    `overlaps` has a number for each: so many of those just before it ended only after it began.
    """

    overlaps: tuple[int, ...]

    @staticmethod
    def of(events: Iterable[Iterable[str]], overlaps: Sequence[int] | None) -> Events:
        """Plain events, if none overlaps."""
        if not (overlaps and any(overlaps)):
            return tuple(map(tuple, events))
        overlapping = Overlapping(map(tuple, events))
        overlapping.overlaps = tuple(overlaps)
        return overlapping


def overlaps_of(events: Events) -> tuple[int, ...]:
    return events.overlaps if isinstance(events, Overlapping) else (0,) * len(events)


def item_order(name: str) -> tuple[bool, int, str]:
    """The key by which items are sorted everywhere: numbers by value, then text."""
    is_number = name.isascii() and name.isdigit()
    return not is_number, len(name) if is_number else 0, name


def clean(name: str) -> str:
    """One form for names that look the same."""
    return unicodedata.normalize("NFC", name.replace("\xa0", " ").strip())


def events_of(sequence: SequenceLike) -> Events:
    """
    >>> events_of('a (c, b) "two words"') == events_of(["a", {"b", "c"}, "two words"])
    True
    """
    if isinstance(sequence, Overlapping):
        return sequence
    events = _parse(sequence) if isinstance(sequence, str) else sequence
    if not isinstance(events, Iterable) or isinstance(events, Mapping | Set):
        raise InputError(f"A sequence is text or a list of events, not {sequence!r}.")
    return tuple(
        [_single(event) if type(event) in (str, int) else _itemset(event) for event in events]
    )


def _itemset(event: object) -> Itemset:
    is_single = isinstance(event, str | bytes | Mapping) or not isinstance(event, Iterable)
    items = [event] if is_single else list(cast(Iterable[object], event))
    for item in items:
        if not (isinstance(item, str) or hasattr(item, "__index__")):
            raise InputError(f"An item is text or a whole number, not {item!r}.")
    names = {clean(str(item)) for item in items}
    if not names or "" in names:
        raise InputError("A sequence has an empty itemset or an item without a name.")
    if any(0xD800 <= ord(c) < 0xE000 for name in names if not name.isascii() for c in name):
        raise InputError("An item's name is not valid Unicode text.")
    return tuple(sorted(names, key=item_order))


_single: Callable[[Any], Itemset] = lru_cache(1 << 16)(_itemset)


def tokens_of(text: str) -> list[str]:
    """Parentheses, and items as they are written."""
    if _QUOTE.search(text):
        return _TOKEN.findall(text)
    return text.replace(",", " ").replace("(", " ( ").replace(")", " ) ").split()


def item_of(token: str) -> str:
    """The name that a token stands for, or "" if it has none."""
    try:
        return _single(_unquoted(token) or "")[0]
    except InputError:
        return ""


def _unquoted(token: str) -> str | None:
    if _QUOTED.fullmatch(token):
        return _ESCAPE.sub(_unescape, token[1:-1])
    return None if '"' in token or "“" in token else token


def _parse(text: str) -> list[str | list[str]]:
    events: list[str | list[str]] = []
    itemset: list[str] | None = None
    for number, token in enumerate(tokens_of(text)):
        name = _unquoted(token)
        if name is None or token == (")" if itemset is None else "("):
            fault = "a quote is not closed" if name is None else "parentheses do not pair up"
            position = list(_TOKEN.finditer(text))[number].start() + 1
            raise InputError(
                f"In the sequence, {fault} at character {position}. "
                'Write it like this: A (B C) "two words"'
            )
        if token == "(":
            events.append(itemset := [])
        elif token == ")":
            itemset = None
        else:
            (events if itemset is None else itemset).append(name)
    if itemset is not None:
        raise InputError("The sequence has a ( without a ).")
    return events


def _unescape(escape: re.Match[str]) -> str:
    return escape[1] or chr(int(escape[2] or escape[3], 16))


def visible(text: str) -> str:
    r"""Text that cannot steer a terminal: control and direction characters become codes.

    >>> print(visible("a\x1b[2J"))
    a\u001b[2J
    """
    if text.isprintable():
        return text
    return re.sub(
        "[\x00-\x1f\x7f-\x9f\u2028-\u202e\u2066-\u2069\ud800-\udfff\ufffe\uffff]",
        lambda found: f"\\u{ord(found[0]):04x}",
        text,
    )


@lru_cache(maxsize=4096)
def write_item(name: str) -> str:
    if _BARE.fullmatch(name) and visible(name) == name:
        return name
    return '"' + visible(name.replace("\\", "\\\\").replace('"', '\\"')) + '"'


def write(events: Iterable[Iterable[str]]) -> str:
    """
    >>> write([["a"], ["b", "two words"]])
    'a (b "two words")'
    """
    itemsets = ([write_item(name) for name in itemset] for itemset in events)
    return " ".join(items[0] if len(items) == 1 else f"({' '.join(items)})" for items in itemsets)


def write_case(events: Events) -> str:
    """With a mark between an event and the one before it, if the two overlap.

    >>> write_case(Overlapping.of([["call"], ["repair"], ["ship"]], [0, 1, 0]))
    'call ‖ repair ship'
    """
    pairs = zip(events, overlaps_of(events), strict=True)
    return " ".join(
        f"‖ {write([event])}" if overlap else write([event]) for event, overlap in pairs
    )


def caption(patterns: Sequence[Sequence[Sequence[str]]]) -> str:
    """One line for an intent: what all its patterns begin and end with, and the ways between.

    >>> caption(["sabe", "sce"])
    's {a b | c} e'
    """

    def shared(rows: Iterable[Sequence[Sequence[str]]]) -> int:
        columns = zip(*rows, strict=False)
        return len(list(takewhile(lambda column: column.count(column[0]) == len(column), columns)))

    head = shared(patterns)
    tail = shared(pattern[head:][::-1] for pattern in patterns)
    ways = [write(pattern[head : len(pattern) - tail]) for pattern in patterns[:WAYS_SHOWN]]
    if len(patterns) > WAYS_SHOWN:
        ways.append(f"+{len(patterns) - WAYS_SHOWN} more")
    middle = f"{{{' | '.join(ways)}}}" if len(patterns) > 1 else ""
    first = patterns[0]
    return " ".join(filter(None, [write(first[:head]), middle, write(first[len(first) - tail :])]))
