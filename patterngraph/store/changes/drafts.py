"""How a change becomes visible whole or not at all.

A change holds one lock on the repository, in a transaction that stays open. Meanwhile it writes its
bulk in batches, under `Draft` nodes that no query starts from. It then puts the drafts in place in
the transaction that holds the lock, and the old nodes become drafts in turn. So any draft that the
holder of the lock finds is rubbish, and a job that dies frees the lock with its connection.
"""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from typing import Any

from patterngraph.errors import ConflictError, ServerError
from patterngraph.progress import note
from patterngraph.store import schema
from patterngraph.store.changes.delete import clear
from patterngraph.store.connection import Connection
from patterngraph.store.transactions.lock import Lock, locked
from patterngraph.store.transactions.writer import Writer
from patterngraph.tables import Row

BRIEFLY = 5  # seconds that a failed job waits for the lock. Whoever holds it clears up instead.

_DRAFTS = "MATCH (draft:Draft:PatternGraph) RETURN draft.key AS key, draft:Permit AS is_permit"
_RETIRE_UNUSED_VERSIONS = """
MATCH (version:Version&PatternGraph)
WHERE NOT EXISTS { (version)<-[:CURRENT|MINED_FROM]-(:PatternGraph&(Dataset|Run)) }
REMOVE version:Version SET version:Draft
"""
_RETIRE_UNUSED_RULES = """
MATCH (set:RuleSet&PatternGraph) WHERE NOT EXISTS { (set)<-[:HAS_RULES]-(:PatternGraph&Run) }
REMOVE set:RuleSet SET set:Draft
"""


class Change:
    def __init__(self, connection: Connection, lock: Lock) -> None:
        self.connection, self.writer = connection, Writer(connection, lock)
        self._lock = lock

    def publish(self, statement: str, /, **parameters: Any) -> None:
        """Run a statement whose effect appears, with all the others, when the change ends."""
        self._lock.run(statement, **parameters)

    def ask(self, statement: str, /, **parameters: Any) -> list[Row]:
        """Read the graph with all that this change has published so far."""
        return self._lock.run(statement, **parameters)

    def draft(self) -> str:
        """Make a draft and return its uid, which is also its key."""
        uid = secrets.token_hex(6)
        self.writer.write("CREATE (:PatternGraph:Draft {key: $uid, uid: $uid})", uid=uid)
        return uid


@contextmanager
def changing(connection: Connection) -> Iterator[Change]:
    schema.prepare(connection)
    schema.stamp(connection)
    change = None
    try:
        with _turn(connection) as change:
            yield change
            change.publish(_RETIRE_UNUSED_VERSIONS)
            change.publish(_RETIRE_UNUSED_RULES)
    except Exception:
        if change is not None:
            with suppress(ConflictError, ServerError):
                tidy(connection, BRIEFLY)
        raise
    try:
        tidy(connection)
    except (ConflictError, ServerError) as error:
        note(f"The change is stored, but the next job will have to clear up after it. {error}")


def tidy(connection: Connection, patience: float | None = None) -> None:
    if connection.read(_DRAFTS):
        with _turn(connection, patience):
            pass


@contextmanager
def _turn(connection: Connection, patience: float | None = None) -> Iterator[Change]:
    """Take the lock, catch up with its last holder, and clear away all drafts."""
    with locked(connection, patience) as lock:
        schema.migrate(lock)
        change = Change(connection, lock)
        drafts = lock.run(_DRAFTS)  # there, so that they are surely no live job's
        change.writer.revoke([draft["key"] for draft in drafts if draft["is_permit"]])
        for key in (draft["key"] for draft in drafts if not draft["is_permit"]):
            clear(connection, lock, key)
        yield change
        change.writer.finish()
