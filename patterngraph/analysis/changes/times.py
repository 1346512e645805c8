"""Delays that have become longer or shorter, by Mood's test of medians.

A delay is the time from an event to the next, where a case first has those two in a row. Open cases
are left out, since only their quick steps have happened yet.
"""

import math
from collections.abc import Iterator

import numpy as np

from patterngraph.analysis.changes.pooling import Pool
from patterngraph.analysis.changes.results import Change
from patterngraph.analysis.changes.testing import cost_of, size_of, surprises_of
from patterngraph.analysis.findings.candidates import ENOUGH
from patterngraph.analysis.findings.finding import p_value_of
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
    times, names = pool.database.times, pool.database.names
    if times is None:
        return
    itemsets, labels = split_itemsets(pool.database.steps)
    cases = np.flatnonzero(~pool.is_open & (labels.sizes > 0))
    yield (), cases, times[labels.starts[cases + 1] - 1] - times[labels.starts[cases]]

    owners = labels.owners
    events = np.flatnonzero((owners[1:] == owners[:-1]) & ~pool.is_open[owners[1:]])
    pairs = pack(labels.values[events], labels.values[events + 1])
    firsts, kinds = Ragged(pairs, np.arange(len(pairs) + 1)).distinct()
    by_kind = Ragged.grouped(kinds, events, len(firsts))
    for kind in np.flatnonzero(by_kind.sizes >= FEWEST).tolist():
        own = by_kind.row(kind)
        own = own[np.diff(owners[own], prepend=-1) > 0]
        ends = tuple(decode(itemsets.row(label), names)[0] for label in unpack(pairs[firsts[kind]]))
        yield ends, owners[own], times[own + 1] - times[own]
