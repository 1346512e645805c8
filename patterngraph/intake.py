"""Sequences on their way into a dataset: as a new one, as its next version, or appended to it."""

from collections.abc import Callable
from functools import cached_property

from patterngraph.errors import ConflictError, InputError
from patterngraph.progress import note
from patterngraph.readers.options import Reading, ReadOptions
from patterngraph.readers.paths import name_of, require_plain_name
from patterngraph.readers.source import Source, read, read_patterns
from patterngraph.sequences import appending
from patterngraph.sequences.database import Database
from patterngraph.store import catalog
from patterngraph.store.changes import Change
from patterngraph.store.connection import Connection
from patterngraph.store.datasets import Content, load_version, revise_version, write_version
from patterngraph.tables import Row


class Intake:
    """The source is read first, so that bad input needs no server to be refused."""

    def __init__(
        self,
        connect: Callable[[], Connection],
        source: Source,
        name: str | None,
        replace: bool,
        append: bool,
        reading: Reading,
        is_closed: bool,
    ) -> None:
        if replace and append:
            raise InputError("Give either --append or --replace.")
        if is_closed and append:
            raise InputError("--from-closed reads no events, so --append does not apply.")
        self.name = _dataset_name(source, name)
        self._connect, self._replace, self._append = connect, replace, append
        orders = self._dataset["version"].get("date_orders") if append and self._dataset else None
        usual = orders[0] if orders and len(orders) == 1 else None
        reader = read_patterns if is_closed else read
        self._input = Content(reader(source, ReadOptions(**reading, usual_date_order=usual)))

    @property
    def database(self) -> Database:
        """All that the dataset will hold."""
        return self._content.database

    def check(self) -> None:
        """Raise now, rather than after long work, if the name is taken."""
        if self._dataset and not (self._replace or self._append or self._holds(self._input)):
            raise ConflictError(
                f"Dataset {self.name!r} exists and holds other sequences. Add --append to add "
                "these, or --replace to make them its new version (its runs keep the old one), "
                "or choose another --name."
            )

    def store(self, change: Change) -> str:
        """Returns the uid of the version that holds `database`."""
        seen = _version(vars(self).pop("_dataset", None))
        if self._append and "_content" in vars(self) and seen != _version(self._dataset):
            raise ConflictError(f"Dataset {self.name!r} was changed while it was being mined.")
        self.check()
        dataset = self._dataset
        if dataset and (self._was_appended() or self._holds(self._content)):
            note(f"Dataset {self.name!r} already holds these sequences.")
            if not self._append:
                revise_version(change, dataset["version"], self.database.conventions)
            return str(dataset["version"]["uid"])
        inputs = [*(dataset["inputs"] if dataset and self._append else ()), self._input.fingerprint]
        family = dataset["uid"] if dataset else None
        return write_version(change, self.name, self._content, family, inputs)

    @cached_property
    def _dataset(self) -> Row | None:
        return catalog.find_dataset(self._connect(), self.name)

    @cached_property
    def _content(self) -> Content:
        if not (self._append and self._dataset):
            return self._input
        stored = load_version(self._connect(), self._dataset["version"])
        if self._was_appended():
            return Content(stored)
        return Content(appending.append(stored, self._input.database))

    def _holds(self, content: Content) -> bool:
        return bool(self._dataset and self._dataset["version"]["digest"] == content.digest)

    def _was_appended(self) -> bool:
        return bool(
            self._append and self._dataset and self._input.fingerprint in self._dataset["inputs"]
        )


def _version(dataset: Row | None) -> object:
    return dataset and dataset["version"]["uid"]


def _dataset_name(source: Source, given: str | None) -> str:
    name = name_of(source) if given is None else given
    if name is None:
        raise InputError("Sequences that do not come from a file need a dataset name.")
    return catalog.check_name(require_plain_name(name), "dataset")
