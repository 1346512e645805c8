"""One search for patterns, shared among threads and held to a budget."""

import threading
import time
from collections import deque
from concurrent.futures import Future, wait
from dataclasses import dataclass, field, replace
from queue import SimpleQueue
from typing import TYPE_CHECKING

import numpy as np

from patterngraph.compiled import Array
from patterngraph.mining.budget import Budget, OverBudgetError, Spending
from patterngraph.mining.filters import Filters, kth_highest
from patterngraph.mining.kernel.search import Found
from patterngraph.mining.kernel.stack import Task
from patterngraph.mining.tasks import WHOLE_TREE, Searcher, SliceResult, Tree, TreeParameters
from patterngraph.mining.tree_size import TreeSizeEstimator
from patterngraph.mining.worker import Call
from patterngraph.options.kinds import MAX_PATTERNS, NOUNS
from patterngraph.progress import Advance, stage
from patterngraph.ragged import Ragged
from patterngraph.resources.threads import Threads, per_thread, thread_count, workers
from patterngraph.sequences.overlaps import Sequences
from patterngraph.sequences.patterns import Patterns

if TYPE_CHECKING:  # a dataclass would load a lazy import, and Dask may not be installed
    from patterngraph.mining.cluster import Cluster

MOST_CALLS = 10_000  # under way on a cluster. Each takes a thread, which is made only when needed.


@dataclass(frozen=True)
class SearchOptions:
    kind: str = "closed"
    filters: Filters = field(default_factory=Filters)
    top: int | None = None  # lets the search leave out patterns rarer than this many others
    reach: Array | None = None  # as in `Spaced`. It goes with frequent patterns only.
    weights: Array | None = None  # by sequence
    with_extents: bool = False
    limit: int = MAX_PATTERNS
    threads: int | None = None
    cluster: Cluster | None = None

    @property
    def unfiltered(self) -> SearchOptions:
        return replace(self, filters=Filters())

    @property
    def workers(self) -> Threads:
        return self.cluster or Threads(self.threads)

    def total_weight(self, sequences: Sequences) -> int:
        """The highest support that there can be."""
        return sequences.n_rows if self.weights is None else int(self.weights.sum())


def search_all(sequences: Sequences, min_support: int, options: SearchOptions) -> Patterns:
    """The patterns, sorted by their steps. Raises past the limit on their number, or its memory."""
    parameters = TreeParameters(options.kind, min_support, options.filters, options.with_extents)
    with stage(f"Mining {NOUNS[options.kind]}s at support {min_support:,}") as advance:
        if options.cluster:
            options.cluster.ship_sequences(sequences, options.reach, options.weights)
        tree = Tree(sequences, options.reach, parameters, options.weights)
        scheduler = _Scheduler(tree, options, advance)
        steps, by_part, extents = zip(*scheduler.run(), strict=True)
        supports = np.concatenate(by_part)
        if scheduler.excess:
            raise OverBudgetError(scheduler.min_support, scheduler.excess, supports)
        return Patterns(Ragged.stack(steps), supports, Ragged.stack(extents), tree.merged_into)


