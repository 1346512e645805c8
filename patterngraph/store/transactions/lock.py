"""The one lock on the repository. It is held by an open transaction, and ends with its job.

A server takes hours to notice that a machine has vanished. So a job shows that it is alive by its
pulse: it keeps an empty transaction open, and replaces that every few seconds. A job that waits
ends any job whose newest transaction is old.

The pulse is no node, which a quota might refuse. Nor is it a call of `tx.setMetaData`, which can
fail in 5.26 while some other transaction is terminated but not yet closed.
"""

import math
import os
import platform
import secrets
import threading
import time
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager, suppress
from typing import Any

from neo4j import Transaction
from neo4j.exceptions import DriverError, Neo4jError

from patterngraph.errors import ConflictError, InputError, ServerError
from patterngraph.progress import stage
from patterngraph.store.connection import Connection, was_ended
from patterngraph.tables import Row

PATIENCE = 3600  # seconds
PULSE = 5  # seconds between two signs of life
SILENCE = 180  # seconds without one, after which a job counts as gone
LOST = (
    "This job lost its lock, because it was out of touch with Neo4j for too long or a connection "
    "broke. Nothing is stored in part, so try again."
)

_TAKE = "MATCH (stamp:PatternGraph {key: 'repository'}) SET stamp.changed = datetime()"
# A job with no pulse never counts as gone. Only one of release 0.4.0, before a migration, has none.
_TRANSACTIONS = """
SHOW TRANSACTIONS YIELD database, transactionId, metaData, startTime, elapsedTime, status
ORDER BY startTime
WHERE coalesce(metaData.patterngraph, metaData.patterngraph_pulse) IS NOT NULL
  AND NOT status STARTS WITH 'Terminated'
RETURN database, transactionId AS id, startTime AS since, elapsedTime.milliseconds / 1e3 AS age,
  metaData.patterngraph AS job, metaData.patterngraph_pulse AS pulse
"""
_END = "TERMINATE TRANSACTIONS $ids"


class Lock:
    """The transaction that holds the lock. Any thread may use it."""

    def __init__(self, transaction: Transaction) -> None:
        self._transaction, self._turn = transaction, threading.RLock()
        self._failure: Exception | None = None

    def run(self, statement: str, /, **parameters: Any) -> list[Row]:
        with self._turn:
            self.require_held()
            try:
                return self._transaction.run(statement, parameters).data()
            except (DriverError, Neo4jError) as error:
                self._failure = error
                self.require_held()
                raise

    write = run

    def confirm(self) -> None:
        """Ask the server, and raise if the lock is lost."""
        self.run("RETURN 1")

    def keep_line_open(self) -> None:
        """A network may drop an idle connection. One that is in use needs nothing."""
        if self._turn.acquire(blocking=False):
            try:
                self.confirm()
            finally:
                self._turn.release()

    def require_held(self) -> None:
        """As far as the last statement showed."""
        if isinstance(self._failure, Neo4jError) and not was_ended(self._failure):
            raise self._failure
        if self._failure:
            raise ServerError(LOST) from self._failure


class _Wait:
    """What a job does while it waits: end the jobs that are gone, and give up in time."""

    def __init__(self, connection: Connection, token: str, patience: float) -> None:
        self._connection, self._token = connection, token
        self._deadline = time.monotonic() + patience
        self._silent: set[str] = set()
        self.holder: str | None = None  # as words for a message, once this job has given up

    def look(self) -> None:
        found = self._connection.write(_TRANSACTIONS)
        own = next((each for each in found if each["job"] and each["pulse"] == self._token), None)
        if own is None:
            return
        others = [
            each
            for each in found
            if each["pulse"] != self._token and each["database"] == own["database"]
        ]
        alive = {None} | {each["pulse"] for each in others if each["age"] < SILENCE}
        silent = {each["id"] for each in others if each["pulse"] not in alive}
        # It takes two looks, since one may miss a pulse that is just being replaced.
        gone, self._silent = silent & self._silent, silent
        if gone:
            with suppress(ServerError):  # another user's job takes a privilege to end
                self._connection.write(_END, ids=[*gone])
        if time.monotonic() >= self._deadline:
            first = next((each for each in others if each["job"]), None)
            self.holder = f": {first['job']}, since {first['since']}" if first else ""
            self._connection.write(_END, ids=[own["id"]])


@contextmanager
def locked(connection: Connection, patience: float | None = None) -> Iterator[Lock]:
    patience, token = patience or _patience(), secrets.token_hex(6)
    job, pulse = f"process {os.getpid()} on {platform.node()}", {"patterngraph_pulse": token}
    with connection.transaction({"patterngraph": job, **pulse}) as transaction:
        lock = Lock(transaction)
        with _pulsing(connection, lock, pulse):
            _take(lock, _Wait(connection, token, patience), patience)
            yield lock
        lock.require_held()


def _take(lock: Lock, wait: _Wait, patience: float) -> None:
    n_looks = math.ceil(patience / (2 * PULSE))
    try:
        with (
            _repeating(wait.look, patience / n_looks),
            stage("Waiting for another job to finish writing"),
        ):
            lock.run(_TAKE)
    except ServerError, Neo4jError:
        if wait.holder is None:
            raise
    if wait.holder is not None:
        raise ConflictError(
            f"Gave up after {patience:g} s of waiting for another job to finish writing"
            f"{wait.holder}. Nothing was changed. PATTERNGRAPH_WAIT sets the seconds to wait."
        )


@contextmanager
def _pulsing(connection: Connection, lock: Lock, metadata: Row) -> Iterator[None]:
    def beat() -> None:
        lock.keep_line_open()
        with ExitStack() as fresh:
            fresh.enter_context(connection.held_open(metadata)).run("RETURN 1").consume()
            last.close()
            last.push(fresh.pop_all())

    with ExitStack() as last, _repeating(beat, PULSE):
        yield


@contextmanager
def _repeating(action: Callable[[], None], seconds: float) -> Iterator[None]:
    """Call `action` at intervals in another thread, and never after the block has ended."""
    is_over = threading.Event()

    def repeat() -> None:
        while not is_over.wait(seconds):
            with suppress(ServerError, DriverError, Neo4jError):
                action()

    thread = threading.Thread(target=repeat, daemon=True)
    thread.start()
    try:
        yield
    finally:
        is_over.set()
        thread.join()


def _patience() -> float:
    text = os.environ.get("PATTERNGRAPH_WAIT", "").strip() or str(PATIENCE)
    if not text.isdecimal() or not 0 < int(text) < 10**7:
        raise InputError(f"PATTERNGRAPH_WAIT must be a number of seconds, 1 or more, not {text!r}.")
    return int(text)
