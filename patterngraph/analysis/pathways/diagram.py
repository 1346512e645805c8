"""A pathway's partial order as users see it: with names, and one vertex for what comes together."""

import json
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from patterngraph.analysis.figures import LETTER, Edge
from patterngraph.analysis.pathways.order import Order
from patterngraph.compiled import Array
from patterngraph.sequences.ids import format_ids, hash_texts
from patterngraph.sequences.notation import Itemset, item_order


class Diagram(NamedTuple):
    vertices: tuple[Itemset, ...]
    edges: tuple[Edge, ...]

    @staticmethod
    def of(order: Order, labels: Sequence[Itemset]) -> Diagram:
        """`labels` has the one for each activity of the order."""
        return Diagram(tuple(labels[each] for each in order.activities), tuple(order.edges))

    @staticmethod
    def merged(labels: Sequence[Itemset], before: Array, events: Array) -> Diagram:
        """Labels that land together in every case become one vertex, with the edges of them all.

        `events[i, c]` is where label `i` lands in case `c`, and `before` keeps to that.

        >>> Diagram.merged("cba", np.eye(3, k=-2, dtype=bool), np.array([[1, 2], [1, 2], [0, 0]]))
        Diagram(vertices=(('a',), ('b', 'c')), edges=((0, 1),))
        """
        together: dict[bytes, list[int]] = {}
        for row, where in enumerate(events):
            together.setdefault(where.tobytes(), []).append(row)
        rows_of = {
            tuple(sorted((name for row in rows for name in labels[row]), key=item_order)): rows
            for rows in together.values()
        }
        merged = sorted(rows_of, key=lambda label: item_order(label[0]))
        before = np.array([before[rows_of[label]].any(axis=0) for label in merged])
        before = np.array([before[:, rows_of[label]].any(axis=1) for label in merged]).T
        return Diagram.of(Order.of(np.arange(len(merged)), _transitive(before)), merged)

    @property
    def id(self) -> str:
        return str(format_ids(LETTER, hash_texts([json.dumps(self)]))[0].decode())

    def paths(self) -> Array:
        """Whether a path leads from each vertex to each other."""
        before = np.zeros((len(self.vertices), len(self.vertices)), bool)
        for edge in self.edges:
            before[edge] = True
        return _transitive(before)

    def order(self, code_of: Mapping[str, int]) -> Order:
        """Its facts."""
        owners = [vertex for vertex, label in enumerate(self.vertices) for _ in label]
        activities = np.array([code_of[name] for label in self.vertices for name in label])
        return Order.of(activities, self.paths()[np.ix_(owners, owners)])


def _transitive(before: Array) -> Array:
    """Warshall's algorithm, in place."""
    for between in range(len(before)):
        before[before[:, between]] |= before[between]
    return before
