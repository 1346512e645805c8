"""The hashes by which sequences and versions are recognised."""

import hashlib
from dataclasses import replace
from functools import cached_property

import numpy as np

from patterngraph.compiled import Array, pack
from patterngraph.ragged import Ragged
from patterngraph.sequences.case_table import COLUMNS
from patterngraph.sequences.database import Database
from patterngraph.sequences.ids import hash_texts
from patterngraph.store.datasets.attributes import describe_attributes
from patterngraph.tables import Row


class Content:
    """A database with the hashes by which it is recognised."""

    def __init__(self, database: Database) -> None:
        self.database = database

    @cached_property
    def hashes(self) -> Array:
        """Of each sequence's id, events, times and columns."""
        database, times = self.database, self.database.event_times
        columns = [hash_texts(database.cases), database.sequences.hashes(database.names)]
        if times is not None:
            unit = hash_texts([f"{database.time_unit} {times.values.dtype}"])
            columns.append(times.holding(times.values.view(np.uint64)).hashes() ^ unit)
        if database.intervals is not None:
            columns[1] += _interval_hashes(database)
        for name in (name for name in COLUMNS if name in database.case_table):
            mark = "" if name == "label" else f"{name}\0"  # so that no weight passes for a label
            values = ("" if value is None else value for value in database.case_table[name])
            columns.append(hash_texts([f"{mark}{value}" for value in values]))
        for name, cells in sorted(database.attributes.items()):
            columns.append(hash_texts([f"{name}\0\0{cell!r}" for cell in cells]))
        if digest := database.conventions.patterns_only:
            columns.append(hash_texts([digest]).repeat(len(database)))
        starts = np.arange(len(database) + 1) * len(columns)
        return Ragged(np.stack(columns, axis=1).ravel(), starts).hashes()

    @cached_property
    def digest(self) -> str:
        """The same for the same sequences in any order."""
        return _digest(self.hashes)

    @cached_property
    def awaited(self) -> str | None:
        """The same for the same sequences in any order, if they await the same."""
        if (awaited := self.database.awaited) is None:
            return None
        return _digest(self.database.steps.holding(awaited.hashes()).hashes() ^ self.hashes)

    @cached_property
    def bare_digest(self) -> str | None:
        """The digest that it would have without its attributes, if it has any."""
        if not self.database.attributes:
            return None
        return Content(replace(self.database, attributes={})).digest

    @property
    def fingerprint(self) -> str:
        """Unlike the digest, it tells a case with the id 0 from one that only comes first."""
        return self.digest + str(self.database.case_ids is not None).lower()

    def digests(self) -> Row:
        return {
            "digest": self.digest,
            "awaited_digest": self.awaited,
            "bare_digest": self.bare_digest,
        }

    def properties(self) -> Row:
        database = self.database
        return {
            **self.digests(),
            "sequences": len(database),
            "total_weight": database.total_weight,
            "items": len(database.names),
            "itemsets": database.n_itemsets,
            "has_case_ids": database.case_ids is not None,
            "has_times": database.times is not None,
            "has_intervals": database.intervals is not None,
            "time_unit": database.time_unit,
            **{f"has_{name}s": name in database.case_table for name in COLUMNS},
            **describe_attributes(database.attributes),
            **database.conventions.properties(),
        }


def _interval_hashes(database: Database) -> Array:
    """0 for a sequence whose events have only ends."""
    hashes = database.steps.holding(pack(*database.counts.T)).hashes()
    if database.times is not None:
        hashes += database.split[1].holding(database.began.view(np.uint64)).hashes() * np.uint64(5)
    return np.asarray(hashes * database.have_intervals)


def _digest(hashes: Array) -> str:
    return hashlib.sha256(np.sort(hashes).astype("<u8").tobytes()).hexdigest()
