"""How a change becomes visible whole or not at all.

A change holds one lock on the repository, in a transaction that stays open. Meanwhile it writes its
bulk in batches, under `Draft` nodes that no query starts from. It then puts the drafts in place in
the transaction that holds the lock, and the old nodes become drafts in turn. So any draft that the
holder of the lock finds is rubbish, and a job that dies frees the lock with its connection.
"""

import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from typing import Any

from neo4j import Transaction

from patterngraph.progress import stage
from patterngraph.store import schema
from patterngraph.store.clearing import clear
from patterngraph.store.connection import Connection

_LOCK = "MATCH (stamp:PatternGraph {key: 'repository'}) SET stamp.changed = datetime()"
_DRAFTS = "MATCH (draft:Draft:PatternGraph) RETURN draft.key AS key"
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
    def __init__(self, connection: Connection, transaction: Transaction) -> None:
        self.connection = connection
        self._transaction = transaction

    def publish(self, statement: str, /, **parameters: Any) -> None:
        """Run a statement whose effect appears, with all the others, when the change ends."""
        self._transaction.run(statement, parameters).consume()

    def draft(self) -> str:
        """Make a draft and return its uid, which is also its key."""
        uid = secrets.token_hex(6)
        self.connection.write("CREATE (:PatternGraph:Draft {key: $uid, uid: $uid})", uid=uid)
        return uid


@contextmanager
def changing(connection: Connection) -> Iterator[Change]:
    schema.stamp(connection)
    with _locked(connection) as change:
        yield change
        change.publish(_RETIRE_UNUSED_VERSIONS)
        change.publish(_RETIRE_UNUSED_RULES)
    if connection.read(_DRAFTS):
        with _locked(connection):
            pass


@contextmanager
def _locked(connection: Connection) -> Iterator[Change]:
    """Take the lock, and clear away all drafts."""
    with connection.transaction() as transaction:
        with stage("Waiting for another job to finish writing"):
            transaction.run(_LOCK).consume()
        for draft in connection.read(_DRAFTS):
            clear(connection, draft["key"])
        yield Change(connection, transaction)
