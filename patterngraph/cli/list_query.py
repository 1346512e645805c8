"""Commands that read the repository: list and query."""

from typing import Annotated, Any

import typer

from patterngraph.cli import options
from patterngraph.cli.output import print_first, print_rows
from patterngraph.cli.startup import open_repository
from patterngraph.errors import InputError
from patterngraph.progress import note
from patterngraph.store import queries

app = typer.Typer()


@app.command("list")
def list_all(format: options.FormatOption = "table") -> None:
    """List the datasets and runs.

    \b
    Example: patterngraph list
    """
    with open_repository() as repository:
        if format != "table":
            rows = repository.list()
            print_rows(rows, format, rows.columns)
        elif datasets := repository.datasets():
            for title, table in (("Datasets", datasets), ("\nRuns", repository.runs())):
                if table:
                    print(title)
                    print_rows(table, format)
        else:
            note("The repository is empty. Start with: patterngraph mine FILE")


@app.command()
def query(
    name: Annotated[
        str | None, typer.Argument(metavar="NAME", help="Leave it out to list the queries.")
    ] = None,
    param: Annotated[
        list[str] | None,
        typer.Option("--param", "-p", metavar="KEY=VALUE", help="Repeat a key to make a list."),
    ] = None,
    limit: options.Limit = None,
    cypher: Annotated[
        bool, typer.Option("--cypher", help="Print the query's text instead of running it.")
    ] = False,
    format: options.FormatOption = "table",
) -> None:
    """Run one of the Cypher queries that come with patterngraph.

    \b
    Example: patterngraph query patterns --param run=orders
    """
    if name is None:
        listed = queries.library().values()
        described = (
            {"name": q.name, "parameters": list(q.parameters), "title": q.title} for q in listed
        )
        print_rows(described, format)
    elif cypher:
        print(queries.named(name).text, end="")
    else:
        parameters = _parameters(queries.named(name), param or [])
        if "limit" in queries.named(name).parameters:
            parameters.setdefault("limit", limit)
        with open_repository() as repository:
            rows = repository.stream(name, None if limit is None else limit + 1, **parameters)
            if print_first(rows, limit, format) == 0:
                note("No rows.")


def _parameters(query: queries.Query, pairs: list[str]) -> dict[str, Any]:
    given: dict[str, Any] = {}
    for key, has_value, value in (pair.partition("=") for pair in pairs):
        if not has_value:
            raise InputError(f"Write --param as KEY=VALUE, not {key!r}.")
        if key in query.parameters and query.parameters[key].is_list:
            given.setdefault(key, []).append(value)
        elif given.setdefault(key, value) != value:
            raise InputError(f"The parameter {key} is given twice.")
    return given
