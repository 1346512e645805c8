"""The mark on all that patterngraph stores, and the version of its layout.

Every node has the label `PatternGraph`. Nodes that are looked up also have a unique `key`, and that
is the only constraint or index, so other data under labels such as `Item` is left alone.
"""

from patterngraph.errors import ServerError
from patterngraph.store.connection import Connection
from patterngraph.store.transactions.lock import Lock, locked
from patterngraph.tables import Row

VERSION = 1
# The statements that lead from a version to the next. All that are due run in one transaction.
MIGRATIONS: dict[int, tuple[str, ...]] = {}

_READ = "MATCH (stamp:PatternGraph {key: 'repository'}) RETURN stamp.schema AS schema"
_CONSTRAIN = (
    "CREATE CONSTRAINT patterngraph_key IF NOT EXISTS "
    "FOR (node:PatternGraph) REQUIRE node.key IS UNIQUE"
)
_STAMP = """
MERGE (stamp:PatternGraph:Repository {key: 'repository'})
ON CREATE SET stamp.schema = $version, stamp.name = 'patterngraph'
"""
_RESTAMP = "MATCH (stamp:PatternGraph {key: 'repository'}) SET stamp.schema = $version"


def is_stamped(connection: Connection) -> bool:
    """Whether the database holds a repository. An earlier one is migrated, a later one refused."""
    stamps = connection.read(_READ)
    if _due(stamps):
        with locked(connection) as lock:
            migrate(lock)
    return bool(stamps)


def migrate(lock: Lock) -> None:
    """The version is read under the lock, since another job may have come first."""
    for version in _due(lock.run(_READ)):
        for statement in MIGRATIONS[version]:
            lock.run(statement)
        lock.run(_RESTAMP, version=version + 1)


def _due(stamps: list[Row]) -> range:
    stored = stamps[0]["schema"] if stamps else VERSION
    if stored != VERSION and stored not in MIGRATIONS:
        raise ServerError(
            f"This database has schema version {stored}, and this release of "
            f"patterngraph knows only version {VERSION}. Upgrade patterngraph. Nothing was changed."
        )
    return range(stored, VERSION)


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
