"""How well patterns tell classes apart.

Each class is tested against the rest by Fisher's exact test, one-sided. Bonferroni's correction
multiplies the least p-value by the number of tests. It holds however the tests are related,
and mining never looks at the labels, so only the patterns that were kept count as tested.
"""

from collections.abc import Iterable
from typing import NamedTuple

import numpy as np

from patterngraph.compiled import ONE, Array, kernel, lowest, pack, unpack
from patterngraph.errors import BudgetError
from patterngraph.ragged import Ragged, row_of
from patterngraph.sequences.database import Database
from patterngraph.sequences.extents import MEMBERS, group_of
from patterngraph.sequences.fisher import surprise
from patterngraph.sequences.weights import merged_weights

MAX_CELLS = 200_000_000  # of the table of supports by class


class Contrast(NamedTuple):
    classes: list[str]
    supports: Array  # by extent and class
    favoured: Array  # by extent: the class with the least p-value
    scores: Array  # by extent: -log10 of that p-value, which ranks where p-values round to 0
    p_values: Array  # corrected

    def of(self, row: int) -> tuple[dict[str, int], float]:
        supports = dict(zip(self.classes, self.supports[row].tolist(), strict=True))
        return supports, float(self.p_values[row])


def contrast(
    extents: Iterable[Ragged], count: int, merged_into: Array, database: Database
) -> Contrast:
    """The `count` extents come in parts. Sequences with no label take no part."""
    classes = list(database.classes)
    if count * len(classes) > MAX_CELLS:
        raise BudgetError(
            f"{count:,} patterns by {len(classes):,} classes are too many to count. "
            "Raise --min-support, or choose a --label with fewer classes."
        )
    codes = database.class_codes
    known = codes >= 0
    pairs, groups = np.unique(pack(merged_into[known], codes[known]), return_inverse=True)
    counts = merged_weights(groups, None if database.weights is None else database.weights[known])
    sequences, their_codes = unpack(pairs)
    shares = Ragged.grouped(sequences, pack(their_codes, counts), len(merged_into))
    sizes = np.array([*database.classes.values()])
    supports = np.zeros((count, len(classes)), np.int32)
    favoured, scores = np.zeros(count, np.int64), np.zeros(count)
    start = 0
    for part in extents:
        rows = slice(start, start := start + part.n_rows)
        _test(part, shares, sizes, supports[rows], favoured[rows], scores[rows])
    p_values = np.minimum(1, 10**-scores * supports.size)
    return Contrast(classes, supports, favoured, scores.round(6), _rounded(p_values))


def _rounded(values: Array) -> Array:
    """To six digits, so that they read well and are the same on every machine."""
    distinct, indices = np.unique(values, return_inverse=True)
    return np.array([float(f"{value:.6g}") for value in distinct.tolist()], float)[indices]


@kernel
def _test(
    extents: Ragged, shares: Ragged, sizes: Array, supports: Array, favoured: Array, scores: Array
) -> None:
    """Row i of `shares` has pack(class, count) for the sequences that were merged into i."""
    total = sizes.sum()
    for row in range(len(scores)):
        for word in row_of(extents, row):
            left = word & MEMBERS
            while left:
                for share in row_of(shares, group_of(word) * 32 + lowest(left)):
                    code, count = unpack(share)
                    supports[row, code] += count
                left &= left - ONE
        drawn, best = supports[row].sum(), -1.0
        for code in range(len(sizes)):
            score = surprise(supports[row, code], drawn, sizes[code], total)
            if score > best + 1e-9:
                best, favoured[row], scores[row] = score, code, score
