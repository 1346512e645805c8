"""Sequences on their way into a dataset: as a new one, as its next version, or appended to it."""

import hashlib
import os
from collections.abc import Callable
from functools import cached_property
from pathlib import Path

from patterngraph.errors import ConflictError, InputError
from patterngraph.options.paths import STANDARD_INPUT, name_of
from patterngraph.options.reading import ReadOptions
from patterngraph.options.target import Target
from patterngraph.progress import note, warn
from patterngraph.readers.source import Source, read, read_patterns
from patterngraph.sequences import appending
from patterngraph.sequences.conventions import Conventions
from patterngraph.sequences.database import Database
from patterngraph.store import catalog
from patterngraph.store.connection import Connection
from patterngraph.store.datasets.awaited import stored_digest
from patterngraph.store.datasets.versions import (
    Content,
    load_version,
    revise_version,
    write_version,
)
from patterngraph.store.transactions.drafts import Change
from patterngraph.tables import Row


class Ingest:
    """The source is read first, so that bad input needs no server to be refused."""

    def __init__(
        self,
        connect: Callable[[], Connection],
        source: Source,
        target: Target,
        options: ReadOptions,
        is_closed: bool = False,
    ) -> None:
        if is_closed and target.append:
            raise InputError("--from-closed reads no events, so --append does not apply.")
        self.name = target.dataset_name(name_of(source))
        self._connect, self._target = connect, target
        if target.append and self._dataset:
            options = options.like(Conventions.among(self._dataset["version"]))
        self._input = Content((read_patterns if is_closed else read)(source, options))
        self._options, self._file = options, _file_digest(source)

    @property
    def database(self) -> Database:
        """All that the dataset will hold."""
        return self._content.database

    def check(self) -> None:
        """Raise now, rather than after long work, if the name is taken."""
        if self._target.replace or self._target.append or not self._dataset:
            return
        if self._dataset["version"]["digest"] != self._input.digest:
            raise ConflictError(
                f"Dataset {self.name!r} exists and holds other sequences. Add --append to add "
                "these, or --replace to make them its new version (its runs keep the old one), "
                "or choose another --name."
            )

    def store(self, change: Change) -> str:
        """Returns the uid of the version that holds `database`."""
        seen, dataset = self._dataset, catalog.find_dataset(change.connection, self.name)
        self._dataset, is_appended = dataset, self._target.append
        if is_appended and _version(seen) != _version(dataset):
            self._require_still_fits()
        self.check()
        if dataset and self._is_repeat:
            return str(dataset["version"]["uid"])
        if dataset and self._is_held(dataset["version"]):
            note(f"Dataset {self.name!r} already holds these sequences.")
            revise_version(change, dataset["version"], self.database.conventions)
            return str(dataset["version"]["uid"])
        inputs = [*(dataset["inputs"] if dataset and is_appended else ()), self._input.fingerprint]
        if self._file and not self._can_overlap:
            inputs.append(f"{self._input.fingerprint} {self._file}")
        family = dataset["uid"] if dataset else None
        return write_version(change, self.name, self._content, family, inputs)

    @cached_property
    def _dataset(self) -> Row | None:
        return catalog.find_dataset(self._connect(), self.name)

    @cached_property
    def _content(self) -> Content:
        if not (self._target.append and self._dataset):
            return self._input
        stored = load_version(self._connect(), self._dataset["version"])
        return Content(
            stored if self._is_repeat else appending.append(stored, self._input.database)
        )

    def _require_still_fits(self) -> None:
        """Another job has stored a version since the input was read."""
        if "_content" in vars(self):
            raise ConflictError(f"Dataset {self.name!r} was changed while it was being mined.")
        now = Conventions.among(self._dataset["version"]) if self._dataset else Conventions()
        read_as = self._options.dataset.activity_columns and self._options.dataset
        if not now.has_columns_of(read_as or self._input.database.conventions):
            raise ConflictError(
                f"Another job stored dataset {self.name!r}, from other columns, while this input "
                "was being read. Try again."
            )

    def _is_held(self, version: Row) -> bool:
        content = self._content
        return (version["digest"], stored_digest(version)) == (content.digest, content.awaited)

    @property
    def _can_overlap(self) -> bool:
        """Whether appending can tell which of the input's events the dataset has."""
        return self._input.database.case_ids is not None and self._input.database.times is not None

    @cached_property
    def _is_repeat(self) -> bool:
        """Whether the input is appended a second time, as by a job that is run again."""
        fingerprint = self._input.fingerprint
        inputs = self._dataset["inputs"] if self._target.append and self._dataset else []
        if fingerprint not in inputs or self._target.again or self._can_overlap:
            return False
        files = [each.split()[1] for each in inputs if each.startswith(f"{fingerprint} ")]
        if files and self._file and self._file not in files:
            raise ConflictError(
                f"Dataset {self.name!r} already has the same events from a file of another name. "
                "Without both case ids and times, they cannot be told from a copy. If they are "
                "new events, add --again. Nothing was changed."
            )
        warn(
            f"Dataset {self.name!r} already holds this input, so nothing is added. If the same "
            "events happened again, add --again."
        )
        return True


def _version(dataset: Row | None) -> object:
    return dataset and dataset["version"]["uid"]


def _file_digest(source: Source) -> str | None:
    """Of the file's name, without its folder."""
    if not isinstance(source, str | os.PathLike) or str(source) == STANDARD_INPUT:
        return None
    return hashlib.sha256(os.fsencode(Path(source).name)).hexdigest()[:12]
