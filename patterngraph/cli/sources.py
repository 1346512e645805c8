"""What a command reads: one name, several files, or a query with its parameters."""

import json
from inspect import Parameter
from pathlib import Path
from typing import Annotated, Any

import typer

from patterngraph.api.queries import is_query_file, query_in
from patterngraph.errors import InputError
from patterngraph.options.query import Query

_QUERY = typer.Option("--query", metavar="CYPHER", help="Read the rows of a query, not a file.")
PARAM = typer.Option("--param", metavar="KEY=VALUE", help="A parameter of the query. Repeatable.")
QUERY_PARAMETERS = [
    Parameter(name, Parameter.KEYWORD_ONLY, default=None, annotation=annotation)
    for name, annotation in (
        ("query", Annotated[str | None, _QUERY]),
        ("param", Annotated[list[str] | None, PARAM]),
    )
]


def source_of(names: list[Any] | None, query: str | None, pairs: list[str] | None) -> Any:
    """None if nothing was given."""
    if query is not None:
        if names:
            raise InputError("Give either a file or --query.")
        return Query(query, _parameters(pairs or []))
    if names and any(map(is_query_file, names)):
        if names[1:]:
            raise InputError("A file with a query is a whole log, so give it alone.")
        return query_in(names[0], _parameters(pairs or []))
    if pairs:
        raise InputError("--param goes with --query, or with a .cypher file.")
    if not names:
        return None
    return [*map(Path, names)] if names[1:] else names[0]


def _parameters(pairs: list[str]) -> dict[str, Any]:
    parameters: dict[str, Any] = {}
    for key, has_value, value in (pair.partition("=") for pair in pairs):
        if not has_value or key in parameters:
            raise InputError(f"Give each --param once, as KEY=VALUE: {key!r}.")
        try:
            parameters[key] = json.loads(value, parse_constant=str)
        except ValueError:
            parameters[key] = value
    return parameters
