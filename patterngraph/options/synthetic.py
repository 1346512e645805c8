"""What synthetic data is to be like."""

from dataclasses import dataclass

from patterngraph.options.declaring import Options, option
from patterngraph.options.values import number

_COUNT, _MEAN = number(1, 10**7, int), number(1, 10**7)


@dataclass(frozen=True)
class SyntheticOptions(Options):
    """The defaults give the data of Henriques and Antunes (2014)."""

    sequences: int = option(_COUNT, "How many.", 2500)
    events: float = option(_MEAN, "The mean number in a sequence.", 10)
    event_size: float = option(_MEAN, "The mean number of items in an event.", 4)
    items: int = option(_COUNT, "The size of the alphabet.", 1000)
    patterns: int = option(_COUNT, "How many are planted.", 1000)
    pattern_events: float = option(_MEAN, "The mean number of itemsets in a pattern.", 4)
    pattern_event_size: float = option(_MEAN, "The mean number of items in one of those.", 2)
    itemsets: int = option(_COUNT, "The number of itemsets that patterns are made of.", 2000)
    corruption: float = option(number(0, 0.95), "The mean share of items that a copy loses.", 0.9)
    seed: int = option(number(0, 2**32 - 1, int), "The same seed gives the same data.", 0)
