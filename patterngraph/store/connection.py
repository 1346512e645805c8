"""The one place where the driver is used and its errors become ours."""

import logging
import re
from collections.abc import Callable, Iterator
from contextlib import contextmanager, suppress
from typing import Any, TypeVar
from urllib.parse import urlsplit

import neo4j
from neo4j import exceptions

from patterngraph.errors import ServerError
from patterngraph.store.address import Address
from patterngraph.tables import Row

# With no handler at all, Python would print each retry of a transaction on standard error.
logging.getLogger("neo4j").addHandler(logging.NullHandler())

COMMITS = 3  # that are tried, if each time the connection breaks before the answer
Outcome = TypeVar("Outcome")


class Connection:
    def __init__(self, address: Address) -> None:
        self.address = address
        self._has_answered = False
        self._bookmarks = neo4j.GraphDatabase.bookmark_manager()  # so a cluster reads what it wrote
        if "@" in address.uri or re.search("[?&;](pass|pwd)", address.uri, re.IGNORECASE):
            raise ServerError(
                "The Neo4j address must not hold a user name or password. "
                "Use NEO4J_USERNAME and NEO4J_PASSWORD."
            )
        try:
            parts = urlsplit(address.uri)
            if parts.scheme.partition("+")[0] not in ("bolt", "neo4j") or parts.port == 0:
                raise ValueError(address.uri)
            self._driver = neo4j.GraphDatabase.driver(
                address.uri,
                auth=(address.username, address.password) if address.password else None,
                telemetry_disabled=True,
                notifications_min_severity="OFF",
                connection_timeout=10,
                connection_acquisition_timeout=15,
                initial_retry_delay=0.1,
                max_transaction_retry_time=10,
                fetch_size=5000,
            )
        except (exceptions.ConfigurationError, ValueError):
            raise ServerError(
                f"{address.uri!r} is not a Neo4j address. One looks like neo4j://localhost:7687"
            ) from None
        try:
            with self._explained(), self._session() as session:
                session.run("RETURN 1").consume()  # fails at once where a retry would not help
        except BaseException:
            self.close()
            raise
        self._has_answered = True

    def close(self) -> None:
        self._driver.close()

    def read(self, statement: str, /, **parameters: Any) -> list[Row]:
        return self._until_answered(
            lambda session: session.execute_read(_rows, statement, parameters)
        )

    def stream(self, statement: str, /, **parameters: Any) -> Iterator[Row]:
        """Like `read`, with rows fetched as they are used."""
        with self._explained(), self._session(neo4j.READ_ACCESS) as session:
            yield from map(dict, session.run(statement, parameters))

    def write(self, statement: str, /, **parameters: Any) -> list[Row]:
        """Run a statement that does no harm if it is run twice."""
        return self.repeat(lambda transaction: _rows(transaction, statement, parameters))

    def repeat(self, work: Callable[[neo4j.ManagedTransaction], Outcome]) -> Outcome:
        """Do work in a transaction, and again if that fails in passing or may not have ended."""
        return self._until_answered(lambda session: session.execute_write(work))

    def _until_answered(self, attempt: Callable[[neo4j.Session], Outcome]) -> Outcome:
        with self._explained():
            for _ in range(COMMITS - 1):
                with suppress(exceptions.IncompleteCommit), self._session() as session:
                    return attempt(session)
            with self._session() as session:
                return attempt(session)

    @contextmanager
    def transaction(self, metadata: Row) -> Iterator[neo4j.Transaction]:
        """A transaction with no time limit. It commits if the block ends without an error."""
        with (
            self._explained(),
            self._session() as session,
            session.begin_transaction(metadata, timeout=0) as transaction,
        ):
            yield transaction

    def _session(self, access: str = neo4j.WRITE_ACCESS) -> neo4j.Session:
        return self._driver.session(
            database=self.address.database,
            default_access_mode=access,
            bookmark_manager=self._bookmarks,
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
            raise ServerError(f"{where} says: {error.message}") from error
        except exceptions.IncompleteCommit as error:
            raise ServerError(
                f"The connection to {where} broke during a commit. Nothing is stored in part: "
                "see what is there with: patterngraph list"
            ) from error
        except (exceptions.DriverError, exceptions.GqlError) as error:
            lost = f"The connection to {where} broke. Nothing is stored in part, so try again."
            absent = f"{where} cannot be reached. Check the address, and that it is running."
            raise ServerError(lost if self._has_answered else absent) from error


def _rows(transaction: neo4j.ManagedTransaction, statement: str, parameters: Row) -> list[Row]:
    return list(map(dict, transaction.run(statement, parameters)))


def is_graph(value: Any) -> bool:
    """Whether a value of a row is one that Neo4j Browser draws."""
    first = value[0] if isinstance(value, list) and value else value
    return isinstance(first, neo4j.graph.Entity | neo4j.graph.Path)
