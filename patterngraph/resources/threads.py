"""Threads that run kernels and stop promptly on Ctrl-C or on an error."""

import os
import threading
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import Future, ThreadPoolExecutor, wait
from contextlib import contextmanager
from contextvars import ContextVar
from itertools import islice
from typing import Any

import numpy as np

from patterngraph.compiled import Array
from patterngraph.progress import Advance, pass_on, stage

# `work(start, stop, halt)` returns where it got to, which may be short of `stop`, and its result.
type Work[Part] = Callable[[int, int, Array], tuple[int, Part]]
# While it is set, this maps a function that reads over some items on a cluster's workers.
other_machines = ContextVar[Callable[[Any, Any], list[Any]] | None]("other_machines", default=None)


def thread_count(threads: int | None) -> int:
    """The number asked for, or else all the cores that this process may use."""
    cores = os.sched_getaffinity(0) if hasattr(os, "sched_getaffinity") else ()
    return threads or len(cores) or os.cpu_count() or 1


@contextmanager
def workers(threads: int | None) -> Iterator[tuple[ThreadPoolExecutor, Array]]:
    """A pool, and a flag that is raised when the block ends. Long kernels poll `halt[0]`."""
    halt = np.zeros(1, np.uint8)
    pool = ThreadPoolExecutor(thread_count(threads), initializer=pass_on())
    try:
        yield pool, halt
    finally:
        halt[0] = 1
        pool.shutdown(wait=False, cancel_futures=True)


def per_thread[Part](make: Callable[[], Part]) -> Callable[[], Part]:
    """Like `functools.cache`, with a value for each thread."""
    local = threading.local()

    def get() -> Part:
        if not hasattr(local, "value"):
            local.value = make()
        return local.value  # type: ignore[no-any-return]

    return get


@contextmanager
def beside(task: Callable[[], object]) -> Iterator[Future[object]]:
    """Do a task in a thread during the block.

    An error in the block waits for the task too, but Ctrl-C does not.
    """
    outcome, watch = Future[object](), pass_on()

    def run() -> None:
        watch()
        try:
            outcome.set_result(task())
        except BaseException as error:
            outcome.set_exception(error)

    threading.Thread(target=run, daemon=True).start()
    try:
        yield outcome
    except Exception:
        wait([outcome])
        raise


def ahead[Part](parts: Iterator[Part]) -> Generator[Part]:
    """The same parts, each made in another thread while the one before it is being used."""
    with ThreadPoolExecutor(1, initializer=pass_on()) as pool:
        coming: Future[list[Part]] = pool.submit(list, islice(parts, 1))
        while ready := coming.result():
            coming = pool.submit(list, islice(parts, 1))
            yield ready[0]


def map_spans[Part](
    title: str, total: int, work: Work[Part], threads: int | None, spans_each: int = 32
) -> list[Part]:
    """Cover `range(total)` with calls of `work`, at least one, and list the results in order."""
    size = max(256, total // (spans_each * thread_count(threads)))
    with stage(title, total) as advance, workers(threads) as (pool, halt):

        def from_start(start: int) -> list[Part]:
            return cover(work, start, min(start + size, total), halt, advance)

        spans = pool.map(from_start, range(0, total or 1, size))
        return [part for parts in spans for part in parts]


def cover[Part](
    work: Work[Part], start: int, stop: int, halt: Array, advance: Advance
) -> list[Part]:
    parts = list[Part]()
    while (start < stop or not parts) and not halt[0]:
        reached, part = work(start, stop, halt)
        parts.append(part)
        advance(reached - start)
        start = reached
    return parts


class Threads:
    """Runs the stages after the search in this process. A Dask `Cluster` runs them in others."""

    def __init__(self, count: int | None = None) -> None:
        self._count = count

    def spread[Part](
        self, title: str, total: int, make: Callable[..., Work[Part]], *inputs: Any
    ) -> list[Part]:
        """As `map_spans`. Each process that takes part calls `make(threads, *inputs)` once."""
        return map_spans(title, total, make(self._count, *inputs), self._count)
