"""Any value of a property as JSON, and back. One that JSON lacks becomes {its type: parts}."""

from collections.abc import Callable
from typing import Any

import pytz
from neo4j.spatial import CartesianPoint, Point, WGS84Point
from neo4j.time import Date, DateTime, Duration, Time
from neo4j.vector import Vector

_DURATION = ("months", "days", "seconds", "nanoseconds")


def _moment(text: str, zone: str | None) -> DateTime:
    moment = DateTime.from_iso_format(text)
    return moment.astimezone(pytz.timezone(zone)) if zone else moment


_READERS: dict[str, Callable[..., Any]] = {
    "date": Date.from_iso_format,
    "time": Time.from_iso_format,
    "datetime": _moment,
    "duration": lambda *parts: Duration(**dict(zip(_DURATION, parts, strict=True))),
    "geographic": lambda *coordinates: WGS84Point(coordinates),
    "cartesian": lambda *coordinates: CartesianPoint(coordinates),
    "bytes": bytes.fromhex,
    "vector": lambda type, digits: Vector.from_bytes(bytes.fromhex(digits), type),
}


def to_json(value: Any) -> Any:
    """
    >>> to_json([Date(2024, 3, 1)])
    [{'date': ['2024-03-01']}]
    """
    match value:
        case list():
            return [*map(to_json, value)]
        case DateTime():
            return {"datetime": [value.iso_format(), getattr(value.tzinfo, "zone", None)]}
        case Date() | Time():
            return {"date" if isinstance(value, Date) else "time": [value.iso_format()]}
        case Duration():
            return {"duration": [getattr(value, part) for part in _DURATION]}
        case Point():
            return {"geographic" if isinstance(value, WGS84Point) else "cartesian": [*value]}
        case bytes() | bytearray():
            return {"bytes": [value.hex()]}
        case Vector():
            return {"vector": [str(value.dtype.value), value.raw().hex()]}
    return value


def from_json(value: Any) -> Any:
    if isinstance(value, dict):
        ((type, parts),) = value.items()
        return _READERS[type](*parts)
    return [*map(from_json, value)] if isinstance(value, list) else value
