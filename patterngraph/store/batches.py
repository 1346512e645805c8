"""The one loader through which all bulk writes go."""

from collections.abc import Iterable
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from typing import Any

from patterngraph.progress import Advance
from patterngraph.store.connection import Connection

BATCH = 10_000  # nodes and relationships in one transaction


def load(
    connection: Connection,
    statement: str,
    batches: Iterable[list[Any]],
    advance: Advance,
    writers: int = 2,
    **parameters: Any,
) -> None:
    """Run a statement on each batch as `$rows`. The next batch is made while others are sent."""

    def send(rows: list[Any]) -> None:
        connection.write(statement, rows=rows, **parameters)
        advance(len(rows))

    running: set[Future[None]] = set()
    with ThreadPoolExecutor(writers) as pool:
        for rows in batches:
            if len(running) == writers:
                done, running = wait(running, return_when=FIRST_COMPLETED)
                for future in done:
                    future.result()
            running.add(pool.submit(send, rows))
        for future in running:
            future.result()
