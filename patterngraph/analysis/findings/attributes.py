"""The conditions on an attribute, numbered so that all of them are counted at once."""

import math
from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from patterngraph.analysis.findings.results import Condition
from patterngraph.compiled import Array


class Attribute(NamedTuple):
    """Numbers have the conditions >= and <, between any two values. Others have = for each value.

    All end with IS NOT NULL and IS NULL. No other condition holds for a gap.
    """

    name: str
    values: list[Any]  # ascending
    codes: Array  # by case: the index of its value, or -1

    @staticmethod
    def of(name: str, cells: Sequence[Any]) -> Attribute | None:
        """None for dates, which mostly say when something ended."""
        values = [v for v in set(cells) if isinstance(v, str | int) or _is_finite(v)]
        code_of = {value: code for code, value in enumerate(sorted(values))}
        codes = np.array([code_of.get(cell, -1) for cell in cells], np.int32)
        return Attribute(name, [*code_of], codes) if values else None

    @property
    def is_ordered(self) -> bool:
        return len(self.values) > 2 and not isinstance(self.values[0], str)

    @property
    def n_comparisons(self) -> int:
        return len(self.values) * (2 if self.is_ordered else 1)

    def totals(self, weights: Array) -> Array:
        """For each condition, the sum of the weights of the cases that meet it."""
        sums = np.bincount(self.codes + 1, weights, len(self.values) + 1)
        own, filled = sums[1:], sums[1:].sum()
        below = np.cumsum(own) - own
        compared = [filled - below, below] if self.is_ordered else [own]
        return np.concatenate([*compared, [filled, sums[0]]])

    def cover(self, number: int) -> Array:
        part, code = divmod(number, len(self.values))
        if number >= self.n_comparisons:
            return self.codes >= 0 if number == self.n_comparisons else self.codes < 0
        meets = self.codes >= code if self.is_ordered else self.codes == code
        return np.asarray(~meets & (self.codes >= 0) if part else meets)

    def condition(self, number: int) -> Condition:
        part, code = divmod(number, len(self.values))
        if number >= self.n_comparisons:
            operator = "IS NOT NULL" if number == self.n_comparisons else "IS NULL"
            return Condition("where", (), self.name, operator)
        if not self.is_ordered:
            return Condition("where", (), self.name, "=", self.values[code])
        threshold = _roundest(self.values[max(code - 1, 0)], self.values[code])
        return Condition("where", (), self.name, "<" if part else ">=", threshold)


def _is_finite(value: Any) -> bool:
    return isinstance(value, float) and math.isfinite(value)


def _roundest(below: float, value: float) -> float:
    """The number with the fewest digits that is above `below` and at most `value`.

    >>> _roundest(7291.5, 7312.55), _roundest(65.0, 70.0), _roundest(0.11, 0.26)
    (7300, 70, 0.2)
    """
    for digits in range(-15, 16):
        unit = 10**-digits
        if below < (rounded := round(value // unit * unit, digits)) <= value:
            value = rounded
            break
    return int(value) if value == int(value) and abs(value) < 2**53 else value
