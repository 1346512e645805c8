"""Columns that number a case's events: in place of a time, or to order events of equal times."""

import re

import numpy as np
import polars as pl

from patterngraph.errors import InputError
from patterngraph.readers.table.arrangements import Events, Order, ask
from patterngraph.readers.table.cells import is_flat
from patterngraph.readers.table.choosing import Chosen
from patterngraph.readers.table.columns import hints_at, plain

_OF = "(?:event|step|activity|action|hit|seq|sequence)"
_NUMBER = "(?:index|idx|no|nr|num|number|order|position|pos|rank)"
_SORT_KEY = re.compile("sort(?:ing|key|order|index)?")
_POSITION = re.compile(f"step|seq|ordinal|position|{_OF}{_NUMBER}|{_SORT_KEY.pattern}")
_PERHAPS_POSITION = re.compile(
    f"(?:{_OF}|row|line|log|record|visit|transaction|e|t)?(?:id|{_NUMBER})|sequence|unnamed0|"
    "|week|month|year|period|wave|round|turn|visit|frame|tick|(?:elapsed|offset|second).*"
)


def by_position(events: Events, chosen: Chosen, usual: list[int], free: list[int]) -> Order:
    """For a table without dates. Rows keep their order only if no column suggests another."""
    header, by_row = events.table.header, events.by_row()
    if usual:
        return _one_of(events, [events.by([column]) for column in usual])
    looks = [column for column in free if _looks_like_position(events, column)]
    events.table.load(looks)
    found = [column for column in looks if events.varies(column)]
    named = [column for column in found if _POSITION.fullmatch(plain(header[column]))]
    readings = []
    for column in named or found:
        try:
            order = events.by([column])
        except InputError:
            reason = (
                f"Column {header[column]!r} looks like a time or a position, but cannot be read."
            )
            raise ask(events, [[column], []], reason) from None
        is_code = _goes_with_activity(events, chosen, column)
        if named and not is_code and _is_unmistakable(events, order, by_row):
            readings.append(order)
        elif named or (not is_code and _could_be_position(events, column, order)):
            readings += [by_row, order]
    return _one_of(events, readings or [by_row])


def with_sort_key(events: Events, order: Order, free: list[int]) -> Order:
    """A column that says it is for sorting, or numbers the events in time, orders their ties."""
    for column in free:
        name = plain(events.table.header[column])
        if column in order.columns or not _POSITION.fullmatch(name):
            continue
        if events.contents[column] != "number":
            continue
        keyed = events.by([*order.columns, column])
        if _SORT_KEY.fullmatch(name) or _never_falls(events, keyed, column):
            return keyed
    return order


def sort_keys(events: Events, free: list[int]) -> list[int]:
    """The column that says it is for sorting, if there is one."""
    named = [column for column in free if _SORT_KEY.fullmatch(plain(events.table.header[column]))]
    return [column for column in named if events.contents[column] == "number"][:1]


def _one_of(events: Events, orders: list[Order]) -> Order:
    if not all(order.agrees_with(orders[0]) for order in orders):
        raise ask(events, list(dict.fromkeys(tuple(order.columns) for order in orders)))
    return orders[0]


def _is_named(name: str) -> bool:
    is_time = hints_at(name, "time") and not hints_at(name, "duration")
    return is_time or any(each.fullmatch(plain(name)) for each in (_POSITION, _PERHAPS_POSITION))


def _looks_like_position(events: Events, column: int) -> bool:
    name, kind = events.table.header[column], events.contents[column]
    if kind not in ("number", "text"):
        return False
    cells = events.contents.first_cells(column)
    if kind == "text":
        is_time = hints_at(name, "time") and not hints_at(name, "duration")
        return is_time and not hints_at(name, "id") and bool(cells.str.contains("[0-9]").all())
    return _is_named(name) or bool(
        cells.str.contains("^[0-9]+$").all() and cells.is_in(["1"]).any()
    )


def _could_be_position(events: Events, column: int, order: Order) -> bool:
    """By its name, or because it counts the events of every case."""
    if _is_named(events.table.header[column]):
        return True
    times, owners = order.arranged.times, order.arranged.owners
    assert times is not None
    counts = np.arange(len(owners)) - np.searchsorted(owners, owners)
    return len(owners) == len(events.rows) and any(
        np.array_equal(times, counts + n) for n in (0, 1)
    )


def _is_unmistakable(events: Events, order: Order, by_row: Order) -> bool:
    """A number that comes twice in a case may be a stage that the case went back to."""
    if len(order.arranged.owners) == len(events.rows):
        return True
    in_row_order = order.arranged.events[np.argsort(by_row.arranged.events)]
    return bool(np.all(np.diff(in_row_order) >= 0))


def _goes_with_activity(events: Events, chosen: Chosen, column: int) -> bool:
    """Whether each activity has one number, often enough for that to be no chance."""
    activities = events.cells(chosen.activities[0])
    if not is_flat(activities):
        return False
    pairs = pl.DataFrame({"activity": activities, "number": events.cells(column)}).unique()
    return len(pairs) == activities.n_unique() and 4 * len(pairs) < len(activities)


def _never_falls(events: Events, keyed: Order, column: int) -> bool:
    numbers = events.table.text(column, events.rows).cast(pl.Float64, strict=False).to_numpy()
    by_event = np.empty(len(keyed.arranged.owners))
    by_event[keyed.arranged.events] = numbers
    return bool(np.all(np.diff(by_event)[np.diff(keyed.arranged.owners) == 0] > 0))
