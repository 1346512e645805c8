"""The leftmost embedding of a partial order in a sequence, and the delays along its edges.

Each vertex, in turn, takes the first event that holds its items and follows the events of all
its parents. The sequence is compatible if and only if every vertex finds an event.
"""

from collections.abc import Sequence

import numpy as np

from patterngraph.compiled import Array, kernel
from patterngraph.ragged import Ragged, row_of
from patterngraph.sequences.containment import Scanner
from patterngraph.sequences.database import Database
from patterngraph.sequences.durations import PER_SECOND
from patterngraph.sequences.extents import intersections, members
from patterngraph.sequences.notation import Itemset
from patterngraph.sequences.placements import Placed
from patterngraph.sequences.predicates import Predicate
from patterngraph.sequences.steps import contains, encode, event_steps
from patterngraph.sequences.weights import quantiles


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
        extents, merged_into = scanner.extents(self.database.steps)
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
        _embed(self._itemsets, self._first_event, sequences, labels, parents, embeddings)
        return embeddings

    def median_delays(
        self, edges: Sequence[tuple[int, int]], sequences: Array, embeddings: Array
    ) -> list[float]:
        """By edge, over the compatible sequences, in seconds for dates. Empty if untimed."""
        fits = embeddings[:, -1] >= 0
        if self.database.times is None or not len(edges) or not fits.any():
            return []
        times = self.database.times[embeddings[fits].T + self._first_event[sequences[fits]]]
        sources, targets = np.array(edges).T
        per_second = PER_SECOND.get(self.database.time_unit or "", 1)
        weights = None if self.database.weights is None else self.database.weights[sequences[fits]]
        medians = quantiles(times[targets] - times[sources], 0.5, weights)
        return list((medians / per_second).tolist())


@kernel
def _embed(
    itemsets: Ragged,
    first_event: Array,
    sequences: Array,
    labels: Ragged,
    parents: Ragged,
    embeddings: Array,
) -> None:
    for row in range(len(sequences)):
        start, stop = first_event[sequences[row]], first_event[sequences[row] + 1]
        for vertex in range(embeddings.shape[1]):
            event = start
            for parent in row_of(parents, vertex):
                event = max(event, start + embeddings[row, parent] + 1)
            while event < stop and not contains(row_of(itemsets, event), row_of(labels, vertex)):
                event += 1
            if event == stop:
                break
            embeddings[row, vertex] = event - start
