"""A sequence a line, with words, steps or characters as its items, and FASTA."""

import re
import unicodedata
from array import array
from collections import defaultdict
from collections.abc import Callable, Iterable
from dataclasses import replace
from itertools import count
from typing import IO

import numpy as np

from patterngraph.errors import InputError
from patterngraph.options.reading import ReadOptions
from patterngraph.readers.streams import longest_line, whole_text
from patterngraph.sequences.database import Database
from patterngraph.sequences.limits import require_few
from patterngraph.sequences.notation import ARROW, clean, events_of, item_of, tokens_of

_OPEN, _CLOSE = range(2)


def read_lines(stream: IO[bytes], options: ReadOptions) -> Database:
    """Each line is in the notation for sequences. One that has no items is none."""
    data = whole_text(stream, options.encoding, longest_line(options))
    is_gap = np.frombuffer(data, np.uint8) <= ord(" ")
    require_few(np.count_nonzero(is_gap[1:] > is_gap[:-1]), "The words")
    return _from_tokens(data.decode().split("\n"), tokens_of, item_of)


def read_paths(stream: IO[bytes], options: ReadOptions) -> Database:
    """As in `Paid Search > Email`."""
    text = whole_text(stream, options.encoding, longest_line(options)).decode()
    lines = re.sub(ARROW, ">", text).split("\n")

    def steps(line: str) -> list[str]:
        return [f">{step}" for step in line.split(">") if step.strip()]  # no step is a parenthesis

    return _from_tokens(lines, steps, lambda token: clean(token[1:]))


def read_characters(stream: IO[bytes], options: ReadOptions) -> Database:
    """As in `a(bc)d`."""
    text = whole_text(stream, options.encoding, longest_line(options)).decode()
    text = unicodedata.normalize("NFC", text)
    require_few(len(text), "The characters")
    return _from_tokens(text.split("\n"), lambda line: "".join(line.split()), str)


def read_fasta(stream: IO[bytes], options: ReadOptions) -> Database:
    """Lower case marks a repeat in a genome, not another letter, so all become upper case."""
    text = whole_text(stream, options.encoding, longest_line(options)).decode()
    before, *records = re.split(r"^[ \t]*>", re.sub(r"(?m)^;.*", "", text), flags=re.MULTILINE)
    if before.strip() or not records:
        raise InputError(
            "A FASTA file starts with a line such as >name. "
            "If each line is a sequence, give --input-format=characters."
        )
    titles, bodies = zip(*(record.split("\n", 1) for record in records), strict=True)
    letters = ["".join(body.split()).upper() for body in bodies]
    sizes = np.fromiter(map(len, letters), np.int64)
    require_few(sizes.sum(), "The letters")
    if not sizes.any():
        raise InputError("There are no letters below the > lines.")
    points = np.frombuffer("".join(letters).encode("utf-32-le"), np.uint32)
    owners = np.repeat(np.arange(len(sizes), dtype=np.int32), sizes)
    names = [chr(point) for point in range(points.max() + 1)]
    database = Database.assemble(names, points, np.arange(len(points)), owners, len(sizes))
    return replace(database, case_ids=_record_ids(titles))


def _record_ids(titles: tuple[str, ...]) -> list[str] | None:
    """The first words of the titles, or all their words if the first are not enough."""
    if not any(map(str.strip, titles)):
        return None
    for ids in ([(t.split() or [""])[0] for t in titles], [t.strip() for t in titles]):
        if len({*ids}) == len(ids):
            return ids
    last = {id: number for number, id in enumerate(ids, 1)}
    number, id = next((n, id) for n, id in enumerate(ids, 1) if last[id] != n)
    raise InputError(f"Records {number} and {last[id]} are both named {id!r}.")


def _from_tokens(
    lines: list[str], split: Callable[[str], Iterable[str]], name_of: Callable[[str], str]
) -> Database:
    """Only distinct tokens are looked at in Python."""
    code_of = defaultdict(count(2).__next__, {"(": _OPEN, ")": _CLOSE})
    coded, ends = array("i"), array("q")
    for line in lines:
        coded.extend(map(code_of.__getitem__, split(line)))
        ends.append(len(coded))
    tokens = np.frombuffer(coded, np.int32)
    on_line = np.repeat(np.arange(len(lines), dtype=np.int32), np.diff(ends, prepend=0))

    names = {"": 0}
    codes = np.array([names.setdefault(name_of(t), len(names)) for t in code_of], np.int32)[tokens]
    is_item = tokens > _CLOSE
    depths = np.cumsum((tokens == _OPEN).astype(np.int8) - (tokens == _CLOSE), dtype=np.int8)
    is_last, follows_open = np.diff(on_line, append=-1) != 0, np.roll(tokens == _OPEN, 1)
    is_faulty = (depths < 0) | (depths > 1) | (is_last & (depths > 0))
    is_faulty |= (is_item & (codes == 0)) | (follows_open & (tokens == _CLOSE))
    if is_faulty.any():
        raise _fault(lines, int(on_line[is_faulty.argmax()]), is_notation=split is tokens_of)
    if not is_item.any():
        raise InputError("There are no items in the file.")
    opens = ((depths == 0) | follows_open)[is_item]
    owners = np.cumsum(np.diff(on_line[is_item][opens], prepend=-1) > 0) - 1
    return Database.assemble(
        list(names), codes[is_item], np.cumsum(opens) - 1, owners, owners[-1] + 1
    )


def _fault(lines: list[str], number: int, is_notation: bool) -> InputError:
    try:
        events_of(lines[number] if is_notation else re.sub(r"[^()\s]", "x", lines[number]))
    except InputError as error:
        return InputError(f"Line {number + 1}: {error}")
    return InputError(f"Line {number + 1} is not a sequence.")
