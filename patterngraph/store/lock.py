"""The one lock on the repository. It is held by an open transaction, and ends with its job."""

import os
import platform
import secrets
import threading
from collections.abc import Iterator
from contextlib import contextmanager, suppress

from neo4j import Transaction
from neo4j.exceptions import Neo4jError

from patterngraph.errors import ConflictError, InputError, ServerError
from patterngraph.progress import stage
from patterngraph.store import schema
from patterngraph.store.connection import Connection

PATIENCE = 3600  # seconds

_TAKE = """
MATCH (stamp:PatternGraph {key: 'repository'}) SET stamp.changed = datetime()
RETURN stamp.schema AS schema
"""
_JOBS = """
SHOW TRANSACTIONS YIELD transactionId, metaData, startTime ORDER BY startTime
WHERE metaData.patterngraph IS NOT NULL
RETURN transactionId AS id, startTime AS since,
  metaData.patterngraph AS job, metaData.token AS token
"""


@contextmanager
def locked(connection: Connection) -> Iterator[Transaction]:
    token, patience, holder = secrets.token_hex(6), _patience(), list[str]()

    def give_up() -> None:
        with suppress(ServerError):
            jobs = connection.write(_JOBS)
            other = next((job for job in jobs if job["token"] != token), None)
            holder.append(f": {other['job']}, since {other['since']}" if other else "")
            own = [job["id"] for job in jobs if job["token"] == token]
            connection.write("TERMINATE TRANSACTIONS $ids", ids=own)

    timer = threading.Timer(patience, give_up)
    timer.daemon = True
    job = f"process {os.getpid()} on {platform.node()}"
    with connection.transaction({"patterngraph": job, "token": token}) as transaction:
        timer.start()
        try:
            with stage("Waiting for another job to finish writing"):
                stamps = transaction.run(_TAKE).data()
        except Neo4jError:
            if not holder:
                raise
            raise ConflictError(
                f"Gave up after {patience:g} s of waiting for another job to finish writing"
                f"{holder[0]}. Nothing was changed. PATTERNGRAPH_WAIT sets the seconds to wait."
            ) from None
        finally:
            timer.cancel()
        schema.require_known(stamps)
        yield transaction


def _patience() -> float:
    text = os.environ.get("PATTERNGRAPH_WAIT", "").strip() or str(PATIENCE)
    if not text.isdecimal() or not 0 < int(text) < 10**7:
        raise InputError(f"PATTERNGRAPH_WAIT must be a number of seconds, 1 or more, not {text!r}.")
    return int(text)
