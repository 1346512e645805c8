"""Findings as Python objects."""

from collections.abc import Iterator, Mapping, Sequence
from typing import Any, overload

from patterngraph.analysis.findings.results import Question, Subgroup
from patterngraph.api.queries import fetchable
from patterngraph.errors import InputError
from patterngraph.options.outcome import OutcomeOptions, one_outcome
from patterngraph.options.reading import ReadOptions
from patterngraph.options.shaping import CaseOptions, ShapingOptions
from patterngraph.progress import counted, note
from patterngraph.tables import Row, Tabular
lazy from patterngraph.analysis.findings.finding import find
lazy from patterngraph.export import findings as words
lazy from patterngraph.pipeline.outcomes import outcome_of
lazy from patterngraph.pipeline.sources import Load, read_unshaped
lazy from patterngraph.readers.source import Source

FIELDS = [
    *("class", "has", "lacks", "where", "support", "class_supports", "rate", "rate_otherwise"),
    *("p_value", "significant", "quality", "sentence"),
]


class Finding:
    """Cases that have the patterns `has`, lack those of `lacks`, and meet the SQL of `where`."""

    def __init__(self, question: Question, subgroup: Subgroup) -> None:
        self._question, self._subgroup, conditions = question, subgroup, subgroup.conditions
        self.class_, self.support = subgroup.label, subgroup.support
        self.has = [each.pattern for each in conditions if each.kind == "has"]
        self.lacks = [each.pattern for each in conditions if each.kind == "lacks"]
        self.where = [each.sql for each in conditions if each.kind == "where"]
        self.class_supports, self.quality = (
            dict(subgroup.class_supports),
            question.quality(subgroup),
        )
        self.rate, self.rate_otherwise = question.rates(subgroup)
        self.p_value, self.significant = subgroup.p_value, subgroup.is_significant

    def __str__(self) -> str:
        return words.sentence(self._question, self._subgroup)

    def __repr__(self) -> str:
        return f"<Finding {str(self)!r}, {words.chance(self.p_value)}>"

    def __eq__(self, other: object) -> bool:
        return isinstance(other, Finding) and self.row() == other.row()

    def __hash__(self) -> int:
        return hash(str(self))

    def to_svg(self) -> str:
        return words.picture_of_finding(self._question, self._subgroup)

    def _repr_svg_(self) -> str:
        return self.to_svg()

    def row(self) -> Row:
        lists = {name: [[*map(list, p)] for p in vars(self)[name]] for name in ("has", "lacks")}
        values = vars(self) | lists | {"class": self.class_, "sentence": str(self)}
        return {name: values[name] for name in FIELDS}


class Findings(Sequence[Finding], Tabular):
    """Those of each class in turn: the significant ones first, and the best first."""

    def __init__(
        self, question: Question, subgroups: Sequence[Subgroup], labels: Sequence[str]
    ) -> None:
        self._parts = question, subgroups, labels
        self._findings = [Finding(question, subgroup) for subgroup in subgroups]
        self.question, self.classes = question.text, dict(question.classes)

    def __len__(self) -> int:
        return len(self._findings)

    @overload
    def __getitem__(self, index: int) -> Finding: ...
    @overload
    def __getitem__(self, index: slice) -> list[Finding]: ...
    def __getitem__(self, index: int | slice) -> Finding | list[Finding]:
        return self._findings[index]

    def __repr__(self) -> str:
        n_sure = sum(each.significant for each in self)
        return f"<Findings: {counted(len(self), 'row')}, {n_sure} significant>"

    def __str__(self) -> str:
        return words.draw_findings(*self._parts)

    def rows(self) -> Iterator[Row]:
        return (finding.row() for finding in self)

    @property
    def columns(self) -> Sequence[str]:
        return FIELDS

    def to_svg(self) -> str:
        return words.picture_of_findings(*self._parts)

    def _repr_svg_(self) -> str:
        return self.to_svg()


def explain_outcome(
    source: Source, class_: object, given: Mapping[str, Any], load: Load | None = None
) -> Findings:
    options, reading = OutcomeOptions.of(given), ReadOptions.of(given, needs_attributes=True)
    if reading.label is not None and (options.reaches or options.by):
        raise one_outcome()
    cases, shaping = CaseOptions.of(given), ShapingOptions.of(given)
    outcome = outcome_of(read_unshaped(fetchable(source), reading, load), options, cases, shaping)
    labels = [*outcome.question.classes]
    if class_ is not None:
        if (label := {"True": "yes", "False": "no"}.get(repr(class_), str(class_))) not in labels:
            raise InputError(
                f"There is no class {label!r}. They are: {', '.join(map(repr, labels))}."
            )
        labels = [label]
    subgroups = find(outcome, labels, options.top, options.max_overlap)
    if not any(each.is_significant for each in subgroups):
        note("No finding is significant.")
    return Findings(outcome.question, subgroups, labels)
