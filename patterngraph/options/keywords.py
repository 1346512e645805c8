"""The names of the options and what Python may give for each, for editors and type checkers.

Each option is declared, with its default and its help, in the class that is named beside it. A test
holds the two lists of names equal.
"""

from collections.abc import Iterable, Sequence
from typing import TypedDict

from patterngraph.options.hmm import Architecture, Start, Training
from patterngraph.options.kinds import Kind
from patterngraph.options.lattice import DescriptionName, Own, StrategyName
from patterngraph.options.reading import (
    Columns,
    DateOrder,
    InputFormat,
    Labels,
    Lifecycle,
    MissingClock,
    Ties,
)
from patterngraph.options.support import SupportLike
from patterngraph.sequences.durations import DurationLike
from patterngraph.sequences.notation import SequenceLike

Item = str | int


class ReadKeywords(TypedDict, total=False):  # ReadOptions
    input_format: InputFormat | None
    encoding: str | None
    sheet: str | None
    case: Columns | None
    activity: Columns | None
    time: Columns | None
    start_time: Columns | None
    date_order: DateOrder | None
    missing_clock: MissingClock | None
    ties: Ties | None
    lifecycle: Lifecycle | None
    lifecycle_column: str | None
    sequence_column: Columns | None
    step_separator: str | None
    weight: str | None
    attribute: Columns | None
    all_attributes: bool
    label: Labels | None
    window: int | str | None
    time_window: DurationLike | None
    window_step: DurationLike | None
    idle: DurationLike | None


class ShapingKeywords(TypedDict, total=False):  # ShapingOptions
    where: str | Sequence[str] | None
    since: Item | None
    until: Item | None
    keep: Item | Iterable[Item] | None
    ignore: Item | Iterable[Item] | None
    fold_repeats: bool


class SourceKeywords(ReadKeywords, ShapingKeywords):
    pass


class CaseKeywords(ShapingKeywords, total=False):  # CaseOptions
    between: Sequence[Item] | None
    contains: SequenceLike | None


class SourceCaseKeywords(ReadKeywords, CaseKeywords):
    pass


class OutcomeKeywords(ShapingKeywords, total=False):  # OutcomeOptions
    reaches: Item | None
    by: str | None
    between: Sequence[Item] | None
    top: int
    max_overlap: float


class SourceOutcomeKeywords(ReadKeywords, OutcomeKeywords):
    pass


class CompareKeywords(SourceKeywords, total=False):  # SideOptions
    before_where: str | Sequence[str] | None
    after_where: str | Sequence[str] | None


class ReportKeywords(TypedDict, total=False):  # ReportOptions
    with_cases: bool
    before: object
    max_concepts: int
    reaches: Item | None
    by: str | None


class SourceReportKeywords(SourceKeywords, ReportKeywords):
    pass


class MineKeywords(
    ReadKeywords, ShapingKeywords, total=False
):  # Job, FilterOptions, GapOptions, LatticeOptions
    kind: Kind
    top: int | None
    with_generators: bool
    from_closed: bool
    complete: bool
    max_patterns: int
    max_concepts: int
    threads: int | None
    scheduler: object
    min_length: int | None
    max_length: int | None
    max_support: SupportLike | None
    require: Item | Iterable[Item] | None
    exclude: Item | Iterable[Item] | None
    starts_with: Item | None
    ends_with: Item | None
    contiguous: bool | None
    min_gap: int | None
    max_gap: int | None
    max_span: int | None
    min_time_gap: DurationLike | None
    max_time_gap: DurationLike | None
    max_time_span: DurationLike | None
    description: DescriptionName | Own
    strategy: StrategyName | Own
    k: int | None
    within: int | None
    max_entropy: float | None
    filters: Iterable[Own] | None


class FitKeywords(ReadKeywords, ShapingKeywords, total=False):  # HmmOptions, Job
    architecture: Architecture
    paths: int
    events: int
    event_size: int
    states: int
    end: bool
    deletes: bool
    recurrent: bool
    start: Start
    training: Training
    iterations: int
    rounds: int
    decay: float
    max_length: int
    seed: int
    max_patterns: int
    threads: int | None


class TargetKeywords(TypedDict, total=False):  # Target
    run: str | None
    name: str | None
    replace: bool
    append: bool
    again: bool


class StoredMineKeywords(MineKeywords, TargetKeywords):
    pass


class StoredFitKeywords(FitKeywords, TargetKeywords):
    pass


class SyntheticKeywords(TypedDict, total=False):  # SyntheticOptions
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
