"""Reading a backup file, a version, run or rule set at a time. `write` describes it."""

import gzip
import json
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from patterngraph.errors import InputError, PatternGraphError
from patterngraph.store import schema
from patterngraph.store.legacy.format1 import translated
from patterngraph.store.transactions.tables import Columns, Listing, Shape, Tables
from patterngraph.tables import Row

FORMAT = 3
_PARTS = {"version", "run", "rules", "additions", "end"}
OPENING = b'{"patterngraph_backup":'
_NOT_GZIP = (gzip.BadGzipFile, EOFError, zlib.error)
_DAMAGE = (StopIteration, ValueError, LookupError, TypeError, AttributeError, OverflowError)


class Archive:
    def __init__(self, lines: Iterator[bytes]) -> None:
        self._lines, self.head = lines, json.loads(next(lines))
        if self.head["patterngraph_backup"] > FORMAT or self.head["schema"] > schema.VERSION:
            raise self._too_late()
        self._ahead = dict(json.loads(next(lines)))

    def parts(self) -> Iterator[Row]:
        """The heading of each part of the file, whose `tables` must then be asked for."""
        while "end" not in self._ahead:
            yield self._ahead
        if next(self._lines, None):  # reading to the end also checks gzip's checksum
            raise ValueError("there is more after the end")

    def tables(self, shape: Shape) -> Tables:
        """Lines are held as they are, and decoded as they are used."""
        sections: list[tuple[Row, list[bytes]]] = []
        while True:
            if (line := next(self._lines, b"")).startswith(b"["):
                sections[-1][1].append(line)
            elif (heading := dict(json.loads(line))).keys() & _PARTS:
                break
            else:
                sections.append((heading, []))
        self._ahead, failure = heading, ValueError("a table is not whole")
        if self.head["patterngraph_backup"] == 1:
            return Tables(shape, translated(sections, shape), "Restoring", failure)
        found = {heading["table"]: (heading["columns"], lines) for heading, lines in sections}
        if any(name not in shape or {*found[name][0]} - {*shape[name].columns} for name in found):
            raise self._too_late()
        return Tables(shape, lambda name: _pages(shape[name], *found[name]), "Restoring", failure)

    def _too_late(self) -> InputError:
        return InputError(
            f"This backup is from patterngraph {self.head['release']}, which stores data in a "
            "later form. Upgrade patterngraph. Nothing was changed."
        )


@contextmanager
def opened(path: Path) -> Iterator[Archive]:
    try:
        if not _is_backup(path):
            raise InputError(f"{path}: This is not a file that patterngraph backup wrote.")
        with gzip.open(path) as file:
            yield Archive(iter(file))
    except PatternGraphError:
        raise
    except (*_NOT_GZIP, *_DAMAGE, RecursionError):
        raise InputError(
            f"{path}: This backup is damaged or cut short. Nothing was changed."
        ) from None
    except OSError as error:
        raise InputError(f"{path}: Could not read it: {error.strerror}.") from None


def portable(properties: Row) -> Row:
    return {
        name: value for name, value in properties.items() if name not in ("key", "uid", "revision")
    }


def _is_backup(path: Path) -> bool:
    with suppress(*_NOT_GZIP), gzip.open(path) as file:
        return file.read(len(OPENING)) == OPENING
    return False


def _pages(listing: Listing, names: list[str], lines: list[bytes]) -> Iterator[Columns]:
    for columns in map(json.loads, lines):
        if {*names} != {*listing.columns} or len({*map(len, columns)}) != 1:
            raise ValueError("a column is missing or short")
        yield dict(zip(names, columns, strict=True))
