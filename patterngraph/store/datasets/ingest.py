"""Sequences on their way into a dataset: as a new one, as its next version, or appended to it."""

import hashlib
import os
import secrets
from collections.abc import Callable
from dataclasses import replace
from functools import cached_property, partial
from pathlib import Path
from typing import Any

from patterngraph.errors import ConflictError, InputError
from patterngraph.options.paths import STANDARD_INPUT, is_path, lists_files, name_of
from patterngraph.options.reading import ReadOptions
from patterngraph.options.target import Target
from patterngraph.progress import note, warn
from patterngraph.readers.source import Source, read, read_patterns
from patterngraph.sequences import appending
from patterngraph.sequences.conventions import Conventions
from patterngraph.sequences.database import Database
from patterngraph.store import catalog
from patterngraph.store.changes.drafts import Change
from patterngraph.store.connection import Connection
from patterngraph.store.datasets.amending import amend
from patterngraph.store.datasets.amendment import Amendment, of_part, of_whole
from patterngraph.store.datasets.content import Content
from patterngraph.store.datasets.keeping import keep_for_cases
from patterngraph.store.datasets.versions import load_version, revise_version, write_version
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
        self._base = catalog.find_dataset(connect(), self.name) if target.append else None
        if self._base:
            options = options.like(Conventions.from_properties(self._base["version"]))
            stored = tuple(self._base["version"].get("attributes", ()))
            options = replace(options, stored_attributes=stored)
        self._input = Content((read_patterns if is_closed else read)(source, options))
        self._options, self._file = options, _file_digest(source)
        self._content: Content | None = None  # the base with the input, once that is asked for
        self._digests_of: dict[str, Row] = {}  # by the uid of a version

    @property
    def database(self) -> Database:
        """All that the dataset will hold."""
        return self._whole().database

    def check(self) -> None:
        """Raise now, rather than after long work, if the name is taken."""
        if self._target.replace or self._target.append:
            return
        dataset = catalog.find_dataset(self._connect(), self.name)
        if dataset and self._input.digest not in self._digests(dataset["version"]):
            stored = dataset["version"].get("attributes", [])
            if self._input.database.attributes and {*stored} != {*self._input.database.attributes}:
                raise ConflictError(
                    f"Dataset {self.name!r} exists with other attributes: "
                    f"{', '.join(map(repr, stored)) or 'none'}. Add --replace to make this input "
                    "its new version, or give the dataset's name in place of the file."
                )
            if self._input.database.intervals and not dataset["version"]["has_intervals"]:
                raise ConflictError(
                    f"Dataset {self.name!r} exists without the starts of its activities, which "
                    "this input has. Add --replace to store it with them, or --lifecycle=complete "
                    "to order the activities by their ends."
                )
            raise ConflictError(
                f"Dataset {self.name!r} exists and holds other sequences. Add --append to add "
                "these, or --replace to make them its new version (its runs keep the old one), "
                "or choose another --name."
            )

    def store(self, change: Change) -> str:
        """Returns the uid of the version that holds `database`."""
        dataset = catalog.find_dataset(change.connection, self.name)
        if self._target.append:
            if _version(self._base) != _version(dataset):
                self._require_still_fits(dataset)
            self._base = dataset
        self.check()
        if dataset and self._is_repeat:
            return str(dataset["version"]["uid"])
        amendment = self._amendment(change, dataset) if dataset and self._target.append else None
        if dataset and (not len(amendment.changed) if amendment else self._is_held(dataset)):
            note(f"Dataset {self.name!r} already holds these sequences.")
            held = amendment.after.database if amendment else self.database
            revise_version(change, dataset["version"], held.conventions)
            return str(dataset["version"]["uid"])
        inputs = [*(self._base["inputs"] if self._base else ()), self._input.fingerprint]
        if self._file and not self._can_overlap:
            inputs.append(f"{self._input.fingerprint} {self._file}")
        if dataset and amendment:
            return amend(change, self.name, dataset, amendment, inputs)
        family, content = dataset["uid"] if dataset else secrets.token_hex(6), self._whole()
        uid = write_version(change, self.name, content, family, inputs, content.properties())
        if dataset:
            change.last_steps.append(partial(keep_for_cases, change, dataset["version"], uid))
        return uid

    def _amendment(self, change: Change, dataset: Row) -> Amendment | None:
        if self._content is None and (part := of_part(change, dataset, self._input.database)):
            return part
        return of_whole(change, dataset["version"], self._stored, self._whole())

    @cached_property
    def _stored(self) -> Content:
        assert self._base
        return Content(load_version(self._connect(), self._base["version"]))

    def _whole(self) -> Content:
        if self._content is None and self._base:
            stored, new = self._stored.database, self._input.database
            self._content = Content(stored if self._is_repeat else appending.append(stored, new))
        self._content = self._content or self._input
        return self._content

    def _require_still_fits(self, dataset: Row | None) -> None:
        """Another job has stored a version since the input was read."""
        if self._content is not None:
            raise ConflictError(f"Dataset {self.name!r} was changed while it was being mined.")
        now = Conventions.from_properties(dataset["version"]) if dataset else Conventions()
        read_as = self._options.dataset.activity_columns and self._options.dataset
        if not now.has_columns_of(read_as or self._input.database.conventions):
            raise ConflictError(
                f"Another job stored dataset {self.name!r}, from other columns, while this input "
                "was being read. Try again."
            )

    def _is_held(self, dataset: Row) -> bool:
        content, version = self._whole(), self._with_digests(dataset["version"])
        if content.digest == version.get("bare_digest") and not self._target.replace:
            return True
        return (version["digest"], version["awaited_digest"]) == (content.digest, content.awaited)

    def _digests(self, version: Row) -> list[str | None]:
        """An input need not name a dataset's attributes again to be taken for the same."""
        version = self._with_digests(version)
        return [version["digest"], version.get("bare_digest")]

    def _with_digests(self, version: Row) -> Row:
        """An amended version has none, so it is read if it is as large as the input."""
        size = len(self.database), self.database.n_itemsets
        if version["digest"] or (version["sequences"], version["itemsets"]) != size:
            return version
        if version["uid"] not in self._digests_of:
            content = Content(load_version(self._connect(), version))
            self._digests_of[version["uid"]] = content.digests()
        return version | self._digests_of[version["uid"]]

    @property
    def _can_overlap(self) -> bool:
        """Whether appending can tell which of the input's events the dataset has."""
        return self._input.database.case_ids is not None and self._input.database.times is not None

    @cached_property
    def _is_repeat(self) -> bool:
        """Whether the input is appended a second time, as by a job that is run again."""
        fingerprint = self._input.fingerprint
        inputs = self._base["inputs"] if self._base else []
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
    """Of the files' names, without their folders."""
    paths: Any = source if lists_files(source) else [source]
    if not is_path(paths[0]) or str(paths[0]) == STANDARD_INPUT:
        return None
    names = "/".join(Path(path).name for path in paths)
    return hashlib.sha256(os.fsencode(names)).hexdigest()[:12]
