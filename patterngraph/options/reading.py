"""The choices that a caller can make about how a file is read."""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field, replace
from os import PathLike
from typing import Any, Literal, Self, get_args

from patterngraph.errors import InputError
from patterngraph.options.declaring import Options, Values, flag, option
from patterngraph.options.values import DURATION, FLAG, events, one_of, text
from patterngraph.sequences.conventions import CUTTING, Conventions
from patterngraph.sequences.durations import Duration

InputFormat = Literal[
    "csv", "xlsx", "parquet", "jsonl", "xes", "sqlite",
    "spmf", "baskets", "lines", "paths", "characters", "fasta", "prose"
]  # fmt: skip
Ties = Literal["group", "row-order"]
Lifecycle = Literal["intervals", "complete", "all"]
DateOrder = Literal["dmy", "mdy", "ymd"]
MissingClock = Literal["midnight", "unordered"]
Columns = str | Sequence[str]
Labels = str | PathLike[str] | Iterable[object]  # a column, a file, or one for each sequence
NO_COLUMN = "none"  # as the time: order events by row. As the case: all rows are one stream.

Role = Literal["case", "activity", "time", "start", "lifecycle", "sequence", "label", "weight"]
OPTION_OF_ROLE: dict[Role, str] = {role: role for role in get_args(Role)}
OPTION_OF_ROLE |= {"lifecycle": "lifecycle_column", "sequence": "sequence_column"}
OPTION_OF_ROLE |= {"start": "start_time"}

FOR_ATTRIBUTES = ("attribute", "all_attributes")
FOR_TABLES = (
    *("case", "activity", "time", "start_time", "date_order", "missing_clock", "ties", "lifecycle"),
    *("lifecycle_column", "sequence_column", "step_separator", "weight", *FOR_ATTRIBUTES),
)
_COLUMNS = Values(list[str], "COLUMN")
FOR_ANYTHING = ("label", "window", "time_window", "window_step", "idle")


def _names(given: Any, flag: str) -> tuple[str, ...]:
    is_many = isinstance(given, Iterable) and not isinstance(given, str)
    return tuple(map(str, given if is_many else [given]))


