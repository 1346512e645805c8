"""The choices that a caller can make about how a file is read."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass, fields
from os import PathLike
from typing import Literal, TypedDict, get_args

from patterngraph.constraints import flag
from patterngraph.errors import InputError
from patterngraph.sequences.durations import Duration, DurationLike

InputFormat = Literal[
    "csv", "xlsx", "parquet", "jsonl", "xes",
    "spmf", "baskets", "lines", "characters", "fasta", "prose"
]  # fmt: skip
Ties = Literal["group", "row-order"]
Lifecycle = Literal["complete", "all"]
DateOrder = Literal["dmy", "mdy", "ymd"]
Labels = str | PathLike[str] | Iterable[object]  # a column, a file, or one for each sequence
NO_COLUMN = "none"  # as the time: order events by row. As the case: all rows are one stream.

FOR_TABLES = ("case", "activity", "time", "date_order", "ties", "lifecycle")
FOR_ANYTHING = ("label", "window", "time_window", "window_step", "idle")


class Reading(TypedDict, total=False):
    """The fields of `ReadOptions`, as keyword arguments."""

    input_format: InputFormat | None
    encoding: str | None
    sheet: str | None
    case: str | None
    activity: str | Sequence[str] | None
    time: str | None
    date_order: DateOrder | None
    ties: Ties | None
    lifecycle: Lifecycle | None
    label: Labels | None
    window: int | str | None
    time_window: DurationLike | None
    window_step: DurationLike | None
    idle: DurationLike | None


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    """Every option has a default that is worked out from the file."""

    input_format: InputFormat | None = None
    encoding: str | None = None
    sheet: str | None = None
    case: str | None = None
    activity: str | Sequence[str] | None = None
    time: str | None = None
    date_order: DateOrder | None = None
    ties: Ties | None = None
    lifecycle: Lifecycle | None = None
    label: Labels | None = None
    window: int | str | None = None
    time_window: DurationLike | None = None
    window_step: DurationLike | None = None
    idle: DurationLike | None = None
    usual_date_order: str | None = None  # that of the dataset to which the input is appended

    def __post_init__(self) -> None:
        choices = {
            "input_format": InputFormat,
            "date_order": DateOrder,
            "ties": Ties,
            "lifecycle": Lifecycle,
        }
        for name, allowed in choices.items():
            if getattr(self, name) not in (None, *get_args(allowed)):
                raise InputError(f"{name} must be one of: {', '.join(get_args(allowed))}.")
        if [self.window, self.time_window, self.idle].count(None) < 2:
            raise InputError("Give only one of --window, --time-window and --idle.")
        if self.window_step is not None and self.window is None and self.time_window is None:
            raise InputError("--window-step needs --window or --time-window.")
        self.event_window()
        for name in ("time_window", "window_step", "idle"):
            self.duration(name)

    @property
    def activities(self) -> Sequence[str | None]:
        """The chosen columns, or a None for the one with a usual name."""
        return [self.activity] if isinstance(self.activity, str) else self.activity or (None,)

    @property
    def cuts(self) -> bool:
        return (self.window, self.time_window, self.idle) != (None, None, None)

    def duration(self, name: str) -> Duration | None:
        given = getattr(self, name)
        return None if given is None else Duration.parse(given, flag(name))

    def event_window(self) -> tuple[int, int] | None:
        """The width and the step."""
        if self.window is None:
            return None
        texts = str(self.window), str(1 if self.window_step is None else self.window_step)
        width, step = (int(text) if text.isdecimal() and len(text) < 19 else 0 for text in texts)
        if not 0 < step <= width:
            raise InputError(
                "--window is a number of events, and its --window-step is from 1 to that number. "
                "For a length of time, use --time-window."
            )
        return width, step

    def refuse(self, source: str, but: tuple[str, ...] = ()) -> None:
        """Raise if an option is set that would have no effect on this kind of source."""
        for option in fields(self):
            if (
                option.name not in (*but, "usual_date_order")
                and vars(self)[option.name] is not None
            ):
                raise InputError(f"{flag(option.name)} does not apply to {source}.")
