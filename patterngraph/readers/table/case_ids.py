"""The case of each row: from one column or several, unless another column has a better claim."""

import polars as pl

from patterngraph.errors import InputError
from patterngraph.readers.table.cells import Coded, Table, as_text, coded, is_flat
from patterngraph.readers.table.columns import entity_of, hints_at, plain
from patterngraph.readers.table.contents import Contents

STREAM = "stream"  # the id of the one case of a table that has no case column
UNKNOWN = ["null", "none", "na", "n/a", "nan", "undefined", "unknown", "(not set)", "anonymous"]


def cases_of(table: Table, columns: list[int]) -> Coded:
    r"""The parts of an id are joined by `|`. A `|` within one is written `\|`, so no two meet."""
    if len(columns) == 1:
        return table.coded(columns[0])
    if not columns:
        return coded(pl.repeat(STREAM, table.n_rows, eager=True))
    parts = [table.text(column).str.replace_all(r"[|\\]", r"\$0") for column in columns]
    return coded(pl.select(pl.concat_str(parts, separator="|")).to_series())


def only_id(table: Table, contents: Contents, free: list[int]) -> list[int]:
    """The column that is named as an id, if no other could group the rows."""
    possible = [column for column in free if contents[column] in ("text", "number")]
    table.load(possible)
    repeating = [c for c in possible if table.text(c).drop_nulls().is_duplicated().any()]
    return repeating if len(repeating) == 1 and hints_at(table.header[repeating[0]], "id") else []


def refuse_rivals(
    table: Table, contents: Contents, case: int, activity: int, free: list[int]
) -> None:
    """A name such as `user` makes a column the case only if the rows bear that out."""
    header = table.header
    if not entity_of(header[case]) or not is_flat(table.sample[str(case)]):
        return
    others = [c for c in free if c != case and is_flat(table.sample[str(c)])]
    for other in others:
        if hints_at(header[other], "visitor") and _knows_more(table, case, other, activity):
            raise InputError(
                f"Some events have no {header[case]!r}, and {header[other]!r} tells them apart. "
                f"Choose with --case {header[other]!r} or --case {header[case]!r}."
            )
    if plain(header[case]) not in ("user", "userid") or not is_flat(table.sample[str(activity)]):
        return
    for other in others:
        is_ruled_out = hints_at(header[other], "thing") or hints_at(header[other], "visitor")
        is_id = contents[other] in ("text", "number") and not is_ruled_out
        if is_id and _is_handed_on(table.sample, str(case), str(other), str(activity)):
            raise InputError(
                f"{header[case]!r} looks like who did each event, and {header[other]!r} like what "
                f"it was done to. Choose with --case {header[other]!r} or --case {header[case]!r}."
            )


def _knows_more(table: Table, case: int, other: int, activity: int) -> bool:
    ids, cells = table.text(case), table.cells(activity)
    is_event = (as_text(cells) if is_flat(cells) else cells).is_not_null()
    is_empty = ids.is_null() & is_event
    is_unknown = ids.is_in([*UNKNOWN, *map(str.upper, UNKNOWN), "None", "NaN"]) & is_event
    if not (is_empty.any() or is_unknown.any()):
        return False
    theirs = table.text(other)
    return (
        theirs.filter(is_empty).count() > 0 or theirs.filter(is_unknown).drop_nulls().n_unique() > 1
    )


def _is_handed_on(rows: pl.DataFrame, user: str, other: str, activity: str) -> bool:
    """A case goes on to new activities and passes between users. A clerk repeats a few."""

    rows = rows.select(as_text(rows[column]) for column in (user, other, activity)).drop_nulls()
    if rows.is_empty():
        return False

    def variety(column: str) -> float:
        return (rows.n_unique([column, activity]) - rows.n_unique([column])) / len(rows)

    is_shared = rows.n_unique([other, user]) > rows.n_unique([other])
    return is_shared and variety(other) > max(0.3, 2 * variety(user))
