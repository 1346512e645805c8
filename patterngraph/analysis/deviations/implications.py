"""What one step implies for a whole case, at any distance, and how many cases break that.

A step may need another before it, need another after it, exclude another, or exclude itself. The
model of the next step is slow to grow sure of such a rule, and so they are counted as well.
"""

from typing import NamedTuple

import numpy as np

from patterngraph.analysis.deviations.traces import END, RARE
from patterngraph.compiled import Array, inlined, kernel
from patterngraph.ragged import Ragged, row_of
from patterngraph.sequences.steps import ITEM

NEEDS_BEFORE, NEEDS_AFTER, EXCLUDES = range(3)
UNSEEN = 0.3  # cases that count as breaking a rule that none breaks
BREACH = np.dtype(
    [("evidence", np.float64), ("kind", np.int32), ("step", np.int32), ("other", np.int32)]
)


class Implications(NamedTuple):
    """Cases, by the kind of rule, the step that implies, and the other step."""

    breaking: Array
    having: Array  # by kind and step: those that the rule is about
    ahead: Array  # by two steps: those in which the one first occurs before the other does
    n_cases: float

    @staticmethod
    def of(variants: Ragged, counts: Array, n_symbols: int) -> Implications:
        keeping, having = np.zeros((3, n_symbols, n_symbols)), np.zeros((3, n_symbols))
        ahead, places = np.zeros((n_symbols, n_symbols)), np.full((3, n_symbols), -1)
        _count(variants, counts * 1.0, places, keeping, having, ahead)
        breaking = having[:, :, None] - keeping
        breaking[EXCLUDES] = keeping[EXCLUDES]
        return Implications(breaking, having, ahead, float(counts.sum()))

    def breaches(self, variants: Ragged, are_counted: Array) -> Array:
        """For each variant, the surest rule that it breaks. It is no evidence for itself."""
        found, places = np.zeros(variants.n_rows, BREACH), np.full((3, len(self.ahead)), -1)
        evidence = np.stack([self._evidence(0), self._evidence(1)])
        surest = np.argsort(-evidence, axis=-1, stable=True)
        _find_breaches(variants, are_counted.astype(np.int64), evidence, surest, places, found)
        return found

    def _evidence(self, own: int) -> Array:
        """The logarithm of the cases that could be expected to break a rule, over those that do."""
        having, diagonal = (self.having - own).clip(min=0), np.diag_indices(len(self.ahead))
        shares = self.having[EXCLUDES] / max(self.n_cases, 1)
        expected = having[:, :, None] * np.array([1 - shares / 2, 1 - shares / 2, shares])[:, None]
        expected[:, *diagonal] = 0
        expected[EXCLUDES, *diagonal] = having[EXCLUDES]
        expected[:, : RARE + 1] = expected[:, :, : RARE + 1] = 0
        return np.asarray(np.log((expected + 1e-9) / ((self.breaking - own).clip(min=0) + UNSEEN)))


@inlined
def _locate(steps: Array, places: Array) -> int:
    """Fill in each symbol's first and last place, and list the symbols. Returns their number."""
    n_seen = 0
    for at in range(len(steps)):
        symbol = steps[at] & ITEM
        if places[0, symbol] < 0:
            places[0, symbol], places[2, n_seen] = at, symbol
            n_seen += 1
        places[1, symbol] = at
    return n_seen


@inlined
def _holds(kind: int, places: Array, step: int, other: int) -> bool:
    """Whether the other step is before the first of this one, after the last, or there at all."""
    if kind == NEEDS_BEFORE:
        return bool(0 <= places[0, other] < places[0, step])
    if kind == NEEDS_AFTER:
        return bool(places[0, other] >= 0 and places[1, other] > places[1, step])
    return bool(places[0, other] >= 0 and (other != step or places[0, step] < places[1, step]))


@kernel
def _count(
    variants: Ragged, counts: Array, places: Array, holding: Array, having: Array, ahead: Array
) -> None:
    for row in range(len(counts)):
        seen = places[2, : _locate(row_of(variants, row), places)]
        for step in seen:
            for kind in range(3):
                if kind != NEEDS_AFTER or places[0, END] >= 0:
                    having[kind, step] += counts[row]
                    for other in seen:
                        holding[kind, step, other] += counts[row] * _holds(
                            kind, places, step, other
                        )
            for other in seen:
                ahead[step, other] += counts[row] * (places[0, step] < places[0, other])
        for step in seen:
            places[0, step] = -1


@kernel
def _find_breaches(
    variants: Ragged, owns: Array, evidence: Array, surest: Array, places: Array, found: Array
) -> None:
    """`surest` lists the other steps of each kind and step by falling evidence."""
    for row in range(len(found)):
        seen, worst = places[2, : _locate(row_of(variants, row), places)], found[row]
        for step in seen:
            for kind in range(3):
                if kind == NEEDS_AFTER and places[0, END] < 0:
                    continue
                rules = evidence[owns[row], kind, step]
                for other in surest[owns[row], kind, step]:
                    if rules[other] <= worst.evidence:
                        break
                    if _holds(kind, places, step, other) == (kind == EXCLUDES):
                        worst.evidence, worst.kind = rules[other], kind
                        worst.step, worst.other = step, other
        for step in seen:
            places[0, step] = -1
