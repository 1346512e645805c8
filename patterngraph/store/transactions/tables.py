"""The one way in which bulk is read: as tables of named columns, from the graph or a backup."""

from collections.abc import Callable, Iterator, Mapping
from typing import Any, NamedTuple

from patterngraph.errors import ConflictError
from patterngraph.progress import stage
from patterngraph.store.connection import Connection
from patterngraph.store.transactions.consistent import changed

PAGE = 500  # rows. The driver's cost is mostly by record, so a page travels as one.
Columns = dict[str, Any]  # the values of each, by its name


class Listing(NamedTuple):
    """Where the graph has a table."""

    finding: str  # from `root` to each `node` in order, which may also be a relationship
    columns: dict[str, str]  # an expression of `node` for each
    total: int | None = None  # of rows, if it is known
    parameters: Mapping[str, Any] = {}

    def read(self, connection: Connection, key: str) -> Iterator[Columns]:
        """Only bare nodes are sorted: their rows might not fit the heap."""
        statement = f"""
        MATCH (root:PatternGraph {{key: $key}}) {self.finding}
        WITH collect(node) AS nodes WHERE size(nodes) > 0
        UNWIND range(0, size(nodes) - 1, $page) AS start
        RETURN [node IN nodes[start..start + $page] | [{", ".join(self.columns.values())}]] AS rows
        """
        for page in connection.stream(statement, key=key, page=PAGE, **self.parameters):
            yield dict(zip(self.columns, zip(*page["rows"], strict=True), strict=True))


Shape = dict[str, Listing]
Source = Callable[[str], Iterator[Columns]]  # the pages of a table, by its name


class Tables(NamedTuple):
    """Those of one version, run or rule set."""

    shape: Shape
    source: Source
    title: str  # of the stage
    failure: Exception  # for a table that does not have its total

    def pages(self, name: str) -> Iterator[Columns]:
        n_read, total = 0, self.shape[name].total
        with stage(self.title, total) as advance:
            for page in self.source(name):
                yield page
                advance(n_rows := len(next(iter(page.values()))))
                n_read += n_rows
        if total not in (None, n_read):
            raise self.failure

    def whole(self, name: str) -> Columns:
        columns: Columns = {column: [] for column in self.shape[name].columns}
        for page in self.pages(name):
            for column in columns:
                columns[column] += page[column]
        return columns


def in_graph(connection: Connection, key: str, shape: Shape, title: str, what: str) -> Tables:
    failure = ConflictError(
        f"{changed(what)} If that fails too, a part of it was deleted with Cypher: "
        "store it again or restore a backup."
    )
    return Tables(shape, lambda name: shape[name].read(connection, key), title, failure)


def plain(*names: str) -> dict[str, str]:
    """Columns that are properties."""
    return {name: f"node.{name}" for name in names}
