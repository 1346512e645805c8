"""A Cypher query as a source of events."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import dataclass, field
from typing import Any

Page = dict[str, list[Any]]  # some rows: the values of each column, by its name


@dataclass(frozen=True)
class Query:
    """Its rows are read as a table. It runs read-only, on the repository's database."""

    text: str
    parameters: Mapping[str, Any] = field(default_factory=dict)
    name: str | None = None  # for its dataset
    fetch: Callable[[Query], Iterator[Page]] | None = field(default=None, repr=False)
