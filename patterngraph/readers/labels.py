"""Class labels that come apart from their sequences: in a file, a list or a mapping."""

import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from typing import Any, cast

from patterngraph.errors import InputError
from patterngraph.options.reading import Labels
from patterngraph.progress import counted, warn
from patterngraph.readers.streams import opened, whole_text
from patterngraph.readers.values import text_of
from patterngraph.sequences.database import Database
from patterngraph.sequences.notation import clean


def labelled(database: Database, given: Labels) -> Database:
    """A list or a file is in the order of the sequences: for a table, that of their first rows."""
    if isinstance(given, str | os.PathLike):
        labels = [*map(_text, _lines(given))]
    elif isinstance(given, Mapping) or _is_series(given):
        labels = _by_key(given, database.cases)
    elif isinstance(given, Iterable):
        labels = [*map(_text, given)]
    else:
        raise InputError(f"The label is a column, a file or a list of labels, not {given!r}.")
    if len(labels) != len(database):
        raise InputError(
            f"--label gives {counted(len(labels), 'label')} for "
            f"{counted(len(database), 'sequence')}. "
            "It needs one for each, in their order, and no header."
        )
    return database.with_column("label", labels)


def by_position(given: Labels | None, source: Any) -> Labels | None:
    """Sequences in a pandas Series are numbered by position, but its index names their labels."""
    if _is_series(source) and _is_series(given):
        is_aligned = source.index.equals(cast(Any, given).index)
        return [*cast(Any, given)] if is_aligned else _by_key(given, [*map(_text, source.index)])
    return [*given] if isinstance(given, Iterator) else given


def _is_series(value: Any) -> bool:
    return hasattr(value, "iloc") and value.ndim == 1


def _text(value: object) -> str | None:
    return clean(text_of(value) or "") or None


def _by_key(given: Any, cases: Sequence[str | None]) -> list[str | None]:
    label_of: dict[str | None, str] = {}
    for key, value in given.items():
        if (label := _text(value)) and label_of.setdefault(_text(key), label) != label:
            raise InputError(
                f"Case {_text(key)!r} has the labels {label_of[_text(key)]!r} and {label!r}. "
                "A case has one."
            )
    ids = [*map(_text, cases)]
    if strays := label_of.keys() - set(ids):
        first = next(key for key in label_of if key in strays)
        raise InputError(
            f"No case has the id of {counted(len(strays), 'label')}, such as {first!r}. Labels go "
            f"by the keys of a mapping or the index of a Series, and a case id looks like "
            f"{ids[0]!r}. To go by position, give a list."
        )
    if lacking := sum(id not in label_of for id in ids):
        warn(f"There is no label for {counted(lacking, 'case')}.")
    return [label_of.get(id) for id in ids]


def _lines(path: str | os.PathLike[str]) -> list[str]:
    try:
        with opened(path) as stream:
            lines = whole_text(stream, None).decode().split("\n")
    except InputError as error:
        raise InputError(f"--label {path}: {error}") from None
    return [line for line in lines if line.strip()]
