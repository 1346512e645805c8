"""The commands why and compare."""

from typing import Annotated, Any

import typer

from patterngraph.api.changes import SHOWN
from patterngraph.api.queries import is_query_file
from patterngraph.cli import options
from patterngraph.cli.output import print_rows
from patterngraph.cli.sources import PARAM, source_of
from patterngraph.cli.startup import open_repository
from patterngraph.errors import InputError
from patterngraph.export.destination import Destination
from patterngraph.options.outcome import OUTCOME_OPTIONS
from patterngraph.options.reading import READ_OPTIONS
from patterngraph.options.shaping import SHAPING_OPTIONS, SIDE_OPTIONS
from patterngraph.progress import note

app = typer.Typer()
_SIDE = "FILE|DATASET|RUN"


@app.command()
@options.taking(OUTCOME_OPTIONS | SHAPING_OPTIONS | READ_OPTIONS)
def why(
    source: Annotated[
        Any, typer.Argument(metavar="FILE...|DATASET|RUN", help="Whose cases to explain.")
    ],
    class_: Annotated[
        str | None, typer.Option("--class", metavar="CLASS", help="Only this one, such as yes.")
    ] = None,
    store: Annotated[
        bool, typer.Option("--store", help="Keep the findings with the run, for Cypher.")
    ] = False,
    format: options.FormatOption = "table",
    out: options.Picture = None,
    overwrite: options.Overwrite = False,
    *,
    given: options.Given,
) -> None:
    """Say what sets the cases with an outcome apart. A file needs no database.

    \b
    Example: patterngraph why examples/orders.csv --reaches Cancelled
    """
    if out and format != "table":
        raise InputError("--out writes a picture, and does not go with --format.")
    picture = Destination.of(out, "picture", ["svg"], overwrite) if out else None
    with open_repository() as repository:
        found = repository.why(source, class_=class_, store=store, **given)
    if picture:
        picture.write_text(found.to_svg())
        note(f"Wrote the findings to {picture.path}.")
    elif format == "table":
        print(found)
    else:
        print_rows(found.rows(), format, found.columns)


@app.command()
@options.taking(SIDE_OPTIONS | SHAPING_OPTIONS | READ_OPTIONS)
def compare(
    before: Annotated[str, typer.Argument(metavar=_SIDE, help="The cases before.")],
    after: Annotated[str | None, typer.Argument(metavar=_SIDE, help="The cases after.")] = None,
    top: Annotated[
        int | None, typer.Option(metavar="N", min=1, help=f"Default: {SHOWN} in a table, else all.")
    ] = None,
    param: Annotated[list[str] | None, PARAM] = None,
    format: options.FormatOption = "table",
    *,
    given: options.Given,
) -> None:
    """Say what has changed between two sets of cases. Files need no database.

    \b
    Example: patterngraph compare last-year.csv this-year.csv
    """
    names = [before] if after is None else [before, after]
    has_query = any(map(is_query_file, names))
    sources = [
        source_of([name], None, None if has_query and not is_query_file(name) else param)
        for name in names
    ]
    with open_repository() as repository:
        changes = repository.compare(*sources, **given)
    if format == "table":
        print(changes.to_text(top or SHOWN))
    elif not print_rows(changes[:top], format, changes.columns):
        note("Nothing changed significantly.")
