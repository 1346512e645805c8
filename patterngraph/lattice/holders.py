"""The extents of any frequent patterns as rows of bits, for intersecting them freely."""

from typing import NamedTuple

import numpy as np

from patterngraph.compiled import Array
from patterngraph.errors import BudgetError
from patterngraph.ragged import Ragged
from patterngraph.sequences.containment import Scanner, holders_by_sequence
from patterngraph.sequences.database import Database
from patterngraph.sequences.extents import HALF, MEMBERS

MAX_BYTES = 2 << 30


class Holders(NamedTuple):
    bits: Array  # by pattern and word. One bit stands for all sequences that are alike.
    planes: Array  # row `i` has the bits whose number of sequences has bit `i`
    everyone: Array


def holders(patterns: Ragged, database: Database) -> Holders:
    """The patterns are sorted and distinct."""
    scanner, known = Scanner(patterns), database.known_patterns
    if known is None:
        extents, merged_into = scanner.extents(database.steps)
        weights = np.bincount(merged_into)
        bits = _dense(extents, len(weights))
    else:  # whoever has a pattern has one of the closed sequences that contain it
        weights = np.ones(len(database), np.int64)
        theirs = _dense(known.extents, len(weights))
        bits = _dense(Ragged.of([[]] * patterns.n_rows, np.uint64), len(weights))
        for start in range(0, len(known), 64):
            batch = known.steps.span(start, start + 64)
            held = holders_by_sequence(scanner.scan(batch), batch.n_rows)
            for place in range(batch.n_rows):
                bits[held.row(place)] |= theirs[start + place]
    padded = np.pad(weights, (0, -len(weights) % 64))
    digits = padded >> np.arange(int(weights.max()).bit_length())[:, None] & 1
    planes = np.packbits(digits, axis=1, bitorder="little").view(np.uint64)
    return Holders(bits, planes, np.bitwise_or.reduce(planes))


def _dense(extents: Ragged, n_sequences: int) -> Array:
    width = (n_sequences + 63) // 64
    if 8 * width * extents.n_rows > MAX_BYTES:
        raise BudgetError("The rules would need more than 2 GB. Give a higher --min-support.")
    halves = np.zeros((extents.n_rows, 2 * width), np.uint32)
    halves[extents.owners, extents.values >> HALF] = extents.values & MEMBERS
    return halves.view(np.uint64)
