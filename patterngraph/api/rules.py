"""The rules of a run of partial orders: implications, and those along the lattice's edges."""

from collections.abc import Iterator, Sequence
from dataclasses import replace
from os import PathLike

import numpy as np

from patterngraph.export.destination import Destination
from patterngraph.export.fields import RULE_FIELDS
from patterngraph.export.rows import FORMATS
from patterngraph.export.rules import RuleTable, write_rules
from patterngraph.lattice.implications import implications
from patterngraph.mining.filters import Filters
from patterngraph.pipeline.result import WithLattice
from patterngraph.ragged import Ragged
from patterngraph.sequences.ids import hash_sequences, name_concepts
from patterngraph.tables import Row, Tabular


class Rules(Tabular):
    """Implications, the simplest first, and then the lattice's edges, the most confident first."""

    def __init__(
        self, run: WithLattice, max_size: int | None, min_support: int, min_confidence: float
    ) -> None:
        self._parts = [
            _implications(run, max_size, min_support),
            _edges(run, min_support, min_confidence),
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
        return (row for part in self._parts for row in part.rows())

    def export(self, path: str | PathLike[str], *, overwrite: bool = False) -> None:
        """To a .jsonl, .csv or .parquet file."""
        write_rules(self._parts, Destination.of(path, "rules", FORMATS, overwrite))


def _implications(run: WithLattice, max_size: int | None, min_support: int) -> RuleTable:
    result, database = run.result, run.result.database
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
    concepts = np.where(np.isin(ids, run.concept_ids), ids.astype(str).astype(object), None)  # type: ignore[call-overload]
    sides = Ragged.stack([premises, conclusions])
    by_side = np.tile(supports, 2), np.tile(concepts, 2)
    common = database.names, database.total_weight, patterns, sides
    return RuleTable("implication", *common, kept, kept + len(supports), *by_side)


def _edges(run: WithLattice, min_support: int, min_confidence: float) -> RuleTable:
    lattice, database = run.lattice, run.result.database
    above, below = lattice.predecessors.values, lattice.predecessors.owners
    supports = lattice.supports[below]
    confidences = supports / lattice.supports[above]
    kept = np.flatnonzero((supports >= min_support) & (confidences >= min_confidence))
    kept = kept[np.argsort(-confidences[kept], kind="stable")]
    by_side = lattice.supports, run.concept_ids.astype(str).astype(object)
    common = database.names, database.total_weight, run.result.patterns.steps, lattice.intents
    return RuleTable("edge", *common, above[kept], below[kept], *by_side)
