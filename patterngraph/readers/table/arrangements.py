"""The order that some columns give a table's events."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
import polars as pl

from patterngraph.compiled import Array
from patterngraph.errors import InputError
from patterngraph.options.reading import ReadOptions
from patterngraph.readers.table.cells import Table, varies_within
from patterngraph.readers.table.contents import DATED, Contents
from patterngraph.readers.table.stacking import require_in_every_file
from patterngraph.readers.table.time_numbers import Column
from patterngraph.readers.table.time_parts import assemble, parts_among
from patterngraph.readers.table.times import DAY, Times, read_times
from patterngraph.sequences.arranging import Arrangement, arrange
from patterngraph.sequences.conventions import unsure_dates


class Order(NamedTuple):
    columns: Sequence[int]  # none for the order of the rows
    arranged: Arrangement
    times: Times | None = None

    def agrees_with(self, other: Order) -> bool:
        return np.array_equal(self.arranged.events, other.arranged.events)


class Events(NamedTuple):
    """The rows of a table that are to be ordered."""

    table: Table
    contents: Contents
    rows: Array
    owners: Array  # by row: its case
    options: ReadOptions

    @property
    def ties(self) -> str:
        return self.options.ties or self.options.dataset.ties or "group"

    @property
    def missing_clock(self) -> str | None:
        return self.options.missing_clock or self.options.dataset.missing_clock

    def cells(self, column: int) -> pl.Series:
        return self.table.cells(column, self.rows)

    def varies(self, column: int) -> bool:
        """Within a case."""
        return varies_within(self.owners, self.cells(column))

    def locate(self, at: int) -> str:
        return self.table.locate(int(self.rows[at]))

    def by_row(self) -> Order:
        return Order([], arrange(self.owners, None, group=False))

    def by(self, columns: Sequence[int]) -> Order:
        """The first column, with any other parts of its time, is the time. Others break ties."""
        return self.by_cells(columns, *self.time_cells(columns))

    def time_cells(self, columns: Sequence[int]) -> tuple[pl.Series, list[pl.Series]]:
        """The times that the columns give, and what breaks their ties."""
        require_in_every_file(self.table, columns)
        self.table.load(columns)
        parts = parts_among(self.table, self.contents, columns) if len(columns) > 1 else {}
        if columns[0] not in parts.values():
            parts = {}
        cells = assemble(self.table, parts, self.rows) if parts else self.cells(columns[0])
        others = [c for c in columns[1:] if c not in parts.values() and self.contents[c] != "empty"]
        return cells, [*map(self._key, others)]

    def by_cells(self, columns: Sequence[int], cells: pl.Series, keys: list[pl.Series]) -> Order:
        times = read_times(cells, self.locate, self.options)
        if keys:
            times = times._replace(kinds=(*times.kinds, "keyed"))
        first, *others = (self._arranged(cells, times, values, keys) for values in times.values)
        if any(not np.array_equal(other.events, first.events) for other in others):
            raise unsure_dates(times.orders, "the order of events")
        return Order(columns, first, times)

    def _key(self, column: int) -> pl.Series:
        text = self.table.text(column, self.rows)
        if self.contents[column] in (*DATED, "clock"):
            times = read_times(self.cells(column), self.locate, self.options)
            if len(times.values) > 1:
                raise unsure_dates(times.orders, "the order of events")
            return pl.Series(times.values[0])
        for dtype in (pl.Int64, pl.Float64):
            if (numbers := text.cast(dtype, strict=False)).null_count() == text.null_count():
                return numbers
        return text

    def _arranged(
        self, cells: pl.Series, times: Times, values: Array, keys: list[pl.Series]
    ) -> Arrangement:
        column, group = Column(cells, self.locate), self.ties == "group"
        if times.unit and times.lack_clock is not None:
            values = self._with_whole_days(column, values, DAY[times.unit], times.lack_clock)
        if times.unit and "yearless" in times.kinds:
            since_first = values - self._by_case(values, pl.col("value").min())
            fault = "the date {} has no year, and its case may run past New Year. Add the year."
            column.refuse(since_first > 183 * DAY[times.unit], fault)
        if not keys:
            return arrange(self.owners, values, group)
        frame = pl.DataFrame({str(at): each for at, each in enumerate([values, *keys])})
        ranks = frame.select(pl.struct(pl.all()).rank("dense")).to_series().to_numpy()
        arranged = arrange(self.owners, ranks.astype(np.int64), group)
        by_event = np.empty(len(arranged.owners), values.dtype)
        by_event[arranged.events] = values
        return arranged._replace(times=by_event)

    def _by_case(self, values: Array, summary: pl.Expr) -> Array:
        frame = pl.DataFrame({"owner": self.owners, "value": values})
        return frame.select(summary.over("owner")).to_series().to_numpy()

    def _with_whole_days(self, column: Column, values: Array, day: int, lack_clock: Array) -> Array:
        """A date alone may mean midnight, or any time of that day."""
        # A spreadsheet leaves out every midnight, and those are rare.
        is_midnight = lack_clock.mean() < 0.01 and np.all(values[~lack_clock] % day)
        if self.missing_clock == "midnight" or (is_midnight and not self.missing_clock):
            return values
        frame = pl.DataFrame({"owner": self.owners, "day": values // day, "lacks": lack_clock})
        is_mixed = frame.select(pl.col("lacks").n_unique().over("owner", "day") > 1)["lacks"]
        if not self.missing_clock:
            column.refuse(
                is_mixed.to_numpy() & lack_clock,
                "{} has no clock time, but another event of its case on that day has. Give "
                "--missing-clock=midnight if that is meant, or --missing-clock=unordered to leave "
                "the events of such a day without an order.",
            )
        return np.where(is_mixed.to_numpy(), values // day * day, values)


def ask(events: Events, readings: Sequence[Sequence[int]], reason: str = "") -> InputError:
    """The question for a table that can be ordered in several ways. No columns mean by row."""

    def as_options(columns: Sequence[int]) -> str:
        return " ".join(f"--time {events.table.header[c]!r}" for c in columns) or "--time=none"

    if len({as_options(each) for each in readings}) < len(readings):
        name = events.table.header[readings[0][0]]
        return InputError(f"Several columns are named {name!r}. Give them different names.")
    ways = " or ".join(as_options(each) + ("" if each else " (by row)") for each in readings)
    return InputError(f"{reason or 'The events can be ordered in several ways.'} Give {ways}.")
