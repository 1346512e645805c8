"""The choices that a caller can make about how a file is read."""

import hashlib
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from os import PathLike
from typing import Any, Literal, TypedDict, get_args

from patterngraph.errors import InputError
from patterngraph.options.constraints import flag
from patterngraph.sequences.conventions import CUTTING, Conventions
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


class ReadKeywords(TypedDict, total=False):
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
    # How the dataset was read that the input is appended to, or matched with.
    dataset: Conventions = Conventions()  # noqa: RUF009 - it is frozen
    is_matched: bool = False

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
        self.conventions()

    def columns(self, role: str) -> Sequence[str]:
        """Those given for a role. A label is a column only if it is text."""
        given: Any = None if role == "lifecycle" else vars(self)[role]
        if isinstance(given, str):
            return [given]
        return (given or ()) if role == "activity" else ()

    @property
    def cuts(self) -> bool:
        return bool(self.cutting().cutting)

    def cutting(self) -> Conventions:
        return self.dataset if self.dataset.cutting else self.conventions()

    def conventions(self) -> Conventions:
        """The options that a dataset holds its inputs to, each in one spelling."""
        lengths: dict[str, Any] = {
            name: str(Duration.parse(vars(self)[name], flag(name)))
            for name in CUTTING
            if name != "window" and vars(self)[name] is not None
        }
        if self.window is not None:
            texts = str(self.window), str(1 if self.window_step is None else self.window_step)
            width, step = (
                int(text) if text.isdecimal() and len(text) < 19 else 0 for text in texts
            )
            if not 0 < step <= width:
                raise InputError(
                    "--window is a number of events, and its --window-step is from 1 to that "
                    "number. For a length of time, use --time-window."
                )
            lengths["window"] = str(width)
        return Conventions(ties=self.ties, lifecycle=self.lifecycle, **lengths)

    def like(self, dataset: Conventions, is_matched: bool = False) -> "ReadOptions":
        """Raises if an option contradicts how the dataset was read."""
        dataset.require_agreement(self.conventions())
        return replace(self, dataset=dataset, is_matched=is_matched)

    def given(self) -> dict[str, Any]:
        names = (name for name in ReadKeywords.__annotations__ if vars(self)[name] is not None)
        return {name: vars(self)[name] for name in names}

    def tags(self) -> list[str]:
        """For a run's name. Names of columns may be long or odd, so they are hashed.

        >>> ReadOptions(ties="row-order", idle="30m", case="order id").tags()
        ['tiesroworder', 'idle1800s', 'readab294c8ee1']
        """
        given = self.given() | self.conventions().cutting
        plain = [name for name in given if name in ("date_order", "ties", "lifecycle", *CUTTING)]
        tags = [f"{name}{given.pop(name)}".replace("_", "").replace("-", "") for name in plain]
        if "activity" in given:
            given["activity"] = [*self.columns("activity")]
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
