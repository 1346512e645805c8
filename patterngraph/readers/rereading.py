"""Attributes that nobody asked for are read only when they are needed, by reading once more."""

from collections.abc import Callable, Mapping
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any

import numpy as np

from patterngraph.errors import InputError
from patterngraph.options.paths import STANDARD_INPUT, is_path, lists_files
from patterngraph.options.reading import ReadOptions
from patterngraph.progress import Watcher, watching
from patterngraph.sequences.case_table import CaseTable
from patterngraph.sequences.database import Database


def with_rereading(
    database: Database,
    read: Callable[[Any, ReadOptions], Database],
    source: Any,
    options: ReadOptions,
) -> Database:
    """The database, with a way to its other attributes unless its source is a pipe."""
    if is_path(source) or lists_files(source):
        paths = [Path(each).absolute() for each in ([source] if is_path(source) else source)]
        if source == STANDARD_INPUT or any(p.is_fifo() or p.is_char_device() for p in paths):
            return database
        source = paths[0] if is_path(source) else paths
    again = partial(read, source, replace(options, needs_attributes=True))
    rereading = _Rereading(database, again)
    return replace(database, other_attributes=rereading, recorded_with=rereading.recorded_with)


class _Rereading:
    """Gives the attributes of a database's cases. `read` gives that database with them."""

    def __init__(self, database: Database, read: Callable[[], Database]) -> None:
        self._ids, self._steps, self._read = database.case_ids, database.steps, read

    def __call__(self) -> CaseTable:
        return self._found[0]

    def recorded_with(self) -> Mapping[str, set[str]]:
        return self._found[1]

    @cached_property
    def _found(self) -> tuple[CaseTable, Mapping[str, set[str]]]:
        advice = "To have them from the start, read it with --all-attributes."
        try:
            with watching(_Deaf()):
                again = self._read()
        except InputError as error:
            raise InputError(f"The attributes cannot be read. {error.args[0]} {advice}") from None
        if again.case_ids != self._ids or not all(
            map(np.array_equal, again.steps, self._steps, strict=True)
        ):
            raise InputError(f"The input changed before its attributes were read. {advice}")
        return again.all_attributes, again.recorded_with()


class _Deaf(Watcher):
    def warn(self, message: str) -> None:
        """The first reading has said it."""
