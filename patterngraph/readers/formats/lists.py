"""Sequences that a program holds: a list of them, or a mapping from case ids to them."""

from collections.abc import Mapping
from dataclasses import replace
from typing import Any

from patterngraph.errors import InputError
from patterngraph.sequences.database import Database
from patterngraph.sequences.notation import Events, events_of


def read_lists(source: list[Any] | Mapping[Any, Any]) -> Database:
    sequences: list[Events] = []
    for case, sequence in source.items() if isinstance(source, Mapping) else enumerate(source):
        try:
            sequences.append(events_of(sequence))
        except InputError as error:
            raise InputError(f"Sequence {case!r}: {error}") from None
    database = Database.of(sequences)
    if not database.names:
        raise InputError("There are no events in the sequences.")
    if not isinstance(source, Mapping):
        return database
    ids = [str(case) for case in source]
    if len(set(ids)) < len(ids):
        raise InputError("Two cases have ids that are the same as text.")
    return replace(database, case_ids=ids)
