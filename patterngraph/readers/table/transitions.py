"""Finding the column that says whether a record is the start or the end of its activity."""

import unicodedata
from collections import Counter

import numpy as np
import polars as pl

from patterngraph.compiled import Array
from patterngraph.readers.table.cells import Coded, Table, coded

COMPLETES = ["complete", "completed", "completion", "end", "ended", "finish", "finished", "done"]
COMPLETES += ["stop", "stopped"]
ABORTS = ["ate_abort", "abort", "aborted", "failed"]  # they end an activity that has a start
STARTS = ["start", "started", "begin", "began", "begun"]
UNDER_WAY = ["running", "in progress", "in_progress"]  # the start, where no record says so
_OPENINGS = [*STARTS, *UNDER_WAY, "schedule", "scheduled"]
_OTHERS = ["assign", "assigned", "reassign", "suspend", "suspended", "resume", "resumed", "unknown"]
_OTHERS += ["withdraw", "ate_abort", "pi_abort", "autoskip", "manualskip"]
MISSING = ["nan", "null", "none", "na", "n/a", "<na>"]


def transitions_of(column: Coded, rows: Array) -> Coded:
    """Those of some rows, in lower case."""
    codes, names = column
    lower = pl.Series([*map(_word, names)], dtype=pl.String)
    recoded, distinct = coded(lower.replace(MISSING, None))
    return Coded(np.append(recoded, np.int32(-1))[codes[rows]], distinct)


def among(transitions: Coded, words: list[str]) -> Array:
    return np.asarray(
        np.array([*(name in words for name in transitions.names), False])[transitions.codes]
    )


def looks_like_transitions(table: Table, column: int) -> bool:
    return _share_among(table, column, COMPLETES + _OPENINGS + _OTHERS) > 0.5


def has_only_transitions(table: Table, column: int) -> bool:
    return _share_among(table, column, COMPLETES + _OPENINGS) == 1


def come_in_pairs(transitions: Coded, activities: Array) -> bool:
    """Whether most that start also complete. `activities` tells apart those of different cases.

    A column with the outcome of each event or case has the same words, but no such pairs.
    """
    starts = activities[among(transitions, _OPENINGS)]
    n_paired = np.isin(starts, activities[among(transitions, COMPLETES)]).sum()
    return bool(n_paired and 2 * n_paired >= len(starts))


def _share_among(table: Table, column: int, words: list[str]) -> float:
    """Of the column's first cells that are filled."""
    cells = table.sample[str(column)]
    if cells.dtype not in (pl.String, pl.Categorical, pl.Enum):
        return 0
    counts = Counter(filter(None, cells.to_list()))
    return sum(n for cell, n in counts.items() if _word(cell) in words) / max(counts.total(), 1)


def _word(cell: str) -> str:
    return unicodedata.normalize("NFKC", cell).strip().lower().removesuffix(".")
