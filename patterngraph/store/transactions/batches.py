"""The one way in which bulk is written, and the one in which it is read."""

from collections.abc import Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from typing import Any, NamedTuple

from patterngraph.progress import Advance
from patterngraph.store.connection import Connection
from patterngraph.store.transactions.writer import PERMITS, Writer

BATCH = 10_000  # nodes and relationships in one transaction


def load(
    writer: Writer | Connection,
    statement: str,
    batches: Iterable[list[Any]],
    advance: Advance,
    writers: int = PERMITS,
    **parameters: Any,
) -> None:
    """Run a statement on each batch as `$rows`. The next batch is made while others are sent."""

    def send(rows: list[Any]) -> None:
        writer.write(statement, rows=rows, **parameters)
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


class Pages(NamedTuple):
    """Many nodes in order. The driver's cost is mostly by record, so a page travels as one."""

    finding: str  # a statement that ends in `WITH position, node`
    row: str  # a list made of `node`

    def read(
        self, connection: Connection, key: str, advance: Advance, **parameters: Any
    ) -> Iterator[Iterator[tuple[Any, ...]]]:
        """Each page as columns. Only bare nodes are sorted: their rows might not fit the heap."""
        statement = f"""
        {self.finding} ORDER BY position
        WITH position / 500 AS page, collect(node) AS nodes ORDER BY page
        RETURN [node IN nodes | {self.row}] AS rows
        """
        for page in connection.stream(statement, key=key, **parameters):
            yield zip(*page["rows"], strict=True)
            advance(len(page["rows"]))
