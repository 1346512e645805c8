"""A set of sequences, in the form that the miners read."""

from collections import Counter
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from functools import cached_property, partial
from itertools import repeat
from typing import Any, Literal

import numpy as np
lazy import pandas as pd
lazy import polars as pl

from patterngraph.compiled import Array, pack
from patterngraph.errors import InputError
from patterngraph.progress import counted
from patterngraph.ragged import Ragged, occurring
from patterngraph.sequences import case_table
from patterngraph.sequences.case_table import CaseTable, free_names
from patterngraph.sequences.conventions import Conventions
from patterngraph.sequences.intervals import END, INSTANT, START, Intervals
from patterngraph.sequences.notation import Events, Overlapping, item_order, overlaps_of, write_case
from patterngraph.sequences.overlaps import Sequences, overlaps_among
from patterngraph.sequences.patterns import Patterns
from patterngraph.sequences.steps import JOIN, decode, event_starts, join_events, split_events
from patterngraph.sequences.tabulating import (
    Columns,
    LazyColumns,
    elapsed,
    moments,
    pandas_frame,
    polars_frame,
    spread,
)
from patterngraph.tables import html_table


@dataclass(frozen=True)
class Database:
    """Sequences of itemsets. An item's code is its index in `names`, which are sorted."""

    names: tuple[str, ...] = field(repr=False)
    steps: Ragged = field(repr=False)
    case_ids: Sequence[str] | None = field(default=None, repr=False)
    times: Array | None = field(default=None, repr=False)  # by event, for all sequences in turn
    time_unit: str | None = None  # "us" or "ns" since 1970 for dates, None for plain numbers
    item_numbers: Sequence[int] | None = field(default=None, repr=False)  # an SPMF file's own
    case_table: CaseTable = field(default_factory=dict, repr=False)
    attributes: CaseTable = field(default_factory=dict, repr=False)  # asked for, and so stored
    # Gives the input's other attributes. They are read only if needed, and are never stored.
    other_attributes: Callable[[], CaseTable] | None = field(default=None, repr=False)
    # Gives the activities that bring each attribute, unless it is there from every first event.
    recorded_with: Callable[[], Mapping[str, set[str]]] = field(default=dict, repr=False)
    known_patterns: Patterns | None = field(default=None, repr=False)  # instead of events
    conventions: Conventions = field(default=Conventions(), repr=False)
    # By step: the activities that it awaits. A 'start' record counts only while its activity has no
    # 'complete' one, so a step is dropped once all that it awaits have one. Most steps await none.
    awaited: Ragged | None = field(default=None, repr=False)
    intervals: Intervals | None = field(default=None, repr=False)  # with which `times` are ends
    overlaps: Ragged | None = field(default=None, repr=False)  # as in `Sequences`

    def __len__(self) -> int:
        return self.steps.n_rows

    def __getitem__(self, position: int) -> Events:
        events = decode(self.steps.row(row := range(len(self))[position]), self.names)
        return Overlapping.of(events, self.overlaps.row(row).tolist()) if self.overlaps else events

    def __iter__(self) -> Iterator[Events]:
        return map(self.__getitem__, range(len(self)))

    def __str__(self) -> str:
        counts = ((len(self), "sequence"), (len(self.names), "item"), (self.n_itemsets, "itemset"))
        sequences, *others = (counted(*count) for count in counts)
        if self.weights is not None:
            sequences += f" counted as {self.total_weight:,}"
        return ", ".join([sequences, *others])

    def _repr_html_(self) -> str:
        rows = ({"id": self.cases[at], "sequence": write_case(self[at])} for at in range(len(self)))
        return html_table(rows, ["id", "sequence"], len(self), f"{self}.")

    @cached_property
    def n_itemsets(self) -> int:
        return int(np.count_nonzero(self.steps.values < JOIN))

    @cached_property
    def sequences(self) -> Sequences:
        return Sequences(self.steps, self.overlaps)

    @cached_property
    def recorded(self) -> Array:
        """By event: START, END or BOTH."""
        if self.intervals is None:
            return np.full(self.n_itemsets, END, np.int8)
        by_step = ((self.counts > 0) @ (START, END)).astype(np.int8)
        return np.bitwise_or.reduceat(by_step, self.split[0].starts[:-1])

    @property
    def counts(self) -> Array:
        """As in `Intervals`."""
        instants = np.broadcast_to(np.array(INSTANT, np.int32), (len(self.steps.values), 2))
        return self.intervals.counts if self.intervals else instants

    @cached_property
    def have_intervals(self) -> Array:
        """By sequence: whether it is more than instants."""
        return np.asarray(self.steps.keep(np.any(self.counts != INSTANT, axis=1)).sizes > 0)

    @property
    def is_running(self) -> Array:
        """By event: whether it has begun and not ended."""
        return np.asarray(self.recorded == START)

    @cached_property
    def bounds(self) -> Array:
        """By event: those of its sequence that precede it are all before this one."""
        return np.arange(self.n_itemsets) - (self.overlaps.values if self.overlaps else 0)

    @property
    def began(self) -> Array:
        """By event, if there are times."""
        began = self.intervals.began if self.intervals else self.times
        assert began is not None
        return began

    @cached_property
    def case_starts(self) -> Array:
        """When each case began, if there are times. That of a case without events means nothing."""
        starts, found = event_starts(self.steps), np.zeros(len(self), self.began.dtype)
        filled = np.flatnonzero(np.diff(starts))
        found[filled] = np.minimum.reduceat(self.began, starts[filled])
        return found

    @property
    def durations(self) -> Array:
        """Of each case, in the unit of the times."""
        assert self.times is not None
        events = self.split[1]
        ends = np.append(0, self.times)[events.starts[1:]]
        return np.asarray((ends - self.case_starts) * (events.sizes > 0))

    @property
    def case_weights(self) -> Array:
        """The weights, or else a 1 for each sequence."""
        return np.ones(len(self), np.int64) if self.weights is None else self.weights

    def has_clock_of(self, other: Database) -> bool:
        """Whether both have dates, both have numbers as times, or neither has times."""
        return (self.times is None, not self.time_unit) == (
            other.times is None,
            not other.time_unit,
        )

    @cached_property
    def split(self) -> tuple[Ragged, Ragged]:
        """The item codes of every event, and the numbers of each sequence's events."""
        return split_events(self.steps)

    @cached_property
    def code_of(self) -> dict[str, int]:
        return {name: code for code, name in enumerate(self.names)}

    @cached_property
    def cases(self) -> Sequence[str]:
        """The id of each sequence: its position from 0 where the input has none."""
        return self.case_ids or [str(position) for position in range(len(self))]

    @property
    def labels(self) -> Sequence[str | None] | None:
        """The class of each sequence."""
        return self.case_table.get("label")

    @cached_property
    def weights(self) -> Array | None:
        """How many cases each sequence counts as, or None if each counts once."""
        given = self.case_table.get("weight")
        return None if given is None else np.array(given, np.int64)

    @cached_property
    def total_weight(self) -> int:
        """The number of cases that supports are a share of."""
        return len(self) if self.weights is None else int(self.weights.sum())

    @cached_property
    def classes(self) -> dict[str, int]:
        """The number of cases with each label."""
        counts = Counter[str]()
        weights = self.case_table.get("weight") or repeat(1)
        for label, weight in zip(self.labels or (), weights, strict=False):
            if label:
                counts[label] += weight
        return {label: counts[label] for label in sorted(counts, key=item_order)}

    @cached_property
    def class_codes(self) -> Array:
        """The index among `classes` of each sequence's label, or -1."""
        code_of = {label: code for code, label in enumerate(self.classes)}
        labels = self.labels or [None] * len(self)
        return np.array([code_of.get(label or "", -1) for label in labels])

    @cached_property
    def event_times(self) -> Ragged | None:
        return None if self.times is None else split_events(self.steps)[1].holding(self.times)

    def with_column(self, name: str, values: Sequence[Any]) -> Database:
        return replace(self, case_table={**self.case_table, name: values})

    def without_times(self) -> Database:
        intervals = self.intervals and Intervals(self.intervals.counts)
        return replace(self, times=None, intervals=intervals)

    def take(self, cases: Array, events: Ragged) -> Database:
        """Sequence `i` has the id and the columns of `cases[i]`, and the events of row `i`.

        Events are numbered through all sequences in turn.
        """
        steps = self.split[0].numbered().regroup(events)
        return replace(
            self,
            steps=steps.holding(self.steps.values[steps.values]),
            awaited=self.awaited and self.awaited.take(steps.values),
            times=None if self.times is None else self.times[events.values],
            intervals=self.intervals and self.intervals.take(steps.values, events.values),
            overlaps=self.overlaps and overlaps_among(self.overlaps, events),
            case_ids=self.case_ids and [self.case_ids[case] for case in cases.tolist()],
            case_table=case_table.take(self.case_table, cases),
            attributes=case_table.take(self.attributes, cases),
            other_attributes=self.other_attributes
            and partial(case_table.take_later, self.other_attributes, cases),
        )

    @cached_property
    def all_attributes(self) -> CaseTable:
        return {**(self.other_attributes() if self.other_attributes else {}), **self.attributes}

    def case_columns(self) -> Columns:
        """A row for each case: what `cases` lists, and --where sees."""
        events = split_events(self.steps)[1]
        is_timed = (events.sizes > 0) & (self.times is not None)
        started = ended = np.empty(0)
        if self.times is not None:
            started, ended = self.case_starts[is_timed], self.times[events.starts[1:][is_timed] - 1]
        makers: dict[str, Callable[[], Sequence[Any]]] = {
            "id": lambda: self.cases,
            "sequence": lambda: [[*map(list, each)] for each in self],
            "events": events.sizes.tolist,
            "weight": lambda: [1] * len(self),
            "started": lambda: spread(self._moments(started), is_timed),
            "ended": lambda: spread(self._moments(ended), is_timed),
            "duration": lambda: elapsed(ended - started, self.time_unit, is_timed),
        }
        if self.intervals:
            makers["overlaps"] = self.sequences.all_overlaps().lists
            makers["running"] = events.totals(self.is_running).tolist
        makers |= {name: partial(list, values) for name, values in self.case_table.items()}
        for name, free in free_names(self.all_attributes, makers).items():
            makers[free] = partial(list, self.all_attributes[name])
        return LazyColumns(makers)

    def event_columns(self) -> Columns:
        """A row for each item of each event, with what the input said of its case."""
        itemsets, events = split_events(self.steps)
        cases, numbers = self.steps.owners, itemsets.owners
        columns: dict[str, Sequence[Any]] = {
            "id": np.array(self.cases, object)[cases].tolist(),
            "event": (numbers - events.starts[cases] + 1).tolist(),
            "activity": np.array(self.names, object)[itemsets.values].tolist(),
        }
        if self.times is not None and self.intervals:
            has_ended = ~self.is_running[numbers]
            columns["start"] = self._moments(self.began[numbers])
            columns["time"] = spread(self._moments(self.times[numbers[has_ended]]), has_ended)
        elif self.times is not None:
            columns["time"] = self._moments(self.times[numbers])
        columns |= case_table.take(self.case_table, cases)
        free = free_names(self.all_attributes, [*columns, "sequence"])
        return columns | {
            free[n]: v for n, v in case_table.take(self.all_attributes, cases).items()
        }

    def to_polars(self, rows: Literal["cases", "events"] = "cases") -> pl.DataFrame:
        return polars_frame(self._columns(rows))

    def to_pandas(self, rows: Literal["cases", "events"] = "cases") -> pd.DataFrame:
        return pandas_frame(self._columns(rows))

    def _columns(self, rows: str) -> Columns:
        if rows not in ("cases", "events"):
            raise InputError(f"The rows are 'cases' or 'events', not {rows!r}.")
        return self.case_columns() if rows == "cases" else self.event_columns()

    def _moments(self, times: Array) -> list[Any]:
        return moments(times, self.time_unit, "offset" in self.conventions.time_kinds)

    def by_case(self, positions: Array) -> dict[str, Events]:
        return {self.cases[position]: self[position] for position in positions.tolist()}

    def in_codes_of(self, names: Sequence[str], keep_events: bool = False) -> Sequences:
        """The sequences with the item codes of another database. Items that it lacks are dropped.

        With `keep_events`, every event gets one more item, so that none vanishes.
        """
        code_of = {name: code for code, name in enumerate(names)}
        codes = np.array([*(code_of.get(name, -1) for name in self.names), len(names)], np.int32)
        if not keep_events:
            return self.sequences.recode(codes)
        itemsets, events = split_events(self.steps)
        steps = join_events(itemsets.ended(len(self.names)), events.starts)
        return Sequences(steps, self.overlaps).recode(codes)

    @staticmethod
    def assemble(
        names: Sequence[str],
        items: Array,
        events: Array,
        owners: Array,
        n_sequences: int,
        awaited: Array | None = None,
    ) -> Database:
        """Build from one record an item: `names[items[i]]` occurs in event `events[i]`.

        Events are numbered from 0 in their final order, and `owners` gives the sequence of each.
        An item counts once in an event, and the records of an event may come in any order.
        `awaited[i]` is the activity whose 'complete' record would cancel the record, or -1.
        """
        used = np.flatnonzero(occurring(items, len(names))).tolist()
        used.sort(key=lambda code: item_order(names[code]))
        codes = np.zeros(len(names), np.int32)
        codes[used] = np.arange(len(used))
        keys = pack(events, codes[items])
        if not np.all(keys[1:] > keys[:-1]):
            keys.sort()
            keys = keys[np.append(True, keys[1:] > keys[:-1])]
        halves = keys.view(np.int32)  # as `unpack` would give them, but without two large copies
        steps, of_steps = halves[::2].copy(), halves[1::2]
        steps[1:][of_steps[1:] == of_steps[:-1]] |= JOIN
        firsts = np.searchsorted(owners, np.arange(n_sequences + 1, dtype=owners.dtype))
        starts = np.searchsorted(keys, pack(firsts, 0))
        database = Database(tuple(names[code] for code in used), Ragged(steps, starts))
        if awaited is None or awaited.max(initial=-1) < 0:
            return database
        step_of = np.searchsorted(keys, pack(events, codes[items]))
        awaits = ~np.isin(step_of, step_of[awaited < 0])
        by_step = Ragged.grouped(step_of[awaits], codes[awaited[awaits]], len(keys)).unique()
        return replace(database, awaited=by_step if awaits.any() else None)

    @staticmethod
    def of(sequences: Sequence[Events]) -> Database:
        """
        >>> Database.of([(("b",), ("a", "c"))])[0]
        (('b',), ('a', 'c'))
        """
        codes: dict[str, int] = {}
        itemsets = Ragged.of(
            [codes.setdefault(name, len(codes)) for name in itemset]
            for events in sequences
            for itemset in events
        )
        lengths = np.fromiter(map(len, sequences), np.int64)
        database = Database.of_itemsets(list(codes), itemsets, lengths)
        if not any(isinstance(events, Overlapping) for events in sequences):
            return database
        intervals = Intervals(np.ones((len(database.steps.values), 2), np.int32))
        return replace(
            database, intervals=intervals, overlaps=Ragged.of(map(overlaps_of, sequences))
        )

    @staticmethod
    def of_sequences(names: Sequence[str], sequences: Sequences) -> Database:
        return Database(tuple(names), sequences.steps, overlaps=sequences.overlaps)

    @staticmethod
    def of_itemsets(names: Sequence[str], itemsets: Ragged, lengths: Array) -> Database:
        """Sequence `i` takes the next `lengths[i]` itemsets."""
        owners = np.repeat(np.arange(len(lengths)), lengths)
        return Database.assemble(names, itemsets.values, itemsets.owners, owners, len(lengths))