class _Scheduler:
    """Threads that share one search. A busy one gives work away whenever none is waiting.

    With a cluster, each thread only waits for a worker there, which returns what it did not get to.
    """

    def __init__(self, tree: Tree, options: SearchOptions, advance: Advance) -> None:
        self._tree, self.min_support = tree, tree.parameters.min_support
        self.excess: str | None = None  # how the search is over its budget, once it is
        self._options, self._advance, cluster = options, advance, options.cluster
        self._budget, self._spent = Budget(options.limit, NOUNS[options.kind]), Spending(0, 0, 0)
        self._n_workers = cluster.n_workers if cluster else thread_count(options.threads)
        self._searcher, self._lock = per_thread(lambda: Searcher(tree)), threading.Lock()
        self._n_running, self._best = 0, np.empty(0, np.int64)
        self._began = time.monotonic()
        self._waiting: deque[list[Task]] = deque()
        self._submitted: SimpleQueue[Future[None]] = SimpleQueue()
        self._parts: list[tuple[list[int], Found]] = []

    def run(self) -> list[Found]:
        n_threads = MOST_CALLS if self._options.cluster else self._n_workers
        with workers(n_threads) as (self._pool, self._stop):
            self._submit([WHOLE_TREE])
            is_own = self._estimated and not self._options.cluster  # workers make their own
            estimator = TreeSizeEstimator(self._tree, self._budget) if is_own else None
            while not self._submitted.empty():
                future = self._submitted.get()
                while estimator and not self.excess and wait([future], estimator.pause).not_done:
                    self._exceed(estimator.update())
                future.result()
        # Each task covers one stretch of the sorted patterns, whatever the order they ran in.
        return [found for _, found in sorted(self._parts, key=lambda part: part[0])]

    @property
    def _estimated(self) -> Budget | None:
        """For the top k, a rising support prunes what a sample would see."""
        return None if self._options.top else self._budget

    def _exceed(self, excess: str | None) -> None:
        with self._lock:
            self.excess = self.excess or excess

    @property
    def _is_over(self) -> bool:
        """Even a search that is refused gathers one part, for the error to take supports from."""
        return bool(self._stop[0] or (self.excess and self._parts))

    @property
    def _needs_tasks(self) -> bool:
        return self._n_running + len(self._waiting) < 2 * self._n_workers - 1

    def _submit(self, tasks: list[Task]) -> None:
        with self._lock:
            self._waiting.append(tasks)
            self._start_waiting()

    def _start_waiting(self) -> None:
        """Twice as many as there are workers, so that each has its next task ready."""
        while self._waiting and self._n_running < 2 * self._n_workers and not self._stop[0]:
            self._n_running += 1
            self._submitted.put(self._pool.submit(self._work, self._waiting.popleft()))

    def _work(self, tasks: list[Task]) -> None:
        try:
            if self._options.cluster:
                self._delegate(self._options.cluster, tasks)
            else:
                self._search(*tasks)
        finally:
            with self._lock:
                self._n_running -= 1
                self._start_waiting()

    def _search(self, task: Task) -> None:
        searcher = self._searcher()
        searcher.begin(task)
        while not self._is_over:
            self._gather(task, result := searcher.step(self.min_support))
            if result.is_last:
                return
            if self._needs_tasks and (spare := searcher.split()):
                self._submit([spare])

    def _delegate(self, cluster: Cluster, tasks: list[Task]) -> None:
        if self._is_over:
            return
        call = Call(
            self._tree.parameters, tasks, self.min_support, self._estimated, self._needs_tasks
        )
        results, rest, excess = cluster.search(call, time.monotonic() - self._began)
        self._n_workers = cluster.n_workers
        for task, result in results:
            self._gather(task, result)
        self._exceed(excess)
        for share in rest:
            self._submit(share)

    def _gather(self, task: Task, result: SliceResult) -> None:
        self._advance(len(result.passes))
        with self._lock:
            self._parts.append(([*task.prefix.tolist(), task.low], result.found))
            self._spent = Spending(
                patterns=self._count(result.found.supports),
                filtered=self._spent.filtered + len(result.passes),
                memory=self._spent.memory + result.n_bytes + result.growth,
            )
            self.excess = self.excess or self._budget.excess(self._budget.shares(self._spent) > 1)

    def _count(self, supports: Array) -> float:
        """The patterns so far. For the top k the support rises to that of the k-th, as in TSP."""
        if not (top := self._options.top):
            return self._spent.patterns + len(supports)
        best = np.concatenate([self._best, supports])
        self.min_support = max(self.min_support, kth_highest(best, top))
        self._best = best[best >= self.min_support]
        return len(self._best)
