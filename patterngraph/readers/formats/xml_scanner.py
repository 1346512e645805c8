"""Scanning the XML of an XES log, a piece at a time.

It finds traces, events and their own attributes, and checks that tags are well formed and nest.
It knows no DTD, so no entity can be declared, expanded or fetched. It is compiled here because
a parser that makes an object for each element takes longer than all the rest of reading.
"""

from collections.abc import Iterable, Iterator
from functools import reduce
from typing import NamedTuple

import numpy as np

from patterngraph.compiled import NONE, Array, Bits, inlined, kernel, shared, signed
from patterngraph.errors import InputError

DEEPEST = 1000
LONGEST_TAG = 64_000_000  # bytes

# What an element is, which depends on its name and on what its parent is.
OTHER, ROOT, LOG, TRACE, EVENT, LOOSE_EVENT, OF_TRACE, OF_EVENT = range(8)
ELEMENT = np.dtype(
    [(name, np.int32) for name in ("role", "at", "key", "key_end", "value", "value_end")]
    + [("key_hash", np.uint64), ("is_float", np.bool_)],
    align=True,
)

_FINE, _MORE, _BAD_TAG, _MISMATCH, _DECLARATION, _NOT_LOG, _TOO_DEEP = range(7)
_FAULTS = {
    _BAD_TAG: "a tag is not well formed",
    _MISMATCH: "a closing tag does not match the one that is open",
    _DECLARATION: "the file declares entities or a DTD, which are never resolved. Remove it",
    _NOT_LOG: "the outer element is not <log>, so this is no XES file",
    _TOO_DEEP: f"elements nest deeper than the limit of {DEEPEST}",
}
_LESS, _GREATER, _SLASH, _BANG, _ASK, _EQUALS, _COLON, _DASH, _BRACKET, _SPACE = b"<>/!?=:-[ "
_QUOTE, _APOSTROPHE, _NEWLINE, _CLOSING_BRACKET = b"\"'\n]"
_PRIME = np.uint64(0x9E3779B97F4A7C15)


@shared
def _add(state: Bits, byte: int) -> Bits:
    state = (state + np.uint64(byte)) * _PRIME
    return state ^ (state >> np.uint64(32))


with np.errstate(over="ignore"):  # a name is known by its hash
    _LOG, _TRACE, _EVENT = (reduce(_add, name, NONE) for name in (b"log", b"trace", b"event"))
    _KEY, _VALUE, _FLOAT = (reduce(_add, name, NONE) for name in (b"key", b"value", b"float"))


class Scanned(NamedTuple):
    data: Array  # bytes
    elements: Array  # of `ELEMENT`: those that are traces, events or their attributes
    lines: Array  # by element


class _Open(NamedTuple):
    """The elements that are open. Entry 0 is the document."""

    depth: Array
    names: Array
    roles: Array


