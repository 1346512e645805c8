"""Many short texts at once, as rows of UTF-8 bytes, so that no Python string is made for each."""

from collections.abc import Callable, Iterable, Sequence
from itertools import pairwise

import numpy as np

from patterngraph.compiled import Array
from patterngraph.ragged import Ragged
from patterngraph.sequences.steps import ITEM, JOIN


def texts(strings: Iterable[str]) -> Ragged:
    encoded = [string.encode() for string in strings]
    joined = np.frombuffer(bytearray().join(encoded), np.uint8)
    return Ragged.sized(joined, np.fromiter(map(len, encoded), np.int64))


def strings(rows: Ragged) -> list[str]:
    data, starts = rows.values.tobytes(), rows.starts.tolist()
    return [data[start:stop].decode() for start, stop in pairwise(starts)]


def fixed(ids: Array) -> Ragged:
    """From NumPy's strings of one length."""
    return Ragged(ids.view(np.uint8), np.arange(len(ids) + 1) * ids.itemsize)


def numbers(values: Array, write: Callable[[int], str] = str) -> Ragged:
    ordered = np.sort(values)  # np.unique would import numpy.ma, which a short command feels
    distinct = np.append(ordered[:1], ordered[1:][ordered[1:] != ordered[:-1]])
    return texts(map(write, distinct.tolist())).take(np.searchsorted(distinct, values))


def beside(*columns: Ragged | str) -> Ragged:
    """Join texts across columns. A plain string stands in every row.

    >>> strings(beside("<", texts(["a", "b"]), ">"))
    ['<a>', '<b>']
    """
    tables = [texts([column]) if isinstance(column, str) else column for column in columns]
    count = next(column.n_rows for column in columns if isinstance(column, Ragged))
    pieces = np.empty((count, len(columns)), np.int64)
    first = 0
    for index, (column, table) in enumerate(zip(columns, tables, strict=True)):
        pieces[:, index] = first if isinstance(column, str) else np.arange(first, first + count)
        first += table.n_rows
    return Ragged.stack(tables).regroup(Ragged(pieces.ravel(), np.arange(count + 1) * len(columns)))


def listed(table: Ragged, rows: Ragged, separator: str) -> Ragged:
    """For each row, the texts that it indexes with a separator between them.

    >>> strings(listed(texts(["a", "b"]), Ragged.of([[1, 0], []]), ", "))
    ['b, a', '']
    """
    if table.n_rows > len(rows.values):
        table, rows = table.take(rows.values), rows.numbered()
    pieces = rows.values + np.int64(table.n_rows)
    pieces[rows.starts[:-1][rows.sizes > 0]] -= table.n_rows
    return Ragged.stack([table, beside(separator, table)]).regroup(rows.holding(pieces))


def item_forms(names: Sequence[str], alone: str, first: str, inner: str, last: str) -> Ragged:
    """A table for `pattern_texts`: each name in the form for each position in an itemset."""
    return texts(form.format(name) for name in names for form in (alone, first, last, inner))


def pattern_texts(steps: Ragged, table: Ragged, separator: str) -> Ragged:
    """
    >>> table = item_forms("ab", "{}", "({}", "{}", "{})")
    >>> strings(pattern_texts(Ragged.of([[0, 0, 1 + JOIN]]), table, " "))
    ['a (a b)']
    """
    joins = np.append(steps.values >= JOIN, False)
    return listed(
        table, steps.holding((steps.values & ITEM) * 4 + joins[:-1] * 2 + joins[1:]), separator
    )
