"""Patterns that must lie at the start of a sequence or within a window, as in `predicates`."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from patterngraph.compiled import Array, inlined, kernel, pack, signed, sort, unpack
from patterngraph.errors import InputError
from patterngraph.ragged import Ragged, row_of
from patterngraph.sequences.predicates import ANYWHERE, AT_START, Predicate
from patterngraph.sequences.steps import JOIN, contains, decode, encode


class Placed(NamedTuple):
    """Predicates as arrays."""

    steps: Ragged
    placements: Array  # int64

    @staticmethod
    def uniform(steps: Ragged, placement: int = ANYWHERE) -> Placed:
        """The same placement for all. A single itemset fits any window, so it gets none."""
        placements = np.full(steps.n_rows, placement)
        if placement > 0:
            placements[steps.keep(steps.values < JOIN).sizes == 1] = ANYWHERE
        return Placed(steps, placements)

    @staticmethod
    def of(predicates: Sequence[Predicate], code_of: Mapping[str, int]) -> Placed:
        """An item that has no code gets one past all others."""
        if others := [each for each in predicates if not isinstance(each, Predicate)]:
            raise InputError(f"Descriptions and strategies give Predicates, not {others[0]!r}.")
        steps = encode([predicate.events for predicate in predicates], code_of)
        return Placed(steps, np.array([predicate.placement for predicate in predicates], np.int64))

    def decode(self, names: Sequence[str]) -> list[Predicate]:
        events = (decode(self.steps.row(row), names) for row in range(self.steps.n_rows))
        return list(map(Predicate.placed, events, self.placements.tolist(), strict=True))

    def take(self, rows: Array) -> Placed:
        return Placed(self.steps.take(rows), self.placements[rows])

    def order(self) -> Array:
        """The rows sorted by their steps, and then by their placements."""
        return np.lexsort((self.placements, self.steps.ranks()[1]))


def most_specific(predicates: Placed, rows: Ragged, n_protected: int) -> Ragged:
    """Each row, ascending, less the repeats and the predicates that another of it implies.

    The first `n_protected` predicates are dropped only where one of themselves implies them.
    """
    kept = rows.holding(np.full(len(rows.values), -1, np.int32))
    buffer = np.empty(rows.sizes.max(initial=0), np.uint64)
    rows = rows.holding(rows.values.astype(np.int32))
    _keep_specific(predicates, rows, n_protected, buffer, kept)
    return kept.keep(kept.values >= 0).sorted()


@inlined
def holds(sequence: Array, pattern: Array, placement: int) -> bool:
    if placement == ANYWHERE:
        return contains(sequence, pattern)
    width = max(placement, 0)
    for step in pattern:
        width += placement == AT_START and step < JOIN
    stop = n_events = 0  # the window is from `start` to `stop`
    for start in range(len(sequence)):
        if sequence[start] < JOIN:
            while stop < len(sequence) and (sequence[stop] >= JOIN or n_events < width):
                n_events += sequence[stop] < JOIN
                stop += 1
            is_found = contains(sequence[start:stop], pattern)
            if is_found or placement == AT_START or stop == len(sequence):
                return is_found
            n_events -= 1
    return False


@inlined
def _implies(predicates: Placed, strong: int, weak: int) -> bool:
    larger, placement = row_of(predicates.steps, strong), predicates.placements[strong]
    smaller, wanted = row_of(predicates.steps, weak), predicates.placements[weak]
    if placement != AT_START and wanted != ANYWHERE and not 0 < placement <= wanted:
        return False
    return holds(larger, smaller, wanted if placement == AT_START else ANYWHERE)


@kernel
def _keep_specific(
    predicates: Placed, rows: Ragged, n_protected: int, buffer: Array, kept: Ragged
) -> None:
    """Longest first: of two equally long, one can imply the other only if placements differ."""
    for number in range(len(rows.starts) - 1):
        row, chosen = row_of(rows, number), row_of(kept, number)
        keys, is_mixed = buffer[: len(row)], False
        for i in range(len(row)):
            keys[i] = pack(JOIN - len(row_of(predicates.steps, row[i])), row[i])
            is_mixed |= predicates.placements[row[i]] != predicates.placements[row[0]]
        sort(keys)
        n_chosen = n_longer = 0
        for i in range(len(keys)):
            shortness, weak = unpack(signed(keys[i]))
            if i and shortness != unpack(signed(keys[i - 1]))[0]:
                n_longer = n_chosen
            is_implied = i > 0 and keys[i] == keys[i - 1]
            rivals, other = row if is_mixed else chosen[:n_longer], 0
            while other < len(rivals) and not is_implied:
                strong = signed(rivals[other])
                if strong != weak and (strong < n_protected or weak >= n_protected):
                    is_implied = _implies(predicates, strong, weak)
                other += 1
            if not is_implied:
                chosen[n_chosen] = weak
                n_chosen += 1
