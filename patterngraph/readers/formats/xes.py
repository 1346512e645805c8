"""XES logs, as an event table with pm4py's columns: a trace's attribute is `case:` + its key."""

import html
import json
import re
from collections import defaultdict
from collections.abc import Iterator
from contextlib import closing
from dataclasses import replace
from typing import IO

import numpy as np
import polars as pl

from patterngraph.compiled import Array
from patterngraph.errors import InputError
from patterngraph.options.reading import ReadOptions
from patterngraph.progress import counted, note, warn
from patterngraph.ragged import Ragged
from patterngraph.readers.formats import xml_scanner
from patterngraph.readers.streams import MAX_STREAMED, peek, pieces, require_small, stored_size
from patterngraph.readers.table.cells import Table, coded, on_lines
from patterngraph.readers.table.choosing import named
from patterngraph.readers.table.coding import factorize
from patterngraph.readers.table.columns import candidates
from patterngraph.resources.threads import ahead
from patterngraph.sequences.limits import require_few
from patterngraph.sequences.notation import clean

NAME, CASE = "concept:name", "case:concept:name"
_CLASSIFIER = re.compile(rb"""<(?:\w+:)?classifier\s[^>]*?keys\s*=\s*(["'])(.*?)\1""")
_DECLARED = re.compile(rb"""\s*<\?xml[^>]*encoding\s*=\s*["']([\w.-]+)""")
_ENTITIES = {"lt": "<", "gt": ">", "amp": "&", "quot": '"', "apos": "'"}
_REFERENCE = re.compile(r"&(?:(\w{1,50})|#0*([0-9]{1,7})|#x0*([0-9a-fA-F]{1,6}));|&")


def read_xes(stream: IO[bytes], options: ReadOptions) -> Table:
    if b"<object-types" in peek(stream, 1000):
        raise InputError("This is an OCEL in XML. Export it as JSON, SQLite or CSV.")
    log = _Log(options)
    with closing(ahead(xml_scanner.scan(_text(stream, options)))) as parts:
        for scanned in parts:
            log.take(scanned)
    if not log.n_events:
        raise InputError("There are no events in the log.")
    traces = np.concatenate(log.traces)
    if empty := log.n_traces - len(np.unique(traces[traces >= 0])):
        warn(f"Left out {counted(empty, 'trace')} with no events.")
    names = log.column(CASE, True)

    keys = list(dict.fromkeys([(CASE, True), *log.keys]))
    keys = [key for key in keys if key[1] or (key[0], True) not in keys]
    columns = []
    for key in keys:
        if key in log.values or key == (CASE, True):
            cells = _trace_ids(names) if key == (CASE, True) else log.column(*key)
            columns.append(cells.extend_constant(None, 1).gather(traces) if key[1] else cells)
        else:
            columns.append(pl.repeat(None, log.n_events, eager=True))
    table = Table.of([name for name, _ in keys], columns, on_lines(np.concatenate(log.lines)))
    if not (options.activity or options.lifecycle or options.dataset.activity_columns):
        _describe_classifier(table, log.classifier)
    has_ids = names.null_count() < len(names) or options.case is not None
    return replace(table, is_declared=True, has_ids=has_ids)


def _trace_ids(names: pl.Series) -> pl.Series:
    """Traces are one case only if their names are the same as they are written."""
    if twice := names.count() - names.drop_nulls().n_unique():
        warn(f"Joined {counted(twice, 'trace')} to an earlier one of the same name.")
    codes, cleaned = coded(names)
    if len(cleaned) == names.n_unique() and codes.min(initial=0) >= 0:
        return names
    taken, id_of = {*cleaned}, dict[str | int, str]()
    written = {*names}
    keys = [name if clean(name or "") else position for position, name in enumerate(names)]
    for position, key in enumerate(keys):
        if key in id_of:
            continue
        id = clean(key) if isinstance(key, str) else ""
        if not id or (id != key and id in written):
            id += f"#{position}"
            while id in taken:
                id = f"#{id}"
        taken.add(id)
        written.add(id)
        id_of[key] = id
    return pl.Series([id_of[key] for key in keys], dtype=pl.String)


def _describe_classifier(table: Table, keys: list[str]) -> None:
    """Some logs have few names, and tell their activities apart by further attributes."""
    if not keys or not {*keys, NAME} <= {*table.header}:
        return
    rows = pl.DataFrame([table.cells(table.header.index(key)) for key in {*keys, NAME}])
    ours, theirs = rows.n_unique([NAME]), rows.n_unique(keys)
    if theirs != ours:
        is_usual = {*keys} == {NAME, "lifecycle:transition"}
        way = "--lifecycle=all" if is_usual else " ".join(f"--activity {key!r}" for key in keys)
        note(f"The log has {counted(ours, 'name')}. Its classifier, {way}, would give {theirs:,}.")


def _classifier(head: bytes) -> list[str]:
    """The keys of the log's first classifier. One that has a space is in quotes."""
    found = _CLASSIFIER.search(head)
    keys = html.unescape(found[2].decode(errors="replace")) if found else ""
    return [quoted or bare for quoted, bare in re.findall(r"'([^']*)'|(\S+)", keys)]


def _text(stream: IO[bytes], options: ReadOptions) -> Iterator[bytes]:
    """An XML file names its encoding, by a byte order mark or else in its first line."""
    head, size = peek(stream, 200), 0
    declared, shown = _DECLARED.match(head), json.detect_encoding(head)
    is_narrow = declared and not declared[1].lower().startswith((b"utf-16", b"utf-32"))
    require_small(stored_size(stream), MAX_STREAMED)
    named = declared[1].decode() if declared and is_narrow else shown
    for piece in pieces(stream, options.encoding or named):
        require_small(size := size + len(piece), MAX_STREAMED)
        yield piece


class _Log:
    """Gathers the attributes that may matter. A key is a column's name and whether of a trace."""

    def __init__(self, options: ReadOptions) -> None:
        self._options = options
        self.classifier: list[str] = []
        self.n_traces = self.n_events = 0
        self.traces: list[Array] = []  # by event; -1 for one outside any trace
        self.lines: list[Array] = []  # by event
        self.keys: dict[tuple[str, bool], None] = {}
        self.values = defaultdict[tuple[str, bool], list[tuple[Array, pl.Series]]](list)

    def take(self, scanned: xml_scanner.Scanned) -> None:
        data, elements, lines = scanned
        roles = elements["role"]
        if not (self.n_traces or self.classifier):
            self.classifier = _classifier(
                data[: elements["at"][0] if len(roles) else None].tobytes()
            )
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
            if self._matters(key[0]):
                owners = (traces if is_of_trace else events)[theirs]
                self.values[key].append((owners, _values(data, elements[theirs], lines[theirs])))

    def _matters(self, name: str) -> bool:
        options = self._options
        if options.reads_attributes or name in (CASE, *self.classifier):
            return True
        asked = (*options.attribute, *options.stored_attributes)
        return bool(named([name], options) or any(candidates([name], "label", a) for a in asked))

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
    if elements["is_float"].any():  # pandas writes a gap as one that is no number
        is_gap = pl.Series(elements["is_float"]) & cells.is_in(["nan", "NaN"])
        cells = cells.scatter(is_gap.arg_true(), "")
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
