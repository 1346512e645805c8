"""How many cases have some whole events, each right after the one before."""

import numpy as np

from patterngraph.analysis.deviations.traces import END, MOST, RARE
from patterngraph.compiled import Array
from patterngraph.ragged import Ragged
from patterngraph.sequences.steps import ITEM, JOIN

# An event's hash is the sum of its symbols' hashes, and a row of events is a polynomial in those.
HASHES = np.random.default_rng(0).integers(2**64, size=MOST + RARE + 1, dtype=np.uint64)
BASE = 0x9E3779B97F4A7C15


class Successions:
    def __init__(self, variants: Ragged, counts: Array, longest: int) -> None:
        steps = np.insert(variants.values, variants.starts[:-1], END)
        firsts = np.flatnonzero(steps < JOIN)
        events = np.add.reduceat(HASHES[steps & ITEM], firsts)
        owners = np.repeat(np.arange(variants.n_rows), variants.sizes + 1)[firsts]
        keys, self._cases = np.zeros(len(events), np.uint64), dict[int, int]()
        for shift in range(min(longest, len(events))):
            keys = keys[: len(events) - shift] * BASE + events[shift:]
            within = np.flatnonzero(owners[shift:] == owners[: len(keys)])
            order = within[np.argsort(keys[within], stable=True)]
            found, rows = keys[order], owners[order]
            is_new_key = np.diff(found, prepend=found[:1] + 1) != 0
            cases = counts[rows] * (is_new_key | (np.diff(rows, prepend=-1) != 0))
            totals = np.add.reduceat(cases, np.flatnonzero(is_new_key))
            self._cases.update(zip(found[is_new_key].tolist(), totals.tolist(), strict=True))

    def cases_with(self, events: list[list[int]]) -> int:
        """Each event is its symbols. END stands first for the start."""
        key = 0
        for symbols in events:
            key = (key * BASE + sum(HASHES[symbols].tolist())) % 2**64
        return self._cases.get(key, 0)
