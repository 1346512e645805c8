"""Deleting a run, or a dataset with its runs."""

from patterngraph.errors import ConflictError, InputError, NotFoundError
from patterngraph.progress import counted, note
from patterngraph.store import catalog
from patterngraph.store.changes.drafts import changing, tidy
from patterngraph.store.connection import Connection
from patterngraph.store.transactions.consistent import surely


def drop(connection: Connection, name: str, what: str | None, with_runs: bool) -> None:
    try:
        surely(repr(name), lambda: _plan(connection, name, what, with_runs))
    except NotFoundError:
        tidy(connection)  # an earlier drop of it may have been cut off
        raise
    with changing(connection) as change:
        is_dataset, runs = _plan(connection, name, what, with_runs)
        for run in runs:
            uid = catalog.require_run(connection, run)["uid"]
            catalog.retire_run(change, run)
            catalog.unfollow(change, uid)
        if is_dataset:
            catalog.delete_dataset(change, name)
    also = f" and {counted(len(runs), 'run')}" if is_dataset and runs else ""
    note(f"Dropped {'dataset' if is_dataset else 'run'} {name!r}{also}.")


def _plan(
    connection: Connection, name: str, what: str | None, with_runs: bool
) -> tuple[bool, tuple[str, ...]]:
    """Whether a dataset goes, and the runs that do."""
    if what not in (None, "dataset", "run"):
        raise InputError(f"What to drop is 'dataset' or 'run', not {what!r}.")
    dataset = what != "run" and catalog.find_dataset(connection, name)
    run = what != "dataset" and catalog.find_run(connection, name)
    if dataset and run:
        raise ConflictError(f"{name!r} is both a dataset and a run. Add --dataset or --run.")
    if run:
        return False, (name,)
    if not dataset:
        raise NotFoundError(f"There is no {what or 'dataset or run'} {name!r}.")
    if dataset["runs"] and not with_runs:
        raise ConflictError(
            f"Dataset {name!r} has runs: {', '.join(sorted(dataset['runs']))}. "
            "Add --with-runs to drop them too."
        )
    return True, tuple(dataset["runs"])
