"""Writing a dataset with its versions and runs to a file. It only reads the server.

The file is gzipped JSON Lines. After the first line, an object opens a version, a run, a rule set
or one of their tables. Each array after a table's is a page of it: the values of each column. What
users have added to one of them, or to the dataset, is an object after its tables.
"""

import gzip
import json
from collections.abc import Iterator
from typing import Any, BinaryIO

from patterngraph.resources.release import __version__
from patterngraph.store import catalog, schema
from patterngraph.store.backup import additions
from patterngraph.store.backup.archive import FORMAT, portable
from patterngraph.store.connection import Connection
from patterngraph.store.legacy.properties import complete_run, complete_version
from patterngraph.store.shapes.run import RULE_SET, run_shape
from patterngraph.store.shapes.version import version_shape
from patterngraph.store.transactions.consistent import changed, surely
from patterngraph.store.transactions.tables import Shape, in_graph
from patterngraph.tables import Row


def write_backup(connection: Connection, name: str, file: BinaryIO) -> list[str]:
    """Returns the names of the runs. Other jobs may add to the dataset meanwhile."""
    what = f"Dataset {name!r}"
    outline = surely(what, lambda: catalog.outline(connection, name))
    encode = json.JSONEncoder(separators=(",", ":"), default=str).encode
    with gzip.GzipFile("", "wb", 3, file) as packed:
        for line in _lines(connection, name, outline):
            packed.write(encode(line).encode() + b"\n")
    if _uids(outline) - surely(what, lambda: _uids(catalog.outline(connection, name))):
        raise changed(what)
    return [run["properties"]["name"] for run in outline["runs"]]


def _uids(outline: Row) -> set[str]:
    """Any change gives a new uid or revision, so what still has its own was read whole."""
    uids = {version["uid"] for version in outline["versions"]}
    for run in outline["runs"]:
        uids |= {complete_run(run["properties"])["revision"], *run["rules"]}
    return uids


def _lines(connection: Connection, name: str, outline: Row) -> Iterator[Any]:
    def contents(key: str, shape: Shape) -> Iterator[Any]:
        tables = in_graph(connection, key, shape, "Backing up", f"Dataset {name!r}")
        for table, listing in shape.items():
            yield {"table": table, "columns": [*listing.columns]}
            yield from ([*page.values()] for page in tables.pages(table))

    def added(found: Row, owner: str) -> Iterator[Any]:
        if any(found.values()):
            yield {"additions": found, "of": owner}

    yield {
        "patterngraph_backup": FORMAT,
        "schema": schema.VERSION,
        "release": __version__,
        "dataset": name,
        "current": outline["current"],
        "inputs": outline["inputs"],
        "runs": [run["properties"]["name"] for run in outline["runs"]],
    }
    for version in outline["versions"]:
        yield {"version": portable(version)}
        yield from contents(version["key"], version_shape(complete_version(version)))
        yield from added(additions.of_version(connection, version), "version")
    for run in outline["runs"]:
        shaped = {"shaped": run["shaped"]} if run["shaped"] else {}  # that version's digest
        yield {"run": portable(run["properties"]), "mined_from": run["version"], **shaped}
        yield from contents(run["properties"]["key"], run_shape(complete_run(run["properties"])))
        yield from added(additions.of_run(connection, run["properties"]), "run")
        for uid in run["rules"]:
            yield {"rules": True}
            yield from contents(uid, RULE_SET)
            yield from added(additions.of_rules(connection, uid), "rules")
    yield from added(additions.of_dataset(connection, name), "dataset")
    yield {"end": True}
