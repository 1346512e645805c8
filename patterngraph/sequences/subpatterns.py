"""Links from each of some patterns to others of them that it contains.

The links are found by deleting a few steps and looking the rest up, so there may be containments
that no chain of links shows. They only save work: no result depends on having them all.
"""

from typing import Any

import numpy as np

from patterngraph.compiled import ONE, Array, Bits, inlined, kernel, mix, pack, signed, unpack
from patterngraph.ragged import Ragged, row_of
from patterngraph.resources.threads import map_spans
from patterngraph.sequences.steps import ITEM, JOIN, contains

LONGEST_CUT = 8
BASE: Bits = np.uint64(0x9E3779B97F4A7C15)
SLOT = np.dtype([("check", np.uint32), ("pattern", np.int32)])


def find_subpatterns(patterns: Ragged, threads: int | None) -> Ragged:
    """For each step of each pattern, what the shortest cut from there leaves, if it is listed."""
    table = np.zeros(2 << patterns.n_rows.bit_length(), SLOT)
    table["pattern"] = -1
    _fill(patterns, table)
    links = np.full(len(patterns.values), -1, np.int32)
    longest = int(patterns.sizes.max(initial=0))

    def work(start: int, stop: int, halt: Array) -> tuple[int, None]:
        _link(patterns, table, start, stop, np.empty((longest + 1, 2), np.uint64), links, halt)
        return stop, None

    map_spans("Linking patterns", patterns.n_rows, work, threads)
    return patterns.holding(links).keep(links >= 0)


def forest(links: Ragged, supports: Array) -> tuple[Ragged, Array]:
    """The patterns that hang under each one, and the roots.

    A pattern hangs under its rarest subpattern, which is the one that is least often common.
    """
    everyone, linked = np.arange(links.n_rows, dtype=np.int32), links.sizes > 0
    keys = pack(supports[links.values], links.values)
    parents = unpack(np.minimum.reduceat(keys, links.starts[:-1][linked]))[1]
    return Ragged.grouped(parents, everyone[linked], links.n_rows), everyone[~linked]


@inlined
def _append(polynomial: Bits, step: int) -> Bits:
    return polynomial * BASE + np.uint64(step + 1)


@inlined
def _slot(table: Array, polynomial: Bits) -> tuple[int, Any]:
    """The slot that holds the hash, or the free one where it would go, and its check value."""
    code = mix(polynomial, 0)
    slot = signed(code) & (len(table) - 1)
    check = np.uint32(code >> np.uint64(32))
    while table[slot].pattern >= 0 and table[slot].check != check:
        slot = (slot + 1) & (len(table) - 1)
    return slot, check


@kernel
def _fill(patterns: Ragged, table: Array) -> None:
    for pattern in range(len(patterns.starts) - 1):
        polynomial = np.uint64(0)
        for step in row_of(patterns, pattern):
            polynomial = _append(polynomial, step)
        slot, check = _slot(table, polynomial)
        table[slot].check, table[slot].pattern = check, pattern


@kernel
def _link(
    patterns: Ragged, table: Array, start: int, stop: int, tails: Array, links: Array, halt: Array
) -> None:
    """`tails[i]` is the hash of the steps from `i` on, and the power of `BASE` that spans them."""
    for pattern in range(start, stop):
        steps = row_of(patterns, pattern)
        tails[len(steps), 0], tails[len(steps), 1] = 0, ONE
        for i in range(len(steps) - 1, -1, -1):
            tails[i, 0] = tails[i + 1, 0] + np.uint64(steps[i] + 1) * tails[i + 1, 1]
            tails[i, 1] = tails[i + 1, 1] * BASE
        head, previous = np.uint64(0), -1
        for cut in range(len(steps)):
            joins = JOIN  # the step after the cut opens an itemset if the cut took an opening one
            for resume in range(cut + 1, min(cut + LONGEST_CUT, len(steps)) + 1):
                joins &= steps[resume - 1]
                rest = head
                if resume < len(steps):
                    rest = _append(head, steps[resume] & (ITEM | joins))
                    rest = rest * tails[resume + 1, 1] + tails[resume + 1, 0]
                found = table[_slot(table, rest)[0]].pattern
                if found >= 0:
                    is_new = found not in (previous, pattern)
                    if is_new and contains(steps, row_of(patterns, found)):
                        links[patterns.starts[pattern] + cut] = previous = found
                    break
            head = _append(head, steps[cut])
        if halt[0]:
            return
