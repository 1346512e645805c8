"""What synthetic data is to be like."""

from dataclasses import dataclass
from typing import TypedDict

from patterngraph.errors import InputError
from patterngraph.options.constraints import flag


class SyntheticKeywords(TypedDict, total=False):
    """The fields of `SyntheticOptions`, as keyword arguments."""

    sequences: int
    events: float
    event_size: float
    items: int
    patterns: int
    pattern_events: float
    pattern_event_size: float
    itemsets: int
    corruption: float
    seed: int


@dataclass(frozen=True)
class SyntheticOptions:
    """Sizes are means. The defaults give the data of Henriques and Antunes (2014)."""

    sequences: int = 2500
    events: float = 10
    event_size: float = 4
    items: int = 1000
    patterns: int = 1000
    pattern_events: float = 4
    pattern_event_size: float = 2
    itemsets: int = 2000
    corruption: float = 0.9
    seed: int = 0

    def __post_init__(self) -> None:
        for name, value in vars(self).items():
            least, most = {"seed": (0, 2**32 - 1), "corruption": (0, 0.95)}.get(name, (1, 10**7))
            if not least <= value <= most:
                raise InputError(f"{flag(name)} must be from {least} to {most:,}, not {value}.")
