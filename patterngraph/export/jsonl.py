"""JSON Lines: a concept a line, or a pattern a line where there are no concepts."""

import json
from collections.abc import Iterable
from typing import BinaryIO

import numpy as np

from patterngraph.compiled import Array
from patterngraph.export.chunks import write_lines
from patterngraph.ragged import Ragged
from patterngraph.result import OrdersResult, Result
from patterngraph.sequences.texts import beside, fixed, listed, numbers, spelled, spelling, texts


def write(result: Result, file: BinaryIO, with_sequences: bool | None) -> None:
    if isinstance(result, OrdersResult):
        _write_concepts(result, file, with_sequences is not False)
    else:
        _write_patterns(result, file, bool(with_sequences))


def _quoted(names: Iterable[str]) -> list[str]:
    """JSON strings, with no character in them that some readers take for the end of a line."""
    return [json.dumps(name, ensure_ascii=not name.isprintable()) for name in names]


def _itemsets(result: Result) -> Ragged:
    return spelling(_quoted(result.database.names), "[{}]", first="[{}", inner="{}", last="{}]")


def _sequences(result: Result, cases: Ragged | None, patterns: Array) -> list[Ragged | str]:
    if cases is None:
        return []
    return [', "sequences": [', listed(cases, result.patterns.sequences(patterns), ", "), "]"]


def _write_patterns(result: Result, file: BinaryIO, with_sequences: bool) -> None:
    patterns, table = result.patterns, _itemsets(result)
    cases = texts(_quoted(result.database.cases)) if with_sequences else None

    def render(start: int, stop: int) -> Ragged:
        return beside(
            *('{"pattern": [', spelled(patterns.steps.span(start, stop), table, ", ")),
            *('], "support": ', numbers(patterns.supports[start:stop])),
            *_sequences(result, cases, np.arange(start, stop)),
            "}\n",
        )

    pieces = patterns.steps.sizes + patterns.supports * with_sequences
    write_lines(file, pieces, render, result.job.threads)


def _write_concepts(result: OrdersResult, file: BinaryIO, with_sequences: bool) -> None:
    lattice, orders, steps = result.lattice, result.orders, result.patterns.steps
    table, ids = _itemsets(result), beside('"', fixed(result.concept_ids), '"')
    labels = spelled(orders.itemsets, table, ", ")
    cases = texts(_quoted(result.database.cases)) if with_sequences else None

    def render(start: int, stop: int) -> Ragged:
        intents, edges = lattice.intents.span(start, stop), orders.edges.span(start, stop)
        patterns = beside("[", spelled(steps.take(intents.values), table, ", "), "]")
        pairs = numbers(edges.values, lambda edge: f"[{edge >> 32}, {edge & 0xFFFFFFFF}]")
        return beside(
            *('{"id": ', ids.span(start, stop)),
            *(', "support": ', numbers(lattice.supports[start:stop]), ', "valid_pair": true'),
            *_sequences(result, cases, lattice.witnesses[start:stop]),
            *(', "predecessors": [', listed(ids, lattice.predecessors.span(start, stop), ", ")),
            *('], "patterns": [', listed(patterns, intents.numbered(), ", ")),
            *('], "vertices": [', listed(labels, orders.vertices.span(start, stop), ", ")),
            *('], "edges": [', listed(pairs, edges.numbered(), ", "), "]}\n"),
        )

    pieces = lattice.intents.totals(steps.sizes) + lattice.supports * with_sequences
    write_lines(file, pieces, render, result.job.threads)
