"""Bordat's algorithm: all the concepts of a formal context, from the top down, largest first.

A concept's children are the maximal subsets that one more predicate cuts out of its extent. So the
edges come with the concepts, and at any time all those are known that are at least as frequent as
the next in the queue. Children are told apart by a 64-bit hash of their extents.

Predicates form a forest, each under one that it implies. A concept tests only those that are open
in its first parent (frequent there, but not common), and the branches of any that become common.
"""

import heapq
from typing import NamedTuple

import numpy as np

from patterngraph.compiled import Array, pack, unpack
from patterngraph.lattice.context import MAX_BYTES, Objects
from patterngraph.lattice.growable import GrowableArray, GrowableRows
from patterngraph.lattice.subsets import maximal_subsets, supports_of, supports_within
from patterngraph.mining.filters import kth_highest
from patterngraph.progress import stage
from patterngraph.ragged import Ragged, spans
from patterngraph.resources.threads import thread_count, workers
from patterngraph.sequences.placements import Placed, most_specific
from patterngraph.sequences.subpatterns import find_subpatterns, forest

PIECE = 50_000  # candidates that one thread takes at a time
ROUND = 16  # pieces aimed at between two checks of the budget; twice as many at most


class Cuts(NamedTuple):
    """For each of some concepts, predicates, and how many of its sequences satisfy each."""

    predicates: Ragged
    supports: Array

    def keep(self, wanted: Array) -> Cuts:
        return Cuts(self.predicates.keep(wanted), self.supports[wanted])

    @staticmethod
    def beside(*parts: Cuts) -> Cuts:
        supports = Ragged.beside(*(part.predicates.holding(part.supports) for part in parts))
        return Cuts(Ragged.beside(*(part.predicates for part in parts)), supports.values)


class Examined(NamedTuple):
    concepts: Array
    intents: Ragged
    open: Ragged
    children: Cuts  # several predicates may make one child
    hashes: Array


