"""Commands that weigh a run's findings: rules and contrast."""

from pathlib import Path
from typing import Annotated

import typer

from patterngraph.cli import options
from patterngraph.cli.output import note_shaping, print_first, print_rows
from patterngraph.cli.startup import open_repository
from patterngraph.errors import InputError
from patterngraph.export.destination import Destination
from patterngraph.export.rows import FORMATS
from patterngraph.progress import counted, note

app = typer.Typer()


@app.command()
def rules(
    run: options.RunName,
    max_size: Annotated[
        int | None,
        typer.Option(
            metavar="N", help="Of an implication's premise. Default: 2, or 1 if too many."
        ),
    ] = None,
    min_support: Annotated[
        str | None, typer.Option(metavar="N", help="At least the run's, which is the default.")
    ] = None,
    min_confidence: Annotated[
        float, typer.Option(metavar="SHARE", help="From 0 to 1, which leaves only implications.")
    ] = 0,
    limit: options.Limit = None,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="Write a .jsonl, .csv or .parquet file.")
    ] = None,
    overwrite: options.Overwrite = False,
    store: Annotated[
        bool, typer.Option("--store", help="Keep the implications in the graph.")
    ] = False,
    format: options.FormatOption = "table",
) -> None:
    """List the implications of a run, and the rules along its lattice's edges.

    \b
    Example: patterngraph rules orders --min-confidence 0.8 --limit 20
    """
    if out:
        Destination.of(out, "rules", FORMATS, overwrite)
    if limit is not None and (out or store):
        raise InputError("--limit applies to what is printed, not to --out or --store.")
    with open_repository() as repository:
        note_shaping(repository.run(run))
        found = repository.rules(
            run, max_size, min_support=min_support, min_confidence=min_confidence, store=store
        )
    edges = counted(len(found) - found.n_implications, "rule")
    note(f"{counted(found.n_implications, 'implication')}, and {edges} along edges.")
    if out:
        found.export(out, overwrite=overwrite)
        note(f"Wrote {out}.")
    elif not store:
        print_first(iter(found), limit, format, found.columns)


@app.command()
def contrast(
    run: options.RunName,
    top: Annotated[int, typer.Option(metavar="N", min=1, help="How many.")] = 10,
    format: options.FormatOption = "table",
) -> None:
    """Rank a run's partial orders or patterns by how well they tell its classes apart.

    \b
    Example: patterngraph contrast outcomes --top 5
    """
    with open_repository() as repository:
        note_shaping(stored := repository.run(run))
        rows = stored.contrast(top)
    sizes = ", ".join(f"{label} {size:,}" for label, size in stored.classes.items())
    note(f"Sequences by class: {sizes}. p-values are corrected for the number of tests.")
    print_rows(rows, format, rows.columns)
