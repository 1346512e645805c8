"""SPMF's result format: `1 2 -1 3 -1 #SUP: 2`, a pattern a line."""

import re
from collections.abc import Sequence
from dataclasses import replace
from typing import BinaryIO

import numpy as np

from patterngraph.compiled import Array
from patterngraph.errors import InputError
from patterngraph.export.chunks import write_lines
from patterngraph.pipeline.result import Result
from patterngraph.ragged import Ragged
from patterngraph.sequences.database import Database
from patterngraph.sequences.notation import visible
from patterngraph.sequences.steps import join_events, split_events
from patterngraph.sequences.texts import beside, item_forms, listed, numbers, pattern_texts, texts


def write_spmf(result: Result, file: BinaryIO, with_sequences: bool | None) -> None:
    """Items that are not numbers get numbers, and `@ITEM` lines that name them."""
    names, patterns = result.database.names, result.patterns
    if patterns.placements is not None and patterns.placements.any():
        raise InputError("SPMF's format cannot say where a pattern must lie. Write .jsonl.")
    if (
        not all(re.fullmatch("0|[1-9][0-9]{0,17}", name) for name in names)
        or result.database.item_numbers
    ):
        given = result.database.item_numbers or range(1, len(names) + 1)
        legend = sorted(zip(given, names, strict=True))
        file.write(b"@CONVERTED_FROM_TEXT\n")
        file.write("".join(f"@ITEM={number}={visible(name)}\n" for number, name in legend).encode())
        # SPMF wants each itemset in the order of its numbers.
        itemsets, events = split_events(patterns.steps)
        itemsets = itemsets.holding(np.argsort(np.argsort(given))[itemsets.values]).sorted()
        patterns = replace(patterns, steps=join_events(itemsets, events.starts))
        names = tuple(str(number) for number, _ in legend)
    table = _forms(names)
    positions = texts(map(str, range(len(result.database) if with_sequences else 0)))

    def render(chosen: Array) -> Ragged:
        line: list[Ragged | str] = [pattern_texts(patterns.steps.take(chosen), table, " ")]
        line += [" #SUP: ", numbers(patterns.supports[chosen])]
        if with_sequences:
            line += [
                " #SID: ",
                listed(positions, patterns.sequences(patterns.extents.take(chosen)), " "),
            ]
        return beside(*line, "\n")

    pieces = patterns.steps.sizes + np.minimum(patterns.supports, positions.n_rows)
    write_lines(file, pieces, render, result.job.threads)


def write_sequences(database: Database, file: BinaryIO) -> None:
    """SPMF's input format, for a database whose items are numbers."""
    table = _forms(database.names)

    def render(chosen: Array) -> Ragged:
        return beside(pattern_texts(database.steps.take(chosen), table, " "), " -2\n")

    write_lines(file, database.steps.sizes, render, None)


def _forms(names: Sequence[str]) -> Ragged:
    return item_forms(names, alone="{} -1", first="{}", inner="{}", last="{} -1")
