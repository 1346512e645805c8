"""Writing batches beside the transaction that holds the lock: each once, and none after it is lost.

Every batch first marks a permit, which is a draft. The mark shows a retry whether the batch went
through. The next holder of the lock deletes all permits before anything else, which waits for any
batch under way and stops the later ones.
"""

import secrets
import threading
from queue import SimpleQueue
from typing import Any

from neo4j import ManagedTransaction

from patterngraph.errors import ServerError
from patterngraph.store.connection import Connection
from patterngraph.store.transactions.lock import LOST, Lock

PERMITS = 2  # batches that can be under way at once

_GRANT = "UNWIND $keys AS key MERGE (:PatternGraph:Draft:Permit {key: key})"
# The permit is locked by the first write, and only then is it safe to read.
_MARK = """
MATCH (permit:PatternGraph {key: $key}) SET permit.name = 'permit'
WITH count(*) AS _
MATCH (permit:PatternGraph {key: $key})
WITH permit, permit.batch AS last
SET permit.batch = $batch
RETURN last
"""
_REVOKE = "UNWIND $keys AS key MATCH (permit:PatternGraph {key: key}) DELETE permit"


class Writer:
    def __init__(self, connection: Connection, lock: Lock) -> None:
        self.connection, self._lock = connection, lock
        self._keys: list[str] = []
        self._free: SimpleQueue[str] = SimpleQueue()
        self._turn = threading.Lock()

    def write(self, statement: str, /, **parameters: Any) -> None:
        key, batch = self._permit(), secrets.token_hex(6)

        def work(transaction: ManagedTransaction) -> None:
            marked = transaction.run(_MARK, key=key, batch=batch).data()
            if not marked:
                raise ServerError(LOST)
            if marked[0]["last"] != batch:
                transaction.run(statement, parameters).consume()

        try:
            self.connection.repeat(work)
        finally:
            self._free.put(key)

    def revoke(self, keys: list[str]) -> None:
        """Stop those who held the lock before, and catch up with what they wrote.

        Even with no keys, this commits on a cluster's leader and gets its newest bookmark. Any
        member that answers a later read on the connection first waits until it has come that far.
        """
        self.connection.write(_REVOKE, keys=keys)

    def finish(self) -> None:
        if self._keys:
            self._lock.run(_REVOKE, keys=self._keys)

    def _permit(self) -> str:
        with self._turn:
            if not self._keys:
                keys = [secrets.token_hex(6) for _ in range(PERMITS)]
                self.connection.write(_GRANT, keys=keys)
                self._lock.confirm()  # it outlasted the grant, so its next holder sees that
                self._keys = keys
                for key in keys:
                    self._free.put(key)
        self._lock.require_held()
        return self._free.get()
