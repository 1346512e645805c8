"""The commands report and export."""

from pathlib import Path
from typing import Annotated, Any

import typer

from patterngraph.cli import options
from patterngraph.cli.startup import open_repository
from patterngraph.options.reading import READ_OPTIONS
from patterngraph.options.report import REPORT_OPTIONS
from patterngraph.options.shaping import SHAPING_OPTIONS
from patterngraph.progress import note

app = typer.Typer()


@app.command()
@options.taking(REPORT_OPTIONS | SHAPING_OPTIONS | READ_OPTIONS)
def report(
    source: Annotated[
        Any, typer.Argument(metavar="FILE...|DATASET|RUN", help="Whose cases to show.")
    ],
    *,
    out: Annotated[Path, typer.Option(metavar="FILE", help="An .html file.")],
    min_support: Annotated[str | None, options.min_support("as for mine")] = None,
    overwrite: options.Overwrite = False,
    given: options.Given,
) -> None:
    """Write one page to explore and to pass on. A file needs no database.

    \b
    Example: patterngraph report examples/orders.csv --out orders.html
    """
    with open_repository() as repository:
        repository.report(source, out, min_support=min_support, overwrite=overwrite, **given)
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
