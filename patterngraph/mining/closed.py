"""Closed sequences: the frequent patterns that no larger pattern equals in support."""

import threading
from concurrent.futures import Future
from dataclasses import dataclass
from queue import SimpleQueue

import numpy as np

from patterngraph.compiled import Array
from patterngraph.mining.index import Index, reduce
from patterngraph.mining.search import DONE, NEEDS_ROOM, Found, Task, search
from patterngraph.mining.stack import Stack
from patterngraph.progress import Advance, stage
from patterngraph.ragged import Ragged
from patterngraph.sequences.patterns import Patterns
from patterngraph.sequences.steps import ITEM, JOIN
from patterngraph.threads import thread_count, workers

SLICE = 5_000_000  # the work between two looks at the other threads and at Ctrl-C


def mine_closed(
    sequences: Ragged,
    min_support: int,
    *,
    with_extents: bool = False,
    limit: float = float("inf"),
    threads: int | None = None,
) -> Patterns:
    """All closed sequences, sorted by their steps.

    The search gives up once it has more than `limit`: such a result is only a part of the whole.
    """
    with stage(f"Mining closed sequences at support {min_support:,}") as advance:
        index, items, merged_into = reduce(sequences, min_support)
        team = _Team(index, min_support, with_extents, limit, advance)
        parts = team.run(thread_count(threads))
        patterns = Ragged.stack([part.patterns for part in parts])
        steps = items[patterns.values & ITEM] | (patterns.values & JOIN)
        return Patterns(
            steps=patterns.holding(steps),
            supports=np.concatenate([part.supports for part in parts]),
            extents=Ragged.stack([part.extents for part in parts]),
            merged_into=merged_into,
        )


@dataclass
class _Team:
    """Threads that share one search. A busy one gives work away whenever none is waiting."""

    index: Index
    min_support: int
    with_extents: bool
    limit: float
    advance: Advance

    def run(self, threads: int) -> list[Found]:
        self.threads, self.n_open, self.n_found = threads, 0, 0
        self.lock, self.local = threading.Lock(), threading.local()
        self.submitted: SimpleQueue[tuple[Task, Future[list[Found]]]] = SimpleQueue()
        done = {}
        with workers(threads) as (self.pool, self.stop):
            self._submit(Task(np.empty(0, np.int32), 0, 2 * JOIN))
            while not self.submitted.empty():
                task, future = self.submitted.get()
                done[*task.prefix.tolist(), task.low] = future.result()
        # Each task covers one stretch of the sorted patterns, whatever the order they ran in.
        return [part for first in sorted(done) for part in done[first]]

    def _submit(self, task: Task) -> None:
        with self.lock:
            self.n_open += 1
        self.submitted.put((task, self.pool.submit(self._work, task)))

    def _work(self, task: Task) -> list[Found]:
        if not hasattr(self.local, "stack"):
            self.local.stack = Stack.for_index(self.index)
            self.local.found = _room_for_results(self.index, self.with_extents)
        own = self.local
        own.stack.counters["depth"] = -1
        parts = []
        while not self.stop[0] and self.n_found <= self.limit:
            status, count = search(self.index, own.stack, task, self.min_support, SLICE, own.found)
            parts.append(_copy(own.found, count))
            self.advance(count)
            with self.lock:
                self.n_found += count
                self.n_open -= status == DONE
            if status == DONE:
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


def _room_for_results(index: Index, with_extents: bool) -> Found:
    count = 1 << 14
    steps = np.empty(16 * count + len(index.cell_item), np.int32)
    words: Array = np.empty(64 * count + len(index.weight) if with_extents else 0, np.uint64)
    return Found(
        patterns=Ragged(steps, np.zeros(count + 1, np.int64)),
        supports=np.empty(count, np.int64),
        extents=Ragged(words, np.zeros(count + 1, np.int64)),
    )


def _copy(found: Found, count: int) -> Found:
    supports = found.supports[:count].copy()
    return Found(found.patterns.head(count), supports, found.extents.head(count))
