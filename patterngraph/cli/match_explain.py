"""Commands that hold new sequences against a run: match and explain."""

from typing import Annotated, Any

import typer

from patterngraph.cli import options
from patterngraph.cli.output import note_shaping, note_unknown, print_orders, print_rows
from patterngraph.cli.startup import open_repository
from patterngraph.errors import InputError
from patterngraph.options.reading import READ_OPTIONS, ReadOptions
from patterngraph.progress import counted, note
from patterngraph.sequences.notation import Events, events_of
from patterngraph.tables import Tabular
lazy from patterngraph.api.run import Run

app = typer.Typer()


@app.command()
@options.taking(READ_OPTIONS)
def match(
    run: options.RunName,
    sequence: Annotated[str | None, options.SEQUENCE] = None,
    file: Annotated[
        Any,
        typer.Option("--file", metavar="FILE", help="Match and score all the sequences of a file."),
    ] = None,
    all: Annotated[bool, typer.Option("--all", help="Not only the most specific.")] = False,
    pathways: Annotated[
        bool, typer.Option("--pathways", help="Find the run's pathway for each sequence instead.")
    ] = False,
    format: options.FormatOption = "table",
    *,
    given: options.Given,
) -> None:
    """Find the partial orders that sequences are compatible with.

    \b
    Example: patterngraph match orders --sequence '"Order placed" "Stock checked" Cancelled'
    """
    if pathways and all:
        raise InputError("A sequence has one pathway, so --all does not go with --pathways.")
    if file is not None and sequence is None:
        with open_repository() as repository:
            note_shaping(stored := repository.run(run))
            matches: Tabular
            if pathways:
                matches = stored.match_pathways(file, **given)
            else:
                matches = stored.match_many(file, all=all, **given)
        print_rows(matches.rows(), format, matches.columns)
        return
    if file is not None or sequence is None:
        raise InputError("Give either --sequence or --file.")
    ReadOptions.of(given).refuse("--sequence")
    events = events_of(sequence)
    with open_repository() as repository:
        stored = repository.run(run)
        concepts = None if pathways else stored.match(events, all=all)
        note_shaping(stored, events)
        note_unknown(stored.unknown_items(events))
        if concepts is None:
            _print_pathway(stored, events, format)
            return
        which = "compatible" if all else "most specific compatible"
        note(f"{counted(len(concepts), f'{which} partial order')}.")
        print_orders(stored, concepts, format)


def _print_pathway(run: Run, events: Events, format: options.Format) -> None:
    pathway = run.match_pathway(events)
    if format != "table":
        print_rows([pathway.row()] if pathway else [], format, run.pathways().columns)
    elif pathway:
        print(pathway)
    if not pathway:
        note("It is compatible with none of the run's pathways.")


@app.command()
def explain(
    run: options.RunName,
    id: Annotated[
        str | None, typer.Argument(metavar="ID", help="A pathway or concept, or alone a case.")
    ] = None,
    sequence: Annotated[str | None, options.SEQUENCE] = None,
    case: Annotated[str | None, typer.Option(metavar="ID", help="A case of the run.")] = None,
    format: options.FormatOption = "table",
) -> None:
    """Say how a case deviates, or where a partial order lands in a sequence and what it breaks.

    \b
    Example: patterngraph explain orders --case order-1158
    """
    if (id, case) == (None, None) or (sequence is not None and case is not None):
        raise InputError("Give a case, or a partial order with either --sequence or --case.")
    events = None if sequence is None else events_of(sequence)
    with open_repository() as repository:
        stored = repository.run(run)
        if id is None or (events is None and case is None):
            found = stored.deviations()
            if format == "table":
                print(found.explain(case or id))
            else:
                print_rows([found.of(case or id)._asdict()], format)
            return
        explanation = (
            stored.explain(id, case=case) if events is None else stored.explain(id, events)
        )
        note_shaping(stored, events)
    if format == "table":
        print(explanation)
        return
    fields = ("compatible", "landings", "failed_vertex", "broken_edge", "reason")
    row = {"id": id, "vertices": explanation.order.vertices}
    print_rows([row | {name: getattr(explanation, name) for name in fields}], format)
