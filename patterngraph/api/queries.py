"""A query, or the file that holds one, as a source that can be read."""

from collections.abc import Callable, Iterator, Mapping
from contextlib import closing
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import Any

from patterngraph.errors import InputError
from patterngraph.options.paths import QUERY_SUFFIX, is_path, name_of
from patterngraph.options.query import Page, Query
lazy from patterngraph.readers.streams import opened, whole_text
lazy from patterngraph.store.address import Address
lazy from patterngraph.store.connecting import connect
lazy from patterngraph.store.connection import Connection
lazy from patterngraph.store.events import fetch_pages


def is_query_file(source: Any) -> bool:
    return is_path(source) and Path(source).suffix.lower() == QUERY_SUFFIX


def query_in(path: Any, parameters: Mapping[str, Any]) -> Query:

    try:
        with opened(path) as stream:
            return Query(whole_text(stream, None).decode(), parameters, name_of(path))
    except InputError as error:
        raise InputError(f"{path}: {error.args[0]}") from None


def fetchable(source: Any, connection: Callable[[], Connection] | None = None) -> Any:
    """Any other source stays as it is. With no connection, the environment names the server."""
    if is_query_file(source):
        source = query_in(source, {})
    if isinstance(source, Query) and not source.fetch:
        return replace(source, fetch=partial(_fetch, connection))
    return source


def _fetch(connection: Callable[[], Connection] | None, query: Query) -> Iterator[Page]:

    if connection:
        yield from fetch_pages(connection(), query)
        return
    with closing(connect(Address.from_environment())) as own:
        yield from fetch_pages(own, query)
