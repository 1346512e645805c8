"""The subsets that predicates cut out of extents: their sizes, and which of them are maximal.

An extent is given by a row of predicates whose holders it is common to, and comes with a row of
candidates. Every answer has one value for each candidate.
"""

from typing import NamedTuple

import numpy as np

from patterngraph.compiled import (
    NONE,
    ONE,
    Array,
    Bits,
    count_bits,
    inlined,
    kernel,
    mix,
    signed,
    sort,
)
from patterngraph.lattice.context import Holders, shared_support
from patterngraph.ragged import Ragged, row_of

SPARSE = 6  # an extent with fewer than one word in so many is read by its list of words


class _Extent(NamedTuple):
    words: Array
    used: Array  # first the numbers of the words that have a bit


def _room(table: Holders) -> _Extent:
    return _Extent(np.empty_like(table.everyone), np.empty(len(table.everyone) + 1, np.uint32))


def supports_of(table: Holders, extents: Ragged) -> Array:
    supports = np.empty(extents.n_rows, np.int64)
    _measure(table, extents, _room(table), supports)
    return supports


def supports_within(table: Holders, extents: Ragged, candidates: Ragged) -> Array:
    supports = np.empty(len(candidates.values), np.int64)
    _count(table, extents, candidates, _room(table), supports)
    return supports


def supports_by_class(table: Holders, classes: Array, extents: Ragged, candidates: Ragged) -> Array:
    """`classes` has that of each word."""
    supports = np.zeros((len(candidates.values), classes.max() + 1), np.int64)
    _count_classes(table, classes, extents, candidates, _room(table), supports)
    return supports


def maximal_subsets(table: Holders, extents: Ragged, candidates: Ragged, supports: Array) -> Array:
    """A hash of the subset, or 0 if it lies within a larger one. No subset may be empty."""
    hashes = np.zeros(len(supports), np.uint64)
    order = np.empty(candidates.sizes.max(initial=0), np.uint64)
    _find_maximal(table, extents, candidates, supports, _room(table), order, hashes)
    return hashes


@inlined
def _intersect(table: Holders, predicates: Array, extent: _Extent) -> int:
    """Returns the number of words that are used."""
    words, n_used = extent.words, 0
    for word in range(len(words)):
        words[word] = table.everyone[word]
    for predicate in predicates:
        theirs = table.bits[predicate]
        for word in range(len(words)):
            words[word] &= theirs[word]
    for word in range(len(words)):
        extent.used[n_used] = word
        n_used += words[word] != NONE
    return n_used


@kernel
def _measure(table: Holders, extents: Ragged, extent: _Extent, supports: Array) -> None:
    for row in range(len(supports)):
        _intersect(table, row_of(extents, row), extent)
        supports[row] = shared_support(table, extent.words, extent.words)


@kernel
def _count(
    table: Holders, extents: Ragged, candidates: Ragged, extent: _Extent, supports: Array
) -> None:
    for row in range(len(candidates.starts) - 1):
        start, stop = candidates.starts[row], candidates.starts[row + 1]
        used = extent.used[: _intersect(table, row_of(extents, row), extent) if start < stop else 0]
        for place in range(start, stop):
            theirs, support = table.bits[candidates.values[place]], 0
            if SPARSE * len(used) >= len(theirs):
                support = shared_support(table, extent.words, theirs)
            else:
                for word in used:
                    support += count_bits(extent.words[word] & theirs[word]) << table.digits[word]
            supports[place] = support


@kernel
def _count_classes(
    table: Holders,
    classes: Array,
    extents: Ragged,
    candidates: Ragged,
    extent: _Extent,
    supports: Array,
) -> None:
    for row in range(len(candidates.starts) - 1):
        used = extent.used[: _intersect(table, row_of(extents, row), extent)]
        for place in range(candidates.starts[row], candidates.starts[row + 1]):
            theirs = table.bits[candidates.values[place]]
            for word in used:
                found = count_bits(extent.words[word] & theirs[word])
                supports[place, classes[word]] += found << table.digits[word]


@kernel
def _find_maximal(
    table: Holders,
    extents: Ragged,
    candidates: Ragged,
    supports: Array,
    extent: _Extent,
    order: Array,
    hashes: Array,
) -> None:
    """The largest subsets come first, and the maximal ones gather at the front of `order`."""
    for row in range(len(candidates.starts) - 1):
        start, size = candidates.starts[row], len(row_of(candidates, row))
        used = extent.used[: _intersect(table, row_of(extents, row), extent) if size else 0]
        for i in range(size):
            order[i] = (0x7FFFFFFF - supports[start + i]) << 32 | i
        sort(order[:size])
        n_maximal = 0
        for i in range(size):
            place = start + (signed(order[i]) & 0xFFFFFFFF)
            own, last = table.bits[candidates.values[place]], len(used)
            while extent.words[used[last - 1]] & own[used[last - 1]] == NONE:
                last -= 1
            other = 0
            while other < n_maximal and not _is_within(
                extent.words, used[:last], own, table.bits[candidates.values[order[other]]]
            ):
                other += 1
            if other == n_maximal:
                hashes[place], order[n_maximal] = _hash(extent.words, used[:last], own), place
                n_maximal += 1
            elif supports[order[other]] == supports[place]:
                hashes[place] = hashes[order[other]]


@inlined
def _is_within(words: Array, used: Array, part: Array, whole: Array) -> bool:
    at = len(used) - 1  # the last words are the fullest, as their sequences are long
    while at >= 0 and words[used[at]] & part[used[at]] & ~whole[used[at]] == NONE:
        at -= 1
    return at < 0


@inlined
def _hash(words: Array, used: Array, part: Array) -> Bits:
    total = NONE
    for word in used:
        members = words[word] & part[word]
        total += mix(mix(NONE, word), members) if members else NONE
    return total | ONE
