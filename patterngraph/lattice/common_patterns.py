"""The closed sequences that are common to the sequences of an extent, for 64 extents at a time.

A pattern is common to an extent if its own extent includes that one. Whatever a common pattern
contains is common too, so the search walks a forest of patterns from the general to the specific
and leaves a branch when it is common to none of the 64. Each extent of the batch has one bit.
"""

from typing import Any, NamedTuple

import numpy as np

from patterngraph.compiled import (
    NONE,
    ONE,
    Array,
    Bits,
    bit,
    count_bits,
    inlined,
    lowest,
    prefetch,
    unsigned,
)
from patterngraph.lattice.diffsets import STRIDE, Forest
from patterngraph.ragged import Ragged, row_of
from patterngraph.sequences.extents import MEMBERS, group_of, is_subset

# For one node, the extents of the batch that it is common to, and those for which it is
# superseded: a common pattern with a support above the extent's is known to contain it.
MARKS = np.dtype([("common", np.uint64), ("superseded", np.uint64)])
SUBSET_COST = 4  # of testing one word of an extent, against reading one sequence of a diffset


class Family(NamedTuple):
    """The closed sequences, and what is known about them."""

    steps: Ragged
    supports: Array
    extents: Ragged
    forest: Forest
    roots: Ragged  # by sequence, if it is the first of an extent: the roots that it contains
    witnesses: Array  # by concept: its row of `extents`, which may have more rows than patterns
    own: Ragged  # by concept: nodes with its extent, as far as they are known
    rank_of: Array  # by pattern: its concept's number in the lattice


class Batch(NamedTuple):
    """Working memory. Between batches, the first three are zero."""

    marks: Array  # by node
    is_queued: Array  # by node
    memberships: Array  # by sequence: the extents of the batch that hold it
    witnesses: Array  # by extent of the batch
    nodes: Array  # a list
    common: Array  # for each of `nodes`: some extents that it is common to

    @staticmethod
    def sized(n_patterns: int, n_sequences: int) -> Batch:
        return Batch(
            marks=np.zeros(n_patterns, MARKS),
            is_queued=np.zeros(n_patterns, bool),
            memberships=np.zeros(n_sequences, np.uint64),
            witnesses=np.empty(64, np.int64),
            nodes=np.empty(n_patterns + 1, np.uint32),
            common=np.empty(n_patterns + 1, np.uint64),
        )


@inlined
def find_common(family: Family, batch: Batch, start: int, stop: int) -> int:
    """List the nodes common to any of the concepts from `start` to `stop`, and count them.

    Each comes with those of the concepts for which it is not superseded.
    """
    for concept in range(start, stop):
        batch.witnesses[concept - start] = family.witnesses[concept]
    _toggle_memberships(family, batch, stop - start)
    _mark_subpatterns(family, batch, start, stop)
    n_found = _walk(family, batch, _find_roots(family, batch, stop - start))
    _toggle_memberships(family, batch, stop - start)

    for found in range(n_found):  # what was not tested has passed its marks on already
        if batch.common[found]:
            for smaller in row_of(family.forest.subpatterns, batch.nodes[found]):
                batch.marks[unsigned(smaller)].superseded |= batch.common[found]
    n_kept = 0
    for node in batch.nodes[:n_found]:
        marks = batch.marks[node]
        batch.nodes[n_kept], batch.common[n_kept] = node, marks.common & ~marks.superseded
        n_kept += batch.common[n_kept] != NONE
        marks.common = marks.superseded = NONE
    return n_kept


@inlined
def _toggle_memberships(family: Family, batch: Batch, size: int) -> None:
    for number in range(size):
        for word in row_of(family.extents, batch.witnesses[number]):
            members = word & MEMBERS
            while members:
                batch.memberships[unsigned(32 * group_of(word) + lowest(members))] ^= bit(number)
                members &= members - ONE


@inlined
def _mark_subpatterns(family: Family, batch: Batch, start: int, stop: int) -> None:
    """A concept's own patterns are common to it, and so is all that they link to, untested."""
    links, queue, head, tail = family.forest.subpatterns, batch.nodes, 0, 0
    for concept in range(start, stop):
        for node in row_of(family.own, concept):
            tail = _pass_on(family, batch, node, bit(concept - start), NONE, tail)
    while head != tail:
        node, head = queue[head], head + 1 if head + 1 < len(queue) else 0
        if head + 8 < tail:
            prefetch(links.starts, queue[head + 8])
            prefetch(links.values, links.starts[queue[head + 4]])
        batch.is_queued[node] = False
        common = batch.marks[node].common
        tail = _pass_on(family, batch, node, common, common, tail)
    for concept in range(start, stop):
        for own in row_of(family.own, concept):
            batch.marks[own].common |= bit(concept - start)


