"""The one place where the driver is used and its errors become ours."""

import logging
import re
import time
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any
from urllib.parse import urlsplit

import neo4j
from neo4j import exceptions

from patterngraph.errors import InputError, ServerError
from patterngraph.store import tls
from patterngraph.store.address import Address
from patterngraph.tables import Row

# With no handler at all, Python would print each retry of a transaction on standard error.
logging.getLogger("neo4j").addHandler(logging.NullHandler())

OLDEST = (5, 26)  # the first Neo4j that takes labels and types as parameters
# Seconds for which a connection is reused. A network may drop an idle one without a word, and
# testing such a one would mean waiting for an answer that never comes.
LIFETIME = 10
# Seconds that each try of a write may take. The server then ends it, and so frees the locks of a
# write whose machine has vanished.
LIMITS = (120, 600, 3000)
Driver = neo4j.Driver


class TooLargeError(ServerError):
    """A transaction needed more memory than the server had for it."""


class Connection:
    def __init__(self, address: Address, driver: neo4j.Driver | None = None) -> None:
        """A `driver` stays its owner's to close. With one, only the address's database is used."""
        self.address, self._is_lent = address, driver is not None
        self._has_answered = False
        self._bookmarks = neo4j.GraphDatabase.bookmark_manager()  # so a cluster reads what it wrote
        self._driver = driver or _driver_for(address)
        try:
            self._greet()
        except BaseException:
            self.close()
            raise
        self._has_answered = True

    def close(self) -> None:
        if not self._is_lent:
            self._driver.close()

    def read(self, statement: str, /, **parameters: Any) -> list[Row]:
        return self._until_answered(
            lambda session, _: session.execute_read(_rows, statement, parameters)
        )

    def stream(self, statement: str, /, **parameters: Any) -> Iterator[Row]:
        """Like `read`, with rows fetched as they are used."""
        with self._begun(lambda s: s.run(statement, parameters), neo4j.READ_ACCESS) as records:
            yield from map(dict, records)

    def write(self, statement: str, /, **parameters: Any) -> list[Row]:
        """Run a statement that does no harm if it is run twice."""
        return self.repeat(lambda transaction: _rows(transaction, statement, parameters))

    def repeat[Outcome](self, work: Callable[[neo4j.ManagedTransaction], Outcome]) -> Outcome:
        """Do work in a transaction, and again if that fails in passing or may not have ended."""
        return self._until_answered(
            lambda session, limit: session.execute_write(neo4j.unit_of_work(timeout=limit)(work))
        )

    def operators(self, statement: str) -> list[str]:
        """The steps that the server would take for a statement, which is not run."""
        summary = self.repeat(lambda transaction: transaction.run(f"EXPLAIN {statement}").consume())
        return list(_operators(summary.plan or {}))

    def columns(self, statement: str, /, **parameters: Any) -> list[str]:
        """Those that a user's statement would give. It is not run, and must only read."""
        with self._explained(), self._session(neo4j.READ_ACCESS) as session:
            try:
                result = session.run(f"EXPLAIN {statement}", parameters)
                names, summary = result.keys(), result.consume()
            except (exceptions.CypherSyntaxError, exceptions.CypherTypeError) as error:
                raise InputError(f"Neo4j cannot run it: {error.message}") from None
        if summary.query_type != "r":
            raise InputError("It may only read, and this one would write.")
        return list(names)

    @contextmanager
    def transaction(self, metadata: Row) -> Iterator[neo4j.Transaction]:
        """A transaction with no time limit. It commits if the block ends without an error."""
        with self.held_open(metadata) as transaction:
            yield transaction
            transaction.commit()

    @contextmanager
    def held_open(self, metadata: Row) -> Iterator[neo4j.Transaction]:
        """Likewise, but it is rolled back unless the block commits it."""
        with self._begun(lambda s: s.begin_transaction(metadata, timeout=0)) as transaction:
            try:
                yield transaction
            finally:
                with suppress(exceptions.DriverError, exceptions.Neo4jError):
                    transaction.close()  # a failed rollback must not hide why it was needed

    def _greet(self) -> None:
        """Fails at once where a retry would not help."""
        with self._explained(), self._session() as session:
            try:
                agent = session.run("RETURN 1").consume().server.agent
            except exceptions.ConfigurationError as error:  # its protocol lacks what we ask for
                raise self._too_old("is too old") from error
        version = re.match(r"Neo4j/(\d+)\.(\d+)", agent)
        if version and (int(version[1]), int(version[2])) < OLDEST:
            raise self._too_old(f"is version {version[1]}.{version[2]}")

    def _too_old(self, finding: str) -> ServerError:
        return ServerError(
            f"Neo4j at {self.address.uri} {finding}, and patterngraph needs "
            f"{OLDEST[0]}.{OLDEST[1]} or later. Upgrade it, or unset NEO4J_URI for a local one."
        )

    def _until_answered[Outcome](
        self, attempt: Callable[[neo4j.Session, float], Outcome]
    ) -> Outcome:
        with self._explained():
            for limit in LIMITS[:-1]:
                began = time.monotonic()
                try:
                    with self._session() as session:
                        return attempt(session, limit)
                except exceptions.IncompleteCommit:
                    pass
                except exceptions.Neo4jError as error:
                    if not was_ended(error) or time.monotonic() - began < limit:
                        raise
            with self._session() as session:
                return attempt(session, LIMITS[-1])

    @contextmanager
    def _begun[Outcome](
        self, begin: Callable[[neo4j.Session], Outcome], access: str = neo4j.WRITE_ACCESS
    ) -> Iterator[Outcome]:
        """Begin what the driver does not retry, and once more if the pool's connection was dead."""
        with self._explained(), self._session(access) as session:
            try:
                begun = begin(session)
            except exceptions.ServiceUnavailable, exceptions.SessionExpired:
                begun = begin(session)
            yield begun

    def _session(self, access: str = neo4j.WRITE_ACCESS) -> neo4j.Session:
        return self._driver.session(
            database=self.address.database,
            default_access_mode=access,
            bookmark_manager=self._bookmarks,
            notifications_min_severity="OFF",
            initial_retry_delay=0.1,
            max_transaction_retry_time=10,
            fetch_size=5000,
        )

    @contextmanager
    def _explained(self) -> Iterator[None]:
        where = f"Neo4j at {self.address.uri}"
        try:
            yield
        except exceptions.AuthError as error:
            raise ServerError(
                f"{where} did not accept the password of user {self.address.username!r}. "
                "Check NEO4J_USERNAME and NEO4J_PASSWORD."
            ) from error
        except exceptions.DatabaseError as error:
            raise ServerError(
                f"{where} says: {error.message} Check its disk and its log."
            ) from error
        except exceptions.Neo4jError as error:
            kind = TooLargeError if "Memory" in str(error.code) else ServerError
            raise kind(f"{where} says: {error.message}") from error
        except exceptions.IncompleteCommit as error:
            raise ServerError(
                f"The connection to {where} broke during a commit. Nothing is stored in part: "
                "see what is there with: patterngraph list"
            ) from error
        except (exceptions.DriverError, exceptions.GqlError) as error:
            if self._has_answered:
                raise ServerError(
                    f"The connection to {where} broke. Nothing is stored in part, so try again."
                ) from error
            absent = "cannot be reached. Check the address, and that it is running."
            raise ServerError(f"{where} {tls.fault(self.address.uri) or absent}") from error


