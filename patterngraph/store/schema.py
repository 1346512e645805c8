"""The mark on all that patterngraph stores, and the version of its layout.

Every node has the label `PatternGraph`. Nodes that are looked up also have a unique `key`, and that
is the only constraint or index, so other data under labels such as `Item` is left alone.
"""

from patterngraph.errors import ServerError
from patterngraph.store.connection import Connection

VERSION = 1

_READ = "MATCH (stamp:PatternGraph {key: 'repository'}) RETURN stamp.schema AS schema"
_CONSTRAIN = """
CREATE CONSTRAINT patterngraph_key IF NOT EXISTS FOR (node:PatternGraph) REQUIRE node.key IS UNIQUE
"""
_STAMP = """
MERGE (stamp:PatternGraph:Repository {key: 'repository'})
ON CREATE SET stamp.schema = $version, stamp.name = 'patterngraph'
"""


def is_stamped(connection: Connection) -> bool:
    """Whether the database holds a repository. Raises if that is of a later release."""
    stamps = connection.read(_READ)
    if stamps and stamps[0]["schema"] != VERSION:
        raise ServerError(
            f"This database has schema version {stamps[0]['schema']}, and this release of "
            f"patterngraph knows only version {VERSION}. Upgrade patterngraph. Nothing was changed."
        )
    return bool(stamps)


def stamp(connection: Connection) -> None:
    if not is_stamped(connection):
        connection.write(_CONSTRAIN)
        connection.write(_STAMP, version=VERSION)