class Bordat:
    is_stepwise = False  # whether only concepts of equal support may be examined together
    excess: str | None = None  # why `min_support` was raised, if it was

    def __init__(
        self, objects: Objects, predicates: Placed, min_support: int, threads: int | None
    ) -> None:
        self.min_support, self.threads, self.objects = min_support, threads, objects
        self.predicates, self.context = predicates, objects.context(predicates)
        self.n_own = predicates.steps.n_rows  # any later predicates are only selectors
        self.branches, roots = self._forest()
        total = objects.database.total_weight
        # By concept. `rows` is its row in `intents` and `_open`, where row 0 is the top's parent.
        self.supports, self.rows = GrowableArray(np.array([total])), GrowableArray(np.array([0]))
        self._origins = GrowableArray(np.array([0]))  # the row of its first parent
        self._makers = GrowableArray(np.array([-1], np.int32))  # the predicate that cut it out
        self.intents = GrowableRows(Ragged.of([[]]))
        self._open = GrowableRows(Ragged.sized(roots, np.array([len(roots)])))
        self._numbers = {0: 0}  # by hash
        self._queue = [int(pack(-total, 0))]  # a heap of pack(-support, concept)
        self._edges = [np.empty(0, np.int64)]

    def run(self, limit: int, fallback: int) -> Bordat:
        """Find the concepts. Past the `limit`, raise `min_support` to keep to `fallback`."""
        with stage("Finding concepts") as advance, workers(self.threads) as (pool, _):
            while pieces := self._next_pieces():
                for examined in list(pool.map(self._examine, pieces)):
                    self._record(examined)
                    advance(len(examined.concepts))
                self.excess = self.excess or self._excess(limit)
                if self.excess:
                    self._raise_support(fallback)
        return self

    def __len__(self) -> int:
        return int(np.count_nonzero(self._counted >= self.min_support))

    def found(self) -> tuple[Array, Ragged, Ragged]:
        """Supports, intents and predecessors, in the order of discovery. The first is the top."""
        supports = self.supports.array
        kept = np.flatnonzero(supports >= self.min_support)
        children, parents = unpack(np.concatenate(self._edges))
        is_kept = supports[children] >= self.min_support
        children, parents = np.searchsorted(kept, (children[is_kept], parents[is_kept]))
        predecessors = Ragged.grouped(children, parents.astype(np.int32), len(kept)).unique()
        intents = self.intents.rows.take(self.rows.array[kept])
        return supports[kept], intents, predecessors

    def cut(self, extents: Ragged, candidates: Ragged) -> Cuts:
        return Cuts(candidates, supports_within(self.context, extents, candidates))

    def follow(self, extents: Ragged, candidates: Ragged, least: Array) -> Cuts:
        """The frequent candidates, and in turn the branches of those with the `least` support."""
        waves = list[Cuts]()
        while len(candidates.values) or not waves:
            cuts = self.cut(extents, candidates)
            waves.append(cuts.keep(cuts.supports >= self.min_support))
            passed = candidates.keep(cuts.supports >= least[candidates.owners])
            candidates = self.branches.regroup(passed)
        return Cuts.beside(*waves)

    def _forest(self) -> tuple[Ragged, Array]:
        links = find_subpatterns(self.predicates.steps, self.threads)
        each = Ragged.alone(self.n_own)
        supports = supports_of(self.context, each)
        is_implied = self.cut(each, links).supports == supports[links.owners]
        return forest(links.keep(is_implied), supports)

    def _next_pieces(self) -> list[Array]:
        keys, queue = list[int](), self._queue
        least = max(self.min_support, self._next_support if self.is_stepwise else 0)
        too_rare = int(pack(1 - least, 0))
        origins, starts, total = self._origins.array, self._open.rows.starts, 0
        while queue and queue[0] < too_rare and len(keys) < 8192 and total < ROUND * PIECE:
            keys.append(heapq.heappop(queue))
            if len(keys) % 16 == 1:  # neighbours in the queue have about as many candidates
                row = origins[unpack(keys[-1])[1]]
                total += 16 * int(starts[row + 1] - starts[row])
        batch: Array = unpack(np.array(keys, np.int64))[1]
        rows = origins[batch]
        weights = starts[rows + 1] - starts[rows] + 16
        size = min(PIECE, int(weights.sum()) // thread_count(self.threads) + 1000)
        pieces = [batch[start:stop] for start, stop in spans(weights, size)]
        for piece in pieces[2 * ROUND :]:
            self._enqueue(piece)
        return pieces[: 2 * ROUND]

    def _examine(self, concepts: Array) -> Examined:
        (inherited, makers), supports = self._known(concepts), self.supports.array[concepts]
        waiting = self._open.rows.take(self._origins.array[concepts])
        cuts = self.follow(Ragged.beside(inherited, makers), waiting, supports)
        holds = cuts.supports == supports[cuts.predicates.owners]
        common = Ragged.beside(inherited, cuts.predicates.keep(holds))
        still_open = cuts.keep(~holds)
        intents = self._intents(common, makers, supports)
        cuts = self._selectors(concepts, intents, still_open)
        hashes = maximal_subsets(self.context, intents, *cuts)
        children = cuts.keep(hashes != 0)
        return Examined(concepts, intents, still_open.predicates, children, hashes[hashes != 0])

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
        self._edges.append(pack(children, parents))
        firsts = np.flatnonzero(np.diff(np.maximum.accumulate(np.append(before - 1, children))))
        self.supports.add(supports[firsts])
        self.rows.add(np.zeros(len(firsts), np.int64))
        self._origins.add(self.rows.array[parents[firsts]])
        self._makers.add(makers.values[firsts])
        self._enqueue(children[firsts])
        return children

    def _enqueue(self, concepts: Array) -> None:
        for key in pack(-self.supports.array[concepts], concepts).tolist():
            heapq.heappush(self._queue, key)

    @property
    def _next_support(self) -> int:
        return -int(unpack(self._queue[0])[0]) if self._queue else 0

    @property
    def _counted(self) -> Array:
        """The supports of the concepts discovered, but for a top with an empty intent."""
        return self.supports.array[int(len(self.intents.rows.row(1)) == 0) :]

    @property
    def _is_full(self) -> bool:
        size = self._open.rows.values.nbytes + self.intents.rows.values.nbytes
        return bool(size > MAX_BYTES and self._queue)

    def _excess(self, limit: int) -> str | None:
        if len(self._counted) > limit:
            return f"there are more than {limit:,} concepts"
        return "the lattice needs more than 2 GB of memory" if self._is_full else None

    def _raise_support(self, count: int) -> None:
        if len(self) > count:
            self.min_support = kth_highest(self._counted, count + 1) + 1
        if self._is_full:
            self.min_support = max(self.min_support, self._next_support + 1)
