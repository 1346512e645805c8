"""The `patterngraph` command: its parts put together, and how it ends."""

import atexit
import gc
import io
import logging
import os
import signal
import sys
from typing import Annotated, NoReturn

import typer

import patterngraph
from patterngraph.cli import (
    generate,
    hmm,
    ingest_drop,
    list_query,
    match_explain,
    mine_lattice,
    rules_contrast,
    server,
    summary_show,
)
from patterngraph.cli.progress import ConsoleWatcher, say
from patterngraph.export.destination import discard_drafts
from patterngraph.progress import watching

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
    rich_markup_mode=None,
)
app.add_typer(mine_lattice.app)
app.add_typer(ingest_drop.app)
app.add_typer(list_query.app)
app.add_typer(match_explain.app)
app.add_typer(rules_contrast.app)
app.add_typer(summary_show.app)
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
    os.write(2, b"\r\x1b[KInterrupted.\n" if sys.stderr.isatty() else b"Interrupted.\n")
    os._exit(128 + number)


def main() -> NoReturn:
    _tune()
    for number in (signal.SIGINT, signal.SIGTERM):
        signal.signal(number, _interrupt)
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(encoding="utf-8")
    logging.disable()  # Dask logs a traceback for what then gets a message of ours
    status = _run()
    # Taking Numba apart would be a twentieth of a short command, so the interpreter is spared it.
    atexit._run_exitfuncs()
    os._exit(status)


def _tune() -> None:
    gc.set_threshold(200_000)  # imports make many objects and no garbage
    bytes(30 << 20)  # glibc reuses blocks up to the largest freed, and maps larger ones anew
    # Numba imports SciPy if it is installed, for linear algebra that no kernel uses. For the same
    # reason, OpenBLAS need not start threads that spin.
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")
    sys.modules.setdefault("scipy", None)  # type: ignore[arg-type]


def _run() -> int:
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
