"""Object-centric event logs (OCEL 2) in JSON and SQLite, as the flat table that its CSV form is."""

import sqlite3
from collections.abc import Iterable
from contextlib import closing
from dataclasses import replace
from typing import IO, Any

import polars as pl

from patterngraph.errors import InputError
from patterngraph.options.reading import ReadOptions
from patterngraph.progress import counted, warn
from patterngraph.readers.streams import whole
from patterngraph.readers.table.cells import Table
from patterngraph.readers.table.objects import OBJECT_TYPE
from patterngraph.readers.values import text_of

Rows = Iterable[tuple[Any, ...]]


def is_ocel(value: Any) -> bool:
    has_parts = isinstance(value, dict) and (value.keys() >= {"events", "objects"})
    return has_parts or (isinstance(value, dict) and "ocel:events" in value)


def table_of_json(log: dict[str, Any]) -> Table:
    if "ocel:events" in log:
        raise InputError("This is OCEL 1. Convert it to OCEL 2, or to a flat CSV file.")
    try:
        events = [(event["id"], event["type"], event["time"]) for event in log["events"]]
        objects = [(each["id"], each["type"]) for each in log["objects"]]
        links = [
            (event["id"], link["objectId"])
            for event in log["events"]
            for link in event.get("relationships") or ()
        ]
    except KeyError as error:
        raise InputError(f"An event or object of the OCEL has no {error}.") from None
    except TypeError, AttributeError:
        raise InputError("The events and objects of an OCEL are lists of JSON objects.") from None
    return _flat(events, objects, links)


def read_sqlite(stream: IO[bytes], options: ReadOptions) -> Table:
    data = bytearray(whole(stream))
    data[18:20] = b"\1\1"  # a database in memory cannot have a write-ahead log
    try:
        with closing(sqlite3.connect(":memory:")) as database:
            database.deserialize(data)
            time_of: dict[str, Any] = {}
            for (suffix,) in database.execute(
                "SELECT ocel_type_map FROM event_map_type"
            ).fetchall():
                name = f"event_{suffix}".replace('"', '""')
                time_of |= dict(database.execute(f'SELECT ocel_id, [ocel_time] FROM "{name}"'))
            typed = database.execute("SELECT ocel_id, ocel_type FROM event")
            return _flat(
                [(id, type, time_of.get(id)) for id, type in typed],
                database.execute("SELECT ocel_id, ocel_type FROM object"),
                database.execute("SELECT ocel_event_id, ocel_object_id FROM event_object"),
            )
    except sqlite3.Error as error:
        raise InputError(f"It is no OCEL 2 database: {error}.") from None


def _flat(events: Rows, objects: Rows, links: Rows) -> Table:
    flat = _frame(events, "ocel:eid", "ocel:activity", "ocel:timestamp")
    types = _frame(objects, "object", "type").unique(maintain_order=True)
    pairs = _frame(links, "ocel:eid", "object")
    ids = flat["ocel:eid"]
    if ids.is_duplicated().any():
        raise InputError(f"Two events have the id {ids.filter(ids.is_duplicated())[0]!r}.")
    if len(strays := pairs.join(types, "object", how="anti")):
        warn(f"Left out {counted(len(strays), 'link')} to objects that the log does not list.")
    pairs = pairs.join(types, "object", maintain_order="left").drop_nulls()
    if pairs.is_empty():
        raise InputError("No event of the OCEL has an object.")
    for (type,), theirs in pairs.group_by("type", maintain_order=True):
        lists = theirs.group_by("ocel:eid").agg(pl.col("object").alias(f"{OBJECT_TYPE}{type}"))
        flat = flat.join(lists, "ocel:eid", how="left", maintain_order="left")
    table = Table.of(flat.columns, flat, lambda row: f"event {ids[row]!r}")
    return replace(table, is_declared=True)


def _frame(rows: Rows, *names: str) -> pl.DataFrame:
    texts = [[cell if type(cell) is str else text_of(cell) for cell in row] for row in rows]
    return pl.DataFrame(texts, dict.fromkeys(names, pl.String), orient="row")
