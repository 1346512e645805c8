"""Finding the column that says whether a record is the start or the end of its activity."""

import numpy as np
import polars as pl

from patterngraph.compiled import Array
from patterngraph.readers.table.cells import Coded, Table, as_text, coded

COMPLETES = ["complete", "completed", "completion", "end", "ended", "finish", "finished", "done"]
COMPLETES += ["stop", "stopped"]
_STARTS = ["start", "started", "begin", "began", "begun", "running", "in progress", "in_progress"]
_STARTS += ["schedule", "scheduled"]
_OTHERS = ["assign", "assigned", "reassign", "suspend", "suspended", "resume", "resumed", "unknown"]
_OTHERS += ["withdraw", "ate_abort", "pi_abort", "autoskip", "manualskip"]
_MISSING = ["nan", "null", "none", "na", "n/a", "<na>"]


def transitions_of(cells: pl.Series, rows: Array) -> Coded:
    """Those of some rows, in lower case."""
    codes, names = coded(cells)
    lower = _as_words(pl.Series(names, dtype=pl.String))
    recoded, distinct = coded(lower.replace(_MISSING, None))
    return Coded(np.append(recoded, -1)[codes[rows]], distinct)


def among(transitions: Coded, words: list[str]) -> Array:
    return np.asarray(
        np.array([*(name in words for name in transitions.names), False])[transitions.codes]
    )


def looks_like_transitions(table: Table, column: int) -> bool:
    cells = _first_cells(table, column)
    return 2 * cells.is_in(COMPLETES + _STARTS + _OTHERS).sum() > len(cells)


def has_only_transitions(table: Table, column: int) -> bool:
    cells = _first_cells(table, column)
    return len(cells) > 0 and bool(cells.is_in(COMPLETES + _STARTS).all())


def come_in_pairs(transitions: Coded, activities: Array) -> bool:
    """Whether most that start also complete. `activities` tells apart those of different cases.

    A column with the outcome of each event or case has the same words, but no such pairs.
    """
    starts = activities[among(transitions, _STARTS)]
    n_paired = np.isin(starts, activities[among(transitions, COMPLETES)]).sum()
    return bool(n_paired and 2 * n_paired >= len(starts))


def _first_cells(table: Table, column: int) -> pl.Series:
    cells = table.sample[str(column)]
    if cells.dtype not in (pl.String, pl.Categorical, pl.Enum):
        return pl.Series(dtype=pl.String)
    return _as_words(as_text(cells).drop_nulls())


def _as_words(text: pl.Series) -> pl.Series:
    return text.str.normalize("NFKC").str.to_lowercase().str.strip_suffix(".")
