"""The command that lists cases."""

import shutil
from typing import Annotated, Any

import typer

from patterngraph.cli import options
from patterngraph.cli.output import print_rows, print_table
from patterngraph.cli.startup import open_repository
from patterngraph.options.paths import names_dataset
from patterngraph.options.reading import READ_OPTIONS
from patterngraph.options.shaping import CASE_OPTIONS, ShapingOptions
from patterngraph.progress import counted, note
from patterngraph.sequences.notation import Overlapping, visible, write_case
from patterngraph.tables import Row
lazy from patterngraph.api.cases import Cases, list_cases
lazy from patterngraph.export.svg import duration
lazy from patterngraph.sequences.conditions import columns_in

app = typer.Typer()
SCREENFUL = 20  # rows
LEAST_ROOM = 30  # characters for the sequence


@app.command()
@options.taking(CASE_OPTIONS | READ_OPTIONS)
def cases(
    source: Annotated[
        Any, typer.Argument(metavar="FILE...|DATASET|RUN", help="Whose cases to list.")
    ],
    in_: Annotated[
        str | None,
        typer.Option("--in", metavar="ID", help="Only the cases of a run's pathway or concept."),
    ] = None,
    limit: options.Limit = None,
    format: options.FormatOption = "table",
    *,
    given: options.Given,
) -> None:
    """List cases with their times and attributes. A file needs no database.

    \b
    Example: patterngraph cases examples/orders.csv --where "duration > 86400"
    """
    if in_ is None and not names_dataset(source):
        found = list_cases(source, given)
    else:
        with open_repository() as repository:
            found = repository.cases(source, in_=in_, **given)
    limit = SCREENFUL if limit is None and format == "table" else limit
    if format == "table":
        _print_screenful(found, found[:limit], given)
    else:
        print_rows(found.rows() if limit is None else found[:limit], format, found.columns)
    total = counted(len(found), "case")
    if found.database.weights is not None:
        total = f"{counted(len(found), 'row')} that count as {found.database.total_weight:,} cases"
    if limit is not None and limit < len(found):
        advice = " --format=csv gives all." if format == "table" else ""
        note(f"{total}, of which these are the first {limit:,}.{advice}")
    else:
        note(f"{total}.")


def _print_screenful(found: Cases, rows: list[Row], given: options.Given) -> None:
    """Of the attributes it shows those that an option names. The sequence gets the room left."""

    database = found.database
    shown = ["id", "events", *database.case_table]
    shown += [] if database.times is None else ["started", "duration"]
    shown += columns_in(ShapingOptions.of(given).where or "", found.columns).values()
    shown += [
        name
        for name in database.attributes
        if given.get("attribute") or given.get("all_attributes")
    ]
    shown = [name for name in found.columns if name in shown and name != "sequence"]
    table = [
        {name: _readable(name, row[name], database.time_unit) for name in shown} for row in rows
    ]
    used = sum(2 + max([len(name), *(len(str(row[name])) for row in table)]) for name in shown)
    room = max(LEAST_ROOM, shutil.get_terminal_size((160, 24)).columns - used)
    for row, whole in zip(table, rows, strict=True):
        overlaps = whole["overlaps"] if database.overlaps else None
        text = visible(write_case(Overlapping.of(whole["sequence"], overlaps)))
        row["sequence"] = text if len(text) <= room else text[: room - 1] + "…"
    print_table(table)
    if any("‖" in row["sequence"] for row in table):
        note("Events stand in the order of their ends, and ‖ joins two that overlap.")
    if rows and "offset" in database.conventions.time_kinds:
        note("Times are in UTC.")
    if others := [name for name in database.all_attributes if name not in shown]:
        note(f"The cases have these attributes too: {', '.join(map(repr, others))}.")


def _readable(name: str, value: Any, time_unit: str | None) -> Any:

    if value is None or not time_unit:
        return value
    if name in ("duration", "delay"):
        return duration(value, True)
    return value[:19].replace("T", " ") if name in ("started", "ended") else value
