"""JSON Lines, or one JSON array. An object is an event, and an array is a sequence."""

import json
import re
from typing import IO, Any

import numpy as np
import polars as pl

from patterngraph.errors import InputError
from patterngraph.options.reading import FOR_ANYTHING, ReadOptions
from patterngraph.readers.formats.frames import table_of, table_of_records
from patterngraph.readers.formats.lists import read_lists
from patterngraph.readers.formats.ocel import is_ocel, table_of_json
from patterngraph.readers.streams import MAX_BYTES, longest_line, peek, whole_text
from patterngraph.readers.table.cells import Locator, Table, on_lines
from patterngraph.readers.table.choosing import named
from patterngraph.sequences.database import Database

# The start of a whole log, which may stand on one line: an array of events or sequences, or an OCEL
_DOCUMENT = re.compile(
    rb'\W{0,3}\s*(?:\[\s*[\[{]|\{\s*"(?:events|objects|eventTypes|objectTypes)")'
)


def read_jsonl(stream: IO[bytes], options: ReadOptions) -> Table | Database:
    is_document = _DOCUMENT.match(peek(stream, 1000)) is not None
    data = whole_text(stream, options.encoding, MAX_BYTES if is_document else longest_line(options))
    is_one_line = data.find(b"\n") == len(data) - 1
    if re.match(rb"\s*\{", data) and not is_one_line and (table := _read_evenly(data, options)):
        return table
    values = _read_one_by_one(data)
    if len(values) == 1 and is_ocel(values[0]):
        return table_of_json(values[0])
    if values and isinstance(values[0], dict):
        return table_of_records(values, lambda row: f"object {row + 1}")
    options.refuse("JSON arrays", but=("input_format", "encoding", *FOR_ANYTHING))
    return read_lists(values)


def _read_evenly(data: bytes, options: ReadOptions) -> Table | None:
    """None unless each line is an object, and each field has one structure throughout."""
    try:
        found = pl.scan_ndjson(data, infer_schema_length=None).collect_schema()
        cells = pl.scan_ndjson(data, schema={name: _textual(found[name]) for name in found})
        table = table_of(cells, _lines(data))
        table.load(columns := named(table.header, options) or {0})
    except pl.exceptions.PolarsError, pl.exceptions.PanicException, InputError:
        return None
    texts = (cells for cells in map(table.cells, columns) if cells.dtype == pl.String)
    is_uneven = any(text.str.contains(r"^[\[{]").any() for text in texts)
    return None if is_uneven or table.n_rows == 1 else table


def _textual(dtype: Any) -> Any:
    """The same structure with text for every value, so that no long id becomes a float."""
    if isinstance(dtype, pl.Struct):
        return pl.Struct({field.name: _textual(field.dtype) for field in dtype.fields})
    return pl.List(_textual(dtype.inner)) if isinstance(dtype, pl.List) else pl.String


def _lines(data: bytes) -> Locator:
    def locate(row: int) -> str:
        is_filled = [bool(line.strip()) for line in data.split(b"\n")]
        return on_lines(np.flatnonzero(is_filled) + 1)(row)

    return locate


def _read_one_by_one(data: bytes) -> list[Any]:
    text, decoder, values, end = data.decode(), json.JSONDecoder(), list[Any](), 0
    blank = re.compile(r"[\s,]*")
    try:
        while (start := blank.match(text, end).end()) < len(text):  # type: ignore[union-attr]
            value, end = decoder.raw_decode(text, start)
            if not isinstance(value, type(values[0]) if values else dict | list):
                raise json.JSONDecodeError("Expecting all objects or all arrays", text, start)
            values.append(value)
    except json.JSONDecodeError as error:
        raise InputError(f"Line {error.lineno} is not JSON: {error.msg}.") from None
    except ValueError:
        raise InputError("The JSON has a number with thousands of digits.") from None
    is_wrapped = len(values) == 1 and isinstance(values[0], list)
    if is_wrapped and {*map(type, values[0])} in (set(), {dict}, {list}):
        return list(values[0])
    return values
