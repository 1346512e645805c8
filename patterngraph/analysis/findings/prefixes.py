"""Cases as they were before an activity, with the others cut just as early.

Each other case is cut where the activity might have come next, as a control is drawn from the risk
set in a nested case-control study. The cuts have the lengths that cases had when they reached the
activity, so that neither class has had longer. Each length goes first to the cases whose step there
is one that the activity tends to follow, so that they keep the step that puts them at risk.
"""

import numpy as np

from patterngraph.compiled import Array
from patterngraph.ragged import Ragged
from patterngraph.sequences.database import Database

MOST_ROWS = 1_000_000  # into which weighted rows are split
FINAL = 0.25  # a case that ends on a step with a lower hazard was no longer at risk, and loses it


def cut_alike(
    database: Database, lengths: Array, reaches: Array
) -> tuple[Database, Database, Array]:
    """The cases before the activity, the same with the others cut, and whether each reaches it.

    `lengths` counts the events before the activity.
    """
    cases, weights = _single_cases(database, reaches)
    lengths, reaches = lengths[cases], reaches[cases]
    starts, others = database.split[1].starts[cases], np.flatnonzero(~reaches)
    hashes = database.sequences.hashes(database.names)[cases[others]]
    others = others[
        np.argsort(hashes, kind="stable")
    ]  # so that the order of the rows does not matter

    by_length = np.bincount(lengths[reaches], weights[reaches])
    due = np.cumsum(by_length[::-1])[::-1] * weights[others].sum() / by_length.sum()
    cuts = Ragged.ranges(np.zeros(len(cases), np.int64), lengths.clip(max=len(due) - 1) + 1)
    hazards = _hazards(database, cuts, starts, weights, reaches)
    is_over = (cuts.values == lengths[cuts.owners]) & (cuts.values > 0) & (hazards < FINAL)
    whole = database.take(cases, Ragged.ranges(starts, lengths))
    lengths[others] = _draw(cuts.holding(hazards).keep(~is_over).take(others), weights[others], due)

    bare = Database.of_sequences(database.names, database.sequences)
    cut = bare.take(cases, Ragged.ranges(starts, lengths))
    if database.weights is not None:
        whole = whole.with_column("weight", weights.tolist())
    return whole, cut, reaches


def _hazards(
    database: Database, cuts: Ragged, starts: Array, weights: Array, reaches: Array
) -> Array:
    """For each cut, how much likelier than elsewhere the activity is after the step before it."""
    itemsets, owners = database.split[0], cuts.owners
    activities = np.append(itemsets.values[itemsets.starts[1:] - 1] + 1, 0)
    steps = np.where(cuts.values > 0, activities[starts[owners] + cuts.values - 1], 0)
    at_risk = np.bincount(steps, weights[owners])
    reached = np.bincount(steps[cuts.starts[1:] - 1], weights * reaches, len(at_risk))
    expected = at_risk * reached.sum() / at_risk.sum()
    return np.asarray((reached + 1) / (expected + 1))[steps]


def _draw(hazards: Ragged, weights: Array, due: Array) -> Array:
    """A length for each row, the longest first. `due[n]` cases should have n events or more."""
    lengths, chance, given = np.zeros(len(weights), np.int64), np.random.default_rng(0), 0
    by_size = np.argsort(-hazards.sizes, kind="stable")
    n_able = np.searchsorted(-hazards.sizes[by_size], -np.arange(len(due)))
    for length in range(len(due) - 1, 0, -1):
        if (wanted := round(due[length]) - given) > 0:
            rows = by_size[: n_able[length]]
            rows = rows[lengths[rows] == 0]
            waits = chance.exponential(1 / hazards.values[hazards.starts[rows] + length])
            rows = rows[np.argsort(waits)]
            taken = rows[np.cumsum(weights[rows]) <= wanted]
            lengths[taken], given = length, given + weights[taken].sum()
    return lengths


def _single_cases(database: Database, reaches: Array) -> tuple[Array, Array]:
    """The cases of a weighted row are cut at different lengths, so it is split."""
    if database.weights is None:
        return np.arange(len(database)), np.ones(len(database), np.int64)
    unit = -(-database.total_weight // MOST_ROWS)
    counts = np.where(reaches, 1, -(-database.weights // unit))
    copies = Ragged.ranges(np.zeros(len(database), np.int64), counts)
    cases = copies.owners.astype(np.int64)
    return cases, (database.weights[cases] + copies.values) // counts[cases]
