"""What is known of findings, as plain values."""

from collections.abc import Mapping, Sequence
from typing import Literal, NamedTuple

from patterngraph.sequences.notation import Events

SIGNIFICANCE = 0.05


class Condition(NamedTuple):
    kind: Literal["has", "lacks", "where"]
    pattern: Events = ()
    column: str = ""
    operator: str = ""
    value: bool | int | float | str | None = None

    @property
    def sql(self) -> str:
        """
        >>> print(Condition("where", (), "last name", "=", "O'Neil").sql)
        "last name" = 'O''Neil'
        """
        name = '"' + self.column.replace('"', '""') + '"'
        match self.value:
            case None:
                return f"{name} {self.operator}"
            case str(text):
                return f"{name} {self.operator} '" + text.replace("'", "''") + "'"
        return f"{name} {self.operator} {str(self.value).lower()}"


class Subgroup(NamedTuple):
    """The cases that meet all the conditions."""

    label: str
    conditions: Sequence[Condition]
    class_supports: Mapping[str, int]
    p_value: float  # for the whole search

    @property
    def support(self) -> int:
        return sum(self.class_supports.values())

    @property
    def is_significant(self) -> bool:
        return self.p_value <= SIGNIFICANCE


class Question(NamedTuple):
    text: str  # the option that asks it
    classes: Mapping[str, int]  # the cases of each
    phrases: Mapping[str, str]  # what is said of a class's cases, such as "reach Refund"

    def rates(self, subgroup: Subgroup) -> tuple[float, float]:
        """The share of its class among its cases, and among the others."""
        hits, n_others = subgroup.class_supports[subgroup.label], self.n_cases - subgroup.support
        return hits / subgroup.support, (self.classes[subgroup.label] - hits) / n_others

    def quality(self, subgroup: Subgroup) -> float:
        """Weighted relative accuracy."""
        expected = subgroup.support * self.classes[subgroup.label] / self.n_cases
        return (subgroup.class_supports[subgroup.label] - expected) / self.n_cases

    @property
    def n_cases(self) -> int:
        return sum(self.classes.values())
