"""The steps of each case in one line. Where the case leaves their order open, it is the usual one.

So neither a tie nor an overlap is a deviation.
"""

import numpy as np

from patterngraph.compiled import Array, kernel, pack
from patterngraph.ragged import Ragged
from patterngraph.sequences.database import Database
from patterngraph.sequences.steps import JOIN

WIDEST = 64  # steps that are looked at for the next place


def usual_ranks(database: Database) -> dict[str, int]:
    """Of the activities, by how far into a case they come on average. Empty if none is needed."""
    if not _leaves_order_open(database):
        return {}
    itemsets, events = database.split
    owners, middles = events.owners, (events.values + database.bounds + 1) / 2
    places = (middles - events.starts[owners]) / events.sizes[owners]
    parts = np.rint(1000 * places)[itemsets.owners]  # whole, so that any order sums alike
    weights = database.case_weights[owners[itemsets.owners]]
    totals = np.bincount(itemsets.values, weights).clip(min=1)
    order = np.argsort(np.bincount(itemsets.values, parts * weights) / totals, stable=True)
    return {database.names[code]: rank for rank, code in enumerate(order.tolist())}


def linearised(database: Database, rank_of: dict[str, int]) -> tuple[Ragged, Array]:
    """By case its items, and the event of each. An item has JOIN if it overlaps the one before."""
    itemsets, steps = database.split[0], database.steps
    if not _leaves_order_open(database):
        return steps, np.arange(len(steps.values))
    ranks = np.array([rank_of.get(name, len(rank_of)) for name in database.names])[itemsets.values]
    events = itemsets.owners.astype(np.int64)
    order = np.argsort(pack(events, ranks), stable=True)
    joins = steps.values >= JOIN
    if database.overlaps:
        _interleave(steps.holding(order), events, database.bounds, ranks, joins)
    return steps.holding(itemsets.values[order] | joins * np.int32(JOIN)), events[order]


def _leaves_order_open(database: Database) -> bool:
    return database.overlaps is not None or len(database.steps.values) > database.n_itemsets


@kernel
def _interleave(cases: Ragged, events: Array, bounds: Array, ranks: Array, joins: Array) -> None:
    """Each place takes the lowest rank of the steps that no other one left precedes.

    Those that are left stay in the order of their ends. A step joins those before it while it
    overlaps them all.
    """
    order = cases.values
    for case in range(len(cases.starts) - 1):
        stop, first_end = cases.starts[case + 1], -1
        for place in range(cases.starts[case], stop):
            best = place
            for other in range(place + 1, min(stop, place + WIDEST)):
                is_free = bounds[events[order[other]]] <= events[order[place]]
                if is_free and ranks[order[other]] < ranks[order[best]]:
                    best = other
            step = order[best]
            for later in range(best, place, -1):
                order[later] = order[later - 1]
            order[place], event = step, events[step]
            joins[place] = bounds[event] <= first_end
            first_end = min(first_end, event) if joins[place] else event
