"""The `patterngraph` command: its parts put together, and how it ends."""

import io
import logging
import os
import signal
import sys
from typing import Annotated, NoReturn

import typer

import patterngraph
from patterngraph import errors
from patterngraph.cli import startup
from patterngraph.cli.commands import Commands
from patterngraph.cli.progress import ConsoleWatcher, say
from patterngraph.export.destination import discard_drafts
from patterngraph.progress import watching

app = typer.Typer(
    cls=Commands,
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)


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
