"""Writing lines in chunks that are rendered on all cores and held in bounded memory."""

from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from typing import BinaryIO

from patterngraph.compiled import Array
from patterngraph.progress import stage
from patterngraph.ragged import Ragged, spans
from patterngraph.threads import thread_count, workers

CHUNK = 100_000  # pieces of text


def write_lines(
    file: BinaryIO, pieces: Array, render: Callable[[int, int], Ragged], threads: int | None
) -> None:
    """Write `render(start, stop)` for all lines. `pieces` says roughly how long each one is."""
    waiting: deque[Future[Ragged]] = deque()
    with stage("Writing", len(pieces)) as advance, workers(threads) as (pool, _):
        for start, stop in spans(pieces, CHUNK):
            waiting.append(pool.submit(render, start, stop))
            if len(waiting) > thread_count(threads):
                file.write(waiting.popleft().result().values.data)
            advance(stop - start)
        for rendering in waiting:
            file.write(rendering.result().values.data)
