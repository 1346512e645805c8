"""Moving a dataset with its runs between a repository and a file."""

from collections.abc import Callable
from pathlib import Path

from patterngraph.export.destination import Destination
from patterngraph.options.paths import require_plain_name
from patterngraph.options.target import check_name
from patterngraph.progress import counted, note
from patterngraph.store.backup import archive
from patterngraph.store.backup.restore import Restoration
from patterngraph.store.backup.write import write_backup
from patterngraph.store.changes.drafts import changing
from patterngraph.store.connection import Connection


def back_up(connection: Connection, dataset: str, path: Path, overwrite: bool) -> None:
    with Destination(path, "backup", overwrite).open(durable=True) as file:
        runs = write_backup(connection, dataset, file)
    note(f"Wrote dataset {dataset!r} and {counted(len(runs), 'run')} to {path}.")


def restore(
    connect: Callable[[], Connection], path: Path, name: str | None, run_prefix: str, replace: bool
) -> str:
    """Returns the dataset's name. A file that is no backup needs no server to be refused."""
    with archive.opened(path) as opened:
        name = require_plain_name(opened.head["dataset"] if name is None else name)
        restoration = Restoration(opened, check_name(name, "dataset"), run_prefix, replace)
        for run in restoration.run_names if run_prefix else ():
            check_name(run, "run")
        restoration.check(connect())
        with changing(connect()) as change:
            restoration.store(change)
    note(f"Restored dataset {name!r} and {counted(len(restoration.run_names), 'run')}.")
    return name
