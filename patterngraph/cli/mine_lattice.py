"""Commands that make a run: mine and lattice."""

import dataclasses
import os
import shlex
from pathlib import Path
from typing import Annotated

import typer

from patterngraph.cli import options
from patterngraph.cli.connect import open_repository
from patterngraph.cli.output import print_orders
from patterngraph.errors import InputError
from patterngraph.export.files import destination_of_run, write_result
from patterngraph.options.job import Job, MineKeywords
from patterngraph.options.kinds import USUAL_CONCEPTS
from patterngraph.options.paths import names_dataset
from patterngraph.options.reading import ReadOptions
from patterngraph.options.target import Target
from patterngraph.progress import note

app = typer.Typer()


@app.command()
@options.with_mining
def mine(
    source: options.Source,
    min_support: Annotated[
        str | None, options.min_support("the lowest that gives at most 1,000 patterns")
    ] = None,
    run: options.NewRun = None,
    out: options.Out = None,
    overwrite: options.Overwrite = False,
    with_sequences: options.WithSequences = None,
    name: options.DatasetName = None,
    append: options.Append = False,
    again: options.Again = False,
    replace: options.Replace = False,
    *,
    mining: MineKeywords,
) -> None:
    """Mine partial orders or another kind of pattern, and store them as a run.

    \b
    Example: patterngraph mine examples/orders.csv --min-support 5% --run orders
    """
    target = Target(run=run, name=name, replace=replace, append=append, again=again)
    _make_run(source, min_support, target, out, overwrite, with_sequences, mining)


@app.command()
@options.with_exploring
def lattice(
    source: options.Source,
    min_support: Annotated[
        str | None,
        options.min_support(f"the lowest that gives at most {USUAL_CONCEPTS:,} concepts"),
    ] = None,
    run: options.NewRun = None,
    out: options.Out = None,
    overwrite: options.Overwrite = False,
    with_sequences: options.WithSequences = None,
    name: options.DatasetName = None,
    append: options.Append = False,
    again: options.Again = False,
    replace: options.Replace = False,
    *,
    mining: MineKeywords,
) -> None:
    """Build a lattice with NextPriorityConcept, from a description and a strategy.

    \b
    Example: patterngraph lattice examples/orders.csv --description pcs --run beginnings
    """
    mining.setdefault("description", "mcs")
    target = Target(run=run, name=name, replace=replace, append=append, again=again)
    _make_run(source, min_support, target, out, overwrite, with_sequences, mining)


def _make_run(
    source: str,
    min_support: str | None,
    target: Target,
    out: Path | None,
    overwrite: bool,
    with_sequences: bool | None,
    mining: MineKeywords,
) -> None:
    job, reading = Job.of(min_support, mining)
    if out is not None:
        require_no_target(target)
        mine_to_file(source, job, ReadOptions(**reading), out, overwrite, with_sequences)
        return
    if with_sequences is not None:
        raise InputError("--with-sequences and --without-sequences apply only with --out.")
    with open_repository() as repository:
        stored = repository.mine(source, min_support, **vars(target), **mining)
        if stored.n_concepts:
            note("The most telling of them follows. See more with: patterngraph summary RUN")
            print_orders(stored.summary(1), "table")
        elif stored.n_patterns:
            note(f"See them with: patterngraph query patterns -p run={shlex.quote(stored.name)}")


def require_no_target(target: Target) -> None:
    if target != Target():
        raise InputError("--out stores nothing: leave out --run, --name, --append, --replace.")


def mine_to_file(
    source: str,
    job: Job,
    reading: ReadOptions,
    out: Path,
    overwrite: bool,
    with_sequences: bool | None,
) -> None:
    inputs = (path for path in (source, str(reading.label)) if os.path.exists(path))
    if os.path.exists(out) and any(map(out.samefile, inputs)):
        raise InputError(f"{out}: --out would overwrite the input.")
    destination = destination_of_run(out, job.kind, overwrite)
    format = destination.format
    if format == "spmf" and job.kind == "orders" and not job.shaping():
        job = dataclasses.replace(job, kind="closed")  # the format has no place for more
    if job.with_generators and format in ("spmf", "dot"):
        raise InputError(f"{out}: This format has no place for generators. Write .jsonl.")
    from patterngraph.pipeline.jobs import run_job
    from patterngraph.readers.source import read, read_patterns

    if job.from_closed:
        database = read_patterns(source, reading)
    elif names_dataset(source):
        reading.refuse("a stored dataset")
        with open_repository() as repository:
            database = repository.load(source)
    else:
        database = read(source, reading)
    result = run_job(database, job, with_extents=bool(with_sequences) or format == "cxt")
    write_result(result, destination, with_sequences)
    note(f"Wrote {result} to {out}.")
