"""The mark on all that patterngraph stores, and the version of its layout.

Every node has the label `PatternGraph`. Nodes that are looked up also have a unique `key`, and that
is the only constraint or index, so other data under labels such as `Item` is left alone.
"""

from patterngraph.errors import ServerError
from patterngraph.store.connection import Connection
from patterngraph.tables import Row

VERSION = 1
# From a run, a version or a rule set to the nodes that it is made of.
MEMBERS = (
    *("HAS_ITEM", "HAS_SEQUENCE", "MINED", "HAS_CONCEPT", "HAS_GENERATOR", "HAS_ALPHABET"),
    *("HAS_STATE", "HAS_SYMBOL", "HAS_RULE"),
)
LABELS = {"Item", "Sequence", "Pattern", "ClosedSequence", "Maximal", "Generator", "Alphabet"}
LABELS |= {"Concept", "ValidPair", "PartialOrder", "State", "Symbol", "Rule"}
# Between such nodes, each with the one of `MEMBERS` that leads to its start.
LINKS = {
    **dict.fromkeys(("HAS_PREDECESSOR", "HAS_PATTERN"), "HAS_CONCEPT"),
    **dict.fromkeys(("TRANSITION", "EMITS"), "HAS_STATE"),
    "GENERATES": "HAS_GENERATOR",
    "IMPLIES": "HAS_RULE",
}

_READ = "MATCH (stamp:PatternGraph {key: 'repository'}) RETURN stamp.schema AS schema"
_CONSTRAIN = (
    "CREATE CONSTRAINT patterngraph_key IF NOT EXISTS "
    "FOR (node:PatternGraph) REQUIRE node.key IS UNIQUE"
)
_STAMP = """
MERGE (stamp:PatternGraph:Repository {key: 'repository'})
ON CREATE SET stamp.schema = $version, stamp.name = 'patterngraph'
"""


def is_stamped(connection: Connection) -> bool:
    """Whether the database holds a repository. Raises if that is of a later release."""
    require_known(stamps := connection.read(_READ))
    return bool(stamps)


def require_known(stamps: list[Row]) -> None:
    if stamps and stamps[0]["schema"] != VERSION:
        raise ServerError(
            f"This database has schema version {stamps[0]['schema']}, and this release of "
            f"patterngraph knows only version {VERSION}. Upgrade patterngraph. Nothing was changed."
        )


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