@dataclass(frozen=True, kw_only=True)
class ReadOptions(Options):
    """Every option has a default that is worked out from the file."""

    input_format: InputFormat | None = option(
        one_of(InputFormat, "FORMAT"),
        f"{', '.join(get_args(InputFormat))}. Default: by extension or content.",
    )
    encoding: str | None = option(text("NAME"), "Such as cp1252. Default: detected.")
    sheet: str | None = option(text("NAME"), "Of a workbook. Default: the one with events.")
    case: Columns | None = option(
        _COLUMNS, "The column of case ids, or an OCEL's object type. Several make one id."
    )
    activity: Columns | None = option(
        _COLUMNS, "The column of activities. Several make an itemset."
    )
    time: Columns | None = option(
        _COLUMNS, "The column of times; 'none' orders by row. More add parts, or break ties."
    )
    start_time: Columns | None = option(
        _COLUMNS, "The column that says when each activity began. --time is then its end."
    )
    date_order: DateOrder | None = option(one_of(DateOrder), "The order of day, month and year.")
    missing_clock: MissingClock | None = option(
        one_of(MissingClock), "What a date means among times that have a clock."
    )
    ties: Ties | None = option(one_of(Ties), "Events with equal times. Default: one itemset.")
    lifecycle: Lifecycle | None = option(
        one_of(Lifecycle),
        "Activities last from start to end (default), or are instants.",
    )
    lifecycle_column: str | None = option(
        text("COLUMN"), "The column that says start or complete; 'none' if there is none."
    )
    sequence_column: Columns | None = option(
        _COLUMNS, "For one row a case: its path or list, or its steps or dates, such as 't*'."
    )
    step_separator: str | None = option(text("TEXT"), "In a path. Default: detected.")
    weight: str | None = option(text("COLUMN"), "How many cases each case counts for.")
    attribute: tuple[str, ...] = option(
        _COLUMNS._replace(parse=_names), "Store a column with each case, by its first value.", ()
    )
    all_attributes: bool = option(FLAG, "Store every column that has one value a case.", False)
    label: Labels | None = option(
        text("COLUMN|FILE"), "A class for each case: a column, or a file with one a line."
    )
    window: int | None = option(events("--time-window"), "Cut into sliding windows of N events.")
    time_window: Duration | None = option(
        DURATION, "Cut into sliding windows of a time such as 2h."
    )
    window_step: Duration | None = option(
        DURATION._replace(metavar="N|TIME"), "How far a window slides."
    )
    idle: Duration | None = option(DURATION, "Cut at pauses longer than, say, 30m.")

    # How the dataset was read that the input is appended to, or matched with.
    dataset: Conventions = field(default_factory=Conventions)
    is_matched: bool = False
    stored_attributes: tuple[str, ...] = ()
    needs_attributes: bool = False  # whether all will be looked at, so that they are read at once

    def checked(self) -> Self:
        if [self.window, self.time_window, self.idle].count(None) < 2:
            raise InputError("Give only one of --window, --time-window and --idle.")
        if self.start_time and self.lifecycle in ("complete", "all"):
            raise InputError(f"--lifecycle={self.lifecycle} has no use for a --start-time.")
        if self.window_step is not None and self.window is None and self.time_window is None:
            raise InputError("--window-step needs --window or --time-window.")
        step = str(self.window_step or 1)
        if self.window and not (step.isdecimal() and 1 <= int(step) <= self.window):
            raise InputError(
                "--window is a number of events, and its --window-step is from 1 to that number. "
                "For a length of time, use --time-window."
            )
        return self

    def columns(self, role: Role) -> Sequence[str]:
        """Those given for a role. A label is a column only if it is text."""
        given: Any = vars(self)[OPTION_OF_ROLE[role]]
        if isinstance(given, str):
            return [given]
        if role == "label" or given is None:
            return ()
        return [*map(str, given)] if isinstance(given, Iterable) else [str(given)]

    @property
    def named_columns(self) -> list[str]:
        return [name for role in OPTION_OF_ROLE for name in self.columns(role)]

    @property
    def reads_attributes(self) -> bool:
        return self.all_attributes or self.needs_attributes

    @property
    def lifecycle_rule(self) -> str:
        usual = "complete" if self.dataset.predates_intervals else "intervals"
        return self.lifecycle or self.dataset.lifecycle or usual

    @property
    def cuts(self) -> bool:
        return bool(self.cutting().cutting)

    def cutting(self) -> Conventions:
        return self.dataset if self.dataset.cutting else self.conventions()

    def conventions(self) -> Conventions:
        """The options that a dataset holds its inputs to, each in one spelling."""
        given = self.given()
        cutting: Any = {name: str(given[name]) for name in CUTTING if name in given}
        return Conventions(
            ties=self.ties, lifecycle=self.lifecycle, missing_clock=self.missing_clock, **cutting
        )

    def like(self, dataset: Conventions, is_matched: bool = False) -> ReadOptions:
        """Raises if an option contradicts how the dataset was read."""
        dataset.require_agreement(self.conventions())
        return replace(self, dataset=dataset, is_matched=is_matched)

    def tags(self) -> list[str]:
        """For a run's name. Names of columns may be long or odd, so they are hashed.

        >>> ReadOptions.of({"ties": "row-order", "idle": "30m", "case": "order id"}).tags()
        ['tiesroworder', 'idle1800s', 'readab294c8ee1']
        """
        given = self.given()
        plain = [name for name in given if name in ("date_order", "ties", "lifecycle", *CUTTING)]
        tags = [f"{name}{given.pop(name)}".replace("_", "").replace("-", "") for name in plain]
        for role, name in OPTION_OF_ROLE.items():
            if name in given and (names := [*self.columns(role)]):
                given[name] = names if names[1:] or role == "activity" else names[0]
        if "label" in given:
            given["label"] = str(self.label) if isinstance(self.label, str | PathLike) else None
        if given:
            tags.append(f"read{hashlib.sha256(ascii(given).encode()).hexdigest()[:10]}")
        return tags

    def refuse(self, source: str, but: tuple[str, ...] = ()) -> None:
        """Raise if an option is set that would have no effect on this kind of source."""
        for name in self.given():
            if name not in but:
                raise InputError(f"{flag(name)} does not apply to {source}.")


READ_OPTIONS = ReadOptions.declared()
