"""Tables with one row a case, turned into tables with one row an event.

The sequence stands in one column, or in a column for each step, or as a date under each activity.
"""

import re
from dataclasses import replace

import numpy as np
import polars as pl

from patterngraph.compiled import Array
from patterngraph.errors import InputError
from patterngraph.options.reading import NO_COLUMN, ReadOptions
from patterngraph.progress import counted, warn
from patterngraph.readers.table.case_ids import cases_of
from patterngraph.readers.table.cells import Table, is_flat
from patterngraph.readers.table.choosing import Chosen, choose_case_columns, named_columns
from patterngraph.readers.table.columns import candidates, hints_at, listing, matching, unsure
from patterngraph.readers.table.contents import DATED, Contents, kind_of
from patterngraph.readers.table.events import read_events
from patterngraph.readers.table.paths import parse_cells
from patterngraph.readers.table.stacking import require_in_every_file
from patterngraph.readers.table.value_types import GAPS
from patterngraph.sequences.database import Database

_TOTAL = re.compile(r"(?i)(?:grand )?(?:total|sum|gesamt)")
_TIME = "time of the step"


def sequence_names(table: Table, options: ReadOptions) -> tuple[str, ...]:
    """The options, or the dataset's if the table has such columns. None for an event table."""
    used = options.dataset.sequence_columns
    is_present = any(matching(table.header, name) for name in used)
    return tuple(options.columns("sequence")) or (used if is_present else ())


def read_wide(table: Table, options: ReadOptions) -> Database:
    for name in ("activity", "time", "start_time", "lifecycle", "lifecycle_column"):
        if vars(options)[name] is not None:
            raise InputError(f"--{name.replace('_', '-')} does not go with --sequence-column.")
    names = sequence_names(table, options)
    columns = _columns(table, names)
    labels, weights = choose_case_columns(table, options)
    cases = _case_columns(table, options, [*columns, *labels, *weights])
    require_in_every_file(table, [*cases, *weights, columns[0]])
    table.load([*cases, *columns])
    separator = options.dataset.step_separator
    separator = separator if options.step_separator is None else options.step_separator
    if len(columns) == 1 and Contents(table)[columns[0]] not in ("moment", "date"):
        sequences, separator = parse_cells(table, table.cells(columns[0]), separator)
        steps = pl.DataFrame({"step": sequences}).with_row_index("row").explode("step").drop_nulls()
    else:
        steps = _melted(table, columns)
    if steps.is_empty():
        raise InputError(f"There are no steps in {listing([table.header[c] for c in columns])}.")
    _count_empty_rows(table, steps["row"].to_numpy())
    steps = _without_total(table, steps, weights)
    rows = steps["row"].to_numpy()

    header = ["" if column in columns else name for column, name in enumerate(table.header)]
    events = replace(table.take(rows), header=header)  # a column with no name is no attribute
    if "time" in steps:
        titles, locate = steps["step"], events.locate
        events = replace(events, locate=lambda row: f"{locate(row)}, column {titles[row]!r}")
    first = len(table.header)
    events = events.with_column(", ".join(names), steps["step"]).with_column("", steps["row"])
    if "time" in steps:
        events = events.with_column(_TIME, steps["time"])
    dataset = replace(options.dataset, time_columns=(), activity_columns=(), lifecycle_columns=())
    time = _TIME if "time" in steps else NO_COLUMN
    database = read_events(
        replace(events, has_ids=bool(cases), is_declared=True),
        replace(
            options, time=time, start_time=NO_COLUMN, lifecycle_column=NO_COLUMN, dataset=dataset
        ),
        Chosen(cases or [first + 1], [first], labels, weights),
    )
    conventions = replace(
        database.conventions,
        case_columns=tuple(table.header[column] for column in cases),
        sequence_columns=names,
        step_separator=separator,
        activity_columns=(),
        time_columns=(),
        lifecycle_columns=(),
        start_columns=(),
    )
    return replace(database, conventions=conventions)


