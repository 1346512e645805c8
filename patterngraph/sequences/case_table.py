"""What is known of each case besides its id and its events.

A column that is named here is cut, appended, hashed, stored and backed up with its cases. In the
graph it is a property of `Sequence`. A new one needs only its name here, and a reader to fill it.
The attributes of cases are a table of the same kind, under the names that the input gave them.
"""

from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any

from patterngraph.compiled import Array
from patterngraph.progress import counted, warn

COLUMNS = ["label", "weight"]  # hashes depend on their order

CaseTable = Mapping[str, Sequence[Any]]  # those of them that a database has. A gap is None.


def take(table: CaseTable, cases: Array) -> CaseTable:
    """
    >>> import numpy as np
    >>> take({"label": ["won", None]}, np.array([1, 0, 0]))
    {'label': [None, 'won', 'won']}
    """
    return {name: [values[case] for case in cases.tolist()] for name, values in table.items()}


def take_later(load: Callable[[], CaseTable], cases: Array) -> CaseTable:
    return take(load(), cases)


def free_names(names: Collection[str], taken: Collection[str]) -> dict[str, str]:
    """The name that each attribute goes by beside columns of our own.

    >>> free_names(["Age", "id"], ["id"])
    {'Age': 'Age', 'id': 'attribute_id'}
    """
    free: dict[str, str] = {}
    for name in names:
        new = name
        while new in taken or new in free.values() or (new != name and new in names):
            new = f"attribute_{new}"
        free[name] = new
    return free


def merge(parts: Sequence[tuple[CaseTable, Array]], n_cases: int) -> CaseTable:
    """Each table comes with the case of each of its rows. A later value replaces an earlier one."""
    merged: dict[str, list[Any]] = {}
    for table, cases in parts:
        for name, values in table.items():
            column, n_changed = merged.setdefault(name, [None] * n_cases), 0
            for case, value in zip(cases.tolist(), values, strict=True):
                if value is not None:
                    n_changed += column[case] not in (None, value)
                    column[case] = value
            if n_changed:
                warn(f"The input changes the {name} of {counted(n_changed, 'case')}.")
    if "weight" in merged:
        merged["weight"] = [weight or 1 for weight in merged["weight"]]
    return merged
