"""The one way to read while other jobs commit.

Neo4j has no snapshots. A reader sees a commit while it is being applied, when a name may lead to
neither the old thing nor the new one, and it sees what was replaced being cleared away. So a read
counts only if a lookup finds the same before it and after it. A commit that alters something in
place is announced, and lookups wait until it is over. That makes a sequence lock.
"""

import time
from collections.abc import Callable
from typing import Any

from patterngraph.errors import ConflictError, NotFoundError
from patterngraph.store.connection import Connection
from patterngraph.tables import Row

PAUSES = (0, 0.01, 0.05, 0.3)  # seconds before each try

# As a permit, it is the first thing that the next holder of the lock clears away.
_ANNOUNCE = """
MERGE (notice:PatternGraph {key: 'committing'})
SET notice:Draft:Permit, notice.name = 'committing', notice.since = datetime()
"""
# A job that is killed leaves its notice behind, so a notice counts only for a while.
IS_COMMITTING = """EXISTS {
  (notice:PatternGraph {key: 'committing'}) WHERE datetime() < notice.since + duration('PT15S') }"""


def announce_commit(connection: Connection) -> None:
    connection.write(_ANNOUNCE)


def when_settled(connection: Connection, statement: str, /, **parameters: Any) -> list[Row]:
    """The rows of a lookup that has `IS_COMMITTING` as the column `is_committing`."""
    while (rows := connection.read(statement, **parameters)) and rows[0].pop("is_committing"):
        time.sleep(0.02)
    return rows


def consistently[Found, Value](
    what: str,
    look_up: Callable[[], Found],
    read: Callable[[Found], Value],
    found: Found | None = None,
) -> Value:
    """`look_up` finds what identifies the state, such as a run's uid, or raises `NotFoundError`.

    `read` may run more than once. It may raise `ConflictError` if it meets something half cleared.
    What an earlier lookup `found` saves the first one.
    """
    for pause in PAUSES:
        time.sleep(pause)
        try:
            found = look_up() if found is None or pause else found
            value = read(found)
            if look_up() == found:
                return value
            failure: Exception = changed(what)
        except (NotFoundError, ConflictError) as error:
            failure = error
    raise failure


def surely[Found](what: str, look_up: Callable[[], Found]) -> Found:
    """For a lookup that is the whole read."""
    return consistently(what, look_up, lambda found: found)


def changed(what: str) -> ConflictError:
    return ConflictError(f"{what} was replaced or dropped while it was being read. Try again.")
