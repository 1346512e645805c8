"""Writing a result to a file, in the format that its extension names."""

import os
import secrets
import time
from collections.abc import Callable, Collection, Iterator
from contextlib import contextmanager, suppress
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from patterngraph.errors import InputError

if TYPE_CHECKING:
    from patterngraph.result import Result

# The module of this package that has `write_<format>`.
FORMATS = {"jsonl": "tabular", "csv": "tabular", "parquet": "tabular", "spmf": "spmf"}
FORMATS |= {"graphml": "graphs", "dot": "graphs", "cxt": "context"}
Writer = Callable[["Result", BinaryIO, bool | None], None]

ABANDONED = 86_400  # seconds since a draft was last written to
_drafts: set[Path] = set()


def check_path(path: Path, formats: Collection[str]) -> str:
    """The format that the path names. Call it before long work: it raises if that is in vain."""
    name = path.suffix.lower().removeprefix(".")
    if name not in formats:
        raise InputError(f"{path}: The name must end in .{' or .'.join(formats)}")
    check_place(path)
    return name


def check_place(path: Path) -> None:
    if not os.path.isdir(path.parent):
        raise InputError(f"{path}: There is no folder {path.parent}.")
    if os.path.isdir(path):
        raise InputError(f"{path}: This is a folder.")


def format_of(path: Path, kind: str) -> str:
    name = check_path(path, FORMATS)
    if FORMATS[name] == "graphs" and kind != "orders":
        raise InputError(f"{path}: Only a run of partial orders has a graph to write.")
    return name


def write_text(path: Path, text: str) -> None:
    with replacing(path) as file:
        file.write(text.encode())


def write_result(result: "Result", path: Path, with_sequences: bool | None = None) -> None:
    name = format_of(path, result.job.kind)
    write: Writer = getattr(import_module(f"{__package__}.{FORMATS[name]}"), f"write_{name}")
    with replacing(path) as file:
        write(result, file, with_sequences)


@contextmanager
def replacing(path: Path, durable: bool = False) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` once it is whole, and keeps who may read it.

    A `durable` one is on the disk by then, so that not even a power cut leaves a part of it.
    """
    target = path.resolve()
    draft = target.with_name(f".patterngraph-{secrets.token_hex(4)}.part")
    _drafts.add(draft)
    _discard_abandoned(target.parent)
    try:
        try:
            with draft.open("xb") as file:
                if target.exists():
                    draft.chmod(target.stat().st_mode)
                yield file
                if durable:
                    file.flush()
                    os.fsync(file.fileno())
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
            _drafts.remove(draft)
    except OSError as error:
        raise InputError(f"{path}: Could not write it: {error.strerror}.") from None


def _discard_abandoned(folder: Path) -> None:
    """Remove what killed jobs left."""
    with suppress(OSError):
        for draft in folder.glob(".patterngraph-????????.part"):
            if draft.stat().st_mtime < time.time() - ABANDONED:
                draft.unlink()


def discard_drafts() -> None:
    """Remove the files being written, for a process that is about to end without unwinding."""
    for draft in list(_drafts):
        draft.unlink(missing_ok=True)
