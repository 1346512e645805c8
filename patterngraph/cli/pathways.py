"""The command pathways."""

from typing import Annotated, Any

import typer

from patterngraph.cli import options
from patterngraph.cli.output import print_rows
from patterngraph.cli.startup import open_repository
from patterngraph.errors import InputError
from patterngraph.export.destination import Destination
from patterngraph.options.job import PATHWAYS_LIMIT, USUAL_PATHWAYS
from patterngraph.options.paths import names_dataset
from patterngraph.options.reading import READ_OPTIONS
from patterngraph.options.shaping import SHAPING_OPTIONS
from patterngraph.progress import note
lazy from patterngraph.api.pathways import Pathways, find_pathways

app = typer.Typer()


@app.command()
@options.taking(SHAPING_OPTIONS | READ_OPTIONS)
def pathways(
    source: Annotated[
        Any, typer.Argument(metavar="FILE...|DATASET|RUN", help="Whose cases to divide.")
    ],
    top: Annotated[
        int, typer.Option(metavar="N", help=f"The most pathways, up to {PATHWAYS_LIMIT}.")
    ] = USUAL_PATHWAYS,
    slowest: Annotated[
        bool, typer.Option("--slowest", help="List all edges by their share of the time instead.")
    ] = False,
    format: options.FormatOption = "table",
    out: options.Picture = None,
    overwrite: options.Overwrite = False,
    *,
    given: options.Given,
) -> None:
    """Show how the cases divide and where their time goes. A file needs no database.

    \b
    Example: patterngraph pathways examples/orders.csv --top 5
    """
    if out and (slowest or format != "table"):
        raise InputError("--out writes a picture, and does not go with --slowest or --format.")
    picture = Destination.of(out, "picture", ["svg"], overwrite) if out else None
    if names_dataset(source):
        with open_repository() as repository:
            _put_out(repository.pathways(source, top, **given), slowest, format, picture)
    else:
        _put_out(find_pathways(source, top, given), slowest, format, picture)


def _put_out(
    found: Pathways, slowest: bool, format: options.Format, picture: Destination | None
) -> None:
    if picture:
        picture.write_text(found.to_svg())
        note(f"Wrote the pathways to {picture.path}.")
    elif slowest:
        edges = found.slowest()
        if format == "table" and edges:
            print(found.slowest_text())
        elif not print_rows(edges, format, edges.columns):
            note("There are no edges with times.")
    elif format == "table":
        print(found)
    else:
        print_rows(found.rows(), format, found.columns)
