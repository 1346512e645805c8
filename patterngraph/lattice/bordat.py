"""All the concepts of some predicates, from the top down and the largest first, after Bordat.

A concept's children are the maximal subsets that one more predicate cuts out of its extent. So the
edges come with the concepts, and at any time all those are known that are at least as frequent as
the next in the queue. Children are told apart by a 64-bit hash of their extents.

Each predicate hangs under one that it implies. A concept tests only those that its first parent
left open, and the branches of those that turn out to hold for all its sequences.
"""

import heapq
from typing import NamedTuple

import numpy as np

from patterngraph.compiled import Array
from patterngraph.lattice.context import MAX_BYTES, Layout
from patterngraph.lattice.growable import Pile, RowPile
from patterngraph.lattice.subsets import maximal_subsets, supports_of, supports_within
from patterngraph.progress import stage
from patterngraph.ragged import Ragged, spans
from patterngraph.resources.threads import thread_count, workers
from patterngraph.sequences.placements import Placed, most_specific
from patterngraph.sequences.subpatterns import find_subpatterns, forest

PIECE = 50_000  # candidates that one thread takes at a time
ROUND = 16  # pieces between two looks at the budget


class Cuts(NamedTuple):
    """For each of some concepts, predicates, and how many of its sequences satisfy each."""

    predicates: Ragged
    supports: Array

    def keep(self, wanted: Array) -> "Cuts":
        return Cuts(self.predicates.keep(wanted), self.supports[wanted])

    @staticmethod
    def beside(*parts: "Cuts") -> "Cuts":
        supports = Ragged.beside(*(part.predicates.holding(part.supports) for part in parts))
        return Cuts(Ragged.beside(*(part.predicates for part in parts)), supports.values)


class Examined(NamedTuple):
    concepts: Array
    intents: Ragged
    open: Ragged
    children: Cuts  # several predicates may make one child
    hashes: Array


class Found(NamedTuple):
    """Concepts in the order of their discovery. The first has all sequences."""

    supports: Array
    intents: Ragged
    predecessors: Ragged


