"""Which cases a page holds, and how many cases each stands for."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from patterngraph.compiled import Array
from patterngraph.sequences.database import Database
from patterngraph.sequences.repeats import kinds_of
from patterngraph.sequences.steps import ITEM

MOST_STEPS = 600_000  # in a page
MOST_ROWS = 60_000


class Held(NamedTuple):
    cases: Array  # positions in the database
    weights: Array
    is_sample: bool = False


def hold(database: Database, pathways: Array, traits: Sequence[Array], with_ids: bool) -> Held:
    """Without ids or times, cases are merged if their events, pathway and `traits` are the same."""
    held = Held(np.arange(len(database)), database.case_weights)
    if not with_ids and database.times is None:
        running = database.split[1].totals(database.is_running)
        groups = kinds_of(database.sequences.distinct()[1], running, pathways, *traits)
        firsts = np.unique(groups, return_index=True)[1]
        held = Held(firsts, np.bincount(groups, held.weights).astype(np.int64))
    if len(held.cases) > MOST_ROWS or database.steps.sizes[held.cases].sum() > MOST_STEPS:
        held = _sample(database, held, pathways[held.cases])
    if with_ids:
        return held
    order = _without_positions(database, held.cases)
    return Held(held.cases[order], held.weights[order], held.is_sample)


def _without_positions(database: Database, cases: Array) -> Array:
    """An order that does not give away where a case stood in the input, which may be its id."""
    hashes = database.sequences.take(cases).hashes(database.names)
    durations = hashes if database.times is None else database.durations[cases]
    return np.lexsort((durations, hashes))


def _sample(database: Database, held: Held, pathways: Array) -> Held:
    """Priority sampling (Duffield, Lund and Thorup, 2007), scaled to each pathway's true size.

    A case with a rare activity or pathway is likelier to be drawn, and then stands for fewer.
    """
    cases, weights, _ = held
    steps, totals = database.steps.take(cases), np.bincount(pathways, weights)
    items = steps.holding(steps.values & ITEM)
    rarest = totals[pathways]
    np.minimum.at(
        rarest, items.owners, np.bincount(items.values, weights[items.owners])[items.values]
    )
    sizes = weights / np.sqrt(rarest)
    priorities = sizes / (1 - np.random.default_rng(0).random(len(cases)))
    order = np.argsort(-priorities)
    count = np.count_nonzero(np.cumsum(steps.sizes[order[:MOST_ROWS]]) <= MOST_STEPS)
    one_of_each = order[np.unique(pathways[order], return_index=True)[1]]
    drawn = np.union1d(order[:count], one_of_each)
    estimates = weights[drawn] * np.maximum(1, priorities[order[count]] / sizes[drawn])
    own = pathways[drawn]
    return Held(cases[drawn], estimates * totals[own] / np.bincount(own, estimates)[own], True)
