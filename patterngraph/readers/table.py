"""From an event table, one row an event, to sequences."""

from dataclasses import dataclass, replace

import numpy as np
import polars as pl

from patterngraph.errors import InputError
from patterngraph.progress import counted, note
from patterngraph.readers.columns import Role, candidates, is_clock, plain, unsure
from patterngraph.readers.options import BY_ROW, ReadOptions
from patterngraph.readers.times import Times, kind_of_times, readings
from patterngraph.sequences.database import Database


@dataclass(frozen=True)
class Table:
    header: list[str]  # names may repeat
    cells: pl.DataFrame  # all text
    first_row: int  # as a spreadsheet numbers it

    def text(self, column: int) -> pl.Series:
        """A column without the spaces around its cells. Empty cells are null."""
        return self.cells.to_series(column).str.strip_chars().replace("", None)

    def find(self, role: Role, chosen: str | None) -> int:
        found = candidates(self.header, role, chosen)
        if not found or any(
            not self.text(other).equals(self.text(found[0])) for other in found[1:]
        ):
            raise unsure(self.header, role, chosen, found)
        return found[0]


def read_table(table: Table, options: ReadOptions) -> Database:
    case, activity = table.find("case", options.case), table.find("activity", options.activity)
    if case == activity:
        raise InputError("The case and the activity must be different columns.")
    rows = pl.DataFrame({"case": table.text(case), "item": table.text(activity)})
    rows = rows.with_columns(pl.all().str.normalize("NFC")).with_row_index("row")
    rows = _drop_incomplete(rows, table, (table.header[case], table.header[activity]))
    cases = rows["case"].unique(maintain_order=True)
    rows = _apply_lifecycle(rows, table, options)

    timed = _find_time(table, options, rows["row"], taken=(case, activity))
    order = " and ".join(repr(table.header[column]) for column in timed)
    note(
        f"Columns: case {table.header[case]!r}, activity {table.header[activity]!r}, "
        + (f"time {order}." if timed else "no time, so events are in the order of the rows.")
    )
    names = rows["item"].unique()
    rows = rows.with_columns(
        pl.col("case").cast(pl.Enum(cases)).to_physical().cast(pl.Int64),
        pl.col("item").cast(pl.Enum(names)).to_physical().cast(pl.Int64),
    )
    group = options.ties != "row-order"
    if timed:
        parts = [table.text(column).gather(rows["row"]) for column in timed]
        text = parts[0] if len(parts) == 1 else parts[0] + " " + parts[1]
        times = readings(text, rows["row"] + table.first_row, options.date_order)
        events, unit = _in_agreed_order(rows, times, group), times[0].unit
    else:
        events, unit = rows.sort("case", maintain_order=True).with_columns(opens=True), None

    opens = events["opens"].to_numpy()
    database = Database.assemble(
        names.to_list(),
        items=events["item"].to_numpy(),
        events=np.cumsum(opens) - 1,
        owners=events["case"].to_numpy()[opens],
        n_sequences=len(cases),
    )
    if grouped := len(opens) - int(opens.sum()):
        repeats = len(opens) - len(database.steps.values)
        note(
            f"Grouped {counted(grouped, 'event')} with an earlier one of the same case and time"
            + (f"; {repeats:,} of them only repeat an activity." if repeats else ".")
        )
    event_times = events["time"].to_numpy()[opens] if timed else None
    return replace(database, case_ids=cases.to_list(), times=event_times, time_unit=unit)


def _drop_incomplete(rows: pl.DataFrame, table: Table, header: tuple[str, str]) -> pl.DataFrame:
    """Leave out empty rows, repeats of the header, and rows that lack a case or an activity."""
    case, item = pl.col("case"), pl.col("item")
    faults = {
        "no case id": case.is_null() & item.is_not_null(),
        "no activity": case.is_not_null() & item.is_null(),
        "the header again": (case == header[0]) & (item == header[1]),
    }
    for reason, fault in faults.items():
        if len(left_out := rows.filter(fault)):
            first = left_out["row"][0] + table.first_row
            note(f"Left out {counted(len(left_out), 'row')} with {reason} (first: row {first}).")
    rows = rows.drop_nulls().filter(~faults["the header again"])
    if rows.is_empty():
        raise InputError("There are no events: no row below the header has a case and an activity.")
    return rows


def _apply_lifecycle(rows: pl.DataFrame, table: Table, options: ReadOptions) -> pl.DataFrame:
    found = candidates(table.header, "lifecycle", None)
    if not found:
        return rows
    rows = rows.with_columns(step=table.text(found[0]).gather(rows["row"]).str.to_lowercase())
    step = pl.col("step")
    if options.lifecycle == "all":
        return rows.with_columns(item=pl.concat_str("item", step, separator="+", ignore_nulls=True))
    kept = rows.filter(
        step.is_null() | (step == "complete") | ~(step == "complete").any().over("item")
    )
    if left_out := len(rows) - len(kept):
        note(
            f"Left out {counted(left_out, 'record')} of activities that also have 'complete' "
            "records. --lifecycle all keeps them."
        )
    return kept


def _find_time(
    table: Table, options: ReadOptions, rows: pl.Series, taken: tuple[int, int]
) -> list[int]:
    """The time column, a date column and a clock column, or none if the table has no dates."""
    if options.time is not None:
        is_column = candidates(table.header, "time", options.time)
        by_row = plain(options.time) == BY_ROW and not is_column
        return [] if by_row else [table.find("time", options.time)]
    kinds = {
        column: kind_of_times(table.text(column).gather(rows))
        for column in range(len(table.header))
        if column not in taken
    }
    named = [column for column in candidates(table.header, "time", None) if column in kinds]
    dated = [column for column, kind in kinds.items() if kind in ("date", "moment")]
    clocks = [column for column, kind in kinds.items() if kind == "clock"]
    found = named or dated or clocks
    if len(found) == 1 and kinds[found[0]] in ("date", "clock"):
        found = sorted({*found, *(clocks if kinds[found[0]] == "date" else dated)})
    found.sort(key=lambda column: kinds[column] == "clock")
    for column in found:
        if kinds[column] == "clock" and column not in named and not is_clock(table.header[column]):
            raise InputError(
                f"Column {table.header[column]!r} may hold times of day or durations. Choose the "
                "time column with --time, or order by row with --time none."
            )
    if [kinds[column] for column in found] == ["date", "clock"]:
        return found
    if any(not table.text(other).equals(table.text(found[0])) for other in found[1:]):
        raise unsure(table.header, "time", None, found)
    return found[:1]


def _in_agreed_order(rows: pl.DataFrame, times: list[Times], group: bool) -> pl.DataFrame:
    """Sort the rows by each possible reading of the times, and refuse if the results differ."""
    case, time = pl.col("case"), pl.col("time")
    opens = case.ne_missing(case.shift()) | time.ne_missing(time.shift()) | (not group)
    first, *others = (
        rows.with_columns(time=reading.values)
        .sort("case", "time", maintain_order=True)
        .with_columns(opens=opens)
        for reading in times
    )
    if others:
        ways = " or ".join(f"--date-order {reading.order}" for reading in times)
        if any(
            not other.select("row", "opens").equals(first.select("row", "opens"))
            for other in others
        ):
            raise InputError(
                "The dates do not show which number is the day and which the month, and the order "
                f"of events depends on it. Choose {ways}."
            )
        note(f"The dates fit {ways}, with events in the same order. The first was used.")
    return first
