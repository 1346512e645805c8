"""The extents of any patterns as rows of bits, for intersecting them freely.

Equal sequences of one class share their bits: one for each binary digit of their number. All the
bits of a word have the same digit and class, so a support is a sum over words.
"""

from typing import NamedTuple

import numpy as np

from patterngraph.compiled import Array, count_bits, inlined
from patterngraph.errors import BudgetError
from patterngraph.ragged import Ragged
from patterngraph.sequences.containment import Batch, Scanner, holders_by_sequence
from patterngraph.sequences.database import Database
from patterngraph.sequences.extents import as_bits
from patterngraph.sequences.placements import Placed
from patterngraph.sequences.steps import deduplicate

MAX_BYTES = 2 << 30


class Holders(NamedTuple):
    bits: Array  # by pattern and word
    digits: Array  # by word: each of its bits stands for 2 ** digit sequences
    everyone: Array


class Layout:
    """Which bits stand for which sequences of a database."""

    def __init__(self, database: Database, by_class: bool = False) -> None:
        self._known, self.n_sequences = database.known_patterns, len(database)
        classes = database.class_codes + 1 if by_class else np.zeros(len(database), np.int64)
        shapes = np.arange(len(database)) if self._known else deduplicate(database.steps)[1]
        _, examples, self._kind_of, counts = np.unique(classes << 32 | shapes, True, True, True)
        kinds, digits = np.nonzero(counts[:, None] >> np.arange(int(counts.max()).bit_length()) & 1)
        keys, groups = np.unique(classes[examples[kinds]] << 8 | 63 - digits, return_inverse=True)
        members = Ragged.grouped(groups, kinds, len(keys))
        widths = (members.sizes + 63) // 64
        places = Ragged.ranges(64 * (np.cumsum(widths) - widths), members.sizes).values
        self._kinds = np.full(64 * widths.sum(), -1)  # by bit
        self._kinds[places] = members.values
        self.digits = np.repeat(63 - (keys & 255), widths)
        self.classes = np.repeat(keys >> 8, widths)  # by word: from 1, or 0 for no label
        self.everyone = np.packbits(self._kinds >= 0, bitorder="little").view(np.uint64)
        words = (self._kinds[start : start + 64] for start in range(0, len(self._kinds), 64))
        self._batches = [Batch.of(database.steps.take(examples[w[w >= 0]])) for w in words]

    def holders(self, predicates: Placed) -> Holders:
        self.require_room(predicates.steps.n_rows)
        scanner = Scanner(*predicates)
        bits = np.zeros((predicates.steps.n_rows, len(self.everyone)), np.uint64)
        if self._known is None:
            for word, batch in enumerate(self._batches):
                bits[:, word] = scanner.search(batch)
        else:  # whoever has a pattern has one of the closed sequences that contain it
            self.require_room(len(self._known))
            theirs = as_bits(self._known.extents, len(self._kinds))
            for start in range(0, len(self._known), 64):
                steps = self._known.steps.span(start, start + 64)
                held = holders_by_sequence(scanner.scan(steps), steps.n_rows)
                for place in range(steps.n_rows):
                    bits[held.row(place)] |= theirs[start + place]
        return Holders(bits, self.digits, self.everyone)

    def require_room(self, n_patterns: int) -> None:
        if n_patterns * self.everyone.nbytes > MAX_BYTES:
            raise BudgetError("The patterns' extents would take over 2 GB. Raise --min-support.")

    def positions(self, extent: Array) -> Array:
        """The sequences that a row of bits stands for."""
        is_set = np.unpackbits(extent.view(np.uint8), bitorder="little").view(bool)
        return np.flatnonzero(np.isin(self._kind_of, self._kinds[is_set]))


@inlined
def shared_support(table: Holders, left: Array, right: Array) -> int:
    support = 0
    for word in range(len(left)):
        support += count_bits(left[word] & right[word]) << (table.digits[word] & 63)
    return support
