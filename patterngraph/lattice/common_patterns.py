"""The closed sequences that are common to the sequences of an extent, for 64 extents at a time.

A pattern is common to an extent if its own extent includes that one. Whatever a common pattern
contains is common too, so the search walks a forest of patterns from the general to the specific
and leaves a branch when it is common to none of the 64. Each extent of the batch has one bit.
"""

from typing import Any, NamedTuple

import numpy as np

from patterngraph.compiled import NONE, ONE, Array, Bits, bit, count_bits, inlined, lowest, sort
from patterngraph.lattice.prefilter import BYTES, Prefilter, ruled_out, tabulate
from patterngraph.ragged import Ragged, row_of
from patterngraph.sequences.extents import HALF, MEMBERS, group_of, is_subset, missing, seek

FEW = 6  # so few extents are tested faster one by one than together

# For one pattern, the extents of the batch that it is common to, and those for which it is
# superseded: a common pattern with a support above the extent's is known to contain it.
# While it waits in a queue, `queued` is the extents that it is there for.
MARKS = np.dtype([("common", np.uint64), ("superseded", np.uint64), ("queued", np.uint64)])


class Family(NamedTuple):
    """The closed sequences, and what is known about them."""

    steps: Ragged
    supports: Array
    extents: Ragged
    subpatterns: Ragged
    branches: Ragged  # a forest of links to larger patterns
    prefilter: Prefilter
    roots: Ragged  # by sequence, if it is the first of an extent: the roots that it contains
    concept_of: Array  # by pattern: the concept with its extent
    own: Ragged  # by concept: the patterns with its extent


class Batch(NamedTuple):
    """Working memory. Between batches, `marks`, `memberships` and `groups` are zero."""

    marks: Array  # by pattern
    found: Array  # a list of patterns
    candidates: Array  # those of one extent, as pack(support, pattern)
    memberships: Array  # by sequence: the extents of the batch that hold it
    groups: Array  # by group of 32 sequences: those in any extent of the batch
    union: Array  # the same, as an extent
    table: Array  # as `tabulate` fills it

    @staticmethod
    def sized(n_patterns: int, n_sequences: int) -> Batch:
        n_groups = n_sequences // 32 + 1
        return Batch(
            marks=np.zeros(n_patterns + 1, MARKS),
            found=np.empty(n_patterns + 1, np.int64),
            candidates=np.empty(n_patterns + 1, np.int64),
            memberships=np.zeros(32 * n_groups, np.uint64),
            groups=np.zeros(n_groups, np.uint64),
            union=np.empty(n_groups + 1, np.uint64),
            table=np.zeros((BYTES, 256), np.uint64),
        )


@inlined
def find_common(family: Family, batch: Batch, start: int, stop: int) -> int:
    """List in `batch.found` the patterns common to any of the concepts from `start` to `stop`.

    Each comes with its `common` bits less the superseded ones. Returns how many there are.
    """
    n_words = _transpose(family, batch, start, stop)
    tabulate(family.prefilter, batch.memberships, batch.table)
    _mark_subpatterns(family, batch, start, stop)
    n_found = _walk(family, batch, batch.union[:n_words], start, stop)
    for word in batch.union[:n_words]:
        batch.groups[group_of(word)] = NONE
        for sequence in range(group_of(word) * 32, group_of(word) * 32 + 32):
            batch.memberships[sequence] = NONE

    for pattern in batch.found[:n_found]:
        concept, common = family.concept_of[pattern], batch.marks[pattern].common
        if start <= concept < stop:
            common &= ~bit(concept - start)
        for smaller in row_of(family.subpatterns, pattern):
            batch.marks[smaller].superseded |= common
    n_kept = 0
    for pattern in batch.found[:n_found]:
        marks = batch.marks[pattern]
        marks.common &= ~marks.superseded
        marks.superseded = NONE
        batch.found[n_kept] = pattern
        n_kept += marks.common != NONE
    return n_kept


@inlined
def _transpose(family: Family, batch: Batch, start: int, stop: int) -> int:
    """Fill `memberships` and `union`, and return the length of the latter."""
    n_words = 0
    for concept in range(start, stop):
        for word in row_of(family.extents, _witness(family, concept)):
            group, members = group_of(word), word & MEMBERS
            batch.union[n_words] = np.uint64(group) << HALF
            n_words += batch.groups[group] == NONE
            batch.groups[group] |= members
            while members:
                batch.memberships[group * 32 + lowest(members)] |= bit(concept - start)
                members &= members - ONE
    sort(batch.union[:n_words])
    for i in range(n_words):
        batch.union[i] |= batch.groups[group_of(batch.union[i])]
    return n_words


@inlined
def _mark_subpatterns(family: Family, batch: Batch, start: int, stop: int) -> None:
    """A concept's own patterns are common to it, and so is all that they link to, untested."""
    queue, head, tail = batch.found, 0, 0
    for concept in range(start, stop):
        for pattern in row_of(family.own, concept):
            batch.marks[pattern].common, batch.marks[pattern].queued = bit(concept - start), ONE
            queue[tail] = pattern
            tail += 1
    while head != tail:
        marks = batch.marks[queue[head]]
        marks.queued = NONE
        for smaller in row_of(family.subpatterns, queue[head]):
            below = batch.marks[smaller]
            if marks.common & ~below.common and not below.queued:
                below.queued = ONE
                queue[tail] = smaller
                tail = tail + 1 if tail + 1 < len(queue) else 0
            below.common |= marks.common
        head = head + 1 if head + 1 < len(queue) else 0


@inlined
def _walk(family: Family, batch: Batch, union: Array, start: int, stop: int) -> int:
    """Complete the `common` bits, and list the patterns that have any."""
    queue, n_queued = batch.found, 0
    for concept in range(start, stop):
        word = family.extents.values[family.extents.starts[_witness(family, concept)]]
        for root in row_of(family.roots, group_of(word) * 32 + lowest(word)):
            queue[n_queued] = root
            n_queued += batch.marks[root].queued == NONE
            batch.marks[root].queued |= bit(concept - start)
    n_found = n_done = 0
    while n_done < n_queued:
        pattern = queue[n_done]
        n_done += 1
        marks, extent = batch.marks[pattern], row_of(family.extents, pattern)
        marks.common |= _included(family, batch, union, start, extent, marks.queued & ~marks.common)
        marks.queued = NONE
        if marks.common:
            batch.found[n_found] = pattern
            n_found += 1
            for link in range(family.branches.starts[pattern], family.branches.starts[pattern + 1]):
                possible = marks.common & ~ruled_out(family.prefilter, batch.table, link)
                if possible != NONE:
                    larger = family.branches.values[link]
                    queue[n_queued], batch.marks[larger].queued = larger, possible
                    n_queued += 1
    return n_found


@inlined
def _included(
    family: Family, batch: Batch, union: Array, start: int, extent: Array, candidates: Bits
) -> Bits:
    """Those of the candidates that hold no sequence outside `extent`."""
    at = done = 0
    while count_bits(candidates) > FEW:
        if done == len(union):
            return candidates
        group = group_of(union[done])
        at = seek(extent, at, group)
        outside = missing(union[done], extent[at])
        while outside:
            candidates &= ~batch.memberships[np.uint64(group * 32 + lowest(outside))]
            outside &= outside - ONE
        done += 1
    included = NONE
    while candidates:
        member = lowest(candidates)
        if is_subset(row_of(family.extents, _witness(family, start + member)), extent):
            included |= bit(member)
        candidates &= candidates - ONE
    return included


@inlined
def _witness(family: Family, concept: int) -> Any:
    return family.own.values[family.own.starts[concept]]
