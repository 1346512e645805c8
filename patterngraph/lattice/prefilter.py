"""A few sequences that are asked first whether a pattern is common to an extent.

Most patterns lack one of them that the extent has, which a few look-ups show for 64 extents at
once, without reading the pattern's own extent.
"""

from typing import NamedTuple

import numpy as np

from patterngraph.compiled import Array, Bits, inlined, kernel, lowest
from patterngraph.ragged import Ragged, row_of
from patterngraph.sequences.extents import HALF, MEMBERS, missing, seek

# Sequences come from short to long. Short ones are in few extents, and long ones lack few patterns.
PLACES = (0.2, 0.3, 0.4, 0.5, 0.6, 0.7, 0.8, 0.9)
BYTES = 4 * len(PLACES)


class Panel(NamedTuple):
    groups: Array  # of 32 sequences each
    lacking: Array  # for each of some patterns, `BYTES` with a bit for each of those that lacks it

    @staticmethod
    def of(extents: Ragged, patterns: Array, n_sequences: int) -> "Panel":
        groups = (np.array(PLACES) * n_sequences).astype(np.int64) // 32
        lacking = np.empty((len(patterns), len(groups)), "<u4")
        _poll(extents, patterns, groups, lacking)
        return Panel(groups, lacking.view(np.uint8))


@kernel
def _poll(extents: Ragged, patterns: Array, groups: Array, lacking: Array) -> None:
    for row in range(len(patterns)):
        extent, at = row_of(extents, patterns[row]), 0
        for column in range(len(groups)):
            at = seek(extent, at, groups[column])
            lacking[row, column] = missing(np.uint64(groups[column]) << HALF | MEMBERS, extent[at])


@inlined
def tabulate(panel: Panel, holders: Array, table: Array) -> None:
    """For each value of each byte, the extents that hold any of the sequences that it names."""
    for byte in range(BYTES):
        first = 32 * panel.groups[byte >> 2] + 8 * (byte & 3)
        for value in range(1, 256):
            table[byte, value] = table[byte, value & (value - 1)] | holders[first + lowest(value)]


@inlined
def objections(panel: Panel, table: Array, row: int) -> Bits:
    """The extents that a pattern is surely not common to."""
    extents = table[0, panel.lacking[row, 0]]
    for byte in range(1, BYTES):
        extents |= table[byte, panel.lacking[row, byte]]
    return extents
