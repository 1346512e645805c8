"""Which of many patterns each of many sequences contains, for 64 sequences at a time.

Each sequence of a batch has one bit of a word. A pattern is matched itemset by itemset, always at
the earliest event: its leftmost embedding. A mark is an event's number and the sequences in which
the embedding of a prefix ends at that event. Each pattern starts from the marks of the prefix that
it shares with the one before, so sorted patterns are found fastest.
"""

from typing import NamedTuple

import numpy as np

from patterngraph.compiled import (
    ALL,
    NONE,
    ONE,
    Array,
    Bits,
    bit,
    inlined,
    kernel,
    lowest,
    pack,
    unpack,
)
from patterngraph.progress import stage
from patterngraph.ragged import Ragged, row_of
from patterngraph.sequences.extents import HALF, MEMBERS
from patterngraph.sequences.overlaps import Sequences
from patterngraph.sequences.placements import Placed, holds
from patterngraph.sequences.steps import ITEM, JOIN, contains, split_events

MARK = np.dtype([("event", np.int64), ("sequences", np.uint64)])


class Batch(NamedTuple):
    """Up to 64 sequences, ready to be searched."""

    sequences: Ragged
    keys: Array  # pack(item, event), ascending, and then one that is larger than all
    bitmaps: Array  # by key: the sequences that have that item in that event
    longest: int
    overlaps: Ragged  # as in `Sequences`
    overlapping: Array  # by event: the sequences in which it has an overlap. Empty if none has any.

    @staticmethod
    def of(given: Sequences) -> Batch:
        sequences, overlaps = given
        itemsets, events = split_events(sequences)
        event = (events.values - events.starts[events.owners])[itemsets.owners]
        keys, indices = np.unique(pack(itemsets.values, event), return_inverse=True)
        bitmaps = np.zeros(len(keys) + 1, np.uint64)
        np.bitwise_or.at(bitmaps, indices, np.uint64(1) << sequences.owners.astype(np.uint64))
        keys = np.append(keys, np.iinfo(np.int64).max)
        longest = int(sequences.sizes.max(initial=0))
        if overlaps is None:
            return Batch(sequences, keys, bitmaps, longest, Ragged.of([]), np.empty(0, np.uint64))
        marked = overlaps.numbered().keep(overlaps.values > 0)
        overlapping, bits = np.zeros(longest, np.uint64), ONE << marked.owners.astype(np.uint64)
        np.bitwise_or.at(overlapping, marked.values - overlaps.starts[marked.owners], bits)
        return Batch(sequences, keys, bitmaps, longest, overlaps, overlapping)


