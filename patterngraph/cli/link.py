"""The command link."""

from typing import Annotated

import typer

from patterngraph.cli import options
from patterngraph.cli.output import print_rows
from patterngraph.cli.startup import open_repository

app = typer.Typer()


@app.command()
def link(
    run: options.RunName,
    to: Annotated[
        str | None,
        typer.Option(
            metavar="LABEL.PROPERTY",
            help="Where your nodes have the ids of the cases. Default: the Sequence nodes.",
        ),
    ] = None,
    concept: Annotated[
        list[str] | None,
        typer.Option(metavar="ID", help="Also link the cases of this concept. It can be repeated."),
    ] = None,
    undo: Annotated[
        bool, typer.Option("--undo", help="Remove the links: all, or those that the options name.")
    ] = False,
    format: options.FormatOption = "table",
) -> None:
    """Link the node of each case to its pathway with FOLLOWS, now and whenever the run is mined.

    \b
    Example: patterngraph link orders --to Order.id
    """
    with open_repository() as repository:
        if undo:
            repository.unlink(run, to, concepts=concept or ())
            return
        outcome = repository.link(run, to, concepts=concept or ())
    if format != "table":
        print_rows([outcome], format)
