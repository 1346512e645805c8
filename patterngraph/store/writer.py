"""Writing batches beside the transaction that holds the lock: each once, and none after it is lost.

Every batch first marks a permit, which is a draft. The mark shows a retry whether the batch went
through. The next holder of the lock deletes all permits before anything else, which waits for any
batch under way and stops the later ones.
"""

import secrets
import threading
import time
from queue import SimpleQueue
from typing import Any

from neo4j import ManagedTransaction, Transaction

from patterngraph.errors import ServerError
from patterngraph.store.connection import Connection

PERMITS = 2  # batches that can be under way at once
PULSE = 10  # seconds between two uses of the lock's connection, which a network may drop if idle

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
    def __init__(self, connection: Connection, lock: Transaction) -> None:
        self.connection, self._lock = connection, lock
        self._keys: list[str] = []
        self._free: SimpleQueue[str] = SimpleQueue()
        self._turn, self._next_pulse = threading.Lock(), 0.0

    def write(self, statement: str, /, **parameters: Any) -> None:
        key, batch = self._permit(), secrets.token_hex(6)

        def work(transaction: ManagedTransaction) -> None:
            marked = transaction.run(_MARK, key=key, batch=batch).data()
            if not marked:
                raise ServerError(
                    "This job lost its lock when a connection to Neo4j broke, and another job has "
                    "taken over. Nothing is stored in part, so try again."
                )
            if marked[0]["last"] != batch:
                transaction.run(statement, parameters).consume()

        try:
            self.connection.repeat(work)
        finally:
            self._free.put(key)

    def revoke(self, keys: list[str]) -> None:
        """Stop those who held the lock before."""
        if keys:
            self.connection.write(_REVOKE, keys=keys)

    def finish(self) -> None:
        if self._keys:
            self._lock.run(_REVOKE, keys=self._keys).consume()

    def _permit(self) -> str:
        with self._turn:
            if not self._keys:
                keys = [secrets.token_hex(6) for _ in range(PERMITS)]
                self.connection.write(_GRANT, keys=keys)
                self._keys = keys
                for key in keys:
                    self._free.put(key)
            # The first pulse shows that the lock outlasted the grant, so its next holder sees that.
            if time.monotonic() >= self._next_pulse:
                self._lock.run("RETURN 1").consume()
                self._next_pulse = time.monotonic() + PULSE
        return self._free.get()
