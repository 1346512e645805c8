"""Threads that run kernels and stop promptly on Ctrl-C or on an error."""

import os
import threading
from collections.abc import Callable, Generator, Iterator
from concurrent.futures import Future, ThreadPoolExecutor
from contextlib import contextmanager
from itertools import islice

import numpy as np

from patterngraph.compiled import Array
from patterngraph.progress import pass_on, stage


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


def ahead[Part](parts: Iterator[Part]) -> Generator[Part]:
    """The same parts, each made in another thread while the one before it is being used."""
    with ThreadPoolExecutor(1, initializer=pass_on()) as pool:
        coming: Future[list[Part]] = pool.submit(list, islice(parts, 1))
        while ready := coming.result():
            coming = pool.submit(list, islice(parts, 1))
            yield ready[0]


def map_spans[Part](
    title: str,
    total: int,
    work: Callable[[int, int, Array], tuple[int, Part]],
    threads: int | None,
) -> list[Part]:
    """Cover `range(total)` with calls of `work(start, stop, halt)`, and list the results in order.

    A call returns where it got to, which may be short of `stop`, and its result. There is always
    at least one call.
    """
    size = max(256, total // (32 * thread_count(threads)))
    with stage(title, total) as advance, workers(threads) as (pool, halt):

        def cover(start: int) -> list[Part]:
            stop, parts = min(start + size, total), list[Part]()
            while (start < stop or not parts) and not halt[0]:
                reached, part = work(start, stop, halt)
                parts.append(part)
                advance(reached - start)
                start = reached
            return parts

        return [part for parts in pool.map(cover, range(0, total or 1, size)) for part in parts]
