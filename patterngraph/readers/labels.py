"""Class labels that come apart from their sequences: in a file, a list or a mapping."""

import os
from collections.abc import Iterable, Mapping
from dataclasses import replace

from patterngraph.errors import InputError
from patterngraph.progress import counted
from patterngraph.readers.options import Labels
from patterngraph.readers.streams import opened, whole_text
from patterngraph.readers.values import text_of
from patterngraph.sequences.database import Database
from patterngraph.sequences.notation import clean


def labelled(database: Database, given: Labels) -> Database:
    """The labels are in the order of the sequences, which for a table is that of first rows."""
    values: Iterable[object]
    if isinstance(given, str | os.PathLike):
        values = _lines(given)
    elif isinstance(given, Mapping):
        by_case = {str(case): label for case, label in given.items()}
        values = map(by_case.get, database.cases)
    elif isinstance(given, Iterable):
        values = given
    else:
        raise InputError(f"The label is a column, a file or a list of labels, not {given!r}.")
    labels = [clean(text_of(value) or "") or None for value in values]
    if len(labels) != len(database):
        raise InputError(
            f"--label gives {counted(len(labels), 'label')} for "
            f"{counted(len(database), 'sequence')}. "
            "It needs one for each, in their order, and no header."
        )
    return replace(database, labels=labels)


def _lines(path: str | os.PathLike[str]) -> list[str]:
    try:
        with opened(path) as stream:
            lines = whole_text(stream, None).decode().split("\n")
    except InputError as error:
        raise InputError(f"--label {path}: {error}") from None
    return [line for line in lines if line.strip()]
