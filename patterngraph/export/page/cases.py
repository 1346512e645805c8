"""The cases of a page: their courses, their times and, if asked for, their ids and attributes."""

import math
from collections.abc import Sequence
from typing import Any

import numpy as np

from patterngraph.compiled import Array
from patterngraph.ragged import Ragged
from patterngraph.readers.values import text_of
from patterngraph.sequences.database import Database
from patterngraph.sequences.durations import PER_SECOND
from patterngraph.sequences.notation import visible
from patterngraph.tables import Row

DAY = 86_400  # seconds


def describe_cases(database: Database, with_ids: bool) -> Row:
    attributes = database.all_attributes if with_ids else {}
    return {
        **_courses(database),
        **_times(database, with_ids),
        "ids": [*map(visible, database.cases)] if with_ids else None,
        "attributes": [_attribute(name, cells) for name, cells in attributes.items()],
    }


def _courses(database: Database) -> Row:
    itemsets, events = database.split
    first_events, labels = itemsets.distinct()
    overlaps, running = database.sequences.all_overlaps(), events.totals(database.is_running)
    parts = (
        events.holding(labels),
        overlaps.holding(~overlaps.values.astype(np.int64)),
        Ragged.alone(len(database)).holding(running),
    )
    firsts, course = Ragged.beside(*parts).distinct()
    columns = parts[0].take(firsts).lists(), overlaps.take(firsts).lists(), running[firsts].tolist()
    return {
        "labels": itemsets.take(first_events).lists(),
        "courses": [
            {"labels": own, "overlaps": overlapping if any(overlapping) else [], "running": count}
            for own, overlapping, count in zip(*columns, strict=True)
        ],
        "course": course.tolist(),
    }


def _times(database: Database, is_exact: bool) -> Row:
    """Whole ticks from a case's start, so that a step that begins as another ends has no wait."""
    if database.times is None or not len(database):
        return {"clock": None, "tick": 1, "started": [], "gaps": [], "lengths": []}
    events, unit = database.split[1], database.time_unit
    per_second, starts = PER_SECOND[unit] if unit else 1, database.case_starts
    began, ended = (
        (t - starts[events.owners]) / per_second for t in (database.began, database.times)
    )
    tick = _tick(np.concatenate([np.diff(ended), ended - began]))
    began, ended = (np.rint(each / tick) for each in (began, ended))
    gaps, firsts = np.diff(ended, prepend=0), events.starts[:-1][events.sizes > 0]
    gaps[firsts] = ended[firsts]
    started = starts / per_second
    if unit:
        started = started.round(3) if is_exact else started // DAY * DAY
    return {
        "clock": "dates" if unit else "numbers",
        "tick": tick,
        "started": started.tolist(),
        "gaps": [*map(int, gaps.tolist())],
        "lengths": [*map(int, (ended - began).tolist())] if database.intervals else [],
    }


def _tick(stretches: Array) -> float:
    """A power of ten, of at most 1, that gives the shortest stretch of time two digits."""
    shortest = stretches[stretches > 0].min(initial=10)
    return float(10.0 ** (math.floor(math.log10(shortest)) - 1))


def _attribute(name: str, cells: Sequence[Any]) -> Row:
    shown = [*map(_value, cells)]
    values = sorted({*shown} - {""}, key=lambda value: (isinstance(value, str), value))
    code_of = {value: code for code, value in enumerate(values)}
    return {"name": visible(name), "values": values, "codes": [code_of.get(v, -1) for v in shown]}


def _value(cell: Any) -> float | str:
    """Text, unless a script can hold it as a number."""
    is_number = type(cell) in (int, float) and abs(cell) < 2**53
    return cell if is_number else visible(text_of(cell) or "")