class Descent:
    is_stepwise = False  # whether only concepts of equal support may be examined together

    def __init__(self, layout: Layout, family: Placed, floor: int, threads: int | None) -> None:
        self.floor, self.threads, self.layout = floor, threads, layout
        self.predicates, self.table = family, layout.holders(family)
        self.n_own = family.steps.n_rows  # any later predicates are only selectors
        self.branches, roots = self._forest()
        total = layout.n_sequences
        # By concept. `rows` says where it is in the piles of rows, whose first is the top's parent.
        self.supports, self.rows = Pile(np.array([total])), Pile(np.array([0]))
        self._origins, self._makers = Pile(np.array([0])), Pile(np.array([-1], np.int32))
        self.intents = RowPile(Ragged.of([[]]))
        self._open = RowPile(Ragged.sized(roots, np.array([len(roots)])))
        self._numbers = {0: 0}  # by hash
        self._queue = [-total << 32]
        self._edges = [np.empty(0, np.int64)]

    def run(self, limit: int, fallback: int) -> str | None:
        """Find the concepts. Past the `limit`, raise `floor` to keep to `fallback`, and say why."""
        excess = None
        with stage("Finding concepts") as advance, workers(self.threads) as (pool, _):
            while pieces := self._next_pieces():
                for examined in list(pool.map(self._examine, pieces)):
                    self._record(examined)
                    advance(len(examined.concepts))
                if excess := excess or self._excess(limit):
                    self._raise_floor(fallback)
        return excess

    def __len__(self) -> int:
        return int(np.count_nonzero(self._counted >= self.floor))

    def found(self) -> Found:
        supports = self.supports.array
        kept = np.flatnonzero(supports >= self.floor)
        edges = np.concatenate(self._edges)
        edges = edges[supports[edges >> 32] >= self.floor]
        children, parents = np.searchsorted(kept, (edges >> 32, edges & 0xFFFFFFFF))
        predecessors = Ragged.grouped(children, parents.astype(np.int32), len(kept)).unique()
        intents = self.intents.rows.take(self.rows.array[kept])
        return Found(supports[kept], intents, predecessors)

    def cut(self, extents: Ragged, candidates: Ragged) -> Cuts:
        return Cuts(candidates, supports_within(self.table, extents, candidates))

    def follow(self, extents: Ragged, candidates: Ragged, least: Array) -> Cuts:
        """The frequent candidates, and in turn the branches of those with the `least` support."""
        waves = list[Cuts]()
        while len(candidates.values) or not waves:
            cuts = self.cut(extents, candidates)
            waves.append(cuts.keep(cuts.supports >= self.floor))
            passed = candidates.keep(cuts.supports >= least[candidates.owners])
            candidates = self.branches.regroup(passed)
        return Cuts.beside(*waves)

    def _forest(self) -> tuple[Ragged, Array]:
        links = find_subpatterns(self.predicates.steps, self.threads)
        each = Ragged.alone(self.n_own)
        supports = supports_of(self.table, each)
        is_implied = self.cut(each, links).supports == supports[links.owners]
        return forest(links.keep(is_implied), supports)

    def _next_pieces(self) -> list[Array]:
        concepts, queue = list[int](), self._queue
        least = max(self.floor, -(queue[0] >> 32) if queue and self.is_stepwise else 0)
        while queue and len(concepts) < 8192 and -(queue[0] >> 32) >= least:
            concepts.append(heapq.heappop(queue) & 0xFFFFFFFF)
        batch = np.array(concepts, np.int64)
        rows, starts = self._origins.array[batch], self._open.rows.starts
        weights = starts[rows + 1] - starts[rows] + 16
        size = min(PIECE, int(weights.sum()) // thread_count(self.threads) + 1000)
        pieces = [batch[start:stop] for start, stop in spans(weights, size)]
        for piece in pieces[ROUND:]:
            self._enqueue(piece)
        return pieces[:ROUND]

    def _examine(self, concepts: Array) -> Examined:
        (inherited, makers), supports = self._known(concepts), self.supports.array[concepts]
        waiting = self._open.rows.take(self._origins.array[concepts])
        cuts = self.follow(Ragged.beside(inherited, makers), waiting, supports)
        holds = cuts.supports == supports[cuts.predicates.owners]
        common = Ragged.beside(inherited, cuts.predicates.keep(holds))
        still_open = cuts.keep(~holds)
        intents = self._intents(common, makers, supports)
        cuts = self._selectors(concepts, intents, still_open)
        hashes = maximal_subsets(self.table, intents, *cuts)
        return Examined(
            concepts, intents, still_open.predicates, cuts.keep(hashes != 0), hashes[hashes != 0]
        )

    def _known(self, concepts: Array) -> tuple[Ragged, Ragged]:
        """What defines each extent: a parent's predicates, and one that cut it out of that."""
        makers = Ragged.alone(len(concepts)).holding(self._makers.array[concepts])
        inherited = self.intents.rows.take(self._origins.array[concepts])
        return inherited, makers.keep(makers.values >= 0)

    def _intents(self, common: Ragged, makers: Ragged, supports: Array) -> Ragged:
        return most_specific(self.predicates, common, self.n_own)

    def _selectors(self, concepts: Array, intents: Ragged, still_open: Cuts) -> Cuts:
        """The frequent proper subsets to choose the children from."""
        return still_open

    def _record(self, examined: Examined) -> Array:
        """Returns the child that each of the cuts makes."""
        concepts, (makers, supports) = examined.concepts, examined.children
        self.rows.array[concepts] = self.intents.rows.n_rows + np.arange(len(concepts))
        self.intents.add(examined.intents)
        self._open.add(examined.open)
        numbers, parents, before = self._numbers, concepts[makers.owners], len(self._numbers)
        hashes = examined.hashes.tolist()
        children = np.array([numbers.setdefault(code, len(numbers)) for code in hashes], np.int64)
        self._edges.append(children << 32 | parents)
        firsts = np.flatnonzero(np.diff(np.maximum.accumulate(np.append(before - 1, children))))
        self.supports.add(supports[firsts])
        self.rows.add(np.zeros(len(firsts), np.int64))
        self._origins.add(self.rows.array[parents[firsts]])
        self._makers.add(makers.values[firsts])
        self._enqueue(children[firsts])
        return children

    def _enqueue(self, concepts: Array) -> None:
        for key in (-self.supports.array[concepts] << 32 | concepts).tolist():
            heapq.heappush(self._queue, key)

    @property
    def _counted(self) -> Array:
        """The supports of the concepts discovered, but for a top with nothing to say."""
        return self.supports.array[int(len(self.intents.rows.row(1)) == 0) :]

    @property
    def _is_full(self) -> bool:
        size = self._open.rows.values.nbytes + self.intents.rows.values.nbytes
        return bool(size > MAX_BYTES and self._queue)

    def _excess(self, limit: int) -> str | None:
        if len(self._counted) > limit:
            return f"there are more than {limit:,} concepts"
        return "the lattice needs more than 2 GB of memory" if self._is_full else None

    def _raise_floor(self, count: int) -> None:
        if len(self) > count:
            self.floor = int(np.partition(self._counted, -count - 1)[-count - 1]) + 1
        if self._is_full:
            self.floor = max(self.floor, 1 - (self._queue[0] >> 32))
