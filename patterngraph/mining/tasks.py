"""Working on a part of the search tree, a slice at a time, and handing parts of it on."""

from typing import NamedTuple

import numpy as np

from patterngraph.compiled import Array
from patterngraph.mining.filters import Filters
from patterngraph.mining.kernel.index import build_index
from patterngraph.mining.kernel.sampling import Sampling
from patterngraph.mining.kernel.search import DONE, FULL, KINDS, Found, KernelParameters, search
from patterngraph.mining.kernel.stack import Stack, Task
from patterngraph.ragged import Ragged
from patterngraph.sequences.overlaps import Sequences
from patterngraph.sequences.steps import ITEM, JOIN

SLICE = 5_000_000  # about the nanoseconds of one call of the kernel, after which Ctrl-C is seen
BUFFER_SIZE = 1 << 14  # the most patterns of a slice
WHOLE_TREE = Task(np.empty(0, np.int32), 0, 2 * JOIN)

_NO_SAMPLING = Sampling.sized(0, 0)


class TreeParameters(NamedTuple):
    """What decides the search tree, beside the sequences. Dask's workers are sent this."""

    kind: str
    min_support: int
    filters: Filters
    with_extents: bool


class Tree:
    """A search that is ready to run. The same arguments give the same codes in any process."""

    def __init__(
        self,
        sequences: Sequences,
        reach: Array | None,
        parameters: TreeParameters,
        weights: Array | None = None,
    ) -> None:
        kind, min_support, filters, _ = self.parameters = parameters
        if kind != "generators" and reach is None:
            sequences = filters.narrowed(sequences)
        self.index, self.items, self.merged_into = build_index(
            sequences, min_support, reach, weights
        )
        code, limits = KINDS.index(kind), filters.limits(self.items)
        self.for_kernel = KernelParameters(code, min_support, _NO_SAMPLING, SLICE, *limits)


class SliceResult(NamedTuple):
    """What one call of the kernel gave."""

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
        index, count = tree.index, BUFFER_SIZE
        steps = np.empty(16 * count + len(index.cell_item), np.int32)
        n_words = 64 * count + len(index.weight) if tree.parameters.with_extents else 0
        self._tree, self._stack, self._is_stack_full = tree, Stack.for_index(index), False
        self._buffer = Found(
            patterns=Ragged(steps, np.zeros(count + 1, np.int64)),
            supports=np.empty(count, np.int64),
            extents=Ragged(np.empty(n_words, np.uint64), np.zeros(count + 1, np.int64)),
        )

    def begin(self, task: Task) -> None:
        self._task, self._stack.counters["depth"] = task, -1

    @property
    def depth(self) -> int:
        """The length of the pattern whose children are being visited."""
        return int(self._stack.counters["depth"][0])

    def step(self, min_support: int, sampling: Sampling = _NO_SAMPLING) -> SliceResult:
        if self._is_stack_full:
            self._stack = self._stack.doubled()
        parameters = self._tree.for_kernel._replace(min_support=min_support, sampling=sampling)
        status, count = search(self._tree.index, self._stack, self._task, parameters, self._buffer)
        self._is_stack_full = status == FULL
        growth = self._stack.growth if self._is_stack_full else 0
        return SliceResult(*self._filtered(count), growth, status == DONE)

    def split(self) -> Task | None:
        """Give away half of the unvisited children nearest the root, unless nothing would stay."""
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
        task_depth = len(self._task.prefix)
        frames = self._stack.frames[task_depth : self.depth + 1]
        return list((np.flatnonzero(frames["next"] < frames["limit"]) + task_depth).tolist())

    def _cut(self, depth: int, node: int) -> Task:
        frame = self._stack.frames[depth]
        low, last = self._stack.nodes["step"][[node, frame["limit"] - 1]].tolist()
        frame["limit"] = node
        return Task(self._stack.path[:depth].copy(), low, last + 1)

    def _filtered(self, count: int) -> tuple[Found, Array]:
        buffer = self._buffer
        steps, supports = buffer.patterns.span(0, count), buffer.supports[:count].copy()
        steps = steps.holding(self._tree.items[steps.values & ITEM] | steps.values & JOIN)
        if (passes := self._tree.parameters.filters.passes(steps, supports)).all():
            return Found(steps, supports, buffer.extents.head(count)), passes
        rows = np.flatnonzero(passes)
        return Found(steps.take(rows), supports[rows], buffer.extents.take(rows)), passes
