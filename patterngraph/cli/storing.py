"""Commands that change the repository: ingest, mine and drop."""

import dataclasses
import os
import shlex
from pathlib import Path
from typing import Annotated

import typer

import patterngraph
from patterngraph.cli import options
from patterngraph.cli.connect import open_repository
from patterngraph.cli.output import print_first_sequences, print_orders
from patterngraph.errors import InputError
from patterngraph.export.files import format_of, write_result
from patterngraph.job import Job, Mining
from patterngraph.progress import counted, note
from patterngraph.readers.options import Reading, ReadOptions
from patterngraph.readers.paths import names_dataset

app = typer.Typer()


@app.command()
@options.with_reading
def ingest(
    file: Annotated[
        Path, typer.Argument(metavar="FILE", help="An event log or sequences; - is standard input.")
    ],
    name: options.DatasetName = None,
    append: options.Append = False,
    replace: options.Replace = False,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Print the first sequences, and store nothing.")
    ] = False,
    *,
    reading: Reading,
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
            print_first_sequences(repository.preview(file, name, **reading))
            return
        dataset = repository.ingest(file, name, replace=replace, append=append, **reading)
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
@options.with_mining
def mine(
    source: Annotated[str, typer.Argument(metavar="FILE|DATASET", help="What to mine.")],
    min_support: Annotated[
        str | None,
        typer.Option(
            metavar="N",
            help="A count such as 40, or a share such as 5% or 0.05. "
            "Default: the lowest that gives at most 1,000 patterns.",
        ),
    ] = None,
    run: Annotated[
        str | None,
        typer.Option(metavar="NAME", help="Replaces a run of this name. Default: after the job."),
    ] = None,
    out: Annotated[
        Path | None,
        typer.Option(metavar="FILE", help="Write a file as export does; store nothing."),
    ] = None,
    with_sequences: options.WithSequences = None,
    name: options.DatasetName = None,
    append: options.Append = False,
    replace: options.Replace = False,
    *,
    mining: Mining,
) -> None:
    """Mine partial orders or another kind of pattern, and store them as a run.

    \b
    Example: patterngraph mine examples/orders.csv --min-support 5% --run orders
    """
    job, reading = Job.of(min_support, mining)
    if out is not None:
        if run is not None or name is not None or replace or append:
            raise InputError("--out stores nothing: leave out --run, --name, --append, --replace.")
        _mine_to_file(source, job, ReadOptions(**reading), out, with_sequences)
        return
    if with_sequences is not None:
        raise InputError("--with-sequences and --without-sequences apply only with --out.")
    with open_repository() as repository:
        stored = repository.mine(
            source, min_support, run=run, name=name, replace=replace, append=append, **mining
        )
        if stored.n_concepts:
            note("The most telling of them follows. See more with: patterngraph summary RUN")
            print_orders(stored.summary(1), "table")
        elif stored.n_patterns:
            note(f"See them with: patterngraph query patterns -p run={shlex.quote(stored.name)}")


def _mine_to_file(
    source: str, job: Job, reading: ReadOptions, out: Path, with_sequences: bool | None
) -> None:
    format = format_of(out, job.kind)
    if format == "spmf" and job.kind == "orders" and not job.shaping():
        job = dataclasses.replace(job, kind="closed")  # the format has no place for more
    if job.with_generators and format in ("spmf", "dot"):
        raise InputError(f"{out}: This format has no place for generators. Write .jsonl.")
    inputs = (path for path in (source, str(reading.label)) if os.path.exists(path))
    if os.path.exists(out) and any(map(out.samefile, inputs)):
        raise InputError(f"{out}: --out would overwrite the input.")
    from patterngraph.pipeline import run_job
    from patterngraph.readers.source import read, read_patterns

    if job.from_closed:
        database = read_patterns(source, reading)
    elif names_dataset(source):
        reading.refuse("a stored dataset")
        with open_repository() as repository:
            database = repository.load(source)
    else:
        database = read(source, reading)
    result = run_job(database, job, with_extents=bool(with_sequences))
    write_result(result, out, with_sequences)
    note(f"Wrote {result} to {out}.")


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
