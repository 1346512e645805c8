"""The backend of a run that was mined in this process, and needs no database."""

from collections.abc import Iterator
from functools import cached_property
from typing import Any

import numpy as np

from patterngraph.analysis.figures import Division
from patterngraph.api.backend import Relation, RunProperties
from patterngraph.api.queries import fetchable
from patterngraph.export.records import Records
from patterngraph.options.job import USUAL_PATHWAYS
from patterngraph.orders.embedding import Embedder
from patterngraph.orders.matching import Matcher
from patterngraph.pipeline.result import ModelResult, OrdersResult, Result, WithLattice
from patterngraph.ragged import Ragged
from patterngraph.sequences.containment import Scanner
from patterngraph.sequences.conventions import Conventions
from patterngraph.sequences.database import Database
from patterngraph.sequences.notation import Events
from patterngraph.sequences.predicates import describe_placement
from patterngraph.sequences.steps import decode
from patterngraph.tables import Row
lazy from patterngraph.analysis.deviations.profile import Profile
lazy from patterngraph.analysis.pathways.dividing import divide
lazy from patterngraph.api.hmm_model import Model


class MemoryBackend:
    def __init__(self, name: str, result: Result) -> None:
        self._result, self._database = result, result.database
        self.properties = RunProperties(
            name=name,
            kind=result.job.kind,
            min_support=result.min_support,
            n_sequences=result.database.total_weight,
            n_patterns=len(result.patterns),
            n_concepts=len(result.lattice) if isinstance(result, OrdersResult) else 0,
            options=result.job.stored_options(),
            classes=result.database.classes,
            has_predicates=result.patterns.placements is not None,
        )

    def patterns(self) -> Iterator[Row]:
        result, patterns = self._result, self._result.patterns
        for number in np.argsort(-patterns.supports, kind="stable").tolist():
            row: Row = {
                "id": result.pattern_ids[number].decode(),
                "support": int(patterns.supports[number]),
                "pattern": decode(patterns.steps.row(number), self._database.names),
                "placement": describe_placement(int(patterns.placed.placements[number])),
            }
            if result.pattern_contrast:
                row["class_supports"], row["p_value"] = result.pattern_contrast.of(number)
            if isinstance(result, ModelResult):
                row["probability"] = float(result.probabilities[number])
            yield row

    def concepts(self, ids: list[str]) -> list[Row]:
        if unknown := [id for id in ids if id not in self._positions]:
            raise self.properties.no_concept(unknown[0])
        return self._records.rows(np.array([self._positions[id] for id in ids], np.int64))

    def contrast(self, count: int) -> list[Row]:
        result = self._result
        assert result.contrast
        if isinstance(result, OrdersResult):
            best = np.lexsort((-result.lattice.supports, -result.contrast.scores))[:count]
            return self._records.rows(best)
        best = np.lexsort((-result.patterns.supports, -result.contrast.scores))[:count]
        rows = zip(result.pattern_ids[best].tolist(), self._records.rows(best), strict=True)
        return [row | {"id": id.decode(), "patterns": [row["pattern"]]} for id, row in rows]

    def pathways(self) -> Division:
        return self._pathways

    def all_ids(self) -> list[str]:
        return self._ids

    def summary_ids(self) -> list[str]:
        return self._orders.summary_ids

    def related(self, id: str, relation: Relation) -> list[str]:
        is_upward = relation in ("predecessors", "ancestors")
        neighbours = self._orders.lattice.predecessors if is_upward else self._successors
        reached = np.zeros(len(self._ids), bool)
        level = neighbours.row(self._positions[id])
        while len(level):
            reached[level] = True
            if relation in ("predecessors", "successors"):
                break
            beyond = neighbours.take(level).values
            level = np.unique(beyond[~reached[beyond]])
        return [self._ids[position] for position in np.flatnonzero(reached).tolist()]

    def compatible(self, events: Events, most_specific: bool) -> list[str]:
        found = self._matcher.match(Database.of([events]), most_specific, threads=1)
        return [self._ids[position] for position in found.concepts.values.tolist()]

    def sequences(self, id: str) -> dict[str, Events]:
        result, concept = self._orders, np.array([self._positions[id]])
        return self._database.by_case(result.lattice.sequences(result.patterns, concept).values)

    def generators(self, id: str) -> list[Events]:
        assert self._orders.generators
        found, concepts = self._orders.generators
        rows = np.flatnonzero(concepts == self._positions[id]).tolist()
        return [decode(found.steps.row(row), self._database.names) for row in rows]

    def known_items(self, items: list[str]) -> set[str]:
        return self._database.code_of.keys() & items

    def fetchable(self, source: Any) -> Any:
        return fetchable(source)

    def conventions(self) -> Conventions:
        return self._database.conventions

    def database(self) -> Database:
        return self._database

    def result(self) -> Result:
        return self._result

    def lattice(self) -> WithLattice:
        result = self.result().with_orders()
        return WithLattice(result, result.lattice, result.concept_ids)

    def model(self) -> Model:
        return self._model

    def profile(self) -> Profile:
        return self._profile

    def matcher(self) -> tuple[Matcher, list[str]]:
        return self._matcher, self._ids

    def embedder(self) -> Embedder | None:
        return self._embedder

    @property
    def _orders(self) -> OrdersResult:
        return self._result.with_orders()

    @cached_property
    def _pathways(self) -> Division:

        return divide(self._database, USUAL_PATHWAYS)

    @cached_property
    def _ids(self) -> list[str]:
        return list(self._orders.concept_ids.astype(str).tolist())

    @cached_property
    def _positions(self) -> dict[str, int]:
        return {id: position for position, id in enumerate(self._ids)}

    @cached_property
    def _successors(self) -> Ragged:
        predecessors = self._orders.lattice.predecessors
        return Ragged.grouped(predecessors.values, predecessors.owners, len(self._ids))

    @cached_property
    def _records(self) -> Records:
        return Records(self._result, with_sequences=False, with_generators=False)

    @cached_property
    def _model(self) -> Model:

        assert isinstance(self._result, ModelResult)
        return Model(
            self._database.names,
            self._result.networks,
            self.conventions(),
            self._result.job.shaping,
        )

    @cached_property
    def _profile(self) -> Profile:
        return Profile(self._database)

    @cached_property
    def _matcher(self) -> Matcher:
        patterns, lattice = self._orders.patterns, self._orders.lattice
        scanner = Scanner(patterns.steps, patterns.placements)
        return Matcher(self._database.names, scanner, lattice, self._database.total_weight)

    @cached_property
    def _embedder(self) -> Embedder | None:
        return None if self._database.times is None else Embedder(self._database)
