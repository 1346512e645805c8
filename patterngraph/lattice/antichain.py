"""A growing list of patterns, which tells quickly whether one of them contains another pattern.

The patterns lie side by side in 64-bit words, with a bit for each itemset and a spare bit in front.
A marker in each pattern says how far the leftmost embedding has got, and one addition carries all
the markers of a word to the next itemset that has some item. Items share 64 rows of masks, and
those of one itemset may land apart, so a pattern that keeps its marker is then tested in full.
"""

from typing import NamedTuple

import numpy as np

from patterngraph.compiled import NONE, ONE, Array, Bits, bit, count_bits, inlined, lowest, unsigned
from patterngraph.ragged import Ragged, row_of
from patterngraph.sequences.steps import JOIN, contains

# `first` is the index of the word's first pattern. One that is too long has a word, but no bits.
WORD = np.dtype(
    [("fronts", np.uint64), ("n_bits", np.int64), ("first", np.int64), ("longest", np.int64)]
)


class Antichain(NamedTuple):
    patterns: Array
    words: Array  # the one after the last has only its `first`
    masks: Array  # by word, and item modulo 64: the itemsets that have it

    @staticmethod
    def sized(count: int) -> Antichain:
        masks = np.empty((count, 64), np.uint64)  # pages that are never reached cost nothing
        return Antichain(np.empty(count, np.int32), np.zeros(count + 1, WORD), masks)


@inlined
def find_container(antichain: Antichain, n_words: int, patterns: Ragged, pattern: int) -> int:
    """The index of one in the list that strictly contains the pattern, or -1."""
    steps = row_of(patterns, pattern)
    for number in range(n_words - 1, -1, -1):
        word = antichain.words[number]
        markers = _embed(antichain, number, steps) if word.longest > len(steps) else NONE
        while markers:
            earlier = count_bits(word.fronts & (bit(lowest(markers)) - ONE))
            index: int = word.first + max(earlier - 1, 0)
            if contains(row_of(patterns, antichain.patterns[index]), steps):
                return index
            markers &= markers - ONE
    return -1


@inlined
def _embed(antichain: Antichain, number: int, steps: Array) -> Bits:
    """The markers that are left of a word's patterns."""
    markers = fronts = antichain.words[number].fronts
    if fronts == NONE:
        return ONE
    for step in steps:
        mask = antichain.masks[unsigned(number), unsigned(step & 63)]
        markers = ((markers << unsigned(step < JOIN)) + ~(mask | fronts)) & mask
        if markers == NONE:
            break
    return markers


@inlined
def add(antichain: Antichain, n_words: int, patterns: Ragged, pattern: int) -> int:
    """Returns the number of words now in use."""
    steps, words = row_of(patterns, pattern), antichain.words
    size = words[n_words].first
    if n_words == 0 or words[n_words - 1].n_bits + len(steps) >= 64:
        words[n_words].fronts, words[n_words].n_bits, words[n_words].longest = NONE, 0, 0
        for item in range(64):
            antichain.masks[n_words, item] = NONE
        n_words += 1
    antichain.patterns[size], words[n_words].first = pattern, size + 1
    word = words[n_words - 1]
    word.longest = max(word.longest, len(steps))
    if len(steps) >= 64:
        word.n_bits = 64
        return n_words
    position = word.n_bits
    word.fronts |= bit(position)
    for step in steps:
        position += step < JOIN
        antichain.masks[unsigned(n_words - 1), unsigned(step & 63)] |= bit(position)
    word.n_bits = position + 1
    return n_words
