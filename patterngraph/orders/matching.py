"""Matching sequences against all the partial orders of a run.

A sequence is compatible with a partial order exactly when it contains each pattern of its intent.
"""

from typing import NamedTuple

import numpy as np

from patterngraph.compiled import ALL, ONE, Array, kernel, lowest
from patterngraph.lattice.pairs import Lattice
from patterngraph.ragged import Ragged, row_of
from patterngraph.sequences.containment import Scanner, holders_by_sequence
from patterngraph.threads import map_spans


class Matched(NamedTuple):
    """A row or a value for each sequence."""

    concepts: Ragged
    counts: Array  # of all compatible concepts, listed or not


def match(
    scanner: Scanner, lattice: Lattice, sequences: Ragged, most_specific: bool, threads: int | None
) -> Matched:
    firsts, group = sequences.distinct()
    order = np.argsort(sequences.sizes[firsts], kind="stable")  # like ones share the most work
    distinct = sequences.take(firsts[order])

    def work(start: int, stop: int, halt: Array) -> tuple[int, Matched]:
        batch = distinct.span(start, min(start + 64, stop))
        compatible, refined = np.zeros((2, len(lattice)), np.uint64)
        counts = np.zeros(batch.n_rows, np.int64)
        _combine(
            scanner.scan(batch), lattice.intents, lattice.predecessors, compatible, refined, counts
        )
        listed = compatible & ~refined if most_specific else compatible
        return start + batch.n_rows, Matched(holders_by_sequence(listed, batch.n_rows), counts)

    parts = map_spans("Matching", distinct.n_rows, work, threads)
    back = np.argsort(order)[group]
    return Matched(
        Ragged.stack([part.concepts for part in parts]).take(back),
        np.concatenate([part.counts for part in parts])[back],
    )


@kernel
def _combine(
    contained: Array,
    intents: Ragged,
    predecessors: Ragged,
    compatible: Array,
    refined: Array,
    counts: Array,
) -> None:
    for concept in range(len(compatible)):
        holders = ALL
        for pattern in row_of(intents, concept):
            holders &= contained[pattern]
            if not holders:
                break
        if holders:
            compatible[concept] = holders
            for predecessor in row_of(predecessors, concept):
                refined[predecessor] |= holders
        while holders:
            counts[lowest(holders)] += 1
            holders &= holders - ONE
