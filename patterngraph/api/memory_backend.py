"""A run that lives in memory and needs no database."""

from collections.abc import Iterator
from functools import cached_property
from typing import TYPE_CHECKING

import numpy as np

from patterngraph.api.concepts import Pattern, Relation
from patterngraph.api.run import Run
from patterngraph.export.records import Records
from patterngraph.orders.embedding import Embedder
from patterngraph.orders.matching import Matcher
from patterngraph.pipeline.result import ModelResult, OrdersResult, Result
from patterngraph.ragged import Ragged
from patterngraph.sequences.containment import Scanner
from patterngraph.sequences.conventions import Conventions
from patterngraph.sequences.database import Database
from patterngraph.sequences.notation import Events
from patterngraph.sequences.predicates import describe_placement
from patterngraph.sequences.steps import decode
from patterngraph.tables import CONTRAST_FIELDS, PREDICATE_FIELDS, Row

if TYPE_CHECKING:
    from patterngraph.api.hmm_model import Model


class MinedRun(Run):
    def __init__(self, name: str, result: Result) -> None:
        self.name, self.kind, self.min_support = name, result.job.kind, result.min_support
        self.n_sequences, self.n_patterns = len(result.database), len(result.patterns)
        self.n_concepts = len(result.lattice) if isinstance(result, OrdersResult) else 0
        self._mined, self.options = result, result.job.shaping()
        self.classes = result.database.classes
        self.has_predicates = result.patterns.placements is not None

    def patterns(self) -> Iterator[Pattern]:
        patterns, ids = self._mined.patterns, self._mined.pattern_ids
        contrast = self._mined.pattern_contrast
        is_model = isinstance(self._mined, ModelResult)
        guesses = self._fitted.probabilities.tolist() if is_model else [None] * len(patterns)
        for number in np.argsort(-patterns.supports, kind="stable").tolist():
            events = decode(patterns.steps.row(number), self._mined.database.names)
            facts = ids[number].decode(), int(patterns.supports[number]), events
            place = int(patterns.placed.placements[number])
            supports, p_value = contrast.of(number) if contrast else (None, None)
            yield Pattern(*facts, supports, p_value, describe_placement(place), guesses[number])

    def _conventions(self) -> Conventions:
        return self._mined.database.conventions

    def _result(self) -> Result:
        return self._mined

    @property
    def _orders(self) -> OrdersResult:
        return self._mined.with_orders()

    @property
    def _fitted(self) -> ModelResult:
        assert isinstance(self._mined, ModelResult)
        return self._mined

    @cached_property
    def _own_model(self) -> "Model":
        from patterngraph.api.hmm_model import Model

        return Model(self._mined.database.names, self._fitted.networks, self._conventions())

    def _model(self) -> "Model":
        return self._own_model

    @cached_property
    def _ids(self) -> list[str]:
        return list(self._orders.concept_ids.astype(str).tolist())

    @cached_property
    def _positions(self) -> dict[str, int]:
        return {id: position for position, id in enumerate(self._ids)}

    @cached_property
    def _successors(self) -> Ragged:
        predecessors = self._orders.lattice.predecessors
        return Ragged.grouped(predecessors.values, predecessors.owners, self.n_concepts)

    @cached_property
    def _records(self) -> Records:
        return Records(self._mined, with_sequences=False, with_generators=False)

    @cached_property
    def _profile(self) -> Matcher:
        result = self._orders
        scanner = Scanner(result.patterns.steps, result.patterns.placements)
        return Matcher(result.database.names, scanner, result.lattice, self.n_sequences)

    @cached_property
    def _timed(self) -> Embedder | None:
        return None if self._mined.database.times is None else Embedder(self._mined.database)

    def _matcher(self) -> tuple[Matcher, list[str]]:
        return self._profile, self._ids

    def _embedder(self) -> Embedder | None:
        return self._timed

    def _all(self) -> list[str]:
        return self._ids

    def _summary(self) -> list[str]:
        return self._orders.summary_ids

    def _rows(self, ids: list[str]) -> list[Row]:
        if unknown := [id for id in ids if id not in self._positions]:
            raise self._no_concept(unknown[0])
        return self._records.rows(np.array([self._positions[id] for id in ids], np.int64))

    def _related(self, id: str, relation: Relation) -> list[str]:
        is_upward = relation in ("predecessors", "ancestors")
        neighbours = self._orders.lattice.predecessors if is_upward else self._successors
        reached = np.zeros(self.n_concepts, bool)
        level = neighbours.row(self._positions[id])
        while len(level):
            reached[level] = True
            if relation in ("predecessors", "successors"):
                break
            beyond = neighbours.take(level).values
            level = np.unique(beyond[~reached[beyond]])
        return [self._ids[position] for position in np.flatnonzero(reached).tolist()]

    def _compatible(self, events: Events, most_specific: bool) -> list[str]:
        found = self._profile.match(Database.of([events]), most_specific, threads=1)
        return [self._ids[position] for position in found.concepts.values.tolist()]

    def _sequences(self, id: str) -> dict[str, Events]:
        result, concept = self._orders, np.array([self._positions[id]])
        return result.database.by_case(result.lattice.sequences(result.patterns, concept).values)

    def _generators(self, id: str) -> list[Events]:
        assert self._orders.generators
        found, concepts = self._orders.generators
        rows = np.flatnonzero(concepts == self._positions[id]).tolist()
        return [decode(found.steps.row(row), self._mined.database.names) for row in rows]

    def _contrasting(self, count: int) -> list[Row]:
        result, is_orders = self._mined, self.kind == "orders"
        assert result.contrast
        supports = self._orders.lattice.supports if is_orders else result.patterns.supports
        best = np.lexsort((-supports, -result.contrast.scores))[:count]
        ids = (self._orders.concept_ids if is_orders else result.pattern_ids)[best].astype(str)
        return [
            {"id": id}
            | {name: row[name] for name in ("support", *CONTRAST_FIELDS)}
            | {"patterns": row["patterns"] if is_orders else [row["pattern"]]}
            | {name: row[name] for name in PREDICATE_FIELDS if name in row}
            for id, row in zip(ids.tolist(), self._records.rows(best), strict=True)
        ]
