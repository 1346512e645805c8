"""One search for patterns, shared among threads and held to a budget."""

import threading
import time
from collections import deque
from collections.abc import Iterator
from concurrent.futures import Future, wait
from dataclasses import dataclass, field
from queue import SimpleQueue
from typing import TYPE_CHECKING

import numpy as np

from patterngraph.compiled import Array
from patterngraph.mining.budget import Budget, OverBudgetError, Spending
from patterngraph.mining.filters import Filters
from patterngraph.mining.kernel.search import Found, Task
from patterngraph.mining.tasks import EVERYTHING, Aim, Harvest, Searcher, Tree
from patterngraph.mining.tree_size import Lookout
from patterngraph.options.kinds import MAX_PATTERNS, NOUNS
from patterngraph.progress import Advance, stage
from patterngraph.ragged import Ragged
from patterngraph.resources.threads import per_thread, thread_count, workers
from patterngraph.sequences.patterns import Patterns

if TYPE_CHECKING:
    from patterngraph.mining.cluster import Cluster

DOUBT = 0.8  # seconds before a search is first sampled, and as many again for each million items
MOST_CALLS = 10_000  # under way on a cluster. Each takes a thread, which is made only when needed.


@dataclass(frozen=True)
class SearchOptions:
    kind: str = "closed"
    sieve: Filters = field(default_factory=Filters)
    top: int | None = None  # lets the search leave out patterns rarer than this many others
    reach: Array | None = None  # as in `Spaced`. It goes with frequent patterns only.
    with_extents: bool = False
    limit: int = MAX_PATTERNS
    threads: int | None = None
    cluster: "Cluster | None" = None


def search_all(sequences: Ragged, min_support: int, request: SearchOptions) -> Patterns:
    """The patterns, sorted by their steps. Raises past the limit on their number, or its memory."""
    with stage(f"Mining {NOUNS[request.kind]}s at support {min_support:,}") as advance:
        aim = Aim(request.kind, min_support, request.sieve, request.with_extents)
        if request.cluster:
            request.cluster.ship(sequences, request.reach)
        team = _Team(Tree(sequences, request.reach, aim), request, advance)
        steps, by_part, extents = zip(*team.run(), strict=True)
        supports = np.concatenate(by_part)
        if team.excess:
            raise OverBudgetError(team.min_support, team.excess, supports)
        return Patterns(Ragged.stack(steps), supports, Ragged.stack(extents), team.tree.merged_into)


class _Team:
    """Threads that share one search. A busy one gives work away whenever none is waiting.

    With a cluster, each thread only waits for a worker there, which returns what it did not get to.
    """

    def __init__(self, tree: Tree, request: SearchOptions, advance: Advance) -> None:
        self.tree, self.min_support = tree, tree.aim.min_support
        self.excess: str | None = None  # how the search is over its budget, once it is
        self._request, self._advance = request, advance
        self._budget, self._spent = Budget(request.limit, NOUNS[request.kind]), Spending(0, 0, 0)
        self._hands = request.cluster.hands if request.cluster else thread_count(request.threads)
        self._searcher, self._lock = per_thread(lambda: Searcher(tree)), threading.Lock()
        self._n_running, self._best = 0, np.empty(0, np.int64)
        self._waiting: deque[list[Task]] = deque()
        self._submitted: SimpleQueue[Future[None]] = SimpleQueue()
        self._parts: list[tuple[list[int], Found]] = []

    def run(self) -> list[Found]:
        with workers(MOST_CALLS if self._request.cluster else self._hands) as (
            self._pool,
            self._stop,
        ):
            self._submit([EVERYTHING])
            looks = self._looks()
            next_look = next(looks, None)
            while not self._submitted.empty():
                future = self._submitted.get()
                while next_look and wait([future], next_look - time.monotonic()).not_done:
                    next_look = next(looks, None)
                future.result()
        # Each task covers one stretch of the sorted patterns, whatever the order they ran in.
        return [found for _, found in sorted(self._parts, key=lambda part: part[0])]

    def _looks(self) -> Iterator[float]:
        """Yields a time to wait for, and then looks ahead, again and again."""
        if self._request.top:  # a rising support prunes what a sample would see
            return
        yield time.monotonic() + DOUBT * (1 + len(self.tree.index.cell_item) / 1e6)
        lookout = Lookout(self.tree, self._budget)
        while not self.excess and lookout.pause is not None:
            yield time.monotonic() + lookout.pause
            foreseen = lookout.look()
            with self._lock:
                self.excess = self.excess or foreseen

    @property
    def _is_over(self) -> bool:
        """Even a search that is refused gathers one part, for the error to take supports from."""
        return bool(self._stop[0] or (self.excess and self._parts))

    @property
    def _is_hungry(self) -> bool:
        return self._n_running + len(self._waiting) < 2 * self._hands - 1

    def _submit(self, tasks: list[Task]) -> None:
        with self._lock:
            self._waiting.append(tasks)
            self._start_waiting()

    def _start_waiting(self) -> None:
        """Twice as many as there are hands, so that each has its next task ready."""
        while self._waiting and self._n_running < 2 * self._hands and not self._stop[0]:
            self._n_running += 1
            self._submitted.put(self._pool.submit(self._work, self._waiting.popleft()))

    def _work(self, tasks: list[Task]) -> None:
        try:
            if self._request.cluster:
                self._delegate(self._request.cluster, tasks)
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
            self._gather(task, harvest := searcher.step(self.min_support))
            if harvest.is_last:
                return
            if self._is_hungry and (spare := searcher.split()):
                self._submit([spare])

    def _delegate(self, cluster: "Cluster", tasks: list[Task]) -> None:
        if self._is_over:
            return
        harvests, rest = cluster.search(self.tree.aim, tasks, self.min_support, self._is_hungry)
        self._hands = cluster.hands
        for task, harvest in harvests:
            self._gather(task, harvest)
        for share in rest:
            self._submit(share)

    def _gather(self, task: Task, harvest: Harvest) -> None:
        self._advance(len(harvest.passes))
        with self._lock:
            self._parts.append(([*task.prefix.tolist(), task.low], harvest.found))
            self._spent = Spending(
                patterns=self._count(harvest.found.supports),
                sifted=self._spent.sifted + len(harvest.passes),
                memory=self._spent.memory + harvest.n_bytes + harvest.growth,
            )
            self.excess = self.excess or self._budget.excess(self._budget.shares(self._spent) > 1)

    def _count(self, supports: Array) -> float:
        """The patterns so far. For the top k the support rises to that of the k-th, as in TSP."""
        if not (top := self._request.top):
            return self._spent.patterns + len(supports)
        best = np.concatenate([self._best, supports])
        if len(best) >= top:
            self.min_support = max(self.min_support, int(np.partition(best, -top)[-top]))
        self._best = best[best >= self.min_support]
        return len(self._best)
