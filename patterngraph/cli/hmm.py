"""Commands for hidden Markov models."""

import math
from typing import Annotated, Any

import typer

from patterngraph.cli import options
from patterngraph.cli.mine_lattice import require_no_target
from patterngraph.cli.output import note_shaping, note_unknown, print_first, print_rows
from patterngraph.cli.startup import open_repository
from patterngraph.errors import InputError
from patterngraph.options.hmm import USUAL_SUPPORT
from patterngraph.options.job import FIT_OPTIONS, Job
from patterngraph.options.reading import READ_OPTIONS, ReadOptions
from patterngraph.options.target import TARGET_OPTIONS
from patterngraph.progress import note
from patterngraph.sequences.notation import events_of, write
lazy from patterngraph.api.functions import run_to_file

app = typer.Typer(
    name="hmm",
    no_args_is_help=True,
    help="Fit hidden Markov models, for data too dense to mine exactly.",
)
SHOWN = 5  # patterns, after fitting


@app.command()
@options.taking(TARGET_OPTIONS | FIT_OPTIONS)
def fit(
    source: options.Source,
    min_support: Annotated[
        str | None, options.min_support(f"{USUAL_SUPPORT}. Here it is what the model expects")
    ] = None,
    out: options.Out = None,
    overwrite: options.Overwrite = False,
    *,
    given: options.Given,
) -> None:
    """Learn a model, decode its patterns, count them in the data, and store all as a run.

    \b
    Example: patterngraph hmm fit examples/orders.csv --run model
    """
    if out is not None:
        require_no_target(given)
        run_to_file(source, Job.to_fit(min_support, given), out, None, overwrite)
        return
    with open_repository() as repository:
        stored = repository.fit(source, min_support, **given)
        rows = repository.query("decoded", run=stored.name, maximal=True, min_length=2)
    rows.sort(key=lambda row: -row["support"] * sum(map(len, row["pattern"])))
    if rows:
        note("The longest patterns that cover the most follow. See all with: hmm patterns RUN")
        print_rows(rows[:SHOWN], "table")


@app.command()
def patterns(
    run: options.RunName,
    maximal: Annotated[
        bool, typer.Option("--maximal", help="Only those within no other decoded pattern.")
    ] = False,
    min_length: Annotated[int, typer.Option(metavar="N", min=1, help="At least N items.")] = 1,
    limit: options.Limit = None,
    format: options.FormatOption = "table",
) -> None:
    """List the decoded patterns, each with its probability and its true support.

    \b
    Example: patterngraph hmm patterns model --maximal
    """
    with open_repository() as repository:
        rows = repository.stream("decoded", run=run, maximal=maximal, min_length=min_length)
        print_first(rows, limit, format, ("id", "probability", "support", "pattern"))


@app.command()
@options.taking(READ_OPTIONS)
def score(
    run: options.RunName,
    pattern: Annotated[
        list[str] | None,
        typer.Option(metavar="TEXT", help="The probability of containing it. Repeatable."),
    ] = None,
    sequence: Annotated[
        list[str] | None,
        typer.Option(metavar="TEXT", help="The probability of exactly it. Repeatable."),
    ] = None,
    file: Annotated[
        Any,
        typer.Option("--file", metavar="FILE", help="That of each of its sequences."),
    ] = None,
    format: options.FormatOption = "table",
    *,
    given: options.Given,
) -> None:
    """Give the model's probability of any pattern or sequence.

    \b
    Example: patterngraph hmm score model --pattern '"Card declined" Cancelled'
    """
    if sum(map(bool, (pattern, sequence, file))) != 1:
        raise InputError("Give one of --pattern, --sequence and --file.")
    if not file:
        ReadOptions.of(given).refuse("typed text")
    asked = [*map(events_of, pattern or sequence or ())]
    with open_repository() as repository:
        note_shaping(stored := repository.run(run))
        model = stored.model
    items = dict.fromkeys(item for events in asked for itemset in events for item in itemset)
    note_unknown([item for item in items if item not in model.items])
    if file:
        table = model.score_many(file, **given)
        print_rows(table, format, table.columns)
    elif pattern:
        print_rows(({"pattern": e, "probability": model.probability(e)} for e in asked), format)
    else:
        rows = (
            {"events": events, "probability": math.exp(log), "log_probability": _finite(log)}
            for events, log in zip(asked, map(model.score, asked), strict=True)
        )
        print_rows(rows, format)


def _finite(value: float) -> float | None:
    return value if math.isfinite(value) else None


@app.command()
def sample(
    run: options.RunName,
    count: Annotated[int, typer.Option("--count", "-n", metavar="N", help="How many.")] = 10,
    seed: Annotated[int, typer.Option(metavar="N", help="The same one gives the same sample.")] = 0,
) -> None:
    """Print random sequences from a model, one a line.

    \b
    Example: patterngraph hmm sample model --count 5
    """
    with open_repository() as repository:
        model = repository.run(run).model
    for events in model.sample(count, seed):
        print(write(events))


@app.command()
def evaluate(
    run: options.RunName,
    complete_at: Annotated[
        str, typer.Option(metavar="N", help="The support of the patterns that should be found.")
    ] = "4%",
    precise_at: Annotated[
        str, typer.Option(metavar="N", help="The support from which a decoded pattern is right.")
    ] = "1.5%",
    format: options.FormatOption = "table",
) -> None:
    """Compare the decoded patterns with those of the exact miner.

    \b
    Example: patterngraph hmm evaluate model --complete-at 20%
    """
    with open_repository() as repository:
        print_rows(repository.run(run).evaluate(complete_at, precise_at), format)
