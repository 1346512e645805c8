"""What a backup must keep to before compiled code, which checks no bounds, may see it."""

import numpy as np

from patterngraph.analysis.figures import Division
from patterngraph.compiled import Array, unpack
from patterngraph.pipeline.result import OrdersResult, Result
from patterngraph.sequences.database import Database
from patterngraph.sequences.limits import MAX_LENGTH, MAX_WEIGHT
from patterngraph.sequences.steps import ITEM


def require(condition: object) -> None:
    if not condition:
        raise ValueError("the backup contradicts itself")


def check_database(database: Database) -> None:
    require(database.times is None or database.times.shape == (database.n_itemsets,))
    if database.intervals is not None:
        require(len(database.counts) == len(database.steps.values))
        _require_below(database.counts, MAX_LENGTH)
        require(database.times is None or database.began.shape == database.times.shape)
    if database.overlaps is not None:
        events = database.split[1]
        require(database.overlaps.values.shape == events.values.shape)
        _require_below(database.overlaps.values, events.values - events.starts[events.owners] + 1)
    if database.weights is not None:
        _require_below(database.weights - 1, MAX_WEIGHT)
        require(database.total_weight <= MAX_WEIGHT)


def check_result(result: Result) -> None:
    require(len(np.unique(result.pattern_ids)) == len(result.patterns))
    groups, _ = unpack(result.patterns.extents.values)  # of 32 sequences each
    _require_below(groups, len(result.database) // 32 + 1)
    if isinstance(result, OrdersResult):
        lattice, orders = result.lattice, result.orders
        require(len(np.unique(result.concept_ids)) == len(lattice) and lattice.intents.sizes.all())
        _require_below(lattice.intents.values, len(result.patterns))
        _require_below(lattice.predecessors.values, lattice.predecessors.owners)
        _require_below(orders.itemsets.values & ITEM, len(result.database.names))
        earlier, later = unpack(orders.edges.values)
        _require_below(earlier, later)
        _require_below(later, orders.vertices.sizes[orders.edges.owners])
    if result.pathways:
        _check_pathways(result.pathways, len(result.database))


def _check_pathways(division: Division, n_sequences: int) -> None:
    groups = division.groups
    require(len({group.id for group in groups}) == len(groups))
    members = np.sort(np.concatenate([group.members for group in groups]))
    require(np.array_equal(members, np.arange(n_sequences)))
    for group in groups:
        require(all(0 <= earlier < later < len(group.vertices) for earlier, later in group.edges))
        require(all(vertex < len(group.vertices) for vertex in group.follows.values()))


def _require_below(positions: Array, limits: Array | int) -> None:
    require(np.all((positions >= 0) & (positions < limits)))
