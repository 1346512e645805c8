"""A result in batches of rows, for the statements of `runs`."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from patterngraph.compiled import Array
from patterngraph.ragged import Ragged, spans
from patterngraph.result import OrdersResult, Result
from patterngraph.sequences.contrast import Contrast
from patterngraph.sequences.ids import hash_sequences, spell_ids
from patterngraph.sequences.notation import write_item
from patterngraph.sequences.patterns import Patterns
from patterngraph.sequences.texts import spelled, spelling, strings
from patterngraph.store.batches import BATCH
from patterngraph.store.datasets import flat_lists

CAPTION = 120  # characters


class Rows:
    """Lists travel and unpack faster than maps."""

    def __init__(self, result: Result) -> None:
        self.result = result
        self.names = np.array(result.database.names, object)
        written = [write_item(name) for name in result.database.names]
        self.spelling = spelling(written, alone="{}", first="({}", inner="{}", last="{})")

    def captions(self, steps: Ragged) -> list[str]:
        whole = strings(spelled(steps, self.spelling, " "))
        return [text if len(text) <= CAPTION else text[: CAPTION - 1] + "…" for text in whole]

    def patterns(self) -> Iterator[list[Any]]:
        result, patterns = self.result, self.result.patterns
        weights = patterns.steps.sizes + 16 + len(result.database.classes)
        for start, stop in spans(weights + patterns.supports * result.job.from_closed, 4 * BATCH):
            rows = np.arange(start, stop)
            columns = (
                *self._described(patterns, result.pattern_ids, start, stop),
                _contrasts(result.pattern_contrast, start, stop),
                range(start, stop),
                patterns.sequences(rows).lists() if result.job.from_closed else [None] * len(rows),
            )
            yield list(zip(*columns, strict=True))

    def generators(self, result: OrdersResult) -> Iterator[list[Any]]:
        assert result.generators
        patterns, concepts = result.generators
        ids = spell_ids("p", hash_sequences(patterns.steps, result.database.names))
        for start, stop in spans(patterns.steps.sizes + 32, 4 * BATCH):
            targets = result.concept_ids[concepts[start:stop]].astype(str).tolist()
            columns = *self._described(patterns, ids, start, stop), range(start, stop), targets
            yield list(zip(*columns, strict=True))

    def _described(self, patterns: Patterns, ids: Array, start: int, stop: int) -> list[Any]:
        steps = patterns.steps.span(start, stop)
        return [
            ids[start:stop].astype(str).tolist(),
            self.captions(steps),
            patterns.supports[start:stop].tolist(),
            *flat_lists(steps, self.names),
        ]

    def concepts(self, result: OrdersResult, tested: Ragged) -> Iterator[list[Any]]:
        lattice, orders = result.lattice, result.orders
        # A check lists itemsets of the alphabet by their numbers from 1, with 0 after each pattern.
        # Neo4j reads a list of small numbers ten times as fast as one with a negative number.
        checks = orders.words.holding(orders.words.values + 1).ended(0)
        for start, stop in spans(2 * orders.vertices.sizes + orders.edges.sizes + 2, BATCH):
            edges, intents = orders.edges.span(start, stop), lattice.intents.span(start, stop)
            captions = self.captions(result.patterns.steps.take(lattice.witnesses[start:stop]))
            others = [f" +{size - 1}" if size > 1 else "" for size in intents.sizes.tolist()]
            supports = lattice.supports[start:stop].tolist()
            columns = (
                result.concept_ids[start:stop].astype(str).tolist(),
                map("{}: {}{}".format, supports, captions, others),
                supports,
                orders.vertices.span(start, stop).lists(),
                edges.holding(edges.values >> 32).lists(),
                edges.holding(edges.values & 0xFFFFFFFF).lists(),
                orders.paths[start:stop].tolist(),
                range(start, stop),
                checks.regroup(tested.span(start, stop)).lists(),
                _contrasts(result.contrast, start, stop),
            )
            yield list(zip(*columns, strict=True))

    def links(self, result: OrdersResult, trunks: Array) -> Iterator[list[Any]]:
        lattice = result.lattice
        ids = result.concept_ids.astype(str).astype(object)
        pattern_ids = result.pattern_ids.astype(str).astype(object)
        for start, stop in spans(lattice.predecessors.sizes + lattice.intents.sizes + 1, BATCH):
            predecessors = lattice.predecessors.span(start, stop)
            intents = lattice.intents.span(start, stop)
            columns = (
                ids[start:stop],
                np.where(trunks[start:stop] < 0, "", ids[trunks[start:stop]]),
                predecessors.holding(ids[predecessors.values]).lists(),
                intents.holding(pattern_ids[intents.values]).lists(),
            )
            yield list(zip(*columns, strict=True))


def _contrasts(contrast: Contrast | None, start: int, stop: int) -> list[Any]:
    if contrast is None:
        return [None] * (stop - start)
    classes = np.array(contrast.classes, object)[contrast.favoured[start:stop]]
    figures = (each[start:stop].tolist() for each in (contrast.scores, contrast.p_values))
    return list(zip(contrast.supports[start:stop].tolist(), classes, *figures, strict=True))
