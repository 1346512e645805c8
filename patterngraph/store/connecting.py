"""Opening the repository's database: on a server that is named, or else on the local one."""

import os

from patterngraph.progress import note
from patterngraph.store import schema
from patterngraph.store.address import Address
from patterngraph.store.connection import Connection, Driver
lazy from patterngraph.store.server.local import LocalServer


def connect(address: Address | None, driver: Driver | None = None) -> Connection:
    if address is None:
        if any(f"NEO4J_{name}" in os.environ for name in ("USERNAME", "PASSWORD", "DATABASE")):
            note("NEO4J_URI is not set, so the local Neo4j is used, with its own login.")
        connection = LocalServer().connect()
    else:
        connection = Connection(address, driver)
    try:
        schema.is_stamped(connection)
    except BaseException:
        connection.close()
        raise
    return connection
