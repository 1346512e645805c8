"""Object-centric logs (OCEL) as tables. An event belongs to each object of the chosen type."""

from dataclasses import replace

import polars as pl

from patterngraph.errors import InputError
from patterngraph.options.reading import ReadOptions
from patterngraph.progress import counted, note
from patterngraph.readers.table.cells import Table, is_flat
from patterngraph.readers.table.columns import candidates, listing
from patterngraph.readers.table.paths import parse_cells
from patterngraph.sequences.conventions import contradiction

OBJECT_TYPE = "ocel:type:"  # starts the name of a column that lists an event's objects


def has_objects(table: Table) -> bool:
    return any(map(_type_of, table.header))


def by_object(table: Table, options: ReadOptions) -> tuple[Table, ReadOptions]:
    """A row for each event and object, and options that name the objects' column as the case."""
    types = [_type_of(name) for name in table.header]
    column = _choose_type(types, options)
    cells = table.cells(column)
    lists = (
        parse_cells(table, cells, ",")[0].list.eval(pl.element().explode())
        if is_flat(cells)
        else cells
    )
    pairs = pl.DataFrame({"object": lists}).with_row_index("row").explode("object")
    pairs = pairs.drop_nulls().unique(maintain_order=True)
    if pairs.is_empty():
        raise InputError(f"No event has an object of the type {types[column]!r}.")
    if others := table.n_rows - pairs["row"].n_unique():
        note(f"Left out {counted(others, 'event')} with no object of the type {types[column]!r}.")
    if copies := len(pairs) - pairs["row"].n_unique():
        note(f"An event counts for each of its objects, which adds {counted(copies, 'event')}.")
    events = table.take(pairs["row"].to_numpy())
    header = ["" if name == types[column] else name for name in events.header]
    events = replace(events, header=header).with_column(types[column], pairs["object"])
    return events, replace(options, case=types[column])


def _type_of(name: str) -> str:
    return name[len(OBJECT_TYPE) :] if name.lower().startswith(OBJECT_TYPE) else ""


def _choose_type(types: list[str], options: ReadOptions) -> int:
    given, used = options.columns("case"), options.dataset.case_columns
    names = [_type_of(name) or name for name in given or used]
    found = [column for name in names for column in candidates(types, "case", name)]
    if given and used and used[0] in types and found != [types.index(used[0])]:
        raise contradiction(f"with --case {used[0]!r}", f"--case {given[0]!r}")
    if not names:
        found = [column for column, name in enumerate(types) if name]
    if len(found) != 1:
        raise InputError(
            "The cases of an object-centric log are its objects of one type. Choose it with "
            f"--case. The types are {listing([name for name in types if name])}."
        )
    return found[0]
