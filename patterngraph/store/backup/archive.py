"""Reading a backup file, a section at a time. `backup` describes it."""

import gzip
import json
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

from patterngraph.errors import InputError, PatternGraphError
from patterngraph.store import schema
from patterngraph.store.backup.write import FORMAT, OPENING
from patterngraph.tables import Row

BATCH_BYTES = 150_000
_DAMAGE = (
    *(gzip.BadGzipFile, EOFError, zlib.error, StopIteration),
    *(ValueError, KeyError, TypeError, RecursionError),
)


def is_backup(path: Path) -> bool:
    with suppress(gzip.BadGzipFile, EOFError, zlib.error), gzip.open(path) as file:
        return file.read(len(OPENING)) == OPENING
    return False


class Archive:
    def __init__(self, lines: Iterator[bytes]) -> None:
        self._lines, self.head = lines, json.loads(next(lines))
        if (self.head["patterngraph_backup"], self.head["schema"]) != (FORMAT, schema.VERSION):
            raise InputError(
                f"This backup is from patterngraph {self.head['release']}, which stores data in a "
                "later form. Upgrade patterngraph. Nothing was changed."
            )
        self._ahead = next(lines)

    def sections(self) -> Iterator[Row]:
        """Each one's `batches` must be used before the next is asked for."""
        while "end" not in (section := dict(json.loads(self._ahead))):
            self._ahead = next(self._lines, b"")
            yield section
        if next(self._lines, None):  # reading to the end also checks gzip's checksum
            raise ValueError("there is more after the end")

    def batches(self) -> Iterator[list[Any]]:
        while self._ahead.startswith(b"["):
            rows, size = [], 0
            while self._ahead.startswith(b"[") and size < BATCH_BYTES:
                rows.append(json.loads(self._ahead))
                size += len(self._ahead)
                self._ahead = next(self._lines, b"")
            yield rows


@contextmanager
def opened(path: Path) -> Iterator[Archive]:
    try:
        if not is_backup(path):
            raise InputError(f"{path}: This is not a file that patterngraph backup wrote.")
        with gzip.open(path) as file:
            yield Archive(iter(file))
    except PatternGraphError:
        raise
    except _DAMAGE:
        raise InputError(
            f"{path}: This backup is damaged or cut short. Nothing was changed."
        ) from None
    except OSError as error:
        raise InputError(f"{path}: Could not read it: {error.strerror}.") from None
