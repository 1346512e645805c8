"""Closed sequences: the frequent patterns that no larger pattern equals in support."""

import threading
from concurrent.futures import Future
from dataclasses import dataclass
from queue import SimpleQueue

import numpy as np

from patterngraph.compiled import Array
from patterngraph.errors import BudgetError
from patterngraph.job import MAX_PATTERNS
from patterngraph.mining.index import Index, reduce
from patterngraph.mining.search import DONE, NEEDS_ROOM, Found, Task, search
from patterngraph.mining.stack import Stack
from patterngraph.progress import Advance, stage
from patterngraph.ragged import Ragged
from patterngraph.sequences.patterns import Patterns
from patterngraph.sequences.steps import ITEM, JOIN
from patterngraph.threads import per_thread, thread_count, workers

SLICE = 5_000_000  # the work between two looks at the other threads and at Ctrl-C
LEAST_MEMORY = 2 << 30  # bytes that a search may take beyond its input, however low its limit
MEMORY_PER_PATTERN = 1 << 10


class OverBudgetError(BudgetError):
    """`supports` are those of the closed sequences found before the search gave up."""

    def __init__(self, message: str, supports: Array) -> None:
        super().__init__(message)
        self.supports = supports


def mine_closed(
    sequences: Ragged,
    min_support: int,
    *,
    with_extents: bool = False,
    limit: int = MAX_PATTERNS,
    threads: int | None = None,
) -> Patterns:
    """All closed sequences, sorted by their steps. Raises past `limit` of them, or its memory."""
    with stage(f"Mining closed sequences at support {min_support:,}") as advance:
        index, items, merged_into = reduce(sequences, min_support)
        team = _Team(index, min_support, with_extents, limit, advance)
        parts = team.run(thread_count(threads))
        supports = np.concatenate([part.supports for part in parts])
        if excess := team.excess():
            advice = "Raise --min-support, or leave it out to have one chosen. "
            advice = advice if min_support < sequences.n_rows else ""
            message = f"At support {min_support:,}, {excess}. {advice}"
            raise OverBudgetError(f"{message}--max-patterns raises the limit.", supports)
        patterns = Ragged.stack([part.patterns for part in parts])
        steps = items[patterns.values & ITEM] | (patterns.values & JOIN)
        return Patterns(
            steps=patterns.holding(steps),
            supports=supports,
            extents=Ragged.stack([part.extents for part in parts]),
            merged_into=merged_into,
        )


@dataclass
class _Team:
    """Threads that share one search. A busy one gives work away whenever none is waiting."""

    index: Index
    min_support: int
    with_extents: bool
    limit: int
    advance: Advance

    def run(self, threads: int) -> list[Found]:
        self.threads, self.n_open, self.n_found, self.n_bytes = threads, 0, 0, 0
        self.lock = threading.Lock()
        self.memory = per_thread(lambda: _Memory(self.index, self.with_extents))
        self.submitted: SimpleQueue[tuple[Task, Future[list[Found]]]] = SimpleQueue()
        done = {}
        with workers(threads) as (self.pool, self.stop):
            self._submit(Task(np.empty(0, np.int32), 0, 2 * JOIN))
            while not self.submitted.empty():
                task, future = self.submitted.get()
                done[*task.prefix.tolist(), task.low] = future.result()
        # Each task covers one stretch of the sorted patterns, whatever the order they ran in.
        return [part for first in sorted(done) for part in done[first]]

    def excess(self) -> str | None:
        """How the search is over its budget, if it is."""
        memory = max(LEAST_MEMORY, MEMORY_PER_PATTERN * self.limit)
        if self.n_found > self.limit:
            return f"there are more than {self.limit:,} closed sequences"
        if self.n_bytes > memory:
            return f"the search needs more than {memory / 2**30:.0f} GB of memory"
        return None

    def _submit(self, task: Task) -> None:
        with self.lock:
            self.n_open += 1
        self.submitted.put((task, self.pool.submit(self._work, task)))

    def _work(self, task: Task) -> list[Found]:
        own = self.memory()
        own.stack.counters["depth"] = -1
        parts = [_copy(own.found, 0)]
        while not self.stop[0] and not self.excess():
            status, count = search(self.index, own.stack, task, self.min_support, SLICE, own.found)
            parts.append(_copy(own.found, count))
            self.advance(count)
            with self.lock:
                self.n_found += count
                self.n_open -= status == DONE
                self.n_bytes += parts[-1].patterns.values.nbytes + parts[-1].extents.values.nbytes
                self.n_bytes += own.stack.growth if status == NEEDS_ROOM else 0
            if status == DONE or self.excess():
                break
            if status == NEEDS_ROOM:
                own.stack = own.stack.doubled()
            elif self.n_open < 2 * self.threads - 1 and (spare := _split(own.stack, task)):
                self._submit(spare)
        return parts


def _split(stack: Stack, task: Task) -> Task | None:
    """Take from a running search the later half of its shallowest open choice."""
    frames = stack.frames[len(task.prefix) : stack.counters["depth"][0] + 1]
    open_frames = np.flatnonzero(frames["next"] < frames["limit"])
    if not len(open_frames):
        return None
    frame = frames[open_frames[0]]
    middle = (frame["next"] + frame["limit"]) // 2
    if open_frames[0] == len(frames) - 1 and middle == frame["next"]:
        return None  # that would be all that it has left
    low, last = stack.nodes["step"][[middle, frame["limit"] - 1]].tolist()
    frame["limit"] = middle
    return Task(stack.path[: len(task.prefix) + open_frames[0]].copy(), low, last + 1)


class _Memory:
    """What one thread works in, from task to task."""

    def __init__(self, index: Index, with_extents: bool) -> None:
        count = 1 << 14
        steps = np.empty(16 * count + len(index.cell_item), np.int32)
        words = np.empty(64 * count + len(index.weight) if with_extents else 0, np.uint64)
        self.stack = Stack.for_index(index)
        self.found = Found(
            patterns=Ragged(steps, np.zeros(count + 1, np.int64)),
            supports=np.empty(count, np.int64),
            extents=Ragged(words, np.zeros(count + 1, np.int64)),
        )


def _copy(found: Found, count: int) -> Found:
    supports = found.supports[:count].copy()
    return Found(found.patterns.head(count), supports, found.extents.head(count))
