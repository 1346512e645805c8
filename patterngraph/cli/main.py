"""The `patterngraph` command: its parts put together, and how it ends."""

import io
import logging
import os
import signal
import sys
from collections import Counter
from typing import Annotated, Any, NoReturn

import typer
from typer.core import TyperGroup

import patterngraph
from patterngraph import errors
from patterngraph.cli import (
    backup_restore,
    cases,
    deviations,
    generate,
    hmm,
    ingest_drop,
    link,
    list_query,
    match_explain,
    mine_lattice,
    pathways,
    report_export,
    rules_contrast,
    server,
    startup,
    summary_show,
    why_compare,
)
from patterngraph.cli.progress import ConsoleWatcher, say
from patterngraph.export.destination import discard_drafts
from patterngraph.progress import watching


class _Commands(TyperGroup):
    def resolve_command(self, ctx: Any, args: list[str]) -> Any:
        name, command, rest = super().resolve_command(ctx, args)
        _refuse_repeats(command, ctx, rest)
        return name, command, rest


def _refuse_repeats(command: Any, context: Any, arguments: list[str]) -> None:
    """Of an option that takes one value, the parser would keep the last and drop the others."""
    if isinstance(command, TyperGroup):
        if arguments and (inner := command.get_command(context, arguments[0])):
            _refuse_repeats(inner, context, arguments[1:])
        return
    parser = command.make_parser(command.context_class(command, context, resilient_parsing=True))
    for each, count in Counter(parser.parse_args(list(arguments))[2]).items():
        if count > 1 and not (each.multiple or each.is_flag):
            raise errors.InputError(f"{each.opts[0]} takes one value, but is given {count} times.")


app = typer.Typer(
    cls=_Commands,
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.add_typer(pathways.app)
app.add_typer(why_compare.app)
app.add_typer(deviations.app)
app.add_typer(mine_lattice.app)
app.add_typer(cases.app)
app.add_typer(ingest_drop.app)
app.add_typer(link.app)
app.add_typer(backup_restore.app)
app.add_typer(list_query.app)
app.add_typer(match_explain.app)
app.add_typer(rules_contrast.app)
app.add_typer(summary_show.app)
app.add_typer(report_export.app)
app.add_typer(generate.app)
app.add_typer(hmm.app, name="hmm")
app.add_typer(server.app, name="server")


def _print_version(asked: bool) -> None:
    if asked:
        print(f"patterngraph {patterngraph.__version__}")
        raise typer.Exit


@app.callback()
def _describe(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Print the version.")
    ] = False,
) -> None:
    """Mine sequences into closed partial orders, and keep them in Neo4j.

    NEO4J_URI, NEO4J_USERNAME, NEO4J_PASSWORD and NEO4J_DATABASE name a server.
    Without them, a local one is fetched and started.
    """


def _interrupt(number: int, _: object) -> NoReturn:
    # Every change is safe against a kill, so there is nothing to wait for: not a compiler that is
    # busy in another thread, and not a server that is making this job wait for a lock.
    discard_drafts()
    if os.isatty(2):
        os.write(2, b"\r\x1b[K\x1b[?25h")  # clear the bar, and show the cursor that it hides
    os.write(2, b"Interrupted.\n")
    os._exit(128 + number)


def main() -> NoReturn:
    startup.tune()
    errors.is_command_line = True
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, _interrupt)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    logging.disable()  # Dask logs a traceback for what then gets a message of ours
    startup.leave(run())


def run() -> int:
    """Run the command of `sys.argv`, and return its exit status."""
    try:
        try:
            with watching(ConsoleWatcher()):
                app(prog_name="patterngraph")
        finally:
            print(end="", flush=True)
    except SystemExit as ending:
        return int(ending.code or 0)
    except BrokenPipeError:
        pass
    except patterngraph.PatternGraphError as error:
        say(f"Error: {error}")
    except MemoryError:
        say("Error: There is not enough memory for this. A higher --min-support needs less.")
    except OSError as error:  # such as a full disk under standard output
        say(f"Error: {error}")
    return 1
