"""The command that makes synthetic data."""

import sys
from contextlib import nullcontext
from pathlib import Path
from typing import Annotated

import typer

import patterngraph
from patterngraph.cli import options
from patterngraph.errors import InputError
from patterngraph.export.destination import Destination
from patterngraph.options.synthetic import SyntheticOptions
from patterngraph.progress import note
lazy from patterngraph.export.spmf import write_sequences

app = typer.Typer()


@app.command()
@options.taking(SyntheticOptions.declared())
def generate(
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="An .spmf file. Default: standard output.")
    ] = None,
    planted: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write the planted patterns, as .spmf.")
    ] = None,
    overwrite: options.Overwrite = False,
    *,
    given: options.Given,
) -> None:
    """Make synthetic sequences with planted patterns, after IBM Quest.

    \b
    Example: patterngraph generate --sequences 200 --seed 1 --out synthetic.spmf
    """
    data, patterns = (
        Destination.of(path, None, ["spmf"], overwrite) if path else None for path in (out, planted)
    )
    if out and planted and out.resolve() == planted.resolve():
        raise InputError("--out and --planted name the same file.")

    made = patterngraph.generate(**given)
    with data.open() if data else nullcontext(sys.stdout.buffer) as file:
        write_sequences(made.database, file)
    if patterns:
        with patterns.open() as file:
            write_sequences(made.planted, file)
    note(f"Wrote {made.database}{f' to {out}' if out else ''}.")
