"""An SQL condition on the columns of a table, which Polars evaluates.

It must see nothing but that table. Polars' SQL can read files in a subquery, so the text is split
into tokens here, and Polars gets those tokens and no subquery.
"""

import re
from collections.abc import Collection, Sequence
from contextlib import suppress
from datetime import UTC, datetime
from itertools import pairwise
from typing import Any

import numpy as np
lazy import polars as pl

from patterngraph.compiled import Array
from patterngraph.errors import InputError
from patterngraph.progress import note, warn
from patterngraph.resources.forking import with_polars
from patterngraph.sequences.tabulating import Columns, polars_frame

MAX_TOKENS = 1000  # other than values and commas. Polars overflows its stack at many more.
_TOKEN = re.compile(
    r"""'(?:[^']|'')*' | "(?:[^"]|"")*" | `[^`]*` | (?:\d+\.?\d*|\.\d+)(?:[eE][-+]?\d+)? | \w+
    | <=> | [<>=!]= | <> | :: | \|\| | !?~\*? | \S""",
    re.VERBOSE,
)
_SIGNS = "()[],+-*/%<>=~"  # that may stand alone
_OPENS_QUERY = {"with", "from", "table", "values"}


class _UnfitError(Exception):
    pass


def holds(condition: str, columns: Columns, option: str = "--where") -> Array:
    """For each row, whether the condition is true. As in SQL, a gap makes it neither.

    >>> holds("Age >= 70", {"Age": [80, None, 30]}).tolist()
    [True, False, False]
    """
    found = np.array(values_of(condition, columns, option, is_condition=True), bool)
    for name in dict.fromkeys(columns_in(condition, columns).values()):
        if (n_gaps := columns[name].count(None)) == len(found):
            warn(f"Column {name!r} is empty for every case.")
        elif n_gaps:
            note(
                f"Column {name!r} is empty in {n_gaps:,} of {len(found):,} rows, "
                "where no comparison holds."
            )
    return found


def values_of(
    expression: str, columns: Columns, option: str, is_condition: bool = False
) -> list[Any]:
    """For each row. A gap is None."""
    tokens = _TOKEN.findall(expression)
    try:
        _require_plain(tokens)
        names, n_rows = columns_in(expression, columns), len(next(iter(columns.values())))
        used = {typed: columns[name] for typed, name in names.items()}
        return with_polars(_evaluate, tokens, used, n_rows, is_condition)
    except _UnfitError as error:
        raise InputError(
            f"{option} {expression!r} cannot be used: {error}. "
            f"The columns are: {', '.join(map(_quoted, columns))}."
        ) from None


def columns_in(condition: str, names: Collection[str]) -> dict[str, str]:
    """The column that each word stands for. Letter case and XES's `case:` need not be typed.

    >>> columns_in("age > 70 and amount > 9", ["Age", "case:AMOUNT", "id"])
    {'age': 'Age', 'amount': 'case:AMOUNT'}
    """
    found = {}
    for word in map(_unquoted, _TOKEN.findall(condition)):
        alike = [
            n
            for n in names
            if word.casefold() in (n.casefold(), n.casefold().removeprefix("case:"))
        ]
        if word in names or len(alike) == 1:
            found[word] = word if word in names else alike[0]
    return found


def _require_plain(tokens: Sequence[str]) -> None:
    words = [token.lower() for token in tokens]
    if "select" in words or any(a == "(" and b in _OPENS_QUERY for a, b in pairwise(words)):
        raise _UnfitError("a subquery is not allowed")
    for token in tokens:
        if token in "'\"`":
            raise _UnfitError("a quote is not closed")
        if not (token[1:] or token.isalnum() or token in _SIGNS):
            raise _UnfitError(f"{token!r} is out of place. Put such a name in double quotes")
    if sum(not re.match(r"['\d,]", token) for token in tokens) > MAX_TOKENS:
        raise _UnfitError("it is too long. Compare with many values by IN (1, 2, 3)")


def _unquoted(token: str) -> str:
    return token[1:-1].replace('""', '"') if token[0] in '"`' else token


def _quoted(name: str) -> str:
    return name if name.isidentifier() else '"' + name.replace('"', '""') + '"'


def _evaluate(tokens: list[str], columns: Columns, n_rows: int, is_condition: bool) -> list[Any]:
    frame = polars_frame(columns).with_columns(pl.col(pl.Datetime).dt.replace_time_zone(None))
    frame = frame.with_columns(pl.col(pl.Null).cast(pl.Float64))
    attempts = [tokens, [*map(_as_timestamp, ["", *tokens], tokens, strict=False)]]
    for attempt in attempts:
        try:
            # Without the brackets, a stray last word would pass for an alias.
            found = frame.select(pl.sql_expr(f"({' '.join(attempt)})")).to_series()
        except (pl.exceptions.PolarsError, pl.exceptions.PanicException, UnicodeError) as error:
            reason = _reason(str(error))
            continue
        is_fit = found.dtype == pl.Boolean if is_condition else not found.dtype.is_nested()
        if not is_fit or len(found) not in (1, n_rows):
            what = "true or false" if is_condition else "one value"
            raise _UnfitError(f"it is not {what} for each case")
        return found.to_list() * (n_rows if len(found) == 1 else 1)
    raise _UnfitError(reason)


def _as_timestamp(before: str, token: str) -> str:
    """Polars does not compare a date with text. Times with a zone are compared in UTC."""
    if re.match(r"'\d{4}-", token) and before.lower() not in ("date", "timestamp", "like", "ilike"):
        with suppress(ValueError, OverflowError):
            moment = datetime.fromisoformat(token[1:-1])
            moment = moment.astimezone(UTC).replace(tzinfo=None) if moment.tzinfo else moment
            return f"TIMESTAMP '{moment.isoformat(' ')}'"
    return token


def _reason(message: str) -> str:
    if found := re.match(r'unable to find column "(.*?)"; valid', message):
        return (
            f"there is no column {found[1]!r}. Text goes in single quotes. --attribute adds a "
            "column that varies within cases, and a dataset has only those that were asked for"
        )
    if "'date/datetime/time' to a string" in message:
        return "write a date as '2024-03-01' or '2024-03-01 14:30'"
    if message.startswith(("unable to parse", "invalid expression")):
        return "it is not SQL. A name with spaces goes in double quotes, and text in single ones"
    return message.partition("\n")[0].rstrip(".")[:200]
