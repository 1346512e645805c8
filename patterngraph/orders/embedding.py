"""The leftmost embedding of a partial order in a sequence, and the times that it takes.

Each vertex, in turn, takes the first event that holds its items and follows the events of all
its parents. The sequence is compatible if and only if every vertex finds an event.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from patterngraph.compiled import Array, kernel
from patterngraph.ragged import Ragged, row_of
from patterngraph.sequences.containment import Scanner
from patterngraph.sequences.database import Database
from patterngraph.sequences.durations import PER_SECOND
from patterngraph.sequences.extents import intersections, members
from patterngraph.sequences.intervals import BOTH
from patterngraph.sequences.notation import Itemset
from patterngraph.sequences.placements import Placed
from patterngraph.sequences.predicates import Predicate
from patterngraph.sequences.steps import contains, encode, event_steps
from patterngraph.sequences.weights import quantile_among, quantiles


class Medians(NamedTuple):
    """In seconds for dates. Untimed data has neither, and only intervals have work."""

    delays: list[float]  # by edge: from the end of one vertex to the start of the other
    work: list[float]  # by vertex: from its start to its end, where both are known


class Embedder:
    """A database, ready for any number of partial orders."""

    def __init__(self, database: Database) -> None:
        self.database = database
        self._itemsets, self._first_event = event_steps(database.steps)

    def satisfying(self, limits: Sequence[Predicate]) -> Array:
        """The positions of the sequences that satisfy all of some predicates."""
        if not limits:
            return np.arange(len(self.database))
        scanner = Scanner(*Placed.of(limits, self.database.code_of))
        extents, merged_into = scanner.extents(self.database.sequences)
        common = members(intersections(extents, Ragged.of([range(len(limits))])))
        return np.flatnonzero(np.isin(merged_into, common.values))

    def embed(
        self, vertices: Sequence[Itemset], edges: Sequence[tuple[int, int]], sequences: Array
    ) -> Array:
        """A row for each sequence: the event of each vertex, or -1 from the first that has none."""
        labels = encode([[items] for items in vertices], self.database.code_of)
        pairs = np.array(edges, np.int64).reshape(-1, 2)
        parents = Ragged.grouped(pairs[:, 1], pairs[:, 0], len(vertices))
        embeddings = np.full((len(sequences), len(vertices)), -1, np.int32)
        sequences = sequences.astype(np.int64)
        _embed(
            self._itemsets,
            self._first_event,
            self.database.bounds,
            sequences,
            labels,
            parents,
            embeddings,
        )
        return embeddings

    def medians(
        self, edges: Sequence[tuple[int, int]], sequences: Array, embeddings: Array
    ) -> Medians:
        """Over the compatible sequences."""
        database, fits = self.database, embeddings[:, -1] >= 0
        if database.times is None or not fits.any():
            return Medians([], [])
        events = embeddings[fits].T + self._first_event[sequences[fits]]
        began, ended = database.began[events], database.times[events]
        per_second = PER_SECOND.get(database.time_unit or "", 1)
        weights = None if database.weights is None else database.weights[sequences[fits]]
        sources, targets = np.array(edges, np.int64).reshape(-1, 2).T
        delays = quantiles(began[targets] - ended[sources], 0.5, weights) / per_second
        if database.intervals is None:
            return Medians(delays.tolist(), [])
        rows = zip((ended - began) / per_second, database.recorded[events] == BOTH, strict=True)
        return Medians(delays.tolist(), [quantile_among(*row, 0.5, weights) for row in rows])


@kernel
def _embed(
    itemsets: Ragged,
    first_event: Array,
    bounds: Array,
    sequences: Array,
    labels: Ragged,
    parents: Ragged,
    embeddings: Array,
) -> None:
    for row in range(len(sequences)):
        start, stop = first_event[sequences[row]], first_event[sequences[row] + 1]
        for vertex in range(embeddings.shape[1]):
            after = start
            for parent in row_of(parents, vertex):
                after = max(after, start + embeddings[row, parent] + 1)
            event, label = after, row_of(labels, vertex)
            while event < stop and (
                bounds[event] < after or not contains(row_of(itemsets, event), label)
            ):
                event += 1
            if event == stop:
                break
            embeddings[row, vertex] = event - start
