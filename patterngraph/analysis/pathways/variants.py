"""The distinct sequences of a log, and exactly how well a partial order explains each.

A case's *facts* are its distinct activities, and each pair (a, b) whose first a precedes its
first b. The first is the one that ends first. A compatible order explains the share of those
facts that it has too.
"""

import numpy as np

from patterngraph.analysis.pathways.diagram import Diagram
from patterngraph.compiled import Array, kernel
from patterngraph.orders.embedding import Embedder
from patterngraph.ragged import Ragged, row_of
from patterngraph.sequences.database import Database
from patterngraph.sequences.steps import ITEM, JOIN
from patterngraph.sequences.weights import merged_weights

MOST_DRAWN = 200  # activities in a diagram. Closing one takes time cubic in their number.


class Variants:
    """Sequence `i` is variant `merged_into[i]`, and each variant stands for `weights` cases."""

    def __init__(self, database: Database) -> None:
        firsts, self.merged_into = database.sequences.distinct()
        self.names, self.sequences = database.names, database.sequences.take(firsts)
        self.steps = self.sequences.steps
        self.code_of = database.code_of
        self.weights = merged_weights(self.merged_into, database.weights)
        self.embedder = Embedder(Database.of_sequences(self.names, self.sequences))
        self.n_facts, seen_in = np.zeros(len(firsts), np.int64), np.full(len(self.names), -1)
        seen_before = np.empty(self.steps.sizes.max(initial=0), np.int64)
        overlaps = self.sequences.all_overlaps()
        _count_facts(self.steps, overlaps, seen_in, seen_before, self.n_facts)

    def __len__(self) -> int:
        return self.steps.n_rows

    def compatible(self, diagram: Diagram, chosen: Array) -> Array:
        """Those of the chosen variants that are."""
        return np.asarray(chosen[self.embedder.embed(*diagram, chosen)[:, -1] >= 0])

    def common(self, diagram: Diagram, chosen: Array) -> Array:
        """How many of the diagram's facts each of some compatible variants has."""
        order = diagram.order(self.code_of)
        firsts = self.firsts(order.activities, chosen)
        common = np.full(len(chosen), len(order), np.int32)
        bounds = self.bounds(firsts, chosen)
        for first, later in zip(firsts, order.before, strict=True):
            common += (first < bounds[later]).sum(axis=0, dtype=np.int32)
        return common

    def closure(self, diagram: Diagram, members: Array) -> Diagram:
        """With all further facts that some compatible variants share."""
        shared = np.flatnonzero(self.tally(members)[0] == self.weights[members].sum())
        drawn = diagram.order(self.code_of).activities
        added = np.setdiff1d(shared, drawn)[: MOST_DRAWN - len(drawn)]
        labels = [*diagram.vertices, *((self.names[activity],) for activity in added.tolist())]
        firsts = self.firsts(np.array([self.code_of[label[0]] for label in labels]), members)
        events = np.vstack([self.landings(diagram, members), firsts[len(diagram.vertices) :]])
        before = self._always_before(firsts, members) & self._always_before(events, members)
        before[: len(diagram.vertices), : len(diagram.vertices)] |= diagram.paths()
        return Diagram.merged(labels, before, events)

    def landings(self, diagram: Diagram, chosen: Array) -> Array:
        """A row for each vertex: its event in the leftmost embedding in each variant."""
        return np.ascontiguousarray(self.embedder.embed(*diagram, chosen).T)

    def firsts(self, activities: Array, chosen: Array) -> Array:
        """A row for each activity: its first event in each variant, or -1."""
        row_of_item = np.full(len(self.names), -1)
        row_of_item[activities] = np.arange(len(activities))
        firsts = np.full((len(activities), len(chosen)), -1, np.int32)
        _find_firsts(self.steps, chosen, row_of_item, firsts)
        return firsts

    def bounds(self, events: Array, chosen: Array) -> Array:
        """For rows of events of the chosen variants: those that precede each are before this."""
        if (overlaps := self.sequences.overlaps) is None:
            return events
        return np.asarray(events - overlaps.values[overlaps.starts[chosen] + events] * (events > 0))

    def tally(self, chosen: Array) -> Array:
        """By activity, two rows: the cases that have it, and its events."""
        tally = np.zeros((2, len(self.names)), np.int64)
        _tally(self.steps, chosen, self.weights, np.full(len(self.names), -1), tally)
        return tally

    def _always_before(self, events: Array, chosen: Array) -> Array:
        bounds = self.bounds(events, chosen)
        return np.array([(row < bounds).all(axis=1) for row in events])


@kernel
def _count_facts(
    steps: Ragged, overlaps: Ragged, seen_in: Array, seen_before: Array, n_facts: Array
) -> None:
    for variant in range(len(n_facts)):
        n_seen = n_earlier = event = 0
        for step in row_of(steps, variant):
            if step < JOIN:
                seen_before[event] = n_seen
                n_earlier = seen_before[event - row_of(overlaps, variant)[event]]
                event += 1
            if seen_in[step & ITEM] != variant:
                seen_in[step & ITEM] = variant
                n_seen += 1
                n_facts[variant] += 1 + n_earlier


@kernel
def _find_firsts(steps: Ragged, chosen: Array, row_of_item: Array, firsts: Array) -> None:
    for column in range(len(chosen)):
        event = -1
        for step in row_of(steps, chosen[column]):
            event += step < JOIN
            row = row_of_item[step & ITEM]
            if row >= 0 and firsts[row, column] < 0:
                firsts[row, column] = event


@kernel
def _tally(steps: Ragged, chosen: Array, weights: Array, seen_in: Array, tally: Array) -> None:
    for variant in chosen:
        for step in row_of(steps, variant):
            item = step & ITEM
            tally[0, item] += weights[variant] * (seen_in[item] != variant)
            tally[1, item] += weights[variant]
            seen_in[item] = variant
