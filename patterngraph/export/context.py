"""A formal context in Burmeister's format: sequences are rows, and patterns are columns."""

from typing import BinaryIO

import numpy as np

from patterngraph.compiled import Array
from patterngraph.export.chunks import write_lines
from patterngraph.pipeline.result import Result
from patterngraph.progress import warn
from patterngraph.ragged import Ragged
from patterngraph.sequences.extents import as_bits, intersections
from patterngraph.sequences.notation import visible


def write_cxt(result: Result, file: BinaryIO, with_sequences: bool | None) -> None:
    if result.database.weights is not None:
        warn("This format has no weights, so each sequence counts once in it.")
    patterns, columns = result.patterns, _columns(result)
    written = [*map(str, patterns.placed.decode(result.database.names))]
    # The brackets keep a pattern's name apart from a case's, which readers insist on.
    names = [f"<{' & '.join(written[each] for each in row)}>" for row in columns.lists()]
    head = ["B", "", len(result.database), len(names), "", *map(visible, result.database.cases)]
    file.write("".join(f"{line}\n" for line in [*head, *names]).encode())
    extents = intersections(patterns.extents, columns)
    by_byte = np.ascontiguousarray(as_bits(extents, len(result.database)).view(np.uint8).T)

    def render(sequences: Array) -> Ragged:
        numbers = patterns.merged_into[sequences]
        has = by_byte[numbers >> 3] >> (numbers[:, None] & 7).astype(np.uint8) & 1
        crosses = np.frombuffer(b".X", np.uint8)[has].ravel()
        return Ragged.sized(crosses, np.full(len(sequences), len(names))).ended(ord("\n"))

    write_lines(
        file, np.full(len(result.database), len(names) // 8 + 1), render, result.job.threads
    )


def _columns(result: Result) -> Ragged:
    """The patterns, unless a strategy chose among the concepts that they give.

    Then it is the concepts that are no intersection of others, which give the same lattice.
    """
    if result.job.exploration is None or result.job.exploration.is_whole:
        return Ragged.alone(len(result.patterns))
    lattice = result.with_orders().lattice
    return lattice.intents.take(np.flatnonzero(lattice.predecessors.sizes <= 1))
