"""From a path, standard input or an open file to bytes, and from bytes to UTF-8 text."""

import gzip
import io
import os
import re
import sys
import zipfile
import zlib
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path
from typing import IO, Any, cast

import chardet

from patterngraph.errors import InputError
from patterngraph.options.paths import STANDARD_INPUT, lists_files
from patterngraph.options.reading import ReadOptions
from patterngraph.progress import counted
from patterngraph.sequences.limits import MAX_ITEMS

MAX_BYTES = 2_000_000_000  # of anything that is read whole, once it is unpacked
MAX_STREAMED = 50_000_000_000  # likewise, of what is read a piece at a time
LONGEST_LINE = 50_000_000  # bytes
PIECE = 1 << 22

_DISGUISED = ("utf-7", "hz")  # plain ASCII can pass for these


def described(source: Any) -> tuple[str, str]:
    """A name for errors, and a shorter one for notes."""
    if lists_files(source):
        return described(source[0]) if len(source) == 1 else (counted(len(source), "file"),) * 2
    if not isinstance(source, str | os.PathLike):
        name = getattr(source, "name", None)
        return described(name) if isinstance(name, str) else ("the stream", "the stream")
    if str(source) == STANDARD_INPUT:
        return "standard input", "standard input"
    return str(source), Path(source).name or str(source)


@contextmanager
def opened(source: Any) -> Iterator[IO[bytes]]:
    """A stream that can seek, with any gzip undone. Faults in reading it become `InputError`."""
    try:
        with ExitStack() as stack:
            stream = _seekable(source, stack)
            while peek(stream, 2) == b"\x1f\x8b":
                stream = cast(IO[bytes], stack.enter_context(gzip.open(stream)))
            yield stream
    except (gzip.BadGzipFile, zlib.error, EOFError) as error:
        raise InputError(f"The gzip data is damaged or cut short: {error}.") from None
    except zipfile.BadZipFile as error:
        raise InputError(f"The zip data is damaged: {error}.") from None
    except OSError as error:
        raise InputError(f"{error.strerror or error}.") from None


def rereadable(source: Any) -> Callable[[], IO[bytes]]:
    """For a stream or pipe, which gives its bytes only once."""
    try:
        with ExitStack() as stack:
            return partial(io.BytesIO, _seekable(source, stack).read())
    except OSError as error:
        raise InputError(f"{error.strerror or error}.") from None


def _seekable(source: Any, stack: ExitStack) -> IO[bytes]:
    if isinstance(source, zipfile.ZipExtFile):
        return cast(IO[bytes], source)
    if isinstance(source, io.BytesIO):
        return io.BytesIO(source.read())
    if hasattr(source, "read"):
        return _held(getattr(source, "buffer", source))
    if str(source) != STANDARD_INPUT:
        stream = stack.enter_context(open(source, "rb"))  # noqa: SIM115
        return stream if stream.seekable() else _held(stream)
    if sys.stdin is None or sys.stdin.isatty():
        raise InputError("Nothing is piped in. Pipe a file in, or give its path.")
    return _held(sys.stdin.buffer)


def peek(stream: IO[bytes], size: int) -> bytes:
    head = stream.read(size)
    stream.seek(0)
    return head


def require_small(size: int, limit: int | None = None) -> None:
    if size > (limit := limit or MAX_BYTES):
        raise InputError(f"The data is larger than the limit of {limit / 10**9:g} GB.")


def stored_size(stream: IO[bytes]) -> int:
    """The size of a plain file, or 0 where only reading would tell."""
    return os.fstat(stream.fileno()).st_size if isinstance(stream, io.BufferedReader) else 0


def whole(stream: IO[bytes]) -> bytes:
    require_small(stored_size(stream))
    is_at_hand = stored_size(stream) or isinstance(stream, io.BytesIO)
    return stream.read() if is_at_hand else _held(stream).read()


def _held(stream: IO[Any]) -> IO[bytes]:
    held = io.BytesIO()
    while piece := stream.read(PIECE):
        held.write(piece.encode(errors="replace") if isinstance(piece, str) else piece)
        require_small(held.tell())
    return io.BytesIO(held.getvalue())


def pieces(stream: IO[bytes], encoding: str) -> Iterator[bytes]:
    """UTF-8 with line feeds, plain spaces and no byte order marks, a piece at a time."""
    line = 1
    try:
        with io.TextIOWrapper(stream, _python_name(encoding)) as text:
            while piece := text.read(PIECE):
                line += piece.partition("\0")[0].count("\n")
                if "\0" in piece:
                    raise InputError(
                        f"Line {line} has a NUL character, so this is not a text file, or it is in "
                        "another --encoding."
                    )
                yield piece.replace("\ufeff", "").replace("\xa0", " ").encode()
    except LookupError:
        raise InputError(f"{encoding!r} is no known --encoding.") from None
    except UnicodeError as error:
        raise InputError(
            f"This is not a text file in {encoding} ({getattr(error, 'reason', error)}). "
            "Name its --encoding."
        ) from None


def _python_name(encoding: str) -> str:
    """Java, in which most XES logs are written, has its own names for Windows' code pages."""
    return re.sub(
        "^(?:x-)?(?:windows-|ms)(?=[0-9])", "cp", encoding.lower().replace("-31j", "-932")
    )


def longest_line(options: ReadOptions) -> int:
    """For a format with a sequence a line. One that is to be cut may be longer."""
    return MAX_ITEMS if options.cuts else LONGEST_LINE


def _require_short_lines(data: bytes, limit: int) -> None:
    start = 0
    while len(data) - start > limit:
        end = max(data.rfind(each, start, start + limit + 1) for each in (b"\n", b"\r"))
        if end < 0:
            number = data.count(b"\n", 0, start) + 1
            raise InputError(f"Line {number} is longer than the limit of {limit // 10**6} MB.")
        start = end + 1


def whole_text(stream: IO[bytes], encoding: str | None, longest_line: int = MAX_BYTES) -> bytes:
    """As `pieces`, but all at once, and with a line feed at the end."""
    data, text = whole(stream), io.BytesIO()
    require_small(len(data))
    _require_short_lines(data, longest_line)
    if encoding is None:
        encoding = _detected(data, len(data) + 1)
    last, is_blank = b"", True
    for last in pieces(io.BytesIO(data), encoding):
        text.write(last)
        is_blank = is_blank and not last.strip()
    if is_blank:
        raise InputError("The file is empty.")
    text.write(b"" if last.endswith(b"\n") else b"\n")
    return text.getvalue()


def encoding_of(stream: IO[bytes]) -> str:
    """For a file that is too large to look at whole. Pieces of plain ASCII tell nothing."""
    piece, size = stream.read(PIECE), 0
    while piece.isascii() and b"\0" not in piece and (following := stream.read(PIECE)):
        piece, size = following, size + PIECE
        require_small(size, MAX_STREAMED)
    return _detected(piece + stream.read(PIECE + 1), 2 * PIECE)


def _detected(data: bytes, size: int) -> str:
    found = chardet.detect(data, max_bytes=size, exclude_encodings=_DISGUISED)["encoding"]
    return "utf-8" if found in (None, "ascii") else found
