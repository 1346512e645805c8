"""Joining the attributes of two inputs. Each attribute has one type."""

from collections.abc import Sequence
from datetime import date, datetime, time
from typing import Any

import numpy as np

from patterngraph.compiled import Array
from patterngraph.progress import counted, warn
from patterngraph.sequences.case_table import CaseTable
from patterngraph.sequences.database import Database


def joined_attributes(old: Database, new: Database, cases: Array, times: Array | None) -> CaseTable:
    """Each case has its first value, as if all had been read at once.

    `cases` has the case of each old and then each new sequence, and `times` their events' times.
    """
    if not (old.attributes or new.attributes):
        return {}
    order = np.arange(len(cases))
    if times is not None and old.event_times and new.event_times:
        firsts = np.append(
            old.event_times.starts[:-1], old.n_itemsets + new.event_times.starts[:-1]
        )
        order = np.argsort(times[firsts.clip(max=len(times) - 1)], kind="stable")
    joined = {}
    for name in dict.fromkeys([*old.attributes, *new.attributes]):
        parts = (each.attributes.get(name) or [None] * len(each) for each in (old, new))
        values = _of_one_type(name, [value for part in parts for value in part])
        joined[name], n_differing = [None] * (int(cases.max()) + 1), 0
        for row, case in zip(order.tolist(), cases[order].tolist(), strict=True):
            if joined[name][case] is None:
                joined[name][case] = values[row]
            n_differing += values[row] not in (None, joined[name][case])
        if n_differing:
            differing = counted(n_differing, "known case")
            warn(f"The input has another {name!r} for {differing}. Each keeps its earliest value.")
    return joined


def _of_one_type(name: str, values: list[Any]) -> Sequence[Any]:
    """
    >>> _of_one_type("x", [1, None, 2.5])
    [1.0, None, 2.5]
    """
    kinds = {(type(v), getattr(v, "tzinfo", None) is not None) for v in values if v is not None}
    if len(kinds) < 2:
        return values
    if kinds == {(int, False), (float, False)}:
        return [None if value is None else float(value) for value in values]
    if kinds == {(date, False), (datetime, False)}:
        return [datetime.combine(v, time()) if type(v) is date else v for v in values]
    warn(f"The values of the attribute {name!r} now differ in type, so all are taken as text.")
    return [None if value is None else str(value) for value in values]