class Scanner:
    """Patterns, ready to be looked for, with their `placements` if they have any."""

    def __init__(self, patterns: Ragged, placements: Array | None = None) -> None:
        self._patterns = patterns
        self.placements = placements if placements is not None and placements.any() else None
        self._shared = np.zeros(patterns.n_rows, np.int64)
        _find_shared(patterns, self._shared)

    def scan(self, sequences: Sequences) -> Array:
        """For each pattern, a word that says which of up to 64 sequences contain it."""
        return self.search(Batch.of(sequences))

    def search(self, batch: Batch) -> Array:
        ends = np.empty((batch.longest + 2, 65), MARK)
        found = np.zeros(self._patterns.n_rows, np.uint64)
        _scan(self._patterns, self._shared, batch, ends, found)
        if self.placements is not None:
            _confine(Placed(self._patterns, self.placements), batch.sequences, found)
        return found

    def extents(self, sequences: Sequences) -> tuple[Ragged, Array]:
        """Each pattern's extent, and the number that each sequence has in the extents."""
        distinct, merged_into = sequences.deduplicate()
        patterns, words = [np.empty(0, np.int64)], [np.empty(0, np.uint64)]
        with stage("Finding the patterns' sequences", distinct.n_rows) as advance:
            for start in range(0, distinct.n_rows, 64):
                batch = distinct.span(start, start + 64)
                found = self.scan(batch)
                for group, bits in enumerate((found & MEMBERS, found >> HALF), start // 32):
                    patterns.append(np.flatnonzero(bits))
                    words.append(bits[patterns[-1]] | np.uint64(group) << HALF)
                advance(batch.n_rows)
        count = self._patterns.n_rows
        return Ragged.grouped(np.concatenate(patterns), np.concatenate(words), count), merged_into


def containing(sequences: Sequences, pattern: Array) -> Array:
    """Whether each sequence contains one pattern."""
    found = np.zeros(sequences.n_rows, bool)
    _find_one(*sequences, pattern, found)
    return found


def rows_by_sequence(words: Array, n_sequences: int) -> Ragged:
    """For each sequence of a batch, the indices of the words that have its bit."""
    indices = np.flatnonzero(words).astype(np.int32)
    bits = np.unpackbits(words[indices].astype("<u8").view(np.uint8), bitorder="little")
    sequences, found = np.nonzero(np.ascontiguousarray(bits.reshape(-1, 64).T).view(bool))
    return Ragged.sized(indices[found], np.bincount(sequences, minlength=n_sequences))


@kernel
def _find_one(sequences: Ragged, overlaps: Ragged | None, pattern: Array, found: Array) -> None:
    for row in range(len(found)):
        if overlaps is None:
            found[row] = contains(row_of(sequences, row), pattern)
        else:
            found[row] = contains(row_of(sequences, row), pattern, row_of(overlaps, row))


@kernel
def _find_shared(patterns: Ragged, shared: Array) -> None:
    """The number of steps in the whole itemsets that each pattern shares with the one before."""
    for pattern in range(1, len(shared)):
        steps, before = row_of(patterns, pattern), row_of(patterns, pattern - 1)
        same = 0
        while same < min(len(steps), len(before)) and steps[same] == before[same]:
            same += 1
        is_whole = same == len(steps)
        if is_whole or steps[same] >= JOIN or (same < len(before) and before[same] >= JOIN):
            same -= 1
            while steps[same] >= JOIN:
                same -= 1
        shared[pattern] = same


@kernel
def _scan(patterns: Ragged, shared: Array, batch: Batch, ends: Array, found: Array) -> None:
    """`ends[n]` holds the marks of the current pattern's first n steps, closed by an empty mark."""
    ends[0, 0].event, ends[0, 0].sequences, ends[0, 1].sequences = -1, ALL, NONE
    dead = len(ends)  # a prefix of this many steps is in no sequence
    for pattern in range(len(found)):
        start, steps = shared[pattern], row_of(patterns, pattern)
        if start >= dead:
            continue
        dead, containing = len(ends), NONE
        while start < len(steps) and dead == len(ends):
            stop = start + 1
            while stop < len(steps) and steps[stop] >= JOIN:
                stop += 1
            containing = NONE
            if stop < len(ends) - 1:
                containing = _advance(batch, steps[start:stop], ends[start], ends[stop])
            if containing == NONE:
                dead = min(stop, len(ends) - 1)
            start = stop
        found[pattern] = containing


@kernel
def _confine(predicates: Placed, sequences: Ragged, found: Array) -> None:
    """Clear the bits of the sequences that have a pattern but not where its placement asks."""
    for row in range(len(found)):
        left, placement = found[row], predicates.placements[row]
        while left and placement:
            sequence = row_of(sequences, lowest(left))
            if not holds(sequence, row_of(predicates.steps, row), placement):
                found[row] ^= bit(lowest(left))
            left &= left - ONE


@inlined
def _advance(batch: Batch, itemset: Array, before: Array, after: Array) -> Bits:
    """Mark each sequence's first event that holds the itemset and follows its mark."""
    item = np.int64(itemset[0] & ITEM)
    key = _find(batch.keys, pack(item, before[0].event + 1))
    waiting = done = NONE
    n_passed = n_marks = 0
    while unpack(batch.keys[key])[0] == item and (waiting or before[n_passed].sequences):
        event = unpack(batch.keys[key])[1]
        while before[n_passed].sequences and before[n_passed].event < event:
            waiting |= before[n_passed].sequences
            n_passed += 1
        hits = waiting & batch.bitmaps[key]
        for step in itemset[1:]:
            if hits:
                wanted = pack(step & ITEM, event)
                index = _find(batch.keys, wanted)
                hits &= batch.bitmaps[index] if batch.keys[index] == wanted else NONE
        if len(batch.overlapping) and hits & batch.overlapping[event]:
            hits &= ~_overlapped(batch, before[:n_passed], event, hits & batch.overlapping[event])
        after[n_marks].event, after[n_marks].sequences = event, hits
        n_marks += hits != NONE
        waiting &= ~hits
        done |= hits
        key += 1
    after[n_marks].sequences = NONE
    return done


@inlined
def _overlapped(batch: Batch, marks: Array, event: int, among: Bits) -> Bits:
    """Those of some sequences in which the event began before their mark's had ended."""
    found = NONE
    for mark in marks:
        left = mark.sequences & among
        while left:
            overlap = row_of(batch.overlaps, lowest(left))[event]
            found |= bit(lowest(left)) if event - overlap <= mark.event else NONE
            left &= left - ONE
    return found


@inlined
def _find(keys: Array, wanted: int) -> int:
    """The index of the first key that is not below the wanted one."""
    low, size = 0, len(keys)
    while size > 1:
        half = size >> 1
        low += half * (keys[low + half - 1] < wanted)
        size -= half
    return low
