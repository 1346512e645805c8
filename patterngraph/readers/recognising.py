"""Telling a format from a file's content. Where two are likely, the user is asked."""

import json
import re
from collections.abc import Callable

from patterngraph.errors import InputError
from patterngraph.options.reading import FOR_TABLES, ReadOptions
from patterngraph.progress import note
from patterngraph.readers.table.header import SEPARATORS, cells_of, names_roles, text_headers
from patterngraph.sequences.notation import ARROW

SAMPLE = 200_000  # bytes
_PLAIN = ("lines", "paths", "characters", "prose", "baskets")
_MAGIC = {b"PAR1": "parquet", b"PK\x03\x04": "xlsx", b"\xd0\xcf\x11\xe0": "xlsx"}
_SQLITE = b"SQLite format 3\0"
_XML = re.compile(r"\ufeff?\s*<(?:\?xml|!--|!DOCTYPE|(?:\w+:)?log[\s>])")
_JSON = re.compile(r'\s*(?:\{\s*"|\[\s*[\[{"]|\[[\d, ]*\]\n)')
_SPMF = re.compile(r"(?:.*\s)?-2\s*|[\d<][\d<>. \t]*[ \t]-[12](?:\s.*)?")
_BASKET = re.compile(r"\s*[^\s,;]+[\s,;]+\d+[\s,;]+(\d{1,9})[\s,;]+(.+)")
_PATH = re.compile(rf"\s(?:{ARROW})\s|^[^<]*\w(?:{ARROW})\w")
_SENTENCE_END = re.compile(r"[^\W\d_]{2}[.!?][\"'”’)]*(?:\s|$)")
_TIME = re.compile(r"\d[-/.]\d\d?[-/.]\d|\d:\d\d")


def format_of_bytes(head: bytes) -> str | None:
    if head.startswith(_SQLITE):
        return "sqlite"
    is_xml = _XML.match(head.decode(json.detect_encoding(head), "replace"))
    return "xes" if is_xml else _MAGIC.get(head[:4])


def is_json(head: bytes) -> bool:
    return _JSON.match(head.decode(json.detect_encoding(head), "replace")) is not None


def format_of_text(data: bytes, options: ReadOptions) -> str:
    text = data[:SAMPLE].decode(errors="ignore").lstrip()
    lines = [line for line in text.split("\n")[:-1] or [text] if line.strip()]
    rows = [line for line in lines if line.lstrip()[0] not in "#%@"]
    if _JSON.match(text):
        return "jsonl"
    if re.match(r"(?:;.*\n\s*)*>", text):
        return "fasta"
    if not rows and re.search("^@ITEM=", text, re.MULTILINE):
        return "spmf"
    if rows and (_SPMF.fullmatch(rows[0].strip()) or _most(rows, _SPMF.fullmatch)):
        return "spmf"
    if options.given().keys() & FOR_TABLES or _is_event_table(text, lines, options):
        return "csv"
    if options.dataset.input_format in _PLAIN:
        return options.dataset.input_format
    format, title = _plain_format(lines, options)
    note(f"Taken for {title}. --input-format sets another format.")
    return format


def _plain_format(lines: list[str], options: ReadOptions) -> tuple[str, str]:
    if _most(lines, _is_basket):
        return "baskets", "cSPADE baskets"
    if _most([line for line in lines if len(line.split()) > 1] or lines, _PATH.search):
        return "paths", "paths, with arrows between the steps"
    if _may_be_table(lines, options):
        raise _either("a table with an unusual header", "csv")
    text, n_words = "\n".join(lines), sum(len(line.split()) for line in lines)
    if 100 * len(_SENTENCE_END.findall(text)) > n_words > len(lines):
        raise _either("prose, with a sentence as a sequence", "prose")
    if n_words == len(lines) and "," not in text and any(len(line.strip()) > 1 for line in lines):
        if re.fullmatch(r"[ACGTUN\s]+|[acgtun\s]+", text):
            return "characters", "DNA, with a character as an item"
        if not options.cuts:
            raise _either("one character for each item", "characters")
    return "lines", "plain lines, with a line as a sequence"


def _most(lines: list[str], holds: Callable[[str], object]) -> bool:
    return 2 * sum(bool(holds(line)) for line in lines) > len(lines)


def _is_basket(line: str) -> bool:
    found = _BASKET.fullmatch(line)
    return found is not None and int(found[1]) == len(re.findall(r"[^\s,;]+", found[2]))


def _is_event_table(text: str, lines: list[str], options: ReadOptions) -> bool:
    """A line of clicks such as `user,page,cart` is no header: its names recur in ragged rows."""
    for header in text_headers(text):
        if names_roles(header.names, options, with_case=not options.cuts):
            rows = [cells_of(line, header.separator) for line in lines]
            return _is_even(rows) or not _recurs(header.names, rows)
    return False


def _may_be_table(lines: list[str], options: ReadOptions) -> bool:
    words = [line.split() for line in lines]
    if names_roles(words[0], options) and not _recurs(words[0], words):
        return True
    for separator in SEPARATORS:
        rows = [cells_of(line, separator) for line in lines]
        is_grid = len(rows) > 1 and len(rows[-1]) > 1 and _is_even(rows)
        if is_grid and (not _recurs(rows[0], rows) or _most(lines, _TIME.search)):
            return True
    return False


def _is_even(rows: list[list[str]]) -> bool:
    return 10 * sum(len(row) == len(rows[len(rows) // 2]) for row in rows) > 9 * len(rows)


def _recurs(names: list[str], rows: list[list[str]]) -> bool:
    return any({*names} & {*row} - {""} for row in rows if row != names)


def _either(what: str, format: str) -> InputError:
    return InputError(
        f"This could be {what} (--input-format={format}), or a sequence a line with spaces or "
        "commas between the items (--input-format=lines). Choose one."
    )
