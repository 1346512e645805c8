"""The commands mine and lattice."""

import shlex
import threading
from contextlib import suppress
from pathlib import Path
from typing import Annotated

import typer

import patterngraph
from patterngraph.api.changes import Changes
from patterngraph.cli import options
from patterngraph.cli.output import print_orders
from patterngraph.cli.startup import open_repository
from patterngraph.errors import InputError
from patterngraph.options.job import LATTICE_OPTIONS, PATTERN_OPTIONS
from patterngraph.options.kinds import USUAL_CONCEPTS
from patterngraph.options.target import TARGET_OPTIONS
from patterngraph.progress import note
lazy from patterngraph.api.pathways import Pathways

app = typer.Typer()
DRAWN = 3  # pathways. The others are listed.
CHANGES = 5  # that are named when a run is replaced
PATIENCE = 3  # seconds


@app.command()
@options.taking(TARGET_OPTIONS | PATTERN_OPTIONS)
def mine(
    source: options.Source,
    min_support: Annotated[
        str | None, options.min_support("the lowest that gives at most 1,000 patterns")
    ] = None,
    out: options.Out = None,
    overwrite: options.Overwrite = False,
    with_sequences: options.WithSequences = None,
    *,
    given: options.Given,
) -> None:
    """Mine pathways and partial orders, or another kind of pattern, and store them as a run.

    \b
    Example: patterngraph mine examples/orders.csv --min-support 5% --run orders
    """
    _mine(source, min_support, out, overwrite, with_sequences, given)


@app.command()
@options.taking(TARGET_OPTIONS | LATTICE_OPTIONS)
def lattice(
    source: options.Source,
    min_support: Annotated[
        str | None,
        options.min_support(f"the lowest that gives at most {USUAL_CONCEPTS:,} concepts"),
    ] = None,
    out: options.Out = None,
    overwrite: options.Overwrite = False,
    with_sequences: options.WithSequences = None,
    *,
    given: options.Given,
) -> None:
    """Build a lattice with NextPriorityConcept, from a description and a strategy.

    \b
    Example: patterngraph lattice examples/orders.csv --description pcs --run beginnings
    """
    _mine(source, min_support, out, overwrite, with_sequences, {"description": "mcs"} | given)


def _mine(
    source: str,
    min_support: str | None,
    out: Path | None,
    overwrite: bool,
    with_sequences: bool | None,
    given: options.Given,
) -> None:
    if out is not None:
        require_no_target(given)
        patterngraph.mine_to_file(
            source, out, min_support, with_sequences=with_sequences, overwrite=overwrite, **given
        )
        return
    if with_sequences is not None:
        raise InputError("--with-sequences and --without-sequences apply only with --out.")
    answer, changes = _FirstAnswer(), list[Changes]()
    with open_repository() as repository:
        try:
            run = repository.mine(
                source, min_support, on_pathways=answer.hold, on_changes=changes.append, **given
            )
        finally:
            answer.stop()
        name = shlex.quote(run.name)
        if answer.is_found:
            answer.show()
            note(f"See all its pathways with: patterngraph pathways {name}")
            if run.n_concepts:
                note(f"See its most telling partial orders with: patterngraph summary {name}")
        elif run.n_concepts:
            note("The most telling of them follows. See more with: patterngraph summary RUN")
            print_orders(run, run.summary(1), "table")
        elif run.n_patterns:
            note(f"See them with: patterngraph query patterns -p run={name}")
    for found in changes:
        print(f"\nSince the run was last mined: {found.to_text(CHANGES)}")


class _FirstAnswer:
    """A job's pathways. They are shown when it ends, or sooner if its mining takes long."""

    def __init__(self) -> None:
        self.is_found, self._text = False, ""
        self._timer = threading.Timer(PATIENCE, self.show)
        self._timer.daemon = True

    def hold(self, pathways: Pathways) -> None:
        self.is_found, self._text = True, pathways.to_text(DRAWN) + "\n"
        self._timer.start()

    def stop(self) -> None:
        if self.is_found:
            self._timer.cancel()
            self._timer.join()

    def show(self) -> None:
        text, self._text = self._text, ""
        with suppress(BrokenPipeError):  # a reader that has left must not stop the job
            print(text, end="", flush=True)


def require_no_target(given: options.Given) -> None:
    if given.keys() & TARGET_OPTIONS:
        raise InputError("--out stores nothing: leave out --run, --name, --append, --replace.")
