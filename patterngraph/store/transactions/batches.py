"""The one way in which bulk is written."""

from collections.abc import Iterable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from typing import Any, Protocol

from patterngraph.progress import Advance
from patterngraph.store.transactions.tables import Columns
from patterngraph.store.transactions.writer import PERMITS

BATCH = 10_000  # nodes and relationships in one transaction


class Writes(Protocol):
    """A `Writer`, a `Connection` or a `Lock`."""

    def write(self, statement: str, /, **parameters: Any) -> object: ...


def load(
    writer: Writes,
    statement: str,
    batches: Iterable[Columns],
    advance: Advance = lambda _: None,
    writers: int = PERMITS,
    **parameters: Any,
) -> None:
    """Run a statement on each batch. The next batch is made while others are sent.

    After `<rows>` the statement runs for each row, with a variable for each column. A column that
    is None is null throughout. Rows travel as lists, which unpack faster than maps.
    """

    def send(columns: Columns) -> None:
        given = [name for name in columns if columns[name] is not None]
        variables = [f"row[{index}] AS `{name}`" for index, name in enumerate(given)]
        variables += [f"null AS {name}" for name in columns if name not in given]
        text = statement.replace("<rows>", f"UNWIND $rows AS row WITH *, {', '.join(variables)}")
        rows = list(zip(*(columns[name] for name in given), strict=True))
        writer.write(text, rows=rows, **parameters)
        advance(len(rows))

    running: set[Future[None]] = set()
    with ThreadPoolExecutor(writers) as pool:
        for columns in batches:
            if len(running) == writers:
                done, running = wait(running, return_when=FIRST_COMPLETED)
                for future in done:
                    future.result()
            running.add(pool.submit(send, columns))
        for future in running:
            future.result()


def split(columns: Columns, size: int = BATCH) -> Iterator[Columns]:
    for start in range(0, len(next(iter(columns.values()))), size):
        yield {name: values and values[start : start + size] for name, values in columns.items()}