def _driver_for(address: Address) -> neo4j.Driver:
    if "@" in address.uri or re.search("[?&;](pass|pwd)", address.uri, re.IGNORECASE):
        raise ServerError(
            "The Neo4j address must not hold a user name or password. "
            "Use NEO4J_USERNAME and NEO4J_PASSWORD."
        )
    try:
        parts = urlsplit(address.uri)
        if parts.scheme.partition("+")[0] not in ("bolt", "neo4j") or parts.port == 0:
            raise ValueError(address.uri)
        return neo4j.GraphDatabase.driver(
            address.uri,
            auth=(address.username, address.password) if address.password else None,
            telemetry_disabled=True,
            connection_timeout=10,
            connection_acquisition_timeout=15,
            max_connection_lifetime=LIFETIME,
        )
    except exceptions.ConfigurationError, ValueError:
        raise ServerError(
            f"{address.uri!r} is not a Neo4j address. One looks like neo4j://localhost:7687"
        ) from None


def was_ended(error: exceptions.Neo4jError) -> bool:
    """Whether the transaction was ended from outside: by its time limit, or by somebody."""
    return bool(re.search("TimedOut|Terminated|LockClientStopped", str(error.code)))


def _operators(plan: Row) -> Iterator[str]:
    yield plan.get("operatorType", "")
    for child in plan.get("children", ()):
        yield from _operators(child)


def _rows(transaction: neo4j.ManagedTransaction, statement: str, parameters: Row) -> list[Row]:
    return list(map(dict, transaction.run(statement, parameters)))


def is_graph(value: Any) -> bool:
    """Whether a value of a row is one that Neo4j Browser draws."""
    first = value[0] if isinstance(value, list) and value else value
    return isinstance(first, neo4j.graph.Entity | neo4j.graph.Path)
