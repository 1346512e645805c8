"""Commands that change the repository: ingest, drop, and backup with restore."""

from pathlib import Path
from typing import Annotated

import typer

import patterngraph
from patterngraph.cli import options
from patterngraph.cli.connect import open_repository
from patterngraph.cli.output import print_first_sequences
from patterngraph.options.reading import ReadKeywords
from patterngraph.progress import counted, note

app = typer.Typer()


@app.command()
@options.with_reading
def ingest(
    file: Annotated[
        Path, typer.Argument(metavar="FILE", help="An event log or sequences; - is standard input.")
    ],
    name: options.DatasetName = None,
    append: options.Append = False,
    again: options.Again = False,
    replace: options.Replace = False,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Print the first sequences, and store nothing.")
    ] = False,
    *,
    reading: ReadKeywords,
) -> None:
    """Store a file's sequences as a dataset.

    \b
    Example: patterngraph ingest examples/orders.csv
    """
    if dry_run and not append:
        print_first_sequences(patterngraph.read(file, **reading))
        return
    with open_repository() as repository:
        if dry_run:
            print_first_sequences(repository.preview(file, name, again=again, **reading))
            return
        dataset = repository.ingest(
            file, name, replace=replace, append=append, again=again, **reading
        )
        stale = [
            run["name"]
            for run in repository.runs()
            if run["dataset"] == dataset["name"] and run["out_of_date"]
        ]
    size = counted(dataset["sequences"], "sequence")
    note(f"Dataset {dataset['name']!r} is at version {dataset['version']}, with {size}.")
    if stale:
        note(f"These runs saw an earlier version, and are out of date: {', '.join(stale)}")


@app.command()
def drop(
    name: Annotated[str, typer.Argument(metavar="NAME", help="A dataset or a run.")],
    is_dataset: Annotated[
        bool | None,
        typer.Option("--dataset/--run", help="Which, if both have the name.", show_default=False),
    ] = None,
    with_runs: Annotated[
        bool, typer.Option("--with-runs", help="Drop a dataset's runs too.")
    ] = False,
) -> None:
    """Delete a run or a dataset.

    \b
    Example: patterngraph drop orders --dataset --with-runs
    """
    with open_repository() as repository:
        what = None if is_dataset is None else "dataset" if is_dataset else "run"
        repository.drop(name, what, with_runs=with_runs)  # type: ignore[arg-type]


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
