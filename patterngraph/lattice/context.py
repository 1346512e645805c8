"""The formal context: for each predicate, a row of bits for the sequences that satisfy it.

Equal sequences of one class are one object, with a bit for each binary digit of their number: five
copies have a bit that counts 4 and one that counts 1. All the bits of a word have the same digit
and class, so a support is the sum over words of popcount(word) * 2 ** digit.
"""

from typing import NamedTuple

import numpy as np

from patterngraph.compiled import Array, count_bits, inlined, pack, unpack
from patterngraph.errors import BudgetError
from patterngraph.ragged import Ragged
from patterngraph.sequences.containment import Batch, Scanner, rows_by_sequence
from patterngraph.sequences.database import Database
from patterngraph.sequences.extents import as_bits
from patterngraph.sequences.overlaps import Sequences
from patterngraph.sequences.placements import Placed
from patterngraph.sequences.weights import merged_weights

MAX_BYTES = 2 << 30


class Context(NamedTuple):
    bits: Array  # by pattern and word
    digits: Array  # by word: each of its bits stands for 2 ** digit sequences
    classes: Array  # by word: from 1, or 0 for no label
    everyone: Array  # the row with all objects


class Objects:
    """The objects of a context: which bits stand for which sequences of a database."""

    def __init__(self, database: Database, by_class: bool = False) -> None:
        self.database, self._known = database, database.known_patterns
        classes = database.class_codes + 1 if by_class else np.zeros(len(database), np.int64)
        contents = np.arange(len(database)) if self._known else database.sequences.deduplicate()[1]
        _, examples, self._object_of = np.unique(pack(classes, contents), True, True)
        counts = merged_weights(self._object_of, database.weights)
        n_digits = int(counts.max()).bit_length()
        objects, digits = np.nonzero(counts[:, None] >> np.arange(n_digits) & 1)
        keys, groups = np.unique(pack(classes[examples[objects]], 63 - digits), return_inverse=True)
        members = Ragged.grouped(groups, objects, len(keys))
        widths = (members.sizes + 63) // 64
        positions = Ragged.ranges(64 * (np.cumsum(widths) - widths), members.sizes).values
        self._objects = np.full(64 * widths.sum(), -1)  # by bit
        self._objects[positions] = members.values
        self._classes, complements = unpack(np.repeat(keys, widths))
        self._digits = 63 - complements
        self.everyone = np.packbits(self._objects >= 0, bitorder="little").view(np.uint64)
        words = (self._objects[start : start + 64] for start in range(0, len(self._objects), 64))
        self._batches = [Batch.of(database.sequences.take(examples[w[w >= 0]])) for w in words]

    def context(self, predicates: Placed) -> Context:
        self.require_memory(predicates.steps.n_rows)
        scanner = Scanner(*predicates)
        bits = np.zeros((predicates.steps.n_rows, len(self.everyone)), np.uint64)
        if self._known is None:
            for word, batch in enumerate(self._batches):
                bits[:, word] = scanner.search(batch)
        else:  # whoever has a pattern has one of the closed sequences that contain it
            self.require_memory(len(self._known))
            theirs = as_bits(self._known.extents, len(self._objects))
            for start in range(0, len(self._known), 64):
                steps = self._known.steps.span(start, start + 64)
                held = rows_by_sequence(scanner.scan(Sequences(steps)), steps.n_rows)
                for row in range(steps.n_rows):
                    bits[held.row(row)] |= theirs[start + row]
        return Context(bits, self._digits, self._classes, self.everyone)

    def require_memory(self, n_patterns: int) -> None:
        if n_patterns * self.everyone.nbytes > MAX_BYTES:
            raise BudgetError("The patterns' extents would take over 2 GB. Raise --min-support.")

    def positions(self, extent: Array) -> Array:
        """The sequences that a row of bits stands for."""
        is_set = np.unpackbits(extent.view(np.uint8), bitorder="little").view(bool)
        return np.flatnonzero(np.isin(self._object_of, self._objects[is_set]))


@inlined
def shared_support(context: Context, left: Array, right: Array) -> int:
    support = 0
    for word in range(len(left)):
        support += count_bits(left[word] & right[word]) << (context.digits[word] & 63)
    return support
