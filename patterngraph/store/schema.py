"""The mark on all that patterngraph stores, and the version of its layout.

Every node has the label `PatternGraph`. Nodes that are looked up also have a unique `key`, and that
is the only constraint or index, so other data under labels such as `Item` is left alone.
"""

from collections.abc import Callable

from patterngraph.errors import ServerError
from patterngraph.store.connection import Connection
from patterngraph.store.legacy.schema1 import put_ids_in_keys
from patterngraph.store.legacy.schema2 import free_interval_names
from patterngraph.store.transactions.lock import Lock, locked
from patterngraph.tables import Row

VERSION = 3
# What leads from a version to the next. It works in batches, and does no harm if it is run again.
MIGRATIONS: dict[int, Callable[[Connection], None]] = {1: put_ids_in_keys, 2: free_interval_names}

_READ = """
MATCH (stamp:PatternGraph {key: 'repository'})
RETURN stamp.schema AS schema, coalesce(stamp.migrated_to, stamp.schema) AS reached
"""
_CONSTRAIN = (
    "CREATE CONSTRAINT patterngraph_key IF NOT EXISTS "
    "FOR (node:PatternGraph) REQUIRE node.key IS UNIQUE"
)
_STAMP = """
MERGE (stamp:PatternGraph:Repository {key: 'repository'})
ON CREATE SET stamp.schema = $version, stamp.name = 'patterngraph'
"""
_RESTAMP = """
MATCH (stamp:PatternGraph {key: 'repository'})
SET stamp.schema = $version, stamp.migrated_to = nullIf($reached, $version)
"""


def is_stamped(connection: Connection) -> bool:
    """Whether the database holds a repository. An earlier one is migrated, a later one refused."""
    while _due(stamps := connection.read(_READ)):
        with locked(connection) as lock:
            _migrate_one_step(connection, lock)
    return bool(stamps)


def require_current(lock: Lock) -> None:
    """A later release may have come first."""
    _due(lock.run(_READ))


def _migrate_one_step(connection: Connection, lock: Lock) -> None:
    """The first step only shuts out earlier releases, so that none meets a half-migrated graph."""
    if due := _due(stamps := lock.run(_READ)):
        reached = due[0]
        if stamps[0]["schema"] == VERSION:
            MIGRATIONS[reached](connection)
            reached += 1
        lock.run(_RESTAMP, version=VERSION, reached=reached)


def _due(stamps: list[Row]) -> range:
    stored = stamps[0]["schema"] if stamps else VERSION
    if stored != VERSION and stored not in MIGRATIONS:
        raise ServerError(
            f"This database has schema version {stored}, and this release of "
            f"patterngraph knows only version {VERSION}. Upgrade patterngraph. Nothing was changed."
        )
    return range(stamps[0]["reached"] if stamps else VERSION, VERSION)


def prepare(connection: Connection) -> None:
    """Raise unless the database is fit for a change. It writes nothing but a missing constraint."""
    is_stamped(connection)
    if _is_constrained(connection):
        return
    try:
        connection.write(_CONSTRAIN)
    except ServerError as error:
        raise ServerError(
            f"The database lacks patterngraph's constraint, and it could not be made. {error}\n"
            f"An administrator can make it with: {_CONSTRAIN}"
        ) from error


def _is_constrained(connection: Connection) -> bool:
    """A plan shows the constraint under any name, and to a user who may not list constraints."""
    operators = connection.operators("MERGE (:PatternGraph {key: 'repository'})")
    return any("Unique" in operator for operator in operators)


def stamp(connection: Connection) -> None:
    if not is_stamped(connection):
        connection.write(_STAMP, version=VERSION)
