"""Finding the two columns that say when each activity began and when it ended."""

import re
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from patterngraph.errors import InputError
from patterngraph.readers.table import positions
from patterngraph.readers.table.arrangements import Events
from patterngraph.readers.table.choosing import Chosen, named_columns
from patterngraph.readers.table.columns import CLOCK_WORDS, DATE_WORDS, candidates, plain
from patterngraph.readers.table.contents import DATED
from patterngraph.readers.table.remembered import names_for
from patterngraph.readers.table.time_parts import parts_among

# Words that do not say what it is that starts or ends.
_PLAIN = f"(?:{DATE_WORDS}|{CLOCK_WORDS}|stamp|ts|dt|at|on|of|utc|ms|activity|event|task|actual)*"
_START = re.compile(f"{_PLAIN}(.*?){_PLAIN}(?:start(?:ed|s)?|beg[iau]n)" + _PLAIN)
_END = re.compile(
    f"{_PLAIN}(.*?){_PLAIN}(?:end(?:ed|s)?|complet(?:ed?|ion)|finish(?:ed)?|stop(?:ped)?){_PLAIN}"
)
_DECLARED = ("start_timestamp", "time:timestamp")  # all that XES may have, as pm4py writes it


class SpanColumns(NamedTuple):
    """Each time may be in parts. Further columns of the end break ties."""

    start: Sequence[int]
    end: Sequence[int]
    is_wanted: bool = True  # or else the options ask for one time only


def find_span_columns(events: Events, chosen: Chosen) -> SpanColumns | None:
    table, options = events.table, events.options
    free = [column for column in range(len(table.header)) if column not in chosen.columns]
    if table.is_declared:
        free = [column for column in free if table.header[column] in _DECLARED]
    found = _by_names(events, free)
    if found and (given := options.columns("time")):
        named = [column for name in given for column in candidates(table.header, "time", name)]
        if sorted(named) == sorted([*found.start, *found.end]):
            return found if options.lifecycle_rule == "intervals" else None
    if options.lifecycle_rule != "intervals":
        return found and found._replace(is_wanted=False)

    ends = named_columns(table, "time", names_for("time", table.header, options))
    if names := names_for("start", table.header, options):
        if not (start := named_columns(table, "start", names)):
            return found and found._replace(is_wanted=False)
        return SpanColumns(start, ends or _end_for(events, start, free))
    if found and (options.time or options.dataset.time_columns):
        is_wanted = not options.time and ends[: len(found.end)] == found.end
        return SpanColumns(found.start, ends, is_wanted)
    return found and found._replace(end=[*found.end, *positions.sort_keys(events, free)])


def _end_for(events: Events, start: Sequence[int], free: list[int]) -> Sequence[int]:
    free = [column for column in free if column not in start]
    usual = [c for c in candidates(events.table.header, "time", None) if c in free]
    if end := _readings(events, _END, free).get("") or usual[:1]:
        return end
    raise InputError("--start-time needs the column of the ends too. Name it with --time.")


def _by_names(events: Events, free: list[int]) -> SpanColumns | None:
    """A column of a usual name, such as 'timestamp', may stand for either of the two."""
    starts, ends = _readings(events, _START, free), _readings(events, _END, free)
    sides = {column for reading in (*starts.values(), *ends.values()) for column in reading}
    usual = [c for c in candidates(events.table.header, "time", None) if c in free]
    usual = [column for column in usual if column not in sides][:1]
    for subject in [""] if usual else sorted(starts.keys() & ends.keys(), key=len):
        start, end = starts.get(subject, usual), ends.get(subject, usual)
        if not (start and end) or start == end:
            continue
        kinds = {_kind(events, each) for each in (start, end, usual) if each} - {"empty"}
        own = [each for each in (start, end) if each != usual]
        most = 1 if usual else 2  # activities that may share a time by chance
        if len(kinds) == 1 and not any(_is_of_case(events, each, most) for each in own):
            return SpanColumns(start, end)
    return None


def _readings(events: Events, side: re.Pattern[str], free: list[int]) -> dict[str, list[int]]:
    """By what it is that starts or ends, the columns of its time."""
    by_subject: dict[str, list[int]] = {}
    for column in free:
        found = side.fullmatch(plain(events.table.header[column])[:100])
        if found and events.contents[column] not in ("text", "nested"):
            by_subject.setdefault(found[1], []).append(column)
    readings = {}
    for subject, columns in by_subject.items():
        moments = [column for column in columns if events.contents[column] in ("moment", "epoch")]
        parts = [*parts_among(events.table, events.contents, columns).values()]
        readings[subject] = moments[:1] or parts or columns
    return readings


def _kind(events: Events, reading: Sequence[int]) -> str:
    kind = events.contents[reading[0]]
    return "date" if kind in DATED else kind


def _is_of_case(events: Events, reading: Sequence[int], most: int) -> bool:
    """Whether it never varies within a case, though more than so many of its rows have it."""
    if any(map(events.varies, reading)):
        return False
    is_filled = events.table.text(reading[0], events.rows).is_not_null().to_numpy()
    return bool(np.bincount(events.owners[is_filled]).max(initial=0) > most)
