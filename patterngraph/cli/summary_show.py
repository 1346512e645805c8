"""The commands summary and show."""

from typing import Annotated

import typer

from patterngraph.analysis.figures import names_pathway
from patterngraph.cli import options
from patterngraph.cli.output import note_shaping, print_orders, print_rows
from patterngraph.cli.startup import open_repository
from patterngraph.errors import InputError
from patterngraph.export.destination import Destination
from patterngraph.progress import note
lazy from patterngraph.api.hmm_model import Model

app = typer.Typer()


@app.command()
def summary(
    run: options.RunName,
    top: Annotated[int, typer.Option(metavar="N", help="How many, up to 100.")] = 10,
    format: options.FormatOption = "table",
) -> None:
    """Draw a few partial orders that together describe the data.

    \b
    Example: patterngraph summary orders --top 3
    """
    with open_repository() as repository:
        note_shaping(stored := repository.run(run))
        print_orders(stored, stored.summary(top), format)
    if not stored.n_concepts:
        note(f"Run {run!r} has no partial orders: nothing was found at its support and filters.")


@app.command()
def show(
    run: options.RunName,
    id: Annotated[
        str | None,
        typer.Argument(
            metavar="ID", help="Leave it out for the top of the lattice. For a model, the round."
        ),
    ] = None,
    lattice: Annotated[
        bool, typer.Option("--lattice", help="Draw the concept's neighbours in the lattice.")
    ] = False,
    top: Annotated[
        int, typer.Option(metavar="N", min=1, help="The most concepts in a piece of the lattice.")
    ] = 20,
    out: options.Picture = None,
    overwrite: options.Overwrite = False,
) -> None:
    """Draw a pathway, a partial order, a piece of the lattice, or a hidden Markov model.

    \b
    Example: patterngraph show orders ID --out order.svg
    """
    picture = Destination.of(out, "picture", ["svg"], overwrite) if out else None
    with open_repository() as repository:
        note_shaping(stored := repository.run(run))
        if id is not None and names_pathway(id):
            if lattice:
                raise InputError("A pathway is not in the lattice. Leave out --lattice.")
            if picture:
                picture.write_text(stored.pathway(id).to_svg())
            else:
                print(stored.pathway(id))
            return
        if stored.kind == "hmm" and not lattice:
            _show_model(stored.model, id or "1", picture)
            return
        if id is not None and not lattice:
            if picture:
                picture.write_text(stored.concept(id).to_svg())
            else:
                print_orders(stored, stored.concepts([id]), "table")
            return
        if id is None:
            ids = [row["id"] for row in repository.query("top_by_support", run=run, limit=top)]
            total = stored.n_concepts
        else:
            concept = stored.concept(id)
            ids = [id, *concept.predecessors().ids, *concept.successors().ids]
            total = len(ids)
        if not ids:
            raise InputError(f"Run {run!r} has no concepts to draw.")
        if total > top:
            note(f"This is {top:,} of {total:,} concepts. --top draws more.")
        piece = stored.concepts(ids[:top])
        if picture:
            picture.write_text(piece.to_svg())
        else:
            print(piece.to_text())


def _show_model(model: Model, given: str, picture: Destination | None) -> None:
    round = int(given) if given.isdecimal() and len(given) < 9 else 0
    if picture:
        picture.write_text(model.to_svg(round))
    else:
        print_rows(model.states(round), "table")
    note(f"This is round {round} of {len(model.networks)}, without what is under 1% likely.")
