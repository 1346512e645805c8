"""The commands backup and restore."""

from pathlib import Path
from typing import Annotated

import typer

from patterngraph.cli import options
from patterngraph.cli.startup import open_repository

app = typer.Typer()


@app.command()
def backup(
    dataset: Annotated[str, typer.Argument(metavar="DATASET", help="A stored dataset.")],
    out: Annotated[Path, typer.Option(metavar="FILE", help="The file to write.")],
    overwrite: options.Overwrite = False,
) -> None:
    """Write a dataset with all its runs to a file.

    \b
    Example: patterngraph backup orders --out orders.backup
    """
    with open_repository() as repository:
        repository.backup(dataset, out, overwrite=overwrite)


@app.command()
def restore(
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A file that backup wrote.")],
    name: Annotated[
        str | None, typer.Option(metavar="DATASET", help="Default: the name that it had.")
    ] = None,
    replace: Annotated[
        bool, typer.Option("--replace", help="Take the place of that dataset and its runs.")
    ] = False,
    run_prefix: Annotated[
        str, typer.Option(metavar="TEXT", help="Put this before the name of each run.")
    ] = "",
) -> None:
    """Store a backup's dataset and runs in this repository.

    \b
    Example: patterngraph restore orders.backup --name copy --run-prefix copy-
    """
    with open_repository() as repository:
        repository.restore(file, name, replace=replace, run_prefix=run_prefix)