def _columns(table: Table, names: tuple[str, ...]) -> list[int]:
    for name in names:
        if not matching(table.header, name):
            raise unsure(table.header, "sequence", name, [])
    return list(dict.fromkeys(column for name in names for column in matching(table.header, name)))


def _case_columns(table: Table, options: ReadOptions, taken: list[int]) -> list[int]:
    """Those that are named, or else an id that differs in every row. Otherwise rows have no ids."""
    header = table.header
    if names := options.columns("case") or options.dataset.case_columns:
        columns = named_columns(table, "case", names)
        codes, ids = cases_of(table, columns)
        is_repeat = ~pl.Series(codes).is_first_distinct().to_numpy() & (codes >= 0)
        if columns and is_repeat.any():
            row = int(is_repeat.argmax())
            raise InputError(
                f"In {table.locate(row)}, case {ids[codes[row]]!r} has a second row. Add another "
                "--case column to tell them apart, or give --case=none to number the rows."
            )
        return columns
    if options.dataset.sequence_columns:
        return []
    named = [column for column, name in enumerate(header) if hints_at(name, "id")]
    for column in [*candidates(header, "case", None), *named]:
        if column not in taken and is_flat(table.cells(column)):
            text = table.text(column)
            n_lacking = table.filled(text.is_null().to_numpy()).sum()
            if n_lacking < text.count() and text.drop_nulls().is_unique().all():
                return [column]
    return []


def _melted(table: Table, columns: list[int]) -> pl.DataFrame:
    """A row for each filled cell. Columns that hold dates are activities, and others are steps."""
    texts = [table.text(column) for column in columns]
    if n_gaps := sum(int(text.is_in(GAPS).sum()) for text in texts):
        warn(f"Took {counted(n_gaps, 'cell')} such as NA for no step.")
    texts = [text.replace(GAPS, None) for text in texts]
    kinds = [kind_of(text.drop_nulls().head(100)) for text in texts]
    is_dated = any(kind in (*DATED, "clock") for kind in kinds) or _are_day_numbers(texts)
    if is_dated and "text" in kinds:
        raise InputError(
            f"Column {texts[kinds.index('text')].name!r} holds no dates, as others of "
            "--sequence-column do. Name either columns of steps or columns of dates."
        )
    parts = [
        pl.DataFrame({"time": text}).with_columns(step=pl.lit(text.name))
        if is_dated
        else pl.DataFrame({"step": text})
        for text in texts
    ]
    steps = pl.concat(part.with_row_index("row") for part in parts)
    return steps.drop_nulls().sort("row", maintain_order=True)


def _are_day_numbers(texts: list[pl.Series]) -> bool:
    """A spreadsheet may write its dates so. Columns of steps are numbered, as `t1` and `t2` are."""
    days = pl.concat(texts).drop_nulls().str.replace(",", ".").cast(pl.Float64, strict=False)
    is_numbered = all(re.search("[0-9]", text.name) for text in texts)
    return not is_numbered and bool(days.is_between(20_000, 70_000).fill_null(False).all())


def _without_total(table: Table, steps: pl.DataFrame, weights: list[int]) -> pl.DataFrame:
    """A report ends with the sum of its counts, in a row that would pass for a case of one step."""
    if not weights or len(last := steps.filter(pl.col("row") == pl.col("row").max())) > 1:
        return steps
    row, step = last["row"][0], last["step"].explode()[0] or ""
    counts = table.text(weights[0]).str.replace_all("[^0-9]", "").cast(pl.Float64, strict=False)
    if not (_TOTAL.match(str(step)) and counts[row] and 2 * counts[row] == counts.sum()):
        return steps
    warn(f"Left out {table.locate(row)}, which is the total of the others.")
    return steps.filter(pl.col("row") != row)


def _count_empty_rows(table: Table, rows: Array) -> None:
    is_empty = np.bincount(rows, minlength=table.n_rows) == 0
    if (is_empty := table.filled(is_empty)).any():
        first = table.locate(int(is_empty.argmax()))
        warn(f"Left out {counted(int(is_empty.sum()), 'row')} with no steps (first: {first}).")
