"""XES logs, as an event table with pm4py's columns: a trace's attribute is `case:` + its key."""

import json
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from functools import cache
from typing import IO

import numpy as np
import polars as pl

from patterngraph.compiled import Array
from patterngraph.errors import InputError
from patterngraph.options.reading import ReadOptions
from patterngraph.progress import counted, warn
from patterngraph.ragged import Ragged
from patterngraph.readers.formats import xml_scanner
from patterngraph.readers.streams import peek, pieces, require_small, stored_size
from patterngraph.readers.table.cells import Table, factorize, on_lines
from patterngraph.readers.table.choosing import named
from patterngraph.readers.table.events import read_table
from patterngraph.resources.threads import ahead
from patterngraph.sequences.database import Database
from patterngraph.sequences.limits import require_few

MAX_BYTES = 50_000_000_000
CASE = "case:concept:name"
_DECLARED = re.compile(rb"""\s*<\?xml[^>]*encoding\s*=\s*["']([\w.-]+)""")
_ENTITIES = {"lt": "<", "gt": ">", "amp": "&", "quot": '"', "apos": "'"}
_REFERENCE = re.compile(r"&(?:(\w{1,50})|#([0-9]{1,7})|#x([0-9a-fA-F]{1,6}));|&")


def read_xes(stream: IO[bytes], options: ReadOptions) -> Database:
    log = _Log(options)
    with closing(ahead(xml_scanner.scan(_text(stream, options)))) as parts:
        for scanned in parts:
            log.take(scanned)
    if not log.n_events:
        raise InputError("There are no events in the log.")
    traces = np.concatenate(log.traces)
    if empty := log.n_traces - len(np.unique(traces[traces >= 0])):
        warn(f"Left out {counted(empty, 'trace')} with no events.")
    ids = log.column(CASE, True)
    has_ids = ids.null_count() < len(ids) or options.case is not None
    if twice := ids.count() - ids.drop_nulls().n_unique():
        warn(f"Joined {counted(twice, 'trace')} to an earlier one of the same name.")
    ids = ids.fill_null("#" + pl.int_range(len(ids), eager=True).cast(pl.String))

    keys = list(dict.fromkeys([(CASE, True), *log.keys]))
    keys = [key for key in keys if key[1] or (key[0], True) not in keys]
    columns = {}
    for number, key in enumerate(keys):
        if key in log.values or number == 0:
            cells = log.column(*key) if number else ids
            columns[number] = cells.extend_constant(None, 1).gather(traces) if key[1] else cells
    table = Table([name for name, _ in keys], columns, on_lines(np.concatenate(log.lines)))
    database = read_table(table, options)
    return database if has_ids else replace(database, case_ids=None)


def _text(stream: IO[bytes], options: ReadOptions) -> Iterator[bytes]:
    """An XML file names its encoding, by a byte order mark or else in its first line."""
    head, size = peek(stream, 200), 0
    declared, shown = _DECLARED.match(head), json.detect_encoding(head)
    is_narrow = declared and not declared[1].lower().startswith((b"utf-16", b"utf-32"))
    require_small(stored_size(stream), MAX_BYTES)
    named = declared[1].decode() if declared and is_narrow else shown
    for piece in pieces(stream, options.encoding or named):
        require_small(size := size + len(piece), MAX_BYTES)
        yield piece


class _Log:
    """Gathers the attributes that may matter. A key is a column's name and whether of a trace."""

    def __init__(self, options: ReadOptions) -> None:
        self._matters = cache(lambda name: name == CASE or bool(named([name], options)))
        self.n_traces = self.n_events = 0
        self.traces: list[Array] = []  # by event; -1 for one outside any trace
        self.lines: list[Array] = []  # by event
        self.keys: dict[tuple[str, bool], None] = {}
        self.values = defaultdict[tuple[str, bool], list[tuple[Array, pl.Series]]](list)

    def take(self, scanned: xml_scanner.Scanned) -> None:
        data, elements, lines = scanned
        roles = elements["role"]
        is_event = (roles == xml_scanner.EVENT) | (roles == xml_scanner.LOOSE_EVENT)
        traces = np.cumsum(roles == xml_scanner.TRACE) + (self.n_traces - 1)
        events = np.cumsum(is_event) + (self.n_events - 1)
        self.traces.append(np.where(roles == xml_scanner.EVENT, traces, -1)[is_event])
        self.lines.append(lines[is_event])
        self.n_traces += int(np.count_nonzero(roles == xml_scanner.TRACE))
        self.n_events += int(np.count_nonzero(is_event))
        require_few(self.n_events, "The events")

        indices = np.flatnonzero((roles >= xml_scanner.OF_TRACE) & (elements["key"] > 0))
        firsts, kinds = factorize(
            elements["key_hash"][indices] + (roles[indices] == xml_scanner.OF_TRACE)
        )
        by_key = Ragged.grouped(kinds, indices, len(firsts))
        for kind, first in enumerate(indices[firsts].tolist()):
            element, theirs = elements[first], by_key.row(kind)
            raw = data[element["key"] : element["key_end"]].tobytes().decode()
            name = _unescaped(raw, lines[first]).strip()
            is_of_trace = bool(element["role"] == xml_scanner.OF_TRACE)
            key = (f"case:{name}" if is_of_trace else name), is_of_trace
            self.keys[key] = None
            if element["role"] == xml_scanner.DATE_OF_EVENT or self._matters(key[0]):
                owners = (traces if is_of_trace else events)[theirs]
                self.values[key].append((owners, _values(data, elements[theirs], lines[theirs])))

    def column(self, name: str, is_of_trace: bool) -> pl.Series:
        """By trace or by event. Of two values for one key, the later counts."""
        parts = self.values.get((name, is_of_trace), [])
        owners = np.concatenate([np.zeros(0, int), *(owners for owners, _ in parts)])
        indices = np.full(self.n_traces if is_of_trace else self.n_events, len(owners))
        indices[owners] = np.arange(len(owners))
        cells = pl.concat([*(cells for _, cells in parts), pl.Series([None], dtype=pl.String)])
        return cells.gather(indices).replace("", None)


def _values(data: Array, elements: Array, lines: Array) -> pl.Series:
    spans = np.stack([elements["value"], elements["value_end"] + 1], axis=1).astype(np.int64)
    texts = Ragged(data, spans.ravel()).take(2 * np.arange(len(elements)))
    texts.values[texts.starts[1:] - 1] = 0  # in place of the closing quote
    cells = pl.Series([texts.values.tobytes().decode()]).str.split("\0").explode()[:-1]
    found = cells.str.contains("[&\t\n]").arg_true()
    escaped = cells.gather(found)
    plain = {escaped[at]: _unescaped(escaped[at], lines[found[at]]) for at in escaped.arg_unique()}
    return cells.replace(plain) if plain else cells


def _unescaped(text: str, line: int) -> str:
    def resolved(found: re.Match[str]) -> str:
        point = int(found[2] or 0) or int(found[3] or "0", 16)
        if found[1] in _ENTITIES or 0 < point < 0xD800 or 0xE000 <= point < 0x110000:
            return _ENTITIES.get(found[1]) or chr(point)
        raise InputError(
            f"On line {line}, {found[0]!r} is no character of XML, and entities are not resolved. "
            "Write & as &amp;."
        )

    return _REFERENCE.sub(resolved, re.sub("[\t\n]", " ", text))
