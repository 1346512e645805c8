"""The files that make one log: those of a list, a folder, a pattern such as `*.csv`, or a zip."""

import glob
import os
import re
import zipfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path, PurePath
from typing import Any, NamedTuple

from patterngraph.errors import InputError
from patterngraph.options.paths import FORMAT_OF_SUFFIX, STANDARD_INPUT, is_path, lists_files
from patterngraph.options.reading import ReadOptions
from patterngraph.progress import note
from patterngraph.readers import streams
from patterngraph.readers.streams import (
    MAX_STREAMED,
    described,
    opened,
    peek,
    require_small,
    rereadable,
)
from patterngraph.readers.table.columns import listing

_WORKBOOK_PARTS = {"[Content_Types].xml", "mimetype"}


class File(NamedTuple):
    name: str
    open: Callable[[], Any]  # gives what `streams.opened` takes
    size: int = 0
    is_part: bool = True  # of something else, so that messages must name it

    @property
    def suffix(self) -> str:
        return _suffix(self.name)

    @contextmanager
    def blamed(self) -> Iterator[None]:
        try:
            yield
        except InputError as error:
            raise InputError(f"{self.name}: " * self.is_part + error.args[0]) from None

    @property
    def likely_size(self) -> int:
        """Once it is unpacked."""
        return self.size * (10 if self.name.lower().endswith((".gz", ".parquet")) else 1)


@contextmanager
def files_of(source: Any, options: ReadOptions) -> Iterator[list[File]]:
    sources = list(dict.fromkeys(source)) if lists_files(source) else [source]
    with ExitStack() as stack:
        files = [file for each in sources for file in _within(each, options, stack)]
        if len(files) > 1:
            require_small(
                sum(file.size for file in files), min(_limit(file.name) for file in files)
            )
            files = [file._replace(is_part=True) for file in files]
        yield files


def _within(source: Any, options: ReadOptions, stack: ExitStack) -> list[File]:
    if is_path(source) and os.path.isdir(source):
        paths = [path for path in Path(source).rglob("*") if path.is_file()]
        return _log_among([_on_disk(path, path.relative_to(source)) for path in paths], options)
    is_pattern = is_path(source) and "*" in str(source) and not os.path.exists(source)
    if is_pattern and (matches := [*filter(os.path.isfile, glob.glob(str(source)))]):
        return sorted((_on_disk(Path(each), Path(each)) for each in matches), key=_natural)
    if is_path(source) and str(source) != STANDARD_INPUT and os.path.isfile(source):
        file = _on_disk(Path(source), Path(source))._replace(is_part=False)
    else:
        file = File(described(source)[0], rereadable(source), is_part=False)
    members = _in_zip(file, stack)
    return [file] if members is None else _log_among(members, options)


def _limit(name: str) -> int:
    is_streamed = FORMAT_OF_SUFFIX.get(_suffix(name)) in ("xes", "csv", "parquet")
    return MAX_STREAMED if is_streamed else streams.MAX_BYTES


def _suffix(name: str) -> str:
    return PurePath(name.lower().removesuffix(".gz")).suffix


def _on_disk(path: Path, name: Path) -> File:
    return File(name.as_posix(), lambda: path, path.stat().st_size)


def _in_zip(file: File, stack: ExitStack) -> list[File] | None:
    """None if it is no zip, or a workbook."""
    if FORMAT_OF_SUFFIX.get(file.suffix) == "xlsx":
        return None
    with opened(file.open()) as stream:
        if peek(stream, 2) != b"PK" or peek(stream, 4)[2:] not in (b"\x03\x04", b"\x05\x06"):
            return None
    try:
        archive = zipfile.ZipFile(stack.enter_context(opened(file.open())))
    except zipfile.BadZipFile:
        raise InputError("The zip is damaged or cut short.") from None
    if _WORKBOOK_PARTS & {*archive.namelist()}:
        return None
    members = [each for each in archive.infolist() if not each.is_dir()]
    return [File(m.filename, partial(_unpacked, archive, m), m.file_size) for m in members]


def _unpacked(archive: zipfile.ZipFile, member: zipfile.ZipInfo) -> Any:
    require_small(member.file_size, _limit(member.filename))
    try:
        return archive.open(member)
    except RuntimeError, zipfile.BadZipFile:  # NotImplementedError is a RuntimeError
        raise InputError(
            "It has a password, or is packed in a rare way. Unpack it first."
        ) from None


def _log_among(files: list[File], options: ReadOptions) -> list[File]:
    """The files of one format. Hidden files are passed over, and others such as notes are named."""
    shown = [f for f in files if not re.search(r"(?:^|/)(?:[.]|~\$|__MACOSX|_[^./]*$)", f.name)]
    shown.sort(key=_natural)
    data = [f for f in shown if f.size and not re.match("(?i)readme|licen[sc]e", Path(f.name).name)]
    known = [file for file in data if file.suffix in FORMAT_OF_SUFFIX] or data
    wanted = options.input_format or options.dataset.input_format
    chosen = [file for file in known if FORMAT_OF_SUFFIX.get(file.suffix) == wanted] or known
    if not chosen:
        raise InputError("It holds no file with data.")
    one_of_each = {FORMAT_OF_SUFFIX.get(file.suffix, file.suffix): file.name for file in chosen}
    if len(one_of_each) > 1:
        raise InputError(
            f"It holds files of several formats, such as {listing([*one_of_each.values()])}. "
            "Choose one with --input-format, or list the files."
        )
    names = {file.name for file in chosen}
    if others := [file.name for file in shown if file.name not in names]:
        note(f"Passed over {listing(others)}.")
    if len(chosen) > 1:
        note(f"The log is in {len(chosen):,} files, {chosen[0].name!r} to {chosen[-1].name!r}.")
    return chosen


def _natural(file: File) -> list[tuple[int, str]]:
    """So that part2 comes before part10."""
    return [(int(n or -1), text) for n, text in re.findall("([0-9]{0,18})([^0-9]*)", file.name)]
