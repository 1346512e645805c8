"""The rules of a run of partial orders: implications, and those along the lattice's edges."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import cache
from os import PathLike
from typing import NamedTuple

import numpy as np

from patterngraph.compiled import Array
from patterngraph.export.destination import Destination
from patterngraph.export.fields import RULE_FIELDS
from patterngraph.export.rows import FORMATS, write_rows
from patterngraph.lattice.implications import implications
from patterngraph.mining.filters import Filters
from patterngraph.pipeline.result import OrdersResult
from patterngraph.ragged import Ragged
from patterngraph.sequences.ids import hash_sequences, name_concepts
from patterngraph.sequences.steps import decode
from patterngraph.tables import Row, Tabular


class _Part(NamedTuple):
    kind: str
    patterns: Ragged
    sides: Ragged  # lists of patterns
    premises: Array  # by rule: one of the sides
    conclusions: Array
    supports: Array  # by side
    concepts: Array  # by side: its id, or None if it is no concept of the run


class Rules(Tabular):
    """Implications, the simplest first, and then the lattice's edges, the most confident first."""

    def __init__(
        self, result: OrdersResult, max_size: int | None, min_support: int, min_confidence: float
    ) -> None:
        self._database = result.database
        self._parts = [
            _implications(result, max_size, min_support),
            _edges(result, min_support, min_confidence),
        ]
        self.n_implications = len(self._parts[0].premises)

    def __len__(self) -> int:
        return sum(len(part.premises) for part in self._parts)

    def __iter__(self) -> Iterator[Row]:
        return self.rows()

    def __repr__(self) -> str:
        return f"<Rules: {len(self):,}, of which {self.n_implications:,} always hold>"

    @property
    def columns(self) -> Sequence[str]:
        return list(RULE_FIELDS)

    def rows(self) -> Iterator[Row]:
        total = self._database.total_weight
        for part in self._parts:
            decoded, supports = self._decoder(part.patterns), part.supports.tolist()
            for pair in zip(part.premises.tolist(), part.conclusions.tolist(), strict=True):
                given, both = (supports[side] for side in pair)
                figures = both, round(both / given, 9), round(total / given, 9)
                sides = ([*map(decoded, part.sides.row(side).tolist())] for side in pair)
                values = part.kind, *figures, part.concepts[pair[1]], *sides
                yield dict(zip(self.columns, values, strict=True))

    def export(self, path: str | PathLike[str], *, overwrite: bool = False) -> None:
        """To a .jsonl, .csv or .parquet file."""
        write_rows(self, Destination.of(path, "rules", FORMATS, overwrite))

    def _decoder(self, patterns: Ragged) -> Callable[[int], list[list[str]]]:
        names = self._database.names
        return cache(lambda pattern: [*map(list, decode(patterns.row(pattern), names))])


def _implications(result: OrdersResult, max_size: int | None, min_support: int) -> _Part:
    database = result.database
    if result.job.from_closed:
        database = replace(database, known_patterns=result.patterns)
    closed = None  # filters leave some out
    if not result.job.filters:
        closed = result.patterns.steps.take(np.flatnonzero(result.patterns.supports >= min_support))
    patterns, premises, conclusions, supports = implications(
        database, closed, min_support, max_size
    )
    filters = Filters.of(result.job.filters, database)
    kept = np.flatnonzero(filters.passes_concepts(patterns, conclusions, supports))
    ids = name_concepts(conclusions, hash_sequences(patterns, database.names))
    concepts = np.where(np.isin(ids, result.concept_ids), ids.astype(str).astype(object), None)  # type: ignore[call-overload]
    sides = Ragged.stack([premises, conclusions])
    by_side = np.tile(supports, 2), np.tile(concepts, 2)
    return _Part("implication", patterns, sides, kept, kept + len(supports), *by_side)


def _edges(result: OrdersResult, min_support: int, min_confidence: float) -> _Part:
    lattice = result.lattice
    above, below = lattice.predecessors.values, lattice.predecessors.owners
    supports = lattice.supports[below]
    confidences = supports / lattice.supports[above]
    kept = np.flatnonzero((supports >= min_support) & (confidences >= min_confidence))
    kept = kept[np.argsort(-confidences[kept], kind="stable")]
    by_side = lattice.supports, result.concept_ids.astype(str).astype(object)
    return _Part("edge", result.patterns.steps, lattice.intents, above[kept], below[kept], *by_side)
