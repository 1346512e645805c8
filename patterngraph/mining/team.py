"""One search for patterns, shared among threads and held to a budget."""

import threading
from concurrent.futures import Future
from dataclasses import dataclass, field
from queue import SimpleQueue

import numpy as np

from patterngraph.compiled import Array
from patterngraph.errors import BudgetError
from patterngraph.kinds import MAX_PATTERNS, NOUNS
from patterngraph.mining import search as engine
from patterngraph.mining.index import Index, Reduced, reduce
from patterngraph.mining.search import DONE, NEEDS_ROOM, Found, Goal, Task, search
from patterngraph.mining.sieve import Sieve
from patterngraph.mining.stack import Stack
from patterngraph.progress import Advance, stage
from patterngraph.ragged import Ragged
from patterngraph.sequences.patterns import Patterns
from patterngraph.sequences.steps import ITEM, JOIN
from patterngraph.threads import per_thread, thread_count, workers

SLICE = 5_000_000  # the work between two looks at the other threads and at Ctrl-C
LEAST_MEMORY = 2 << 30  # bytes that a search may take beyond its input, however low its limit
MEMORY_PER_PATTERN = 1 << 10
SIFTED_PER_PATTERN = 20  # that filters may reject, for each that the limit allows

_KINDS = {
    "frequent": engine.FREQUENT,
    "generators": engine.GENERATORS,
    "closed": engine.CLOSED,
    "maximal": engine.MAXIMAL,
}


class OverBudgetError(BudgetError):
    """`supports` are those of the patterns found before the search gave up."""

    def __init__(self, message: str, supports: Array) -> None:
        super().__init__(message)
        self.supports = supports


@dataclass(frozen=True)
class Request:
    kind: str = "closed"
    sieve: Sieve = field(default_factory=Sieve)
    top: int | None = None  # lets the search leave out patterns rarer than this many others
    reach: Array | None = None  # as in `Spaced`. It goes with frequent patterns only.
    with_extents: bool = False
    limit: int = MAX_PATTERNS
    threads: int | None = None


def search_all(sequences: Ragged, min_support: int, request: Request) -> Patterns:
    """The patterns, sorted by their steps. Raises past the limit on their number, or its memory."""
    with stage(f"Mining {NOUNS[request.kind]}s at support {min_support:,}") as advance:
        if request.kind != "generators" and request.reach is None:
            sequences = request.sieve.narrowed(sequences)
        reduced = reduce(sequences, min_support, request.reach)
        team = _Team(reduced, min_support, request, advance)
        parts = team.run(thread_count(request.threads))
        supports = np.concatenate([part.supports for part in parts])
        if excess := team.excess():
            advice = "Raise --min-support, or leave it out to have one chosen. "
            advice = advice if min_support < sequences.n_rows else ""
            advice += "--max-length keeps to short ones. --max-patterns raises the limit."
            raise OverBudgetError(f"At support {team.min_support:,}, {excess}. {advice}", supports)
        steps = Ragged.stack([part.patterns for part in parts])
        extents = Ragged.stack([part.extents for part in parts])
        return Patterns(steps, supports, extents, reduced.merged_into)


@dataclass
class _Team:
    """Threads that share one search. A busy one gives work away whenever none is waiting."""

    reduced: Reduced
    min_support: int
    request: Request
    advance: Advance

    def run(self, threads: int) -> list[Found]:
        self.threads, self.n_open, self.n_found, self.n_bytes = threads, 0, 0, 0
        self.index, self.n_sifted, self.best = self.reduced.search_index, 0, np.empty(0, np.int64)
        self.goal = Goal(
            _KINDS[self.request.kind], 0, *self.request.sieve.limits(self.reduced.items)
        )
        self.lock = threading.Lock()
        self.memory = per_thread(lambda: _Memory(self.index, self.request.with_extents))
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
        limit, noun = self.request.limit, NOUNS[self.request.kind]
        memory = max(LEAST_MEMORY, MEMORY_PER_PATTERN * limit)
        if self.n_found > limit:
            return f"there are more than {limit:,} {noun}s"
        if self.n_sifted > (most := SIFTED_PER_PATTERN * max(limit, 100_000)):
            return f"there are more than {most:,} {noun}s to filter"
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
        parts = [self._passing(own.found, 0)]
        while not self.stop[0] and not self.excess():
            goal = self.goal._replace(min_support=self.min_support)
            status, count = search(self.index, own.stack, task, goal, SLICE, own.found)
            parts.append(self._passing(own.found, count))
            self.advance(count)
            with self.lock:
                self._count(parts[-1].supports)
                self.n_sifted += count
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

    def _passing(self, found: Found, count: int) -> Found:
        """A copy of those of the first patterns that pass the filters, in the input's codes."""
        steps, supports = found.patterns.span(0, count), found.supports[:count].copy()
        steps = Ragged.sized(
            self.reduced.items[steps.values & ITEM] | steps.values & JOIN, steps.sizes
        )
        if (passes := self.request.sieve.passes(steps, supports)).all():
            return Found(steps, supports, found.extents.head(count))
        rows = np.flatnonzero(passes)
        return Found(steps.take(rows), supports[rows], found.extents.take(rows))

    def _count(self, supports: Array) -> None:
        """For the top k, the support rises to that of the k-th found, as in TSP."""
        self.n_found += len(supports)
        if top := self.request.top:
            best = np.concatenate([self.best, supports])
            if len(best) >= top:
                self.min_support = int(np.partition(best, -top)[-top])
            self.best = best[best >= self.min_support]
            self.n_found = len(self.best)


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
