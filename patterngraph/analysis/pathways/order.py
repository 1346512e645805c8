"""A partial order in which no activity has two vertices.

Its *facts* are its activities, and each pair (a, b) with a path from a to b.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from patterngraph.compiled import Array


@dataclass(frozen=True, eq=False)
class Order:
    """`before[i, j]` says that a path leads from vertex `i` to vertex `j`, so then `i < j`.

    >>> order = Order.of(np.array([7, 8, 9]), np.array([[0, 1, 0], [0, 0, 0], [0, 1, 0]], bool))
    >>> order.activities.tolist(), order.edges, order.n_facts
    ([7, 9, 8], [(0, 2), (1, 2)], 5)
    """

    activities: Array  # item codes
    before: Array

    @staticmethod
    def of(activities: Array, before: Array) -> Order:
        """From vertices in any order. Equal partial orders come out the same."""
        ranked = np.lexsort((activities, before.sum(axis=0)))
        return Order(activities[ranked].astype(np.int64), before[ranked].take(ranked, axis=1))

    def __len__(self) -> int:
        return len(self.activities)

    def __hash__(self) -> int:
        return hash(self.key)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Order) and self.key == other.key

    @cached_property
    def key(self) -> bytes:
        return self.activities.tobytes() + self.before.tobytes()

    @cached_property
    def vertex_of(self) -> dict[int, int]:
        return {activity: vertex for vertex, activity in enumerate(self.activities.tolist())}

    @cached_property
    def n_facts(self) -> int:
        return len(self) + int(np.count_nonzero(self.before))

    @cached_property
    def edges(self) -> list[tuple[int, int]]:
        """Its transitive reduction."""
        paths = self.before.astype(np.float32)
        return [(a, b) for a, b in np.argwhere(self.before & (paths @ paths == 0)).tolist()]

    def without(self, vertex: int) -> Order:
        return self.among(np.delete(self.activities, vertex).tolist())

    def among(self, activities: list[int]) -> Order:
        """Only those of its activities."""
        return Order.of(np.array(activities, np.int64), self.paths_among(activities))

    def paths_among(self, activities: list[int]) -> Array:
        """Like `before`, for some of its activities in the given order."""
        vertices = np.array([self.vertex_of[activity] for activity in activities], np.int64)
        return self.before[vertices].take(vertices, axis=1)

    def with_pair(self, earlier: int, later: int, is_ordered: bool) -> Order:
        """One fact more or less. What is left must be transitive."""
        before = self.before.copy()
        before[earlier, later] = is_ordered
        return Order.of(self.activities, before)

    def shared_with(self, other: Order) -> list[int]:
        """The activities that both have."""
        return [activity for activity in self.vertex_of if activity in other.vertex_of]

    def meet(self, other: Order) -> Order:
        """The facts that both have."""
        shared = self.shared_with(other)
        before = self.paths_among(shared) & other.paths_among(shared)
        return Order.of(np.array(shared, np.int64), before)
