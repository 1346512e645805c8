"""Fetching the rows of a user's own query.

The driver takes long over each record, and ten times as long over a date. So the server writes
dates as text, and packs many rows into a record. It must hold all rows to pack them, so a result
that is too large for that comes a row at a time.
"""

import re
from collections.abc import Iterator
from itertools import chain, islice
from typing import Any

from patterngraph.errors import InputError, ServerError
from patterngraph.options.query import Page, Query
from patterngraph.progress import stage
from patterngraph.store.connection import Connection

PAGE = 10_000  # rows
MOST_PACKED = 2_000_000  # cells

_PARTS = re.compile(
    r"((?:\s*(?://.*|/\*[\s\S]*?\*/)\s)*\s*CYPHER\s+\d+\s)?([\s\S]*)", re.IGNORECASE
)
_LAST_SEMICOLON = re.compile(r";(?:\s|//.*)*\Z")
_CELL = """CASE
  WHEN <x> IS :: ZONED DATETIME | LOCAL DATETIME | DATE | ZONED TIME | LOCAL TIME | DURATION | POINT
  THEN toStringOrNull(<x>) WHEN <x> IS :: NODE | RELATIONSHIP | PATH | MAP THEN {} ELSE <x> END"""
_PACKED = f"""
WITH row LIMIT <most> + 1
WITH collect(row) AS rows
UNWIND CASE WHEN size(rows) > <most> THEN [null] ELSE range(0, size(rows) - 1, {PAGE}) END AS start
RETURN rows[start..start + {PAGE}] AS rows
"""


def fetch_pages(connection: Connection, query: Query) -> Iterator[Page]:
    version, text = _PARTS.fullmatch(query.text).groups("")  # type: ignore[union-attr]
    text, parameters = _LAST_SEMICOLON.sub("", text), dict(query.parameters)
    if not (names := connection.columns(version + text, **parameters)):
        raise InputError("It returns no columns.")
    if unnamed := [name for name in names if not name.isidentifier() and _quoted(name) not in text]:
        raise InputError(f"Give {unnamed[0]} a name with AS, such as case, activity or time.")
    cells = (_CELL.replace("<x>", _quoted(name)) for name in names)
    listed = f"{version}CALL () {{\n{text}\n}}\nWITH [{', '.join(cells)}] AS row"
    with stage("Fetching the rows") as advance:
        for rows in _rows(connection, listed, MOST_PACKED // len(names), parameters):
            yield dict(zip(names, map(list, zip(*rows, strict=True)), strict=True))
            advance(len(rows))


def _quoted(name: str) -> str:
    return "`" + name.replace("`", "``") + "`"


def _rows(
    connection: Connection, listed: str, most: int, parameters: dict[str, Any]
) -> Iterator[list[list[Any]]]:
    packed = connection.stream(listed + _PACKED.replace("<most>", str(most)), **parameters)
    try:
        first = list(islice(packed, 1))
    except ServerError as error:
        if missing := re.search(r"Expected parameter\(s\): (.*)", str(error)):
            raise InputError(f"No value is given for the parameter {missing[1]}.") from None
        if "memory" not in str(error).lower():
            raise
        first = [{"rows": None}]
    if first != [{"rows": None}]:
        yield from (page["rows"] for page in chain(first, packed) if page["rows"])
        return
    rows = (each["row"] for each in connection.stream(f"{listed} RETURN row", **parameters))
    yield from iter(lambda: list(islice(rows, PAGE)), [])
