"""Reading millions of written times with few regular expressions.

A cell's template is its text with 0 for every digit: `9:05 pm` has `0:00 pm`. A column has few
templates, and one match for each tells where the numbers stand in all the cells that have it.
"""

import re
from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import polars as pl

from patterngraph.compiled import NONE, Array, inlined, kernel, signed
from patterngraph.ragged import Ragged, row_of
from patterngraph.readers.table.coding import factorize
from patterngraph.readers.table.time_formats import ZONES
from patterngraph.resources.threads import workers

NO_CLOCK = np.iinfo(np.int64).min
_GROUPS = ("a", "b", "c", "hour", "minute", "second", "fraction", "hours", "minutes")
_A, _B, _C, _HOUR, _MINUTE, _SECOND, _FRACTION, _HOURS, _MINUTES = range(len(_GROUPS))
_ZERO = ord("0")
_BATCH = 100_000


class _Layouts(NamedTuple):
    """By template."""

    spans: Array  # the start and stop in bytes of each group
    halves: Array  # 0 for a.m., 12 for p.m., or -1
    signs: Array  # of the offset from UTC
    zones: Array  # the hours of a named zone


class TimeParser:
    """For a column of text without nulls. `firsts` has the first cell of each template."""

    def __init__(self, text: pl.Series) -> None:
        self._text = text
        hashes = np.empty(len(text), np.uint64)
        self._by_batch(lambda cells, at: _hash_templates(cells, hashes[at]))
        self.firsts, self.templates = factorize(hashes)

    def read(self, matches: list[re.Match[str]]) -> tuple[Array, Array, bool]:
        """For each cell, a key that equal dates share, and the nanoseconds past midnight UTC.

        The flag tells whether any cell is ahead of or behind UTC.
        """
        layouts = _Layouts(
            np.array([[_byte_span(found, group) for group in _GROUPS] for found in matches]),
            np.array([{"a": 0, "p": 12}.get((f["half"] or "").lower(), -1) for f in matches]),
            np.array([-1 if found["sign"] == "-" else 1 for found in matches]),
            np.array([0 if f["sign"] else ZONES[(f["zone"] or "z").lower()] for f in matches]),
        )
        dates, clocks = (np.empty(len(self._text), np.int64) for _ in range(2))
        has_offsets = self._by_batch(
            lambda cells, at: _read(cells, self.templates[at], layouts, dates[at], clocks[at])
        )
        return dates, clocks, any(has_offsets)

    def _by_batch(self, work: Callable[[Ragged, slice], object]) -> list[object]:
        def run(start: int) -> object:
            at = slice(start, start + _BATCH)
            joined = np.frombuffer(self._text[at].str.join("").cast(pl.Binary).item(), np.uint8)
            return work(Ragged.sized(joined, self._text[at].str.len_bytes().to_numpy()), at)

        with workers(None) as (pool, _):
            return list(pool.map(run, range(0, len(self._text), _BATCH)))


def _byte_span(found: re.Match[str], group: str) -> list[int]:
    is_number = (found[group] or "").isdigit()
    return [len(found.string[:end].encode()) if is_number else 0 for end in found.span(group)]


@kernel
def _hash_templates(cells: Ragged, hashes: Array) -> None:
    for cell in range(len(cells.starts) - 1):
        state = NONE
        for byte in row_of(cells, cell):
            letter = _ZERO if 0 <= signed(byte) - _ZERO <= 9 else signed(byte)
            state = (state ^ np.uint64(letter)) * np.uint64(0x9E3779B97F4A7C15)
            state ^= state >> np.uint64(32)
        hashes[cell] = state


@inlined
def _number(text: Array, spans: Array, group: int) -> int:
    value = 0
    for position in range(spans[group, 0], spans[group, 1]):
        value = 10 * value + signed(text[position]) - _ZERO
    return value


@kernel
def _read(cells: Ragged, templates: Array, layouts: _Layouts, dates: Array, clocks: Array) -> bool:
    has_offsets = False
    for cell in range(len(cells.starts) - 1):
        text, template = row_of(cells, cell), templates[cell]
        spans, half = layouts.spans[template], layouts.halves[template]
        dates[cell] = template
        for group in (_A, _B, _C):
            dates[cell] = 10_000 * dates[cell] + _number(text, spans, group)
        hour, minute = _number(text, spans, _HOUR), _number(text, spans, _MINUTE)
        second, fraction = _number(text, spans, _SECOND), _number(text, spans, _FRACTION)
        for _ in range(spans[_FRACTION, 1] - spans[_FRACTION, 0], 9):
            fraction *= 10
        offset = 60 * _number(text, spans, _HOURS) + _number(text, spans, _MINUTES)
        offset = layouts.signs[template] * offset + 60 * layouts.zones[template]
        has_offsets |= offset != 0
        is_valid = hour <= (24 if half < 0 else 12) and minute < 60 and second <= 60
        hour = hour if half < 0 else hour % 12 + half
        clock = ((60 * hour + minute - offset) * 60 + second) * 10**9 + fraction
        clocks[cell] = clock if is_valid else NO_CLOCK
    return has_offsets
