"""The flat form of a sequence or pattern: one int32, a step, for each item.

A step is the item's code, plus `JOIN` if the item belongs to the same itemset as the step before
it. Items ascend within an itemset, so equal sequences have equal steps. Sorting by steps puts
`A B` before `(A B)`, which keeps together all the patterns that begin with the same itemsets.
"""

from collections.abc import Iterable, Mapping, Sequence

import numpy as np

from patterngraph.compiled import Array, inlined, kernel
from patterngraph.ragged import Ragged, row_of

JOIN = 1 << 30
ITEM = JOIN - 1


def split_events(sequences: Ragged) -> tuple[Ragged, Ragged]:
    """The item codes of every event, and the numbers of each sequence's events."""
    itemsets, starts = event_steps(sequences)
    return itemsets.holding(sequences.values & ITEM), Ragged(np.arange(starts[-1]), starts)


def event_steps(sequences: Ragged) -> tuple[Ragged, Array]:
    """The steps of every event. Sequence `i` has the events from `starts[i]` to `starts[i + 1]`."""
    opens = np.flatnonzero(np.append(sequences.values < JOIN, True))
    return sequences._replace(starts=opens), event_starts(sequences)


def event_starts(sequences: Ragged) -> Array:
    """The number of each sequence's first event, and one past the last."""
    return sequences.starts - np.searchsorted(
        np.flatnonzero(sequences.values >= JOIN), sequences.starts
    )


def split_itemsets(sequences: Ragged) -> tuple[Ragged, Ragged]:
    """The steps of each distinct itemset, and the sequences as rows of numbers of those."""
    if sequences.values.max(initial=0) < JOIN:  # then items need no hashing
        is_used = np.bincount(sequences.values) > 0
        items, ranks = np.flatnonzero(is_used), np.cumsum(is_used, dtype=np.int32) - 1
        alone = Ragged.alone(len(items)).holding(items.astype(np.int32))
        return alone, sequences.holding(ranks[sequences.values])
    itemsets, starts = event_steps(sequences)
    firsts, numbers = itemsets.distinct()
    return itemsets.take(firsts), Ragged(numbers.astype(np.int32), starts)


def join_events(itemsets: Ragged, starts: Array) -> Ragged:
    """Steps from itemsets, of which sequence `i` has `starts[i]` to `starts[i + 1]`.

    Empty itemsets vanish.
    """
    steps = (itemsets.values | JOIN).astype(np.int32, copy=False)
    steps[itemsets.starts[:-1][itemsets.sizes > 0]] &= ITEM
    return Ragged(steps, itemsets.starts[starts])


def recode(sequences: Ragged, codes: Array) -> Ragged:
    """Give item `i` the code `codes[i]`, or drop it where that is -1. Empty itemsets vanish."""
    recoded = Ragged(np.empty(len(sequences.values) + 1, np.int32), np.zeros_like(sequences.starts))
    _recode(sequences, codes.astype(np.int32), recoded)
    return recoded.holding(recoded.values[: recoded.starts[-1]])


@kernel
def _recode(sequences: Ragged, codes: Array, recoded: Ragged) -> None:
    filled = join = 0  # `JOIN` once the event has an item
    for sequence in range(len(sequences.starts) - 1):
        for step in row_of(sequences, sequence):
            code, join = codes[step & ITEM], join & step
            recoded.values[filled] = code | join
            filled += code >= 0
            join |= JOIN * (code >= 0)
        recoded.starts[sequence + 1] = filled


def deletions(patterns: Ragged) -> Ragged:
    """For each step of each pattern, the pattern without it.

    >>> deletions(Ragged.of([[0, 1 + JOIN]])).lists()
    [[1], [0]]
    """
    copies = patterns.numbered().take(patterns.owners)
    steps, deleted = patterns.values[copies.values], copies.owners
    steps[(copies.values == deleted + 1) & (patterns.values[deleted] < JOIN)] &= ITEM
    return copies.holding(steps).keep(copies.values != deleted)


def deduplicate(sequences: Ragged) -> tuple[Ragged, Array]:
    """The distinct sequences, the shortest first, and each given one's index among them."""
    firsts, group = sequences.distinct()
    order = np.argsort(sequences.sizes[firsts], kind="stable")
    return sequences.take(firsts[order]), np.argsort(order)[group]


def decode(steps: Array, names: Sequence[str]) -> tuple[tuple[str, ...], ...]:
    """
    >>> decode(np.array([1, 0, 2 + JOIN]), "abc")
    (('b',), ('a', 'c'))
    """
    itemsets: list[list[str]] = []
    for step in steps.tolist():
        if step < JOIN:
            itemsets.append([])
        itemsets[-1].append(names[step & ITEM])
    return tuple(map(tuple, itemsets))


def encode(patterns: Iterable[Iterable[Iterable[str]]], code_of: Mapping[str, int]) -> Ragged:
    """The inverse of `decode`, for many. An unknown item gets a code past all others."""
    codes = (([code_of.get(name, len(code_of)) for name in each] for each in p) for p in patterns)
    return Ragged.of(map(steps_of, codes))


def steps_of(itemsets: Iterable[Iterable[int]]) -> list[int]:
    """The steps of one pattern, from the item codes of its itemsets."""
    return [code | JOIN if i else code for itemset in itemsets for i, code in enumerate(itemset)]


def item_supports(sequences: Ragged, weights: Array | None = None) -> Array:
    """The number of sequences that hold each item, or their weight."""
    weights = np.ones(sequences.n_rows, np.int64) if weights is None else weights
    supports = np.zeros(int((sequences.values & ITEM).max(initial=0)) + 1, np.int64)
    _count_items(sequences, weights, np.full(len(supports), -1), supports)
    return supports


@kernel
def _count_items(sequences: Ragged, weights: Array, seen_in: Array, supports: Array) -> None:
    for sequence in range(len(sequences.starts) - 1):
        for step in row_of(sequences, sequence):
            supports[step & ITEM] += weights[sequence] * (seen_in[step & ITEM] != sequence)
            seen_in[step & ITEM] = sequence


@inlined
def contains(sequence: Array, pattern: Array, overlaps: Array | None = None) -> bool:
    """Whether the pattern's itemsets fit, in order, into a chain of the sequence's events."""
    settled = 0  # the steps of the pattern that fitted into earlier events
    wanted = 0  # the step to find next; those from `settled` on were found in this event
    event = chain_end = -1
    follows = True  # whether this event follows the one at `chain_end`
    for position in range(len(sequence)):
        step = sequence[position]
        if step < JOIN:
            if wanted > settled and pattern[wanted] < JOIN:
                settled, chain_end = wanted, event
            wanted = settled
            if overlaps is not None:
                event += 1
                follows = event - overlaps[event] > chain_end
        if wanted == len(pattern):
            return True
        may_share = wanted == settled or pattern[wanted] >= JOIN
        if follows and may_share and (pattern[wanted] ^ step) & ITEM == 0:
            wanted += 1
            if wanted == len(pattern):
                return True
    return len(pattern) == 0
