"""The commands report and export."""

from pathlib import Path
from typing import Annotated

import typer

from patterngraph.api.run import REPORT_LIMIT
from patterngraph.cli import options
from patterngraph.cli.startup import open_repository
from patterngraph.progress import note

app = typer.Typer()


@app.command()
def report(
    run: options.RunName,
    out: Annotated[Path, typer.Option(metavar="FILE", help="An .html file.")],
    max_concepts: Annotated[
        int, typer.Option(metavar="N", help="Of a larger run, take the most frequent.")
    ] = REPORT_LIMIT,
    overwrite: options.Overwrite = False,
) -> None:
    """Write one self-contained page for exploring a run.

    \b
    Example: patterngraph report orders --out orders.html
    """
    with open_repository() as repository:
        repository.report(run, out, max_concepts=max_concepts, overwrite=overwrite)
    note(f"Wrote {out}.")


@app.command()
def export(
    run: options.RunName,
    out: Annotated[
        Path,
        typer.Option(
            metavar="FILE", help="A .jsonl, .csv, .parquet, .graphml, .dot, .cxt or .spmf file."
        ),
    ],
    with_sequences: options.WithSequences = None,
    overwrite: options.Overwrite = False,
) -> None:
    """Write a run to a file.

    \b
    Example: patterngraph export orders --out orders.graphml
    """
    with open_repository() as repository:
        repository.export(run, out, with_sequences=with_sequences, overwrite=overwrite)
    note(f"Wrote {out}.")
