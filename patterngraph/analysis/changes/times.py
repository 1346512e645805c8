"""Delays that have become longer or shorter, by Mood's test of medians.

A delay is the time from an event to the next, where a case first has those two in a row, or the
time that an activity first takes. Open cases are left out: only their quick steps have happened.
"""

import math
from collections.abc import Iterator

import numpy as np

from patterngraph.analysis.changes.pooling import Pool
from patterngraph.analysis.changes.results import Change
from patterngraph.analysis.changes.testing import cost_of, size_of, surprises_of
from patterngraph.analysis.findings.candidates import ENOUGH
from patterngraph.analysis.findings.finding import p_value_of
from patterngraph.analysis.stretches import stretches
from patterngraph.compiled import Array, pack, unpack
from patterngraph.ragged import Ragged
from patterngraph.sequences.notation import Events
from patterngraph.sequences.steps import decode, split_itemsets
from patterngraph.sequences.weights import quantiles

FEWEST = 10  # cases. No delay with fewer can be significant.
NOTABLE = 1.1  # the factor by which a median must have changed


def changed_delays(pool: Pool) -> Iterator[Change]:
    delays, weights = [*_delays(pool)], pool.weights
    for events, cases, times in delays:
        sides = [pool.is_after[cases] == side for side in (False, True)]
        tested = [weights[cases] * (side & pool.is_tested[cases]) for side in sides]
        if not all(map(np.any, tested)):
            continue
        middle = _median(times, tested[0] + tested[1])
        is_long = times > middle if np.any(times > middle) else times >= middle
        longs, totals = [each @ is_long for each in tested], [each.sum() for each in tested]
        surprise = surprises_of(longs, totals)[0]
        if (evidence := abs(surprise) - cost_of(len(delays))) < ENOUGH:
            continue
        before, after = (_median(times[side], weights[cases][side]) for side in sides)
        if (after > NOTABLE * before) if surprise > 0 else (before > NOTABLE * after):
            counts = [int(weights[cases][side].sum()) for side in sides]
            reach = min(count / total for count, total in zip(counts, pool.totals(), strict=True))
            # It is halved, as a delay that changes for every case would outrank any other change.
            size = size_of(longs[0] / totals[0], longs[1] / totals[1]) * math.sqrt(reach) / 2
            p_value = p_value_of(evidence)
            yield Change("delay", events, (before, after), (counts[0], counts[1]), p_value, size)


def _median(times: Array, weights: Array) -> float:
    if weights.max() == 1:
        return float(np.median(times[weights > 0]))
    return float(quantiles(times[None], 0.5, weights)[0])


def _delays(pool: Pool) -> Iterator[tuple[Events, Array, Array]]:
    """Each with its cases and their times. The first is from end to end."""
    names = pool.database.names
    if pool.database.times is None:
        return
    itemsets, labels = split_itemsets(pool.database.steps)
    cases = np.flatnonzero(~pool.is_open & (labels.sizes > 0))
    yield (), cases, pool.database.durations[cases]

    earlier, later, lengths = stretches(pool.database)
    owners = labels.owners[later]
    counted = np.flatnonzero(~pool.is_open[owners])
    pairs = pack(np.where(earlier == later, -1, labels.values[earlier]), labels.values[later])
    firsts, kinds = Ragged(pairs[counted], np.arange(len(counted) + 1)).distinct()
    by_kind = Ragged.grouped(kinds, counted, len(firsts))
    for kind in np.flatnonzero(by_kind.sizes >= FEWEST).tolist():
        own = by_kind.row(kind)
        own = own[np.diff(owners[own], prepend=-1) > 0]
        ends = [label for label in unpack(pairs[own[0]]) if label >= 0]
        yield tuple(decode(itemsets.row(end), names)[0] for end in ends), owners[own], lengths[own]
