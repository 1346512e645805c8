"""A run as a data frame of cases by patterns."""

from typing import Any

import numpy as np
import polars as pl

from patterngraph.errors import BudgetError, InputError
from patterngraph.pipeline.result import Result
from patterngraph.progress import gigabytes
from patterngraph.resources.memory import memory_cap
from patterngraph.sequences.extents import as_bits
from patterngraph.sequences.notation import write
from patterngraph.sequences.predicates import mark
from patterngraph.sequences.steps import decode
from patterngraph.tables import import_pandas


def features_of(result: Result, library: str) -> Any:
    """Each column is named by its pattern as that is typed, and the most frequent comes first."""
    if library not in ("polars", "pandas"):
        raise InputError(f"The library is 'polars' or 'pandas', not {library!r}.")
    database, patterns = result.database, result.patterns
    if (n_cells := len(database) * len(patterns)) > memory_cap() // 4:
        raise BudgetError(f"That frame would take {gigabytes(n_cells)}. Raise --min-support.")
    order = np.argsort(-patterns.supports, stable=True)
    names = [write(decode(patterns.steps.row(row), database.names)) for row in order.tolist()]
    if patterns.placements is not None:
        names = [
            *map("{}{}".format, names, map(mark, patterns.placements[order].tolist()), strict=True)
        ]
    names = ['"id"' if name == "id" else name for name in names]
    words = as_bits(patterns.extents.take(order), len(database)).astype("<u8")
    has = np.unpackbits(words.view(np.uint8), axis=1, bitorder="little").view(bool)
    has = has[:, patterns.merged_into]
    if library == "polars":
        return pl.DataFrame({"id": database.cases} | dict(zip(names, has, strict=True)))
    pandas = import_pandas()
    return pandas.DataFrame(has.T, pandas.Index(database.cases, name="id"), names)
