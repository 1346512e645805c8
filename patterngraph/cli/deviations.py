"""The command deviations."""

from typing import Annotated, Any

import typer

from patterngraph.api.deviations import SHOWN
from patterngraph.cli import options
from patterngraph.cli.output import print_first
from patterngraph.cli.startup import open_repository
from patterngraph.errors import InputError
from patterngraph.options.reading import READ_OPTIONS
from patterngraph.options.shaping import SHAPING_OPTIONS
from patterngraph.progress import note

app = typer.Typer()
TOO_MANY = 3  # the exit status


@app.command()
@options.taking(SHAPING_OPTIONS | READ_OPTIONS)
def deviations(
    source: Annotated[
        Any,
        typer.Argument(metavar="FILE...|DATASET|RUN", help="The cases that show what is usual."),
    ],
    file: Annotated[
        Any, typer.Option("--file", metavar="FILE", help="Score these cases, not the source's own.")
    ] = None,
    running: Annotated[
        bool, typer.Option("--running", help="Any case may still be running, as without times.")
    ] = False,
    fail_above: Annotated[
        str | None,
        typer.Option(
            metavar="SHARE", help=f"End with status {TOO_MANY} if more deviate, such as 5%."
        ),
    ] = None,
    limit: options.Limit = None,
    format: options.FormatOption = "table",
    *,
    given: options.Given,
) -> None:
    """Find the cases that stray from the usual, and say at which step. A file needs no database.

    \b
    Example: patterngraph deviations examples/orders.csv
    """
    allowed = 1 if fail_above is None else _share(fail_above)
    with open_repository() as repository:
        found = repository.deviations(source, file, running=running, **given)
    if format == "table":
        print(found.to_text(SHOWN if limit is None else limit))
        if found.n_deviating > (SHOWN if limit is None else limit):
            note("These are the oddest. --format=csv gives every case.")
    else:
        print_first(found.rows(), limit, format, found.columns)
    if found.share > allowed:
        note(f"{found.n_deviating:,} of {found.n_cases:,} cases deviate, more than {fail_above}.")
        raise typer.Exit(TOO_MANY)


def _share(text: str) -> float:
    try:
        share = float(text.removesuffix("%")) / (100 if text.endswith("%") else 1)
    except ValueError:
        share = -1
    if not 0 <= share <= 1:
        raise InputError(f"--fail-above takes a share such as 5% or 0.05, not {text!r}.")
    return share
