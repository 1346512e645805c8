"""SPMF's sequence format: `1 2 -1 3 -1 -2`, a sequence a line, with `<5>` as an itemset's time."""

import re
from dataclasses import replace
from typing import IO, NamedTuple

import numpy as np

from patterngraph.compiled import Array, inlined, kernel, signed
from patterngraph.errors import InputError
from patterngraph.options.reading import ReadOptions
from patterngraph.readers.streams import longest_line, whole_text
from patterngraph.sequences.arranging import Arrangement, arrange
from patterngraph.sequences.database import Database
from patterngraph.sequences.notation import clean

_NAME = re.compile(rb"@ITEM=(\d+)=(.*)")
_NEWLINE, _SPACE, _MINUS, _OPEN, _CLOSE, _ZERO = b"\n -<>0"
_COMMENT = tuple(b"#%@")
_NO_TIME = -1

_FINE, _BAD_TOKEN, _AFTER_END, _LATE_TIME, _NO_MARKS = range(5)
_FAULTS = {
    _BAD_TOKEN: "{} is not an item. Items are whole numbers, and -1 ends an itemset.",
    _AFTER_END: "{} comes after the -2 that ends the sequence.",
    _LATE_TIME: "the time {} is not at the start of an itemset.",
    _NO_MARKS: "there is no -1 to end an itemset. A sequence looks like this: 1 2 -1 3 -1 -2",
}


class _Records(NamedTuple):
    items: Array  # by record
    events: Array  # by record
    owners: Array  # by event
    times: Array  # by event


def read_spmf(stream: IO[bytes], options: ReadOptions) -> Database:
    text = whole_text(stream, options.encoding, longest_line(options))
    data = np.frombuffer(text, np.uint8)
    buffers = _Records(*(np.empty(len(data) // 2 + 1, np.int64) for _ in _Records._fields))
    fault, position, n_records, n_events, n_sequences = _scan(data, buffers)
    if fault:
        line = np.count_nonzero(data[:position] == _NEWLINE) + 1
        token = data[position : position + 40].tobytes().decode(errors="replace").split(" ")[0]
        raise InputError(f"On line {line}, " + _FAULTS[fault].format(repr(token.split("\n")[0])))
    if not n_records:
        raise InputError("There are no sequences in the file.")
    items, events = buffers.items[:n_records], buffers.events[:n_records]
    owners, times = buffers.owners[:n_events], buffers.times[:n_events]

    event_times = None
    if times.max() != _NO_TIME:
        renumbered, owners, event_times = _order_by_time(owners, times)
        events = renumbered[events]
    if items.max() > 4 * len(items):
        numbers, items = np.unique(items, return_inverse=True)
    else:
        present = np.bincount(items) > 0
        numbers, items = np.flatnonzero(present), (np.cumsum(present) - 1)[items]
    number_of = _names(text, numbers.tolist())
    database = Database.assemble(list(number_of), items, events, owners, n_sequences)
    is_named = any(name != str(number) for name, number in number_of.items())
    return replace(
        database,
        times=event_times,
        item_numbers=[number_of[name] for name in database.names] if is_named else None,
    )


def _order_by_time(owners: Array, times: Array) -> Arrangement:
    """Sort each sequence's itemsets by time, and join those of equal time."""
    if times.min() == _NO_TIME:
        raise InputError(
            f"Sequence {owners[times.argmin()]} (counting from 0) has an itemset without a <time>, "
            "but other itemsets have one. Give all of them a time, or none."
        )
    return arrange(owners, times, group=True)


def _names(text: bytes, numbers: list[int]) -> dict[str, int]:
    """The name of each item, from the @ITEM lines or else its number."""
    given: dict[int, str] = {}
    for found in _NAME.finditer(text):
        number, name = int(found[1]), clean(found[2].decode())
        if name and given.setdefault(number, name) != name:
            raise InputError(f"Item {number} is named both {given[number]!r} and {name!r}.")
    number_of: dict[str, int] = {}
    for number in numbers:
        name = given.get(number, str(number))
        if number_of.setdefault(name, number) != number:
            raise InputError(f"Items {number_of[name]} and {number} are both named {name!r}.")
    return number_of


@inlined
def _number(data: Array, start: int, stop: int) -> int:
    """The value of one to 18 digits, or else -1."""
    value = 0 if 0 < stop - start <= 18 else -1
    for position in range(start, stop):
        digit = signed(data[position]) - _ZERO
        value = value * 10 + digit if value >= 0 and 0 <= digit <= 9 else -1
    return value


@kernel
def _scan(data: Array, buffers: _Records) -> tuple[int, int, int, int, int]:
    """Returns a fault and its position, and the numbers of records, events and sequences."""
    n_records = n_events = n_sequences = position = 0
    is_started = is_ended = is_open = has_marks = False  # of this line
    time = _NO_TIME
    while position < len(data):
        start, byte = position, data[position]
        position += 1
        if byte == _NEWLINE:
            if is_started and not has_marks:
                return _NO_MARKS, start, 0, 0, 0
            n_sequences += is_started
            is_started = is_ended = is_open = has_marks = False
            time = _NO_TIME
        elif byte in _COMMENT and not is_started:
            while data[position] != _NEWLINE:
                position += 1
        elif byte > _SPACE:
            while data[position] > _SPACE:
                position += 1
            if is_ended:
                return _AFTER_END, start, 0, 0, 0
            is_started, is_time = True, byte == _OPEN and data[position - 1] == _CLOSE
            value = _number(data, start + (is_time or byte == _MINUS), position - is_time)
            if value < 0 or (byte == _MINUS and value != 1 and value != 2):
                return _BAD_TOKEN, start, 0, 0, 0
            if byte == _MINUS:
                is_open, is_ended, has_marks, time = False, value == 2, True, _NO_TIME
            elif is_time:
                if is_open or time != _NO_TIME:
                    return _LATE_TIME, start, 0, 0, 0
                time = value
            else:
                if not is_open:
                    buffers.owners[n_events], buffers.times[n_events] = n_sequences, time
                    n_events, is_open = n_events + 1, True
                buffers.items[n_records], buffers.events[n_records] = value, n_events - 1
                n_records += 1
    return _FINE, 0, n_records, n_events, n_sequences
