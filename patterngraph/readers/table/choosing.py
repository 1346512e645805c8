"""Choosing the columns of a table's cases and activities, and of their labels and weights."""

import os
from collections.abc import Sequence
from typing import NamedTuple, get_args

from patterngraph.errors import InputError
from patterngraph.options.reading import NO_COLUMN, ReadOptions, Role
from patterngraph.readers.table import case_ids
from patterngraph.readers.table.cells import Table
from patterngraph.readers.table.columns import (
    INSTANCE_NAMES,
    candidates,
    listing,
    matching,
    plain,
    unsure,
)
from patterngraph.readers.table.contents import DATED, Contents
from patterngraph.readers.table.header import possible
from patterngraph.readers.table.paths import looks_like_sequences
from patterngraph.readers.table.remembered import names_for
from patterngraph.readers.table.transitions import has_only_transitions
from patterngraph.sequences.conventions import Conventions


class Chosen(NamedTuple):
    cases: list[int]  # none for one stream
    activities: list[int]
    labels: list[int]  # at most one
    weights: list[int]  # at most one

    @property
    def columns(self) -> list[int]:
        return [*self.cases, *self.activities, *self.labels, *self.weights]


def named(header: list[str], options: ReadOptions) -> set[int]:
    """The columns that have the name of some role."""
    wide = [*options.columns("sequence"), *options.dataset.sequence_columns]
    columns = {column for role in get_args(Role) for column in possible(header, role, options)}
    columns |= {column for column, name in enumerate(header) if plain(name) in INSTANCE_NAMES}
    return columns | {column for name in wide for column in matching(header, name)}


def choose(table: Table, contents: Contents, options: ReadOptions) -> Chosen:
    table.load(named(table.header, options))
    activities = _choose_activities(table, contents, options)
    cases = _choose_cases(table, contents, options, activities)
    if {*cases} & {*activities}:
        raise InputError("The case and the activity must be different columns.")
    return Chosen(cases, activities, *choose_case_columns(table, options))


def choose_case_columns(table: Table, options: ReadOptions) -> tuple[list[int], list[int]]:
    """That of the labels and that of the weights, as far as there are any."""
    is_weighted = options.weight is not None or not options.is_matched
    weights = names_for("weight", table.header, options) if is_weighted else ()
    return _choose_label(table, options), named_columns(table, "weight", weights)


def named_columns(table: Table, role: Role, names: Sequence[str]) -> list[int]:
    """Without 'none', unless a column has that name."""
    wanted = [n for n in names if plain(n) != NO_COLUMN or candidates(table.header, role, n)]
    return list(dict.fromkeys(_find(table, role, name) for name in wanted))


def _choose_activities(table: Table, contents: Contents, options: ReadOptions) -> list[int]:
    header = table.header
    if names := names_for("activity", header, options):
        columns = list(dict.fromkeys(_find(table, "activity", name) for name in names))
        if len({header[column] for column in columns}) < len(columns):
            raise unsure(header, "activity", None, columns)
        return columns
    if not candidates(header, "activity", None):
        raise InputError(unsure(header, "activity", None, []).args[0] + _wide_hint(table, contents))
    transitions = [
        c for c in candidates(header, "activity", None) if has_only_transitions(table, c)
    ]
    others = ["" if column in transitions else name for column, name in enumerate(header)]
    return [_find(table, "activity", None, candidates(others, "activity", None))]


def _wide_hint(table: Table, contents: Contents) -> str:
    for column, name in enumerate(table.header):
        if looks_like_sequences(table.sample[str(column)]):
            return f" If each row is a whole sequence, give --sequence-column {name!r}."
    return " If each row is a case, name the columns of its steps or dates with --sequence-column."


def _choose_cases(
    table: Table, contents: Contents, options: ReadOptions, activities: list[int]
) -> list[int]:
    header = table.header
    if names := names_for("case", header, options):
        return named_columns(table, "case", names)
    free = [column for column in range(len(header)) if column not in activities]
    if candidates(header, "case", None):
        column = _find(table, "case", None)
        case_ids.refuse_rivals(table, contents, column, activities[0], free)
        return [column]
    if not options.cuts:
        return [_find(table, "case", None, case_ids.only_id(table, contents, free))]
    n_times = sum(contents[column] in (*DATED, "clock") for column in free)
    n_times = max(n_times, len(options.columns("time")), bool(candidates(header, "time", None)))
    if options.dataset.case_columns or sum(bool(header[column]) for column in free) > n_times:
        raise InputError(
            "Choose the case column with --case, or give --case=none if all rows are one "
            f"stream. The columns are {listing(header)}."
        )
    return []


def _choose_label(table: Table, options: ReadOptions) -> list[int]:
    label = options.label
    if label is None and options.is_matched:
        return []
    if label is not None and not isinstance(label, str):
        return []
    if label and os.path.exists(label) and not candidates(table.header, "label", label):
        return []
    return [_find(table, "label", name) for name in names_for("label", table.header, options)]


def conventions_of(
    table: Table, chosen: Chosen, timed: Sequence[int], options: ReadOptions
) -> Conventions:
    """The columns that were used."""
    used: dict[Role, Sequence[int]] = {
        "case": chosen.cases,
        "activity": chosen.activities,
        "time": timed,
        "label": chosen.labels,
        "weight": chosen.weights,
    }
    names, overridden = dict[str, tuple[str, ...]](), list[str]()
    for role, columns in used.items():
        names[role] = tuple(table.header[column] for column in columns)
        if role != "label" and options.columns(role):
            if columns != candidates(table.header, role, None):
                overridden.append(role)
            names[role] = names[role] or (NO_COLUMN,)
    return Conventions(
        case_columns=names["case"],
        activity_columns=names["activity"],
        time_columns=names["time"],
        label_columns=names["label"],
        weight_columns=names["weight"],
        overridden=tuple(overridden),
    )


def _find(table: Table, role: Role, chosen: str | None, found: list[int] | None = None) -> int:
    found = found or candidates(table.header, role, chosen)
    if not found or not all(table.text(other).equals(table.text(found[0])) for other in found[1:]):
        raise unsure(table.header, role, chosen, found)
    return found[0]