def scan(pieces: Iterable[bytes]) -> Iterator[Scanned]:
    """From UTF-8 that is cut anywhere."""
    stack = _Open(np.zeros(1, int), np.zeros(DEEPEST + 1, np.uint64), np.full(DEEPEST + 1, ROOT))
    rest, line = b"", 1
    for piece in pieces:
        data = np.frombuffer(rest + piece, np.uint8)
        elements = np.empty(len(data) // 3 + 1, ELEMENT)
        fault, end, count = _scan(data, stack, elements)
        breaks = np.flatnonzero(data[:end] == _NEWLINE)
        if fault in _FAULTS:
            raise InputError(f"On line {line + len(breaks)}, {_FAULTS[fault]}.")
        found = elements[:count]
        yield Scanned(data, found, line + np.searchsorted(breaks, found["at"]))
        rest, line = data[end:].tobytes(), line + len(breaks)
        if len(rest) > LONGEST_TAG:
            raise InputError(f"On line {line}, a tag or comment does not end.")
    if rest or stack.depth[0]:
        raise InputError(f"The file is cut short: it ends on line {line}, with elements open.")


@kernel
def _scan(data: Array, stack: _Open, elements: Array) -> tuple[int, int, int]:
    """Returns a fault, the start of the first tag that it did not take, and the elements found."""
    position = count = 0
    while True:
        while position < len(data) and data[position] != _LESS:
            position += 1
        if position + 3 >= len(data):
            return _MORE, position, count
        second, depth = data[position + 1], stack.depth[0]
        if second == _SLASH:
            end, name, _ = _name(data, position + 2)
            end = _skip_space(data, end)
            fault = _MORE if end == len(data) else _BAD_TAG if data[end] != _GREATER else _FINE
            if not fault and (depth == 0 or name != stack.names[depth]):
                fault = _MISMATCH
            stack.depth[0] -= not fault
        elif second in (_ASK, _BANG):
            fault, end = _skip_non_element(data, position)
        else:
            end, name, local = _name(data, position + 1)
            fault, end = _attributes(data, end, elements[count])
            role = _role(stack.roles[depth], local)
            if not fault and (name == NONE or role == ROOT or depth == DEEPEST):
                fault = _BAD_TAG if name == NONE else _NOT_LOG if role == ROOT else _TOO_DEEP
            if not fault:
                elements[count].role, elements[count].at = role, position
                elements[count].is_float = local == _FLOAT
                count += role >= TRACE
                if data[end - 1] != _SLASH:
                    stack.depth[0] += 1
                    stack.names[depth + 1], stack.roles[depth + 1] = name, role
        if fault:
            return fault, position, count
        position = end + 1


@inlined
def _role(parent: int, name: Bits) -> int:
    if parent == ROOT:
        return LOG if name == _LOG else ROOT
    if parent == LOG:
        return TRACE if name == _TRACE else LOOSE_EVENT if name == _EVENT else OTHER
    if parent == TRACE:
        return EVENT if name == _EVENT else OF_TRACE
    if parent in (EVENT, LOOSE_EVENT):
        return OF_EVENT
    return OTHER


@inlined
def _name(data: Array, position: int) -> tuple[int, Bits, Bits]:
    """Where a name ends, its hash, and the hash of its part after any prefix."""
    whole = local = NONE
    while position < len(data):
        byte = signed(data[position])
        if byte <= _SPACE or _LESS <= byte <= _GREATER or byte in (_SLASH, _QUOTE, _APOSTROPHE):
            break
        whole, local = _add(whole, byte), NONE if byte == _COLON else _add(local, byte)
        position += 1
    return position, whole, local


@inlined
def _skip_space(data: Array, position: int) -> int:
    while position < len(data) and data[position] <= _SPACE:
        position += 1
    return position


@inlined
def _attributes(data: Array, position: int, element: Array) -> tuple[int, int]:
    """Note where `key` and `value` stand. Returns a fault, and the position of the tag's `>`."""
    element["key"] = element["key_end"] = element["value"] = element["value_end"] = 0
    element["key_hash"] = NONE
    while True:
        position = _skip_space(data, position)
        if position < len(data) and data[position] == _GREATER:
            return _FINE, position
        if position + 1 >= len(data):
            return _MORE, 0
        if data[position] == _SLASH:
            return (_FINE if data[position + 1] == _GREATER else _BAD_TAG), position + 1
        position, name, _ = _name(data, position)
        equals = _skip_space(data, position)
        start = _skip_space(data, min(equals + 1, len(data))) + 1
        if start > len(data):
            return _MORE, 0
        quote, position = data[start - 1], start
        if name == NONE or data[equals] != _EQUALS or (quote != _QUOTE and quote != _APOSTROPHE):
            return _BAD_TAG, 0
        while position < len(data) and data[position] != quote and data[position] != _LESS:
            position += 1
        if position == len(data) or data[position] == _LESS:
            return (_MORE if position == len(data) else _BAD_TAG), 0
        if name == _KEY:
            state = NONE
            for byte in data[start:position]:
                state = _add(state, byte)
            element["key"], element["key_end"], element["key_hash"] = start, position, state
        elif name == _VALUE:
            element["value"], element["value_end"] = start, position
        position += 1


@inlined
def _skip_non_element(data: Array, start: int) -> tuple[int, int]:
    """Pass a comment, CDATA, an instruction or a bare DOCTYPE. Returns a fault, and its `>`."""
    is_instruction, third = data[start + 1] == _ASK, data[start + 2]
    mark = _DASH if third == _DASH else _CLOSING_BRACKET if third == _BRACKET else 0
    for end in range(start + (6 if mark and not is_instruction else 2), len(data)):
        if is_instruction:
            is_end = data[end - 1] == _ASK
        elif mark:
            is_end = data[end - 1] == mark and data[end - 2] == mark
        elif data[end] == _BRACKET:
            return _DECLARATION, 0
        else:
            is_end = True
        if is_end and data[end] == _GREATER:
            return _FINE, end
    return _MORE, 0
