"""A result as records: one for each concept, or for each pattern where there are no concepts.

Records are rendered as lines of JSON in bulk. Whatever needs Python values parses those.
"""

import json
from collections.abc import Iterable, Iterator
from functools import cached_property
from typing import Any

import numpy as np

from patterngraph.compiled import Array, unpack
from patterngraph.export.fields import FIELDS, fields_with, traits_of
from patterngraph.pipeline.result import ModelResult, OrdersResult, Result
from patterngraph.progress import stage
from patterngraph.ragged import Ragged, spans
from patterngraph.sequences.contrast import Contrast
from patterngraph.sequences.predicates import describe_placement
from patterngraph.sequences.texts import (
    beside,
    fixed,
    item_forms,
    listed,
    numbers,
    pattern_texts,
    texts,
)

CHUNK = 100_000  # pieces of text rendered at once


class Records:
    def __init__(
        self, result: Result, with_sequences: bool | None, with_generators: bool = True
    ) -> None:
        """By default, concepts list their sequences and patterns do not."""
        self._result, patterns = result, result.patterns
        names = _quoted(result.database.names)
        self._forms = item_forms(names, "[{}]", first="[{}", inner="{}", last="{}]")
        self.classes = result.contrast.classes if result.contrast else []
        traits = traits_of(result.job.kind, patterns.placements is not None, bool(self.classes))
        sizes, supports = patterns.steps.sizes, patterns.supports
        if isinstance(result, OrdersResult):
            with_sequences = with_sequences is not False
            sizes, supports = result.lattice.intents.totals(sizes), result.lattice.supports
            if with_generators and result.generators:
                traits.add("generators")
        self.pieces, self._supports = sizes + len(self.classes), supports
        if with_sequences:
            traits.add("sequences")
            self.pieces += np.minimum(supports, len(result.database))
        self.fields = fields_with(traits)

    def __iter__(self) -> Iterator[dict[str, Any]]:
        with stage("Writing", len(self.pieces)) as advance:
            for start, stop in spans(self.pieces, CHUNK):
                yield from self.rows(np.arange(start, stop))
                advance(stop - start)

    def rows(self, chosen: Array) -> list[dict[str, Any]]:
        return list(map(json.loads, self.lines(chosen).values.tobytes().splitlines()))

    def lines(self, chosen: Array) -> Ragged:
        columns: list[Ragged | str] = []
        between = "{"
        for name in self.fields:
            field = FIELDS[name]
            opening, closing = "{}" if field.type is dict else "[]" if field.depth else ("", "")
            columns += f'{between}"{name}": {opening}', self._values(name, chosen)
            between = f"{closing}, "
        return beside(*columns, between.removesuffix(", ") + "}\n")

    def _values(self, name: str, chosen: Array) -> Ragged:
        """A field's JSON for each record, without the outermost brackets."""
        result, patterns = self._result, self._result.patterns
        if result.contrast and FIELDS[name].trait == "classes":
            return self._of_contrast(result.contrast, name, chosen)
        match name, result:
            case "support", _:
                return numbers(self._supports[chosen])
            case "pattern", _:
                return pattern_texts(patterns.steps.take(chosen), self._forms, ", ")
            case "probability", ModelResult(probabilities=probabilities):
                return numbers(probabilities[chosen])
            case "maximal", ModelResult(is_maximal=is_maximal):
                return _truths(is_maximal[chosen])
            case "sequences", OrdersResult(lattice=lattice):
                return listed(self._cases, lattice.sequences(patterns, chosen), ", ")
            case "sequences", _:
                return listed(self._cases, patterns.sequences(patterns.extents.take(chosen)), ", ")
        return self._of_concepts(result.with_orders(), name, chosen)

    def _of_concepts(self, result: OrdersResult, name: str, chosen: Array) -> Ragged:
        lattice, patterns = result.lattice, result.patterns
        match name:
            case "id":
                return self._ids.take(chosen)
            case "valid_pair":
                return _truths(lattice.is_valid[chosen])
            case "predecessors":
                return listed(self._ids, lattice.predecessors.take(chosen), ", ")
            case "patterns":
                return self._patterns(patterns.steps, lattice.parts(chosen)[0])
            case "selectors":
                return self._patterns(patterns.steps, lattice.parts(chosen)[1])
            case "placements":
                both = Ragged.beside(*lattice.parts(chosen))
                placements = patterns.placed.placements[both.values]
                each = numbers(placements, lambda placement: f'"{describe_placement(placement)}"')
                return listed(each, both.numbered(), ", ")
            case "vertices":
                return listed(self._labels, result.orders.vertices.take(chosen), ", ")
            case "edges":
                edges = result.orders.edges.take(chosen)
                pairs = numbers(edges.values, lambda edge: str(list(unpack(edge))))
                return listed(pairs, edges.numbered(), ", ")
        assert name == "generators"
        steps, by_concept = self._generators
        return self._patterns(steps, by_concept.take(chosen))

    def _of_contrast(self, contrast: Contrast, name: str, chosen: Array) -> Ragged:
        names, width = texts(_quoted(self.classes)), len(self.classes)
        if name == "class":
            return names.take(contrast.favoured[chosen])
        if name == "p_value":
            return numbers(contrast.p_values[chosen])
        counts = numbers(contrast.supports[chosen].ravel())
        pairs = beside(names.take(np.tile(np.arange(width), len(chosen))), ": ", counts)
        return listed(
            pairs, Ragged(np.arange(pairs.n_rows), np.arange(len(chosen) + 1) * width), ", "
        )

    def _patterns(self, steps: Ragged, rows: Ragged) -> Ragged:
        """Each row as the patterns that it names."""
        each = beside("[", pattern_texts(steps.take(rows.values), self._forms, ", "), "]")
        return listed(each, rows.numbered(), ", ")

    @cached_property
    def _cases(self) -> Ragged:
        return texts(_quoted(self._result.database.cases))

    @cached_property
    def _ids(self) -> Ragged:
        return beside('"', fixed(self._result.with_orders().concept_ids), '"')

    @cached_property
    def _labels(self) -> Ragged:
        return pattern_texts(self._result.with_orders().orders.itemsets, self._forms, ", ")

    @cached_property
    def _generators(self) -> tuple[Ragged, Ragged]:
        """Their steps, and the generators of each concept."""
        result = self._result.with_orders()
        assert result.generators
        found, concepts = result.generators
        return found.steps, Ragged.grouped(concepts, np.arange(len(found)), len(result.lattice))


def _truths(values: Array) -> Ragged:
    return texts(["false", "true"]).take(values)


def _quoted(names: Iterable[str]) -> list[str]:
    """JSON strings, with no character in them that some readers take for the end of a line."""
    return [json.dumps(name, ensure_ascii=not name.isprintable()) for name in names]
