"""What is known of changes, as plain values."""

from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

from patterngraph.sequences.notation import Events

Kind = Literal["activity", "pathway", "pattern", "delay"]


class Change(NamedTuple):
    kind: Kind
    events: Events  # of an activity or a pattern, or a delay's ends: one for work, none for a case
    values: tuple[float, float]  # before and after: shares of the cases, or median times
    cases: tuple[int, int]
    p_value: float
    size: float  # Cohen's h
    caption: str = ""  # of a pathway


class Comparison(NamedTuple):
    changes: Sequence[Change]  # the significant ones, the largest first
    totals: tuple[int, int]  # cases
    n_added: int  # cases that only the later log has, or 0 if the logs have none in common
    rare: Mapping[str, int]  # the cases of each new activity that is no significant change
    is_seconds: bool
    is_same: bool  # whether the logs have the very same cases
