"""A result in batches of rows, for the statements of `runs`."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from patterngraph.compiled import Array
from patterngraph.pipeline.result import ModelResult, OrdersResult, Result
from patterngraph.ragged import Ragged, spans
from patterngraph.sequences.contrast import Contrast
from patterngraph.sequences.ids import hash_sequences, spell_ids
from patterngraph.sequences.notation import write_item
from patterngraph.sequences.patterns import Patterns
from patterngraph.sequences.predicates import AT_START, mark
from patterngraph.sequences.texts import spelled, spelling, strings
from patterngraph.store.datasets.versions import flat_lists
from patterngraph.store.transactions.batches import BATCH

CAPTION = 120  # characters


class Rows:
    """Lists travel and unpack faster than maps."""

    def __init__(self, result: Result) -> None:
        self.result = result
        self.names = np.array(result.database.names, object)
        written = [write_item(name) for name in result.database.names]
        self.spelling = spelling(written, alone="{}", first="({}", inner="{}", last="{})")

    def captions(self, patterns: Patterns, rows: Array) -> list[str]:
        whole = strings(spelled(patterns.steps.take(rows), self.spelling, " "))
        cut = [text if len(text) <= CAPTION else text[: CAPTION - 1] + "…" for text in whole]
        if patterns.placements is None:
            return cut
        return [*map("{}{}".format, cut, map(mark, patterns.placements[rows].tolist()))]

    def patterns(self) -> Iterator[list[Any]]:
        result, patterns = self.result, self.result.patterns
        weights = patterns.steps.sizes + 16 + len(result.database.classes)
        places = patterns.placed.placements
        nothing = np.array(None)
        for start, stop in spans(weights + patterns.supports * result.job.from_closed, 4 * BATCH):
            columns = (
                *self._described(patterns, result.pattern_ids, start, stop),
                _contrasts(result.pattern_contrast, np.arange(start, stop)),
                range(start, stop),
                patterns.sequences(patterns.extents.span(start, stop)).lists()
                if result.job.from_closed
                else [None] * (stop - start),
                np.where(places[start:stop] > 0, places[start:stop], nothing),
                np.where(places[start:stop] == AT_START, True, nothing),
                _guesses(result, start, stop),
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
            self.captions(patterns, np.arange(start, stop)),
            patterns.supports[start:stop].tolist(),
            *flat_lists(steps, self.names),
        ]

    def concepts(self, result: OrdersResult, tested: Ragged, chosen: Array) -> Iterator[list[Any]]:
        lattice, orders = result.lattice, result.orders
        # A check lists itemsets of the alphabet by their numbers from 1, with 0 after each pattern.
        # Neo4j reads a list of small numbers ten times as fast as one with a negative number.
        checks = orders.words.holding(orders.words.values + 1).ended(0)
        leading = lattice.definitions.values[lattice.definitions.starts[:-1]]
        weights = 2 * orders.vertices.sizes + orders.edges.sizes + 2
        for start, stop in spans(weights[chosen], BATCH):
            rows = chosen[start:stop]
            edges, sizes = orders.edges.take(rows), lattice.intents.take(rows).sizes
            others = [f" +{size - 1}" if size > 1 else "" for size in sizes.tolist()]
            supports = lattice.supports[rows].tolist()
            captions = self.captions(result.patterns, leading[rows])
            columns = (
                result.concept_ids[rows].astype(str).tolist(),
                map("{}: {}{}".format, supports, captions, others),
                supports,
                orders.vertices.take(rows).lists(),
                edges.holding(edges.values >> 32).lists(),
                edges.holding(edges.values & 0xFFFFFFFF).lists(),
                orders.paths[rows].tolist(),
                rows.tolist(),
                checks.regroup(tested.take(rows)).lists(),
                _contrasts(result.contrast, rows),
            )
            yield list(zip(*columns, strict=True))

    def selectors(self, result: OrdersResult) -> Iterator[list[Any]]:
        if result.lattice.selectors is None:
            return
        own = result.lattice.intents.keep(result.lattice.selectors)
        chosen = np.flatnonzero(own.sizes)
        for start, stop in spans(result.lattice.intents.sizes[chosen], BATCH):
            rows = own.take(chosen[start:stop])
            ids = rows.holding(result.pattern_ids[rows.values].astype(str)).lists()
            yield list(
                zip(result.concept_ids[chosen[start:stop]].astype(str).tolist(), ids, strict=True)
            )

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


def _guesses(result: Result, start: int, stop: int) -> list[Any]:
    if not isinstance(result, ModelResult):
        return [None] * (stop - start)
    figures = (each[start:stop].tolist() for each in (result.probabilities, result.is_maximal))
    return list(zip(*figures, strict=True))


def _contrasts(contrast: Contrast | None, rows: Array) -> list[Any]:
    if contrast is None:
        return [None] * len(rows)
    classes = np.array(contrast.classes, object)[contrast.favoured[rows]]
    figures = (each[rows].tolist() for each in (contrast.scores, contrast.p_values))
    return list(zip(contrast.supports[rows].tolist(), classes, *figures, strict=True))
