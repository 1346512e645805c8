"""Writing lines in chunks that are rendered on all cores and held in bounded memory."""

from collections import deque
from collections.abc import Callable
from concurrent.futures import Future
from typing import IO

import numpy as np

from patterngraph.compiled import Array
from patterngraph.export.records import CHUNK
from patterngraph.progress import stage
from patterngraph.ragged import Ragged, spans
from patterngraph.resources.threads import thread_count, workers


def write_lines(
    file: IO[bytes], pieces: Array, render: Callable[[Array], Ragged], threads: int | None
) -> None:
    """Write what `render` makes of the numbers of all lines. `pieces` is their rough lengths."""
    waiting: deque[Future[Ragged]] = deque()
    with stage("Writing", len(pieces)) as advance, workers(threads) as (pool, _):
        for start, stop in spans(pieces, CHUNK):
            waiting.append(pool.submit(render, np.arange(start, stop)))
            if len(waiting) > thread_count(threads):
                file.write(waiting.popleft().result().values.data)
            advance(stop - start)
        for rendering in waiting:
            file.write(rendering.result().values.data)
