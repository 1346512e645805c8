"""Which cases may simply not have ended when the log did.

A case has been silent from its last event to the end of the log. What became of the cases that were
silent for longer after the same activity tells what may still become of it.
"""

import numpy as np

from patterngraph.compiled import Array, pack
from patterngraph.sequences.database import Database

ENOUGH = 500_000  # events to compare with
MANY = 0.25  # the share of unfinished cases from which none that started as late is fit to count


def unfinished(database: Database) -> Array:
    """Whether each case is more likely to go on than not."""
    events = database.split[1]
    goes_on = events.values < events.starts[events.owners + 1] - 1
    is_likely = chances(database, np.ones(len(goes_on), bool), goes_on) >= 0.5
    return np.asarray(is_likely | _have_running(database))


def _have_running(database: Database) -> Array | bool:
    """Whether each case has begun an activity and not ended it, if that activity ever ends."""
    if database.intervals is None:
        return False
    itemsets, is_running = database.split[0], database.is_running
    ends = np.bincount(itemsets.values, ~is_running[itemsets.owners]) > 0
    return np.asarray(database.split[1].totals(is_running & (itemsets.totals(ends) > 0)) > 0)


def chances(database: Database, counts: Array, succeeds: Array) -> Array:
    """For each case, the share that `succeeds` of the events that are like its last one.

    Both arrays are by event, and only an event that `counts` is compared.
    """
    itemsets, events = database.split
    found, filled = np.zeros(len(database)), np.flatnonzero(events.sizes)
    times, lasts = database.times, events.starts[filled + 1] - 1
    if times is None or not len(filled) or np.ptp(database.case_starts[filled]) == 0:
        return found  # times that all start at once are not those of one clock
    waits = np.append(np.diff(times), 0)
    waits[lasts] = times.max() - times[lasts]
    compared = np.flatnonzero(counts)
    if len(compared) > ENOUGH:
        compared = np.sort(np.random.default_rng(0).choice(compared, ENOUGH, replace=False))
    chosen = np.append(compared, lasts)
    activities = itemsets.values[itemsets.starts[chosen + 1] - 1]
    keys = pack(activities, np.unique(waits[chosen], return_inverse=True)[1])
    own, stops = keys[len(compared) :], pack(activities[len(compared) :] + 1, 0)

    order = np.argsort(keys[: len(compared)])
    ordered, compared = keys[order], compared[order]
    begins, ends = np.searchsorted(ordered, own, "right"), np.searchsorted(ordered, stops)
    weights = 1 if database.weights is None else database.weights[events.owners[compared]]

    def waiting_longer(among: Array) -> Array:
        totals = np.append(0, np.cumsum(among[compared] * weights))
        return np.asarray(totals[ends] - totals[begins])

    successes = waiting_longer(succeeds)
    found[filled] = (successes > 1) * successes / np.maximum(waiting_longer(counts), 1)
    return found


def with_their_cohort(database: Database, is_open: Array) -> Array:
    """Also the latest cases, if many of them are open. Only the quick ones of those have ended."""
    if not is_open.any() or database.times is None:
        return is_open
    ranks = np.unique(database.case_starts, return_inverse=True)[1]
    weights = database.case_weights
    surplus = np.cumsum(np.bincount(ranks, (is_open - MANY) * weights)[::-1])[::-1]
    is_late = (ranks >= surplus.argmax()) & (surplus.max() > 1)
    return np.asarray(is_open | is_late if 2 * (is_late @ weights) <= weights.sum() else is_open)
