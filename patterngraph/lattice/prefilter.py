"""A prefilter: a sample of sequences that is tested before a pattern's whole extent is read.

A pattern is not common to an extent if a sampled sequence is in that extent and lacks the pattern.
That rules out most patterns, and a few look-ups show it for 64 extents at once.
"""

from typing import NamedTuple

import numpy as np

from patterngraph.compiled import Array, Bits, inlined, kernel, lowest
from patterngraph.ragged import Ragged, row_of
from patterngraph.sequences.extents import HALF, MEMBERS, missing, seek

# Sequences come from short to long. Short ones are in few extents, and long ones lack few patterns.
QUANTILES = (0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9)
BYTES = 4 * len(QUANTILES)


class Prefilter(NamedTuple):
    groups: Array  # of 32 sequences each
    lacking: Array  # by pattern: `BYTES`, with a bit for each sampled sequence that lacks it

    @staticmethod
    def of(extents: Ragged, patterns: Array, n_sequences: int) -> Prefilter:
        groups = (np.array(QUANTILES) * n_sequences).astype(np.int64) // 32
        lacking = np.empty((len(patterns), len(groups)), "<u4")
        _find_lacking(extents, patterns, groups, lacking)
        return Prefilter(groups, lacking.view(np.uint8))


@kernel
def _find_lacking(extents: Ragged, patterns: Array, groups: Array, lacking: Array) -> None:
    for row in range(len(patterns)):
        extent, at = row_of(extents, patterns[row]), 0
        for column in range(len(groups)):
            at = seek(extent, at, groups[column])
            lacking[row, column] = missing(np.uint64(groups[column]) << HALF | MEMBERS, extent[at])


@inlined
def tabulate(prefilter: Prefilter, memberships: Array, table: Array) -> None:
    """For each value of each byte, the extents that hold any of the sequences that it names."""
    for byte in range(BYTES):
        first = 32 * prefilter.groups[byte >> 2] + 8 * (byte & 3)
        for value in range(1, 256):
            without_lowest = table[byte, value & (value - 1)]
            table[byte, value] = without_lowest | memberships[first + lowest(value)]


@inlined
def ruled_out(prefilter: Prefilter, table: Array, row: int) -> Bits:
    """The extents that a pattern is surely not common to."""
    extents = table[0, prefilter.lacking[row, 0]]
    for byte in range(1, BYTES):
        extents |= table[byte, prefilter.lacking[row, byte]]
    return extents
