"""The subsets that predicates cut out of extents: their sizes, and which of them are maximal.

An extent is given by a row of predicates, as the sequences that satisfy them all. It comes with a
row of candidates. Every answer has one value for each candidate.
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
    count_bits,
    inlined,
    kernel,
    lowest,
    mix,
    pack,
    sort,
    unpack,
)
from patterngraph.lattice.context import Context, shared_support
from patterngraph.ragged import Ragged, row_of

SPARSE = 6  # an extent with fewer than one word in so many is read by its list of words
TRIED = 16  # members of a subset that are looked up before it is compared in full

_Cuts = tuple[Ragged, Array]  # the candidates of each extent, and their supports within it


class Extent(NamedTuple):
    words: Array
    used: Array  # first the numbers of the words that have a bit


class _Scratch(NamedTuple):
    extent: Extent
    order: Array  # the candidates of one extent, as pack(-support, index)
    maximal: Array  # the indices of up to 64 of them
    holders: Array  # by word and bit: which of those hold that object


def new_extent(context: Context) -> Extent:
    return Extent(np.empty_like(context.everyone), np.empty(len(context.everyone) + 1, np.uint32))


def supports_of(context: Context, extents: Ragged) -> Array:
    supports = np.empty(extents.n_rows, np.int64)
    _measure(context, extents, new_extent(context), supports)
    return supports


def supports_within(context: Context, extents: Ragged, candidates: Ragged) -> Array:
    supports = np.empty(len(candidates.values), np.int64)
    _count(context, extents, candidates, new_extent(context), supports)
    return supports


def supports_by_class(context: Context, extents: Ragged, candidates: Ragged) -> Array:
    supports = np.zeros((len(candidates.values), context.classes.max() + 1), np.int64)
    _count_classes(context, extents, candidates, new_extent(context), supports)
    return supports


def maximal_subsets(
    context: Context, extents: Ragged, candidates: Ragged, supports: Array
) -> Array:
    """A hash of the subset, or 0 if it lies within a larger one. No subset may be empty."""
    hashes = np.zeros(len(supports), np.uint64)
    order = np.empty(candidates.sizes.max(initial=0), np.int64)
    holders = np.empty((len(context.everyone), 64), np.uint64)
    scratch = _Scratch(new_extent(context), order, np.empty(64, np.int64), holders)
    _find_maximal(context, extents, (candidates, supports), scratch, hashes)
    return hashes


@inlined
def intersect(context: Context, predicates: Array, extent: Extent) -> int:
    """Fill `extent` with the objects that satisfy all the predicates. Returns the words used."""
    words, n_used = extent.words, 0
    for word in range(len(words)):
        words[word] = context.everyone[word]
    for predicate in predicates:
        theirs = context.bits[predicate]
        for word in range(len(words)):
            words[word] &= theirs[word]
    for word in range(len(words)):
        extent.used[n_used] = word
        n_used += words[word] != NONE
    return n_used


@kernel
def _measure(context: Context, extents: Ragged, extent: Extent, supports: Array) -> None:
    for row in range(len(supports)):
        intersect(context, row_of(extents, row), extent)
        supports[row] = shared_support(context, extent.words, extent.words)


@kernel
def _count(
    context: Context, extents: Ragged, candidates: Ragged, extent: Extent, supports: Array
) -> None:
    for row in range(len(candidates.starts) - 1):
        start, stop = candidates.starts[row], candidates.starts[row + 1]
        n_used = intersect(context, row_of(extents, row), extent) if start < stop else 0
        used = extent.used[:n_used]
        for index in range(start, stop):
            theirs, support = context.bits[candidates.values[index]], 0
            if SPARSE * len(used) >= len(theirs):
                support = shared_support(context, extent.words, theirs)
            else:
                for word in used:
                    support += count_bits(extent.words[word] & theirs[word]) << context.digits[word]
            supports[index] = support


@kernel
def _count_classes(
    context: Context, extents: Ragged, candidates: Ragged, extent: Extent, supports: Array
) -> None:
    for row in range(len(candidates.starts) - 1):
        used = extent.used[: intersect(context, row_of(extents, row), extent)]
        for index in range(candidates.starts[row], candidates.starts[row + 1]):
            theirs = context.bits[candidates.values[index]]
            for word in used:
                found = count_bits(extent.words[word] & theirs[word])
                supports[index, context.classes[word]] += found << context.digits[word]


@kernel
def _find_maximal(
    context: Context, extents: Ragged, cuts: _Cuts, scratch: _Scratch, hashes: Array
) -> None:
    """The largest subsets come first. Every 64 maximal ones rule out later ones together."""
    (candidates, supports), (extent, order, maximal, _) = cuts, scratch
    for row in range(len(candidates.starts) - 1):
        start, size = candidates.starts[row], len(row_of(candidates, row))
        used = extent.used[: intersect(context, row_of(extents, row), extent) if size else 0]
        for i in range(size):
            order[i] = pack(-supports[start + i], start + i)
        sort(order[:size])
        n_maximal = done = 0
        while done < size:
            index, done = unpack(order[done])[1], done + 1
            if _lies_within(context, cuts, scratch, used, index, bit(n_maximal) - ONE, hashes):
                continue
            hashes[index] = _hash(extent.words, used, context.bits[candidates.values[index]])
            maximal[n_maximal], n_maximal = index, (n_maximal + 1) % 64
            if n_maximal == 0:
                size = done + _sweep(context, cuts, scratch, used, order[done:size], hashes)


@inlined
def _sweep(
    context: Context, cuts: _Cuts, scratch: _Scratch, used: Array, keys: Array, hashes: Array
) -> int:
    """Keep the keys whose subsets lie within none of the 64 maximal ones, and count them."""
    predicates, words, holders = cuts[0].values, scratch.extent.words, scratch.holders
    for word in used:
        for position in range(64):
            holders[word, position] = NONE
        for number in range(64):
            members = words[word] & context.bits[predicates[scratch.maximal[number]], word]
            while members:
                holders[word, lowest(members)] |= bit(number)
                members &= members - ONE
    n_kept = 0
    for key in keys:
        index, possible, n_tried = unpack(key)[1], ALL, 0
        for word in used:
            members = words[word] & context.bits[predicates[index], word]
            while members:
                possible &= holders[word, lowest(members)]
                members, n_tried = members & (members - ONE), n_tried + 1
            if possible == NONE or n_tried >= TRIED:
                break
        keys[n_kept] = key
        n_kept += not (
            possible and _lies_within(context, cuts, scratch, used, index, possible, hashes)
        )
    return n_kept


@inlined
def _lies_within(
    context: Context,
    cuts: _Cuts,
    scratch: _Scratch,
    used: Array,
    index: int,
    among: Bits,
    hashes: Array,
) -> bool:
    """Whether a subset does so in one of some maximal ones. If it equals that, it gets its hash."""
    (candidates, supports), words = cuts, scratch.extent.words
    own, last = context.bits[candidates.values[index]], len(used)
    while words[used[last - 1]] & own[used[last - 1]] == NONE:
        last -= 1
    while among:
        other = scratch.maximal[lowest(among)]
        if _is_within(words, used[:last], own, context.bits[candidates.values[other]]):
            hashes[index] = hashes[other] if supports[other] == supports[index] else NONE
            return True
        among &= among - ONE
    return False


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
