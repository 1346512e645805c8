"""One closed partial order, as a value."""

from dataclasses import dataclass

from patterngraph.export.terminal import draw
from patterngraph.sequences.notation import Itemset, write


@dataclass(frozen=True)
class PartialOrder:
    """A transitively reduced DAG. Every edge leads from a vertex to a later one in `vertices`.

    >>> print(PartialOrder((("a",), ("b", "c")), ((0, 1),)))
    ●  a
    ●  (b c)
    """

    vertices: tuple[Itemset, ...]
    edges: tuple[tuple[int, int], ...]

    def __str__(self) -> str:
        return draw([write([itemset]) for itemset in self.vertices], self.edges)
