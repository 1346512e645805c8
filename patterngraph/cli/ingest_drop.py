"""The commands ingest and drop."""

from typing import Annotated, Any

import typer

import patterngraph
from patterngraph.cli import options
from patterngraph.cli.output import print_first_sequences
from patterngraph.cli.startup import open_repository
from patterngraph.options.reading import READ_OPTIONS
from patterngraph.options.target import DATASET_OPTIONS, Target
from patterngraph.progress import counted, note

app = typer.Typer()


@app.command()
@options.taking(DATASET_OPTIONS | READ_OPTIONS)
def ingest(
    source: Annotated[
        Any,
        typer.Argument(metavar="FILE...", help="Files, a folder or a zip; - is standard input."),
    ],
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Print the first sequences, and store nothing.")
    ] = False,
    *,
    given: options.Given,
) -> None:
    """Store a file's sequences as a dataset.

    \b
    Example: patterngraph ingest examples/orders.csv
    """
    target = Target.of(given)
    reading = {name: value for name, value in given.items() if name in READ_OPTIONS}
    if dry_run and not target.append:
        print_first_sequences(patterngraph.read(source, **reading))
        return
    with open_repository() as repository:
        if dry_run:
            print_first_sequences(
                repository.preview(source, target.name, again=target.again, **reading)
            )
            return
        dataset = repository.ingest(source, **given)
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
