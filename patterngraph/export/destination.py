"""The file that a result goes to. It appears whole, and replaces nothing but an earlier result."""

import filecmp
import os
import secrets
import time
from collections.abc import Collection, Iterator
from contextlib import contextmanager, suppress
from os import PathLike
from pathlib import Path
from typing import BinaryIO

from patterngraph.errors import InputError
lazy from patterngraph.export.recognising import is_earlier_result

ABANDONED = 86_400  # seconds since a draft was last written to
_drafts: set[Path] = set()


class Destination:
    """Make it before long work: it raises if that would be in vain.

    `kind` is what it will hold, as `recognising` names it. A file of no kind, such as generated
    sequences, looks like anybody's data, so it replaces only a file with the same content.
    """

    def __init__(self, path: str | PathLike[str], kind: str | None, overwrite: bool) -> None:
        self.path, self._kind, self._overwrite = Path(path), kind, overwrite
        if not os.path.isdir(self.path.parent):
            raise InputError(f"{path}: There is no folder {self.path.parent}.")
        if os.path.isdir(path):
            raise InputError(f"{path}: This is a folder.")
        self._require_expendable()

    @staticmethod
    def of(
        path: str | PathLike[str], what: str | None, formats: Collection[str], overwrite: bool
    ) -> Destination:
        """In one of some formats, which its extension names."""
        if (format := _format_of(path)) not in formats:
            raise InputError(f"{path}: The name must end in .{' or .'.join(formats)}")
        return Destination(path, what and f"{what}.{format}", overwrite)

    @property
    def format(self) -> str:
        return _format_of(self.path)

    def write_text(self, text: str) -> None:
        with self.open() as file:
            file.write(text.encode())

    @contextmanager
    def open(self, durable: bool = False) -> Iterator[BinaryIO]:
        """A file that takes the place of the path once it is whole, and keeps who may read it.

        A `durable` one is on the disk by then, so that not even a power cut leaves a part of it.
        """
        target = self.path.resolve()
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
                self._require_expendable(draft)
                draft.replace(target)
            finally:
                draft.unlink(missing_ok=True)
                _drafts.remove(draft)
        except OSError as error:
            reason = error.strerror or str(error).partition("\n")[0]
            raise InputError(f"{self.path}: Could not write it: {reason}.") from None

    def _require_expendable(self, draft: Path | None = None) -> None:
        path = self.path
        if not os.path.exists(path):
            return
        if not os.path.isfile(path):
            raise InputError(f"{path}: This is a device, pipe or socket. Name an ordinary file.")
        if self._overwrite or not path.stat().st_size:
            return

        if self._kind:
            is_expendable = is_earlier_result(path, self._kind)
        else:
            is_expendable = draft is None or filecmp.cmp(draft, path, shallow=False)
        if not is_expendable:
            raise InputError(
                f"{path}: This file is not an earlier result of this kind, so it is not "
                "overwritten. Choose another name, or add --overwrite."
            )


def _format_of(path: str | PathLike[str]) -> str:
    return Path(path).suffix.lower().removeprefix(".")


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
