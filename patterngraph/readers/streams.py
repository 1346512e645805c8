"""From a path, standard input or an open file to bytes, and from bytes to UTF-8 text."""

import gzip
import io
import os
import sys
import zlib
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager
from pathlib import Path
from typing import IO, Any, cast

import chardet

from patterngraph.errors import InputError
from patterngraph.options.paths import STANDARD_INPUT

MAX_BYTES = 2_000_000_000  # of anything that is read whole, once it is unpacked
PIECE = 1 << 22

_DISGUISED = ("utf-7", "hz")  # plain ASCII can pass for these


def described(source: Any) -> tuple[str, str]:
    """A name for errors, and a shorter one for notes."""
    if not isinstance(source, str | os.PathLike):
        name = getattr(source, "name", None)
        return described(name) if isinstance(name, str) else ("the stream", "the stream")
    if str(source) == STANDARD_INPUT:
        return "standard input", "standard input"
    return str(source), Path(source).name


@contextmanager
def opened(source: Any) -> Iterator[IO[bytes]]:
    """A stream that can seek, with any gzip undone. Faults in reading it become `InputError`."""
    try:
        with ExitStack() as stack:
            if hasattr(source, "read"):
                stream = _held(getattr(source, "buffer", source))
            elif str(source) != STANDARD_INPUT:
                stream = stack.enter_context(open(source, "rb"))
                stream = stream if stream.seekable() else _held(stream)
            elif sys.stdin is None or sys.stdin.isatty():
                raise InputError("Nothing is piped in. Pipe a file in, or give its path.")
            else:
                stream = _held(sys.stdin.buffer)
            while peek(stream, 2) == b"\x1f\x8b":
                stream = cast(IO[bytes], stack.enter_context(gzip.open(stream)))
            yield stream
    except (gzip.BadGzipFile, zlib.error, EOFError) as error:
        raise InputError(f"The gzip data is damaged or cut short: {error}.") from None
    except OSError as error:
        raise InputError(f"{error.strerror or error}.") from None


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
    return stream.read() if stored_size(stream) else _held(stream).read()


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
        with io.TextIOWrapper(stream, encoding) as text:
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


def whole_text(stream: IO[bytes], encoding: str | None) -> bytes:
    """As `pieces`, but all at once, and with a line feed at the end."""
    data, text = whole(stream), io.BytesIO()
    if encoding is None:
        found = chardet.detect(data, max_bytes=len(data) + 1, exclude_encodings=_DISGUISED)
        encoding = found["encoding"] or "utf-8"
    last, is_blank = b"", True
    for last in pieces(io.BytesIO(data), encoding):
        text.write(last)
        is_blank = is_blank and not last.strip()
    if is_blank:
        raise InputError("The file is empty.")
    text.write(b"" if last.endswith(b"\n") else b"\n")
    return text.getvalue()
