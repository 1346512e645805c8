"""What is known of each case besides its id and its events.

A column that is named here is cut, appended, hashed, stored and backed up with its cases. In the
graph it is a property of `Sequence`. A new one needs only its name here, and a reader to fill it.
"""

from collections.abc import Mapping, Sequence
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
