"""Sets of sequences as compressed bitmaps.

A set is a row of uint64 words in ascending order. The high half of a word numbers a group of 32
sequences, and the low half says which of them are in the set. Empty groups take no word, so a
set costs at most 8 bytes a member, and a quarter of a byte a sequence where it is dense.
"""

import numpy as np

from patterngraph.compiled import (
    NONE,
    ONE,
    Array,
    Bits,
    bit,
    count_bits,
    inlined,
    kernel,
    lowest,
    pack,
    signed,
    unsigned,
)
from patterngraph.ragged import Ragged, row_of

HALF: Bits = np.uint64(32)
MEMBERS: Bits = np.uint64(0xFFFFFFFF)


def members(extents: Ragged) -> Ragged:
    """The sequences of each set, in ascending order."""
    halves = (extents.values & MEMBERS).astype("<u4")
    bits = np.flatnonzero(np.unpackbits(halves.view(np.uint8), bitorder="little"))
    numbers = (extents.values >> HALF).astype(np.int64)[bits >> 5] * 32 + (bits & 31)
    return Ragged(numbers, np.searchsorted(bits, extents.starts * 32))


def extents_of(sets: Ragged) -> Ragged:
    """The inverse of `members`."""
    keys = pack(sets.owners, sets.values >> 5)
    opens = np.flatnonzero(np.diff(keys, prepend=-1))
    bits = np.bitwise_or.reduceat(1 << (sets.values & 31), opens)
    words = (sets.values[opens] >> 5 << 32 | bits).astype(np.uint64)
    return Ragged(words, np.searchsorted(opens, sets.starts))


def weigh(extents: Ragged, weights: Array) -> Array:
    """The sum of the weights of each set's members."""
    totals = np.zeros(extents.n_rows, np.int64)
    _weigh(extents, weights, totals)
    return totals


def count_members(extents: Ragged) -> Array:
    counts = np.zeros(extents.n_rows, np.int64)
    _count_members(extents, counts)
    return counts


def as_bits(extents: Ragged, n_sequences: int) -> Array:
    """Each set as a row of words with a bit for every sequence."""
    halves = np.zeros((extents.n_rows, 2 * ((n_sequences + 63) // 64)), np.uint32)
    halves[extents.owners, extents.values >> HALF] = extents.values & MEMBERS
    return halves.view(np.uint64)


def of_bits(bits: Array) -> Ragged:
    """The inverse of `as_bits`."""
    halves = bits.view(np.uint32)
    rows, groups = np.nonzero(halves)
    words = groups.astype(np.uint64) << HALF | halves[rows, groups]
    return Ragged.sized(words, np.bincount(rows, minlength=len(bits)))


def intersections(extents: Ragged, groups: Ragged) -> Ragged:
    """For each group, what the sets that it names have in common."""
    if len(groups.values) == groups.n_rows:
        return extents.take(groups.values)
    firsts = groups.values[groups.starts[:-1]]
    size = (extents.starts[firsts + 1] - extents.starts[firsts]).sum()
    common = Ragged(np.empty(size, np.uint64), np.zeros(groups.n_rows + 1, np.int64))
    _intersect_all(extents, groups, common)
    return common.span(0, groups.n_rows)


def among_firsts(extents: Ragged, others: Ragged) -> Ragged:
    """Each set with only those members that are the first of one of the other sets."""
    firsts = others.values[others.starts[:-1]]
    groups = (extents.values >> HALF).astype(np.int64)
    lasts = others.values[others.starts[1:] - 1]
    masks = np.full(int(lasts.max(initial=0) >> HALF) + 1, ~MEMBERS)
    np.bitwise_or.at(masks, (firsts >> HALF).astype(np.int64), firsts & -firsts)
    words = extents.values & masks[groups]
    return extents.holding(words).keep(words & MEMBERS != 0)


@inlined
def group_of(word: Bits) -> int:
    return signed(word >> HALF)


@inlined
def add_member(words: Array, start: int, stop: int, sequence: int) -> int:
    """Add to the set `words[start:stop]` a sequence past all its own. Returns the new stop."""
    if stop == start or group_of(words[stop - 1]) != sequence >> 5:
        words[stop] = np.uint64(sequence >> 5) << HALF
        stop += 1
    words[stop - 1] |= bit(sequence & 31)
    return stop


@inlined
def seek(extent: Array, low: int, group: int) -> int:
    """The last word from `low` on whose group is at most `group`, or `low` if there is none."""
    # Groups rise by one a word at least, which bounds the search and ends it at once if dense.
    high = min(low + group - group_of(extent[low]), len(extent) - 1)
    if high <= low:
        return low
    if group_of(extent[high]) <= group:
        return high
    while high - low > 1:
        middle = (low + high) >> 1
        if group_of(extent[middle]) <= group:
            low = middle
        else:
            high = middle
    return low


@inlined
def missing(word: Bits, found: Bits) -> Bits:
    """The members of `word` that the word which `seek` found for it lacks."""
    return word & MEMBERS & ~(found if group_of(found) == group_of(word) else NONE)


@inlined
def is_subset(part: Array, whole: Array) -> bool:
    if len(part) > len(whole):
        return False
    at = 0
    for word in part:
        if group_of(whole[unsigned(at)]) != group_of(word):
            at = seek(whole, at, group_of(word))
        if missing(word, whole[unsigned(at)]):
            return False
        at = min(at + 1, len(whole) - 1)
    return True


@inlined
def intersect(extents: Ragged, group: Array, common: Array) -> int:
    """Write what some sets have in common, and return its length."""
    first = row_of(extents, group[0])
    size = len(first)
    for index in range(size):
        common[index] = first[index]
    for other in group[1:]:
        whole, at, n_left = row_of(extents, other), 0, 0
        for word in common[:size]:
            at = seek(whole, at, group_of(word))
            common[n_left] = word ^ missing(word, whole[at])
            n_left += common[n_left] & MEMBERS != NONE
        size = n_left
    return size


@kernel
def _intersect_all(extents: Ragged, groups: Ragged, common: Ragged) -> None:
    for row in range(len(groups.starts) - 1):
        size = intersect(extents, row_of(groups, row), common.values[common.starts[row] :])
        common.starts[row + 1] = common.starts[row] + size


@kernel
def _count_members(extents: Ragged, counts: Array) -> None:
    for row in range(len(counts)):
        for word in row_of(extents, row):
            counts[row] += count_bits(word & MEMBERS)


@kernel
def _weigh(extents: Ragged, weights: Array, totals: Array) -> None:
    for row in range(len(totals)):
        for word in row_of(extents, row):
            left = word & MEMBERS
            while left:
                totals[row] += weights[group_of(word) * 32 + lowest(left)]
                left &= left - ONE


@kernel
def first_outside(extents: Ragged, parts: Array, wholes: Array) -> int:
    """The first index at which the set in `parts` is not within the one in `wholes`, or -1."""
    for index in range(len(parts)):
        if not is_subset(row_of(extents, parts[index]), row_of(extents, wholes[index])):
            return index
    return -1