@inlined
def _pass_on(
    family: Family, batch: Batch, node: Any, common: Bits, superseded: Bits, tail: int
) -> int:
    """Mark the node's subpatterns, and queue those that are newly common to any extent."""
    for link in row_of(family.forest.subpatterns, node):
        smaller = unsigned(link)
        marks = batch.marks[smaller]
        is_new = (common & ~marks.common != NONE) & ~batch.is_queued[smaller]
        batch.nodes[unsigned(tail)] = smaller
        batch.is_queued[smaller] |= is_new
        tail = tail + is_new if tail + is_new < len(batch.nodes) else 0
        marks.common |= common
        marks.superseded |= superseded
    return tail


@inlined
def _find_roots(family: Family, batch: Batch, size: int) -> int:
    """List and mark the roots that are common to any extent. Returns how many there are."""
    n_found = 0
    for number in range(size):
        word = family.extents.values[family.extents.starts[batch.witnesses[number]]]
        for root in row_of(family.roots, 32 * group_of(word) + lowest(word)):
            marks = batch.marks[root]
            marks.common |= _included(family, batch, root, bit(number) & ~marks.common)
            if marks.common and not batch.is_queued[root]:
                batch.is_queued[root] = True
                batch.nodes[n_found], batch.common[n_found] = root, NONE
                n_found += 1
    for found in batch.nodes[:n_found]:
        batch.is_queued[found] = False
    return n_found


@inlined
def _walk(family: Family, batch: Batch, n_found: int) -> int:
    """Go on from the roots. A node is listed with the extents for which it passed a test."""
    first_branch, n_done = family.forest.first_branch, 0
    n_words = len(row_of(family.extents, batch.witnesses[0]))
    while n_done < n_found:
        parent = unsigned(batch.nodes[n_done])
        possible = batch.marks[parent].common
        n_done += 1
        _look_ahead(family, batch, n_done, n_found)
        for node in range(unsigned(first_branch[parent]), unsigned(first_branch[parent + ONE])):
            candidates = possible & batch.marks[family.forest.guards[node]].common
            if candidates == NONE:
                continue
            marks = batch.marks[node]
            passed = _test(family, batch, node, candidates & ~marks.common, n_words)
            marks.common |= passed
            batch.nodes[unsigned(n_found)], batch.common[unsigned(n_found)] = node, passed
            n_found += marks.common != NONE
    return n_found


@inlined
def _look_ahead(family: Family, batch: Batch, n_done: int, n_found: int) -> None:
    """Each of three loads needs the one before it, so each is begun for a nearer node."""
    forest, last = family.forest, n_found - 1
    prefetch(forest.first_branch, batch.nodes[min(n_done + 12, last)])
    branch = forest.first_branch[batch.nodes[min(n_done + 8, last)]]
    prefetch(batch.marks, branch)
    prefetch(forest.guards, branch)
    prefetch(forest.diffsets.starts, branch)
    branch = forest.first_branch[batch.nodes[min(n_done + 4, last)]]
    prefetch(forest.diffsets.values, forest.diffsets.starts[branch])


@inlined
def _test(family: Family, batch: Batch, node: Any, candidates: Bits, n_words: int) -> Bits:
    """Those of the candidates that hold no sequence of the node's diffset."""
    diffsets = family.forest.diffsets
    start, stop = diffsets.starts[node], diffsets.starts[node + ONE]
    at = start
    while candidates and at < stop:
        if at - start > SUBSET_COST * n_words * count_bits(candidates):
            break
        for offset in range(STRIDE):
            candidates &= ~batch.memberships[diffsets.values[unsigned(at + offset)]]
        at += STRIDE
    if at < stop or stop - start == family.forest.longest:
        return _included(family, batch, node, candidates)
    return candidates


@inlined
def _included(family: Family, batch: Batch, node: Any, candidates: Bits) -> Bits:
    """Those of the candidates that lie within the node's extent, tested one by one."""
    included = NONE
    while candidates:
        number = lowest(candidates)
        whole = row_of(family.extents, family.forest.patterns[node])
        if is_subset(row_of(family.extents, batch.witnesses[number]), whole):
            included |= bit(number)
        candidates &= candidates - ONE
    return included
