"""Matching sequences against all the partial orders of a run, and naming what they most lack.

A sequence is compatible with a partial order exactly when it contains each pattern of its intent.

A sequence that has a concept's predecessor but lacks the concept fails this expectation:

    support(concept) / (support(predecessor) + 1)

If 99 sequences have `a` and 95 have `a b`, one with only `a` fails 95 / 100. The 1 keeps a rule
from being certain, above all a rare one. The set of all sequences counts as a predecessor too.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from patterngraph.compiled import ALL, NONE, ONE, Array, Bits, inlined, kernel, lowest
from patterngraph.lattice.concepts import Lattice
from patterngraph.ragged import Ragged, row_of
from patterngraph.resources.threads import map_spans
from patterngraph.sequences.containment import Scanner, rows_by_sequence
from patterngraph.sequences.database import Database

# For one sequence: the number of its compatible concepts, and the concept with the highest
# expectation that it fails (or -1), with that expectation.
SUMMARY = np.dtype([("count", np.int64), ("missed", np.int64), ("expectation", np.float64)])


class Matched(NamedTuple):
    """A row or a value for each sequence."""

    concepts: Ragged
    summaries: Array


class _Links(NamedTuple):
    supports: Array
    intents: Ragged
    predecessors: Ragged
    n_sequences: int


class Matcher:
    def __init__(
        self, names: Sequence[str], patterns: Scanner, lattice: Lattice, n_sequences: int
    ) -> None:
        self._names, self._scanner = names, patterns
        self._links = _Links(lattice.supports, lattice.intents, lattice.predecessors, n_sequences)

    def match(self, database: Database, most_specific: bool, threads: int | None = None) -> Matched:
        distinct, merged_into = database.in_codes_of(
            self._names, keep_events=self._scanner.placements is not None
        ).deduplicate()

        if not distinct.n_rows:
            return Matched(Ragged.of([]), np.zeros(0, SUMMARY))

        def work(start: int, stop: int, halt: Array) -> tuple[int, tuple[Ragged, Array]]:
            batch = distinct.span(start, min(start + 64, stop))
            compatible, refined = np.zeros((2, len(self._links.supports)), np.uint64)
            summaries = np.zeros(batch.n_rows, SUMMARY)
            summaries["missed"] = -1
            _combine(self._scanner.scan(batch), self._links, compatible, refined, summaries)
            listed = compatible & ~refined if most_specific else compatible
            return start + batch.n_rows, (rows_by_sequence(listed, batch.n_rows), summaries)

        concepts, parts = zip(*map_spans("Matching", distinct.n_rows, work, threads), strict=True)
        return Matched(Ragged.stack(concepts).take(merged_into), np.concatenate(parts)[merged_into])


@kernel
def _combine(
    contained: Array, links: _Links, compatible: Array, refined: Array, summaries: Array
) -> None:
    everyone = ALL >> np.uint64(64 - len(summaries))
    least = 0.0  # the minimum of summaries.expectation: a miss at or below it changes nothing
    for concept in range(len(compatible)):
        having, support = everyone, links.supports[concept]
        for pattern in row_of(links.intents, concept):
            having &= contained[pattern]
            if not having:
                break
        compatible[concept] = having

        lacking = everyone & ~having
        least = _note_miss(summaries, lacking, concept, support / (links.n_sequences + 1), least)
        for predecessor in row_of(links.predecessors, concept):
            refined[predecessor] |= having
            expectation = support / (links.supports[predecessor] + 1)
            failing = lacking & compatible[predecessor]
            least = _note_miss(summaries, failing, concept, expectation, least)
        while having:
            summaries[lowest(having)].count += 1
            having &= having - ONE


@inlined
def _note_miss(
    summaries: Array, failing: Bits, concept: int, expectation: float, least: float
) -> float:
    """Record the concept for the failing sequences whose worst miss it is. Returns `least`."""
    if expectation <= least or failing == NONE:
        return least
    is_raised = False
    while failing:
        summary = summaries[lowest(failing)]
        if expectation > summary.expectation:
            summary.missed, summary.expectation, is_raised = concept, expectation, True
        failing &= failing - ONE
    if is_raised:
        least = expectation
        for summary in summaries:
            least = min(least, summary.expectation)
    return least
