"""The choices that a caller can make about how a file is read."""

from dataclasses import dataclass, fields
from typing import Literal, TypedDict, get_args

from patterngraph.errors import InputError

InputFormat = Literal["csv", "spmf"]
Ties = Literal["group", "row-order"]
Lifecycle = Literal["complete", "all"]
DateOrder = Literal["dmy", "mdy", "ymd"]
BY_ROW = "none"  # as the time column: order events by row


class Reading(TypedDict, total=False):
    """The fields of `ReadOptions`, as keyword arguments."""

    input_format: InputFormat | None
    encoding: str | None
    case: str | None
    activity: str | None
    time: str | None
    date_order: DateOrder | None
    ties: Ties | None
    lifecycle: Lifecycle | None


@dataclass(frozen=True, kw_only=True)
class ReadOptions:
    """Every option has a default that is worked out from the file."""

    input_format: InputFormat | None = None
    encoding: str | None = None
    case: str | None = None
    activity: str | None = None
    time: str | None = None
    date_order: DateOrder | None = None
    ties: Ties | None = None
    lifecycle: Lifecycle | None = None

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

    def refuse(self, source: str, but: tuple[str, ...] = ()) -> None:
        """Raise if an option is set that would have no effect on this kind of source."""
        for option in fields(self):
            if option.name not in but and getattr(self, option.name) is not None:
                raise InputError(f"--{option.name.replace('_', '-')} does not apply to {source}.")
