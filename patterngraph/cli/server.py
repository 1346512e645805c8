"""Commands for the local Neo4j."""

from contextlib import closing
from pathlib import Path
from typing import Annotated
lazy import webbrowser

import typer

from patterngraph.cli import options
from patterngraph.cli.output import print_rows
from patterngraph.errors import InputError
from patterngraph.export.destination import Destination
from patterngraph.progress import note
from patterngraph.sequences.notation import visible
from patterngraph.store.address import Address
lazy from patterngraph.store.connecting import connect
lazy from patterngraph.store.server.browser import PAGE, files_to_drop
lazy from patterngraph.store.server.favourites import usable_favourites
lazy from patterngraph.store.server.local import LocalServer
lazy from patterngraph.store.server.login import MINUTES

app = typer.Typer(
    name="server", help="Manage the local Neo4j.", no_args_is_help=True, rich_markup_mode=None
)


def _server() -> LocalServer:

    if Address.from_environment():
        note("NEO4J_URI is set, so other commands use that server and not this local one.")
    return LocalServer()


def _report(server: LocalServer, format: options.Format) -> None:
    process = server.process()
    status: dict[str, object] = {"status": "running" if process else "stopped"}
    if process:
        status |= {
            "pid": process.pid,
            "uri": server.address.uri,
            "browser": server.browser_url,
            "username": server.address.username,
            "password_file": str(server.password_file),
        }
    status["folder"] = str(server.folder)
    if format == "table":
        for name, value in status.items():
            print(f"{name.replace('_', ' '):<14} {visible(str(value))}")
    else:
        print_rows([status], format)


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
def browser(
    open: Annotated[bool, typer.Option(help="Open it in the default web browser.")] = True,
    save: Annotated[
        Path | None,
        typer.Option(
            metavar="FOLDER",
            help="Only write the favourites and the style, to drop on "
            "the Browser of another server.",
        ),
    ] = None,
    overwrite: options.Overwrite = False,
) -> None:
    """Open Neo4j Browser, connected, with the queries as favourites.

    \b
    Example: patterngraph server browser
    """

    if save is not None:
        for name, content in files_to_drop().items():
            with Destination(save / name, f"browser{Path(name).suffix}", overwrite).open() as file:
                file.write(content)
            print(visible(str(save / name)))
        note("Drop both on Neo4j Browser: the first adds the favourites, the second the style.")
        return
    if Address.from_environment():
        raise InputError(
            "NEO4J_URI names another server, which has its own Browser. To get the favourites and "
            "the style for it: patterngraph server browser --save ."
        )
    server = _server()
    with closing(connect(None)) as connection:
        link = server.browser_link(usable_favourites(connection))
    print(link)
    note(
        f"That link logs you in once, within {MINUTES} minutes. Or open {server.browser_url}{PAGE} "
        f"and log in as neo4j, with the password in {server.password_file}"
    )
    if open:
        webbrowser.open(link)


@app.command()
def stop() -> None:
    """Stop it. Its data stays.

    \b
    Example: patterngraph server stop
    """
    note("Stopped the local Neo4j." if _server().stop() else "The local Neo4j was not running.")
