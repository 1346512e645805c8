"""Where a Neo4j is, and how to log in to it."""

import os
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Address:
    uri: str
    username: str = "neo4j"
    password: str | None = field(default=None, repr=False)
    database: str | None = None  # None is the user's home database

    @staticmethod
    def from_environment(prefix: str = "NEO4J") -> Address | None:
        uri, username, password, database = (
            os.environ.get(f"{prefix}_{name}") or None
            for name in ("URI", "USERNAME", "PASSWORD", "DATABASE")
        )
        return Address(uri, username or "neo4j", password, database) if uri else None
