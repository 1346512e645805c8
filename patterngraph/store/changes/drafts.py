"""How a change becomes visible whole or not at all.

A change holds one lock on the repository, in a transaction that stays open. Meanwhile it writes its
bulk in batches, under `Draft` nodes that no query starts from. It then puts the drafts in place in
the transaction that holds the lock, and the old nodes become drafts in turn. So any draft that the
holder of the lock finds is rubbish, and a job that dies frees the lock with its connection.

A small change to something large is made in place instead, in that last transaction. Its steps wait
until all batches are written, since a batch would wait for ever for a node that they have locked.
"""

import secrets
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any

from patterngraph.errors import ConflictError, ServerError
from patterngraph.progress import note
from patterngraph.store import schema
from patterngraph.store.changes.delete import clear
from patterngraph.store.connection import Connection, TooLargeError
from patterngraph.store.transactions.consistent import announce_commit
from patterngraph.store.transactions.lock import Lock, locked
from patterngraph.store.transactions.writer import Writer
from patterngraph.tables import Row

BRIEFLY = 5  # seconds that a failed job waits for the lock. Whoever holds it clears up instead.

AT_ONCE = 400_000  # nodes and relationships that are altered in place. So many fit a heap of 2 GB.

_DRAFTS = "MATCH (draft:Draft:PatternGraph) RETURN draft.key AS key, draft:Permit AS is_permit"
_RETIRE_UNUSED_VERSIONS = """
MATCH (version:Version&PatternGraph)
WHERE NOT EXISTS { (version)<-[:CURRENT|MINED_FROM]-(:PatternGraph&(Dataset|Run)) }
REMOVE version:Version SET version:Draft
"""
_RETIRE_UNUSED_SPARES = """
MATCH (spare:Spare&PatternGraph)
WHERE NOT EXISTS { (spare)<-[:HAS_SPARE]-()-[:CURRENT]->()<-[:MINED_FROM]-(:PatternGraph&Run) }
REMOVE spare:Spare SET spare:Draft
WITH spare
MATCH (spare)<-[link:HAS_SPARE]-(:PatternGraph) DELETE link
"""
_RETIRE_UNUSED_RULES = """
MATCH (set:RuleSet&PatternGraph) WHERE NOT EXISTS { (set)<-[:HAS_RULES]-(:PatternGraph&Run) }
REMOVE set:RuleSet SET set:Draft
"""


class Change:
    def __init__(self, connection: Connection, lock: Lock) -> None:
        self.at_once = AT_ONCE
        self.connection, self.writer = connection, Writer(connection, lock)
        self.lock = lock
        self.last_steps: list[Callable[[], object]] = []  # these may alter what readers see
        self.sequels: list[Callable[[Change], object]] = []  # each is then a change of its own

    def publish(self, statement: str, /, **parameters: Any) -> None:
        """Run a statement whose effect appears, with all the others, when the change ends."""
        self.lock.run(statement, **parameters)

    def ask(self, statement: str, /, **parameters: Any) -> list[Row]:
        """Read the graph with all that this change has published so far."""
        return self.lock.run(statement, **parameters)

    def draft(self) -> str:
        """Make a draft and return its uid, which is also its key."""
        uid = secrets.token_hex(6)
        self.writer.write("CREATE (:PatternGraph:Draft {key: $uid, uid: $uid})", uid=uid)
        return uid


def make_change[Outcome](connection: Connection, work: Callable[[Change], Outcome]) -> Outcome:
    """If the server lacks the memory for what is done in place, it is all done in batches."""
    try:
        with changing(connection) as change:
            return work(change)
    except TooLargeError:
        note("Neo4j lacks the memory to make this change in place, so it is written in batches.")
    with changing(connection) as change:
        change.at_once = 0
        return work(change)


@contextmanager
def changing(connection: Connection) -> Iterator[Change]:
    schema.prepare(connection)
    schema.stamp(connection)
    change = None
    try:
        with _turn(connection) as change:
            yield change
            for step in change.last_steps:
                step()
            for statement in (_RETIRE_UNUSED_VERSIONS, _RETIRE_UNUSED_SPARES, _RETIRE_UNUSED_RULES):
                change.publish(statement)
            if change.last_steps:
                announce_commit(connection)
    except Exception:
        if change is not None:
            with suppress(ConflictError, ServerError):
                tidy(connection, BRIEFLY)
        raise
    for sequel in change.sequels:
        with changing(connection) as later:
            sequel(later)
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
        schema.require_current(lock)
        change = Change(connection, lock)
        drafts = lock.run(_DRAFTS)  # there, so that they are surely no live job's
        change.writer.revoke([draft["key"] for draft in drafts if draft["is_permit"]])
        for key in (draft["key"] for draft in drafts if not draft["is_permit"]):
            clear(connection, lock, key)
        yield change
        change.writer.finish()
