"""Cells that each hold a whole sequence: a path such as `a > b > c`, a list, or a list of lists."""

import re

import polars as pl

from patterngraph.errors import InputError
from patterngraph.readers.table.cells import Table, as_text, is_flat
from patterngraph.readers.table.coding import factorize
from patterngraph.sequences.notation import ARROW, events_of, item_of

SEQUENCES = pl.List(pl.List(pl.String))
ARROWS, SPACES = ">", " "  # as separators, these stand for any arrow and for the notation

_LIST = r"""(?s)^(?:\[.*\]|\{.*\}|<.*>|⟨.*⟩|\(\s*['"].*\))$"""
_QUOTED = r""""(?:[^"\\]|\\.)*"|'(?:[^'\\]|\\.)*'"""
_BY_COMMAS = re.compile(rf"""[\[\]{{}}()]|{_QUOTED}|[^\s,\[\]{{}}][^,\[\]{{}}]*""", re.DOTALL)
_BY_SPACES = re.compile(rf"""[\[\]{{}}()]|{_QUOTED}|[^\s,\[\]{{}}()]+""", re.DOTALL)


def looks_like_sequences(cells: pl.Series) -> bool:
    if not is_flat(cells):
        return cells.dtype == pl.List
    return bool(as_text(cells).str.contains(f"{_LIST}|{ARROW}").any())


def parse_cells(
    table: Table, cells: pl.Series, separator: str | None
) -> tuple[pl.Series, str | None]:
    """A list of itemsets for each row, and the separator that was used."""
    if not is_flat(cells):
        return _from_lists(cells), separator
    text = as_text(cells)
    firsts, codes = factorize(text)
    distinct = text.gather(firsts)
    is_list = distinct.str.contains(_LIST)
    if not is_list.all() and separator is None:
        separator = _separator(distinct.filter(~is_list))
    sequences = []
    for row, cell, listed in zip(firsts.tolist(), distinct, is_list, strict=True):
        try:
            sequences.append(_list(cell) if listed else _path(cell or "", separator))
        except InputError as error:
            raise InputError(f"In {table.locate(row)}: {error.args[0]}") from None
    return pl.Series(sequences, dtype=SEQUENCES).gather(codes), separator


def _from_lists(cells: pl.Series) -> pl.Series:
    depth, dtype = 0, cells.dtype
    while isinstance(dtype, pl.List | pl.Array):
        depth, dtype = depth + 1, dtype.inner  # type: ignore[assignment]
    if depth not in (1, 2) or dtype.is_nested():
        raise InputError(f"Column {cells.name!r} holds objects, not lists of items or of itemsets.")
    if depth == 2:
        return cells.cast(pl.List(pl.List(dtype)))
    return cells.cast(pl.List(dtype)).list.eval(pl.concat_list(pl.element()))


def _separator(paths: pl.Series) -> str | None:
    """None where no cell has more than one step, whatever the separator."""
    if paths.str.contains(ARROW).any():
        return ARROWS
    found = [each for each in "|;," if paths.str.contains(each, literal=True).any()]
    if not found and paths.str.contains(" - ", literal=True).any():
        found = [" - ", SPACES]
    if not found and paths.str.contains(r"\s").any():
        found = [SPACES]
    if len(found) == 1:
        return found[0]
    if not found and not paths.str.contains(r"\w[-/:_.+]\w|^[A-Z]{4,}$").any():
        return None
    example = max(paths.drop_nulls().head(1000), key=len)
    raise InputError(
        f"It is not clear what separates the steps in {example[:100]!r}. Name it with "
        "--step-separator, which is '' if each character is a step."
    )


def _path(cell: str, separator: str | None) -> list[list[str]]:
    if separator == SPACES:
        return [list(itemset) for itemset in events_of(cell)]
    pattern = ARROW if separator is None or separator == ARROWS else re.escape(separator)
    return [[step] for step in re.split(pattern, cell) if step.strip()]


def _list(cell: str) -> list[list[str]]:
    """As Python, JSON, NumPy and PostgreSQL write one.

    >>> _list("['a b', ['c', 'd']]"), _list("[E1,E2]"), _list("[1 2]")
    ([['a b'], ['c', 'd']], [['E1'], ['E2']], [['1'], ['2']])
    """
    events: list[list[str]] = []
    depth = 0
    for token in (_BY_COMMAS if "," in cell else _BY_SPACES).findall(cell[1:-1]):
        if token in "[{(":
            depth += 1
            events.append([])
        elif token in "]})":
            depth -= 1
        elif token.strip() == "...":
            raise InputError("The list was shortened with '...' when it was written.")
        elif depth:
            events[-1].append(_item(token))
        else:
            events.append([_item(token)])
        if depth not in (0, 1):
            break
    if depth:
        raise InputError("A list holds items, or lists of items, and its brackets must pair up.")
    return events


def _item(token: str) -> str:
    return item_of(token) if token[0] in "'\"" else token.strip()
