"""What runs in a Dask worker.

A call searches for a short time, and returns its patterns with the tasks that are left. In a later
stage it works through a span of concepts. Nothing depends on its having run, so Dask can run it
again when a worker dies.
"""

import threading
import time
from collections.abc import Callable
from copy import deepcopy
from functools import partial
from typing import Any, NamedTuple

import numpy as np
lazy from distributed import get_worker

from patterngraph.compiled import Array
from patterngraph.errors import InputError, ServerError
from patterngraph.mining.budget import Budget
from patterngraph.mining.kernel.stack import Task
from patterngraph.mining.tasks import Searcher, SliceResult, Tree, TreeParameters
from patterngraph.mining.tree_size import TreeSizeEstimator
from patterngraph.resources.release import __version__
from patterngraph.resources.threads import Work, cover, per_thread
from patterngraph.sequences.overlaps import Sequences

ABANDONED = 600  # seconds after which an unused shipment is taken for that of a killed job
Results = list[tuple[Task, SliceResult]]


class Call(NamedTuple):
    parameters: TreeParameters
    tasks: list[Task]
    min_support: int  # for the top k, it is above the tree's
    budget: Budget | None  # against which the size of the tree is estimated
    needs_tasks: bool  # whether some workers have none


class Outcome(NamedTuple):
    results: Results
    rest: list[list[Task]]  # each for a call of its own
    excess: str | None  # how the search would pass its budget


class Shipment:
    """The inputs of a stage, and what this worker makes of them when it is first called."""

    def __init__(self, release: str, make: Callable[..., Callable[..., Any]], *inputs: Any) -> None:
        if release != __version__:
            raise ServerError(f"A Dask worker has patterngraph {__version__}, and not {release}.")
        self._make, self._inputs = make, inputs
        self._made: Callable[..., Any] | None = None
        self._lock, self.last_used = threading.Lock(), time.monotonic()

    def __reduce__(self) -> tuple[Any, ...]:
        return Shipment, (__version__, self._make, *self._inputs)

    def answer(self, *question: Any) -> Any:
        with self._lock:
            # Arrays arrive read-only, for which every kernel would be compiled again.
            self._made = self._made or self._make(*deepcopy(self._inputs))
        self.last_used = time.monotonic()
        return self._made(*question)


def spans_of[Part](
    make: Callable[..., Work[Part]], *inputs: Any
) -> Callable[[int, int], list[Part]]:
    work = make(get_worker().state.nthreads, *inputs)
    return lambda start, stop: cover(work, start, stop, np.zeros(1, np.uint8), lambda units: None)


class Searches:
    """A job's sequences, with the tree of the search that was last made in them."""

    def __init__(self, sequences: Sequences, reach: Array | None, weights: Array | None) -> None:
        self._sequences, self._reach, self._weights = sequences, reach, weights
        self._parameters: TreeParameters | None = None
        self._budget: Budget | None = None
        self._lock, self._sampling = threading.Lock(), threading.Lock()

    def __call__(self, call: Call, seconds: float) -> Outcome:
        (searcher, estimator), results = self._prepared(call), Results()
        waiting, deadline = list(call.tasks), time.monotonic() + seconds
        while waiting and (time.monotonic() < deadline or not results):
            task = waiting.pop()
            results += _slices(searcher, task, call.min_support, deadline)
            waiting += filter(None, [searcher.split(), *searcher.rest()])
        # The first are the shallowest, which tend to be the largest, so they go alone.
        rest = (waiting[:1], waiting[1:2], waiting[2:]) if call.needs_tasks else (waiting,)
        excess = self._excess(estimator) if estimator else None
        return Outcome(results, [*filter(None, rest)], excess)

    def _prepared(self, call: Call) -> tuple[Searcher, TreeSizeEstimator | None]:
        with self._lock:
            if call.parameters != self._parameters or call.budget != self._budget:
                tree = Tree(self._sequences, self._reach, call.parameters, self._weights)
                self._parameters, self._own = call.parameters, per_thread(partial(Searcher, tree))
                self._budget = call.budget
                self._estimator = TreeSizeEstimator(tree, call.budget) if call.budget else None
            return self._own(), self._estimator

    def _excess(self, estimator: TreeSizeEstimator) -> str | None:
        """Take the samples that are due, unless another thread is at it."""
        excess = None
        if self._sampling.acquire(blocking=False):
            try:
                while not excess and estimator.pause == 0:
                    excess = estimator.update()
            finally:
                self._sampling.release()
        return excess


# Dask drops a copy that no task needs for a moment, and would then send it again.
_kept: dict[str, Shipment] = {}


def answer(key: str, question: tuple[Any, ...], shipment: Shipment | None = None) -> Any:
    """A worker that lacks the shipment answers with its address, to be called again with it."""
    if shipment:
        for other, each in list(_kept.items()):
            if each.last_used < time.monotonic() - ABANDONED:
                forget(other)
        _kept.setdefault(key, shipment)
    kept = _kept.get(key)
    return kept.answer(*question) if kept else str(get_worker().address)


def read(function: Callable[[Any], Any], partition: Any) -> Any:
    try:
        return function(partition)
    except Exception as error:  # such as a file that only the client has
        raise InputError(str(error)) from None


def forget(key: str) -> None:
    _kept.pop(key, None)


def _slices(searcher: Searcher, task: Task, min_support: int, deadline: float) -> Results:
    """Until the deadline, but no fewer below the task's prefix than it took to get there."""
    searcher.begin(task._replace(prefix=task.prefix.copy()))
    results, owed = Results(), 0
    while True:
        is_on_the_way = searcher.depth < len(task.prefix)
        results.append((task, result := searcher.step(min_support)))
        if not result.growth:
            owed += 1 if is_on_the_way else -1
        if result.is_last or (owed <= 0 and not is_on_the_way and time.monotonic() > deadline):
            return results
