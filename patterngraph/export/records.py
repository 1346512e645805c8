"""A result as records: one for each concept, or for each pattern where there are no concepts.

Records are rendered as lines of JSON in bulk. Whatever needs Python values parses those.
"""

import json
from collections.abc import Callable, Iterable, Iterator
from typing import Any

import numpy as np

from patterngraph.compiled import Array
from patterngraph.pipeline.result import ModelResult, OrdersResult, Result
from patterngraph.progress import stage
from patterngraph.ragged import Ragged, spans
from patterngraph.sequences.predicates import describe_placement
from patterngraph.sequences.texts import beside, fixed, listed, numbers, spelled, spelling, texts
from patterngraph.tables import CONTRAST_FIELDS, PREDICATE_FIELDS

CHUNK = 100_000  # pieces of text rendered at once


class Records:
    def __init__(
        self, result: Result, with_sequences: bool | None, with_generators: bool = True
    ) -> None:
        """By default, concepts list their sequences and patterns do not."""
        self._result, patterns = result, result.patterns
        names = _quoted(result.database.names)
        self._spelling = spelling(names, "[{}]", first="[{}", inner="{}", last="{}]")
        if isinstance(result, OrdersResult):
            with_sequences = with_sequences is not False
            self._ids = beside('"', fixed(result.concept_ids), '"')
            self._labels = spelled(result.orders.itemsets, self._spelling, ", ")
            sizes = result.lattice.intents.totals(patterns.steps.sizes)
            self.pieces = sizes + result.lattice.supports * with_sequences
            self.fields = ["id", "support", "valid_pair", "sequences", "predecessors"]
            self.fields += ["patterns", "vertices", "edges"]
            self.fields += PREDICATE_FIELDS * (patterns.placements is not None)
        else:
            self.pieces = patterns.steps.sizes + patterns.supports * bool(with_sequences)
            guesses = ["probability", "maximal"] * isinstance(result, ModelResult)
            self.fields = ["pattern", "support", *guesses, "sequences"]
        self._cases = texts(_quoted(result.database.cases)) if with_sequences else None
        if not with_sequences:
            self.fields.remove("sequences")
        self._generators = None
        if with_generators and isinstance(result, OrdersResult) and result.generators:
            found, concepts = result.generators
            self._generators = (
                found.steps,
                Ragged.grouped(concepts, np.arange(len(found)), len(result.lattice)),
            )
            self.fields.append("generators")
        self.classes = result.contrast.classes if result.contrast else []
        if self.classes:
            self.pieces = self.pieces + len(self.classes)
            self.fields += CONTRAST_FIELDS

    def __iter__(self) -> Iterator[dict[str, Any]]:
        with stage("Writing", len(self.pieces)) as advance:
            for start, stop in spans(self.pieces, CHUNK):
                yield from self.rows(np.arange(start, stop))
                advance(stop - start)

    def rows(self, chosen: Array) -> list[dict[str, Any]]:
        return list(map(json.loads, self.lines(chosen).values.tobytes().splitlines()))

    def lines(self, chosen: Array) -> Ragged:
        result = self._result
        if not isinstance(result, OrdersResult):
            steps = result.patterns.steps.take(chosen)
            return beside(
                *('{"pattern": [', spelled(steps, self._spelling, ", ")),
                *('], "support": ', numbers(result.patterns.supports[chosen])),
                *self._guesses(chosen),
                *self._sequences(lambda: result.patterns.extents.take(chosen)),
                *(*self._contrast(chosen), "}\n"),
            )
        lattice, orders = result.lattice, result.orders
        (described, selectors), edges = lattice.parts(chosen), orders.edges.take(chosen)
        pairs = numbers(edges.values, lambda edge: f"[{edge >> 32}, {edge & 0xFFFFFFFF}]")
        return beside(
            *('{"id": ', self._ids.take(chosen)),
            *(', "support": ', numbers(lattice.supports[chosen])),
            *(', "valid_pair": ', _truths(lattice.is_valid[chosen])),
            *self._sequences(lambda: lattice.extents(result.patterns, chosen)),
            *(', "predecessors": [', listed(self._ids, lattice.predecessors.take(chosen), ", ")),
            *('], "patterns": [', self._lists(result.patterns.steps, described)),
            *('], "vertices": [', listed(self._labels, orders.vertices.take(chosen), ", ")),
            *('], "edges": [', listed(pairs, edges.numbered(), ", "), "]"),
            *self._predicates(described, selectors),
            *(*self._generators_of(chosen), *self._contrast(chosen), "}\n"),
        )

    def _guesses(self, chosen: Array) -> list[Ragged | str]:
        if not isinstance(result := self._result, ModelResult):
            return []
        figures = numbers(result.probabilities[chosen]), _truths(result.is_maximal[chosen])
        return [', "probability": ', figures[0], ', "maximal": ', figures[1]]

    def _lists(self, steps: Ragged, rows: Ragged) -> Ragged:
        """Each row as the patterns that it names."""
        each = beside("[", spelled(steps.take(rows.values), self._spelling, ", "), "]")
        return listed(each, rows.numbered(), ", ")

    def _predicates(self, described: Ragged, selectors: Ragged) -> list[Ragged | str]:
        patterns = self._result.patterns
        if patterns.placements is None:
            return []
        both = Ragged.beside(described, selectors)
        places = numbers(
            patterns.placements[both.values], lambda place: f'"{describe_placement(place)}"'
        )
        return [
            *(', "selectors": [', self._lists(patterns.steps, selectors)),
            *('], "placements": [', listed(places, both.numbered(), ", "), "]"),
        ]

    def _generators_of(self, concepts: Array) -> list[Ragged | str]:
        if self._generators is None:
            return []
        steps, theirs = self._generators
        return [', "generators": [', self._lists(steps, theirs.take(concepts)), "]"]

    def _contrast(self, chosen: Array) -> list[Ragged | str]:
        if (contrast := self._result.contrast) is None:
            return []
        names, width = texts(_quoted(self.classes)), len(self.classes)
        counts = numbers(contrast.supports[chosen].ravel())
        pairs = beside(names.take(np.tile(np.arange(width), len(chosen))), ": ", counts)
        rows = Ragged(np.arange(pairs.n_rows), np.arange(len(chosen) + 1) * width)
        return [
            *(', "class_supports": {', listed(pairs, rows, ", ")),
            *('}, "class": ', names.take(contrast.favoured[chosen])),
            *(', "p_value": ', numbers(contrast.p_values[chosen])),
        ]

    def _sequences(self, extents: Callable[[], Ragged]) -> list[Ragged | str]:
        if self._cases is None:
            return []
        positions = self._result.patterns.sequences(extents())
        return [', "sequences": [', listed(self._cases, positions, ", "), "]"]


def _truths(values: Array) -> Ragged:
    return texts(["false", "true"]).take(values)


def _quoted(names: Iterable[str]) -> list[str]:
    """JSON strings, with no character in them that some readers take for the end of a line."""
    return [json.dumps(name, ensure_ascii=not name.isprintable()) for name in names]
