"""Writing a result to a file, in the format that its extension names."""

import os
import secrets
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from importlib import import_module
from pathlib import Path
from typing import TYPE_CHECKING, BinaryIO

from patterngraph.errors import InputError

if TYPE_CHECKING:
    from patterngraph.result import Result

# Each is a module of this package with `write(result, file, with_sequences)`.
FORMATS = ("jsonl", "spmf")
Writer = Callable[["Result", BinaryIO, bool | None], None]

_drafts: set[Path] = set()


def format_of(path: Path) -> str:
    """The format for a path. Raises if the file cannot be written, so call it before long work."""
    name = path.suffix.lower().removeprefix(".")
    if name not in FORMATS:
        raise InputError(f"{path}: The name must end in one of: .{', .'.join(FORMATS)}")
    check_place(path)
    return name


def check_place(path: Path) -> None:
    if not os.path.isdir(path.parent):
        raise InputError(f"{path}: There is no folder {path.parent}.")
    if os.path.isdir(path):
        raise InputError(f"{path}: This is a folder.")


def write_result(result: "Result", path: Path, with_sequences: bool | None = None) -> None:
    write: Writer = import_module(f"{__package__}.{format_of(path)}").write
    with replacing(path) as file:
        write(result, file, with_sequences)


@contextmanager
def replacing(path: Path) -> Iterator[BinaryIO]:
    """A file that takes the place of `path` once it is whole, and keeps who may read it."""
    target = path.resolve()
    draft = target.with_name(f".patterngraph-{secrets.token_hex(4)}.part")
    _drafts.add(draft)
    try:
        try:
            with draft.open("xb") as file:
                if target.exists():
                    draft.chmod(target.stat().st_mode)
                yield file
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
            _drafts.remove(draft)
    except OSError as error:
        raise InputError(f"{path}: Could not write it: {error.strerror}.") from None


def discard_drafts() -> None:
    """Remove the files being written, for a process that is about to end without unwinding."""
    for draft in list(_drafts):
        draft.unlink(missing_ok=True)
