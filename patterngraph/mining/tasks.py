"""Working on a part of the search tree, a slice at a time, and handing parts of it on."""

from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from patterngraph.compiled import Array
from patterngraph.mining.filters import Filters
from patterngraph.mining.kernel import search as engine
from patterngraph.mining.kernel.index import reduce
from patterngraph.mining.kernel.sampling import Sampling
from patterngraph.mining.kernel.search import DONE, NEEDS_ROOM, Found, Goal, Task, search
from patterngraph.mining.kernel.stack import Stack
from patterngraph.ragged import Ragged
from patterngraph.sequences.steps import ITEM, JOIN

SLICE = 5_000_000  # the work between two looks at the other threads and at Ctrl-C
ROOM = 1 << 14  # the most patterns of a slice
EVERYTHING = Task(np.empty(0, np.int32), 0, 2 * JOIN)

_WHOLE = Sampling.sized(0, 0)
_KINDS = {
    "frequent": engine.FREQUENT,
    "generators": engine.GENERATORS,
    "closed": engine.CLOSED,
    "maximal": engine.MAXIMAL,
}


@dataclass(frozen=True)
class Aim:
    kind: str
    min_support: int
    sieve: Filters
    with_extents: bool


class Tree:
    """A search that is ready to run. The same arguments give the same codes in any process."""

    def __init__(self, sequences: Ragged, reach: Array | None, aim: Aim) -> None:
        if aim.kind != "generators" and reach is None:
            sequences = aim.sieve.narrowed(sequences)
        self.aim = aim
        self.index, self.items, self.merged_into = reduce(sequences, aim.min_support, reach)
        self.goal = Goal(_KINDS[aim.kind], aim.min_support, _WHOLE, *aim.sieve.limits(self.items))


class Harvest(NamedTuple):
    """What one slice gave."""

    found: Found  # the patterns that pass the filters, in the input's codes
    passes: Array  # for each that the filters looked at
    growth: int  # the bytes that the next slice will add to the stack
    is_last: bool

    @property
    def n_bytes(self) -> int:
        return int(self.found.patterns.values.nbytes + self.found.extents.values.nbytes)


class Searcher:
    """What one thread works in, from task to task."""

    def __init__(self, tree: Tree) -> None:
        index, count = tree.index, ROOM
        steps = np.empty(16 * count + len(index.cell_item), np.int32)
        words = np.empty(64 * count + len(index.weight) if tree.aim.with_extents else 0, np.uint64)
        self._tree, self._stack, self._is_cramped = tree, Stack.for_index(index), False
        self._room = Found(
            patterns=Ragged(steps, np.zeros(count + 1, np.int64)),
            supports=np.empty(count, np.int64),
            extents=Ragged(words, np.zeros(count + 1, np.int64)),
        )

    def begin(self, task: Task) -> None:
        self._task, self._stack.counters["depth"] = task, -1

    @property
    def depth(self) -> int:
        """The length of the pattern whose children are being visited."""
        return int(self._stack.counters["depth"][0])

    def step(self, min_support: int, sampling: Sampling = _WHOLE) -> Harvest:
        if self._is_cramped:
            self._stack = self._stack.doubled()
        goal = self._tree.goal._replace(min_support=min_support, sampling=sampling)
        status, count = search(self._tree.index, self._stack, self._task, goal, SLICE, self._room)
        self._is_cramped = status == NEEDS_ROOM
        growth = self._stack.growth * self._is_cramped
        return Harvest(*self._sifted(count), growth, status == DONE)

    def split(self) -> Task | None:
        """Give away the later half of the shallowest open choice, unless that is all there is."""
        if not (depths := self._open_depths()):
            return None
        frame = self._stack.frames[depths[0]]
        middle = (frame["next"] + frame["limit"]) // 2
        if depths[0] == self.depth and middle == frame["next"]:
            return None
        return self._cut(depths[0], middle)

    def rest(self) -> list[Task]:
        """Give away all that is left. The task's own prefix must have been passed."""
        return [self._cut(at, self._stack.frames[at]["next"]) for at in self._open_depths()]

    def _open_depths(self) -> list[int]:
        floor = len(self._task.prefix)
        frames = self._stack.frames[floor : self.depth + 1]
        return list((np.flatnonzero(frames["next"] < frames["limit"]) + floor).tolist())

    def _cut(self, depth: int, node: int) -> Task:
        frame = self._stack.frames[depth]
        low, last = self._stack.nodes["step"][[node, frame["limit"] - 1]].tolist()
        frame["limit"] = node
        return Task(self._stack.path[:depth].copy(), low, last + 1)

    def _sifted(self, count: int) -> tuple[Found, Array]:
        room = self._room
        steps, supports = room.patterns.span(0, count), room.supports[:count].copy()
        steps = steps.holding(self._tree.items[steps.values & ITEM] | steps.values & JOIN)
        if (passes := self._tree.aim.sieve.passes(steps, supports)).all():
            return Found(steps, supports, room.extents.head(count)), passes
        rows = np.flatnonzero(passes)
        return Found(steps.take(rows), supports[rows], room.extents.take(rows)), passes
