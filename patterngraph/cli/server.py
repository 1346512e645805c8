"""Commands for the local Neo4j."""

from typing import TYPE_CHECKING

import typer

from patterngraph.cli import options
from patterngraph.cli.output import print_rows
from patterngraph.progress import note
from patterngraph.sequences.notation import visible
from patterngraph.store.address import Address

if TYPE_CHECKING:
    from patterngraph.store.local import LocalServer

app = typer.Typer(help="Manage the local Neo4j.", no_args_is_help=True)


def _server() -> "LocalServer":
    from patterngraph.store.local import LocalServer

    if Address.from_environment():
        note("NEO4J_URI is set, so other commands use that server and not this local one.")
    return LocalServer()


def _report(server: "LocalServer", format: options.Format) -> None:
    process = server.process()
    facts: dict[str, object] = {"status": "running" if process else "stopped"}
    if process:
        facts |= {
            "pid": process.pid,
            "uri": server.address.uri,
            "browser": server.browser_url,
            "username": server.address.username,
            "password_file": str(server.password_file),
        }
    facts["folder"] = str(server.folder)
    if format == "table":
        for name, value in facts.items():
            print(f"{name.replace('_', ' '):<14} {visible(str(value))}")
    else:
        print_rows([facts], format)


@app.command()
def start(format: options.FormatOption = "table") -> None:
    """Start it, and fetch it first if need be. Other commands do this by themselves.

    \b
    Example: patterngraph server start
    """
    server = _server()
    server.start()
    _report(server, format)


@app.command()
def status(format: options.FormatOption = "table") -> None:
    """Say whether it is running, and where.

    \b
    Example: patterngraph server status
    """
    _report(_server(), format)


@app.command()
def stop() -> None:
    """Stop it. Its data stays.

    \b
    Example: patterngraph server stop
    """
    note("Stopped the local Neo4j." if _server().stop() else "The local Neo4j was not running.")
