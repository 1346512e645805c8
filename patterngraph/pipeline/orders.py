"""From closed sequences or other predicates to a lattice with its partial orders.

A concept passes the filters only if all its sequences have the items asked for, and none of its
patterns has an excluded one. So only such sequences are searched, for only such patterns. That is
what lets a filter reach the low support of a rare item.
"""

from contextlib import suppress
from dataclasses import replace
from functools import partial

import numpy as np

from patterngraph.compiled import Array
from patterngraph.lattice.concepts import Lattice, witnesses_of
from patterngraph.lattice.pairs import valid_pairs
from patterngraph.mining.budget import OverBudgetError
from patterngraph.mining.filters import Filters, kth_highest
from patterngraph.mining.patterns import TOP_STEP, closed_sequences, find
from patterngraph.mining.scheduler import SearchOptions
from patterngraph.mining.support import choose_support, descend
from patterngraph.options.job import Job
from patterngraph.options.kinds import USUAL_CONCEPTS
from patterngraph.options.lattice import LatticeOptions
from patterngraph.options.support import note_support
from patterngraph.orders.build import build_orders
from patterngraph.pipeline.result import Generators, OrdersResult, Result
from patterngraph.progress import Watcher, stage, watching
from patterngraph.ragged import Ragged
from patterngraph.sequences.containment import Scanner
from patterngraph.sequences.database import Database
from patterngraph.sequences.extents import weigh
from patterngraph.sequences.patterns import Patterns
from patterngraph.sequences.weights import merged_weights
lazy from patterngraph.lattice.building import Builder
lazy from patterngraph.lattice.selection import select

ENOUGH = 100  # concepts that pass the filters, for a support that is chosen
# The most closed sequences that are mined to get there, and to get any at all.
FOR_ENOUGH, FOR_ANY = 20_000, 100_000


def of_valid_pairs(
    database: Database, job: Job, min_support: int, options: SearchOptions
) -> Result:
    if job.top:
        min_support = _support_for_top(database, min_support, job.top, options)
    searched = _narrowed(database, options.filters)
    excluding = replace(options, filters=options.filters.exclusions)
    patterns = closed_sequences(searched, min_support, excluding)
    lattice = valid_pairs(patterns, options.workers)
    return _finish(database, job, min_support, patterns, lattice, options)


def of_whole_lattice(
    database: Database, job: Job, plan: LatticeOptions, options: SearchOptions
) -> Result:

    unfiltered = options.unfiltered
    if (known := database.known_patterns) is not None:
        database = replace(database, known_patterns=closed_sequences(database, 1, unfiltered))
    searched = _narrowed(database, options.filters)
    builder = Builder(searched, plan, unfiltered)
    if job.support:
        min_support = job.support.count(database.total_weight)
        note_support(database.total_weight, min_support, "")
        _, predicates, supports, lattice = builder.at(min_support, job.max_concepts)
    else:
        lowest = 1 if known is None else int(known.supports.min())
        min_support, predicates, supports, lattice = builder.lowest(lowest, job.max_concepts)
        most = min(job.max_concepts, USUAL_CONCEPTS)
        reason = f", to keep to {most:,} concepts. --min-support sets another"
        note_support(database.total_weight, min_support, reason if min_support > lowest else "")
    if job.complete:
        patterns = closed_sequences(searched, min_support, unfiltered)
    else:
        extents = Scanner(*predicates).extents(database.sequences)
        placements = None if lattice.selectors is None else predicates.placements
        patterns = Patterns(predicates.steps, supports, *extents, placements)
    return _finish(database, job, min_support, patterns, lattice, options)


def support_under_filters(database: Database, options: SearchOptions) -> int:
    """The usual one for the sequences that are searched, lowered while few concepts pass."""
    filters, options = options.filters, replace(options, filters=options.filters.exclusions)
    searched, n_kept = filters.narrowed(database.sequences), 0
    usual = choose_support(searched, replace(options, with_extents=False))
    chosen = min(usual, max(1, filters.highest_support(database.sequences, database.weights)))

    def count(support: int) -> int:
        limit = min(options.limit, FOR_ENOUGH if n_kept else FOR_ANY)
        found = find(searched, support, replace(options, limit=limit))
        return len(_kept_supports(found, database, filters))

    with stage("Choosing a minimum support"), watching(Watcher()), suppress(OverBudgetError):
        for support, n_concepts in descend(count, chosen, step=7 / 8):
            if n_concepts > n_kept:
                chosen, n_kept = support, n_concepts
            if n_kept >= ENOUGH:
                break
    return chosen


def _narrowed(database: Database, filters: Filters) -> Database:
    steps, overlaps = filters.narrowed(database.sequences)
    return replace(database, steps=steps, overlaps=overlaps)


def _finish(
    database: Database,
    job: Job,
    min_support: int,
    patterns: Patterns,
    lattice: Lattice,
    options: SearchOptions,
) -> Result:
    """Filter a lattice, and give it its partial orders and generators."""
    options.filters.check_max_support(min_support)
    if job.filters or job.top:
        patterns, lattice = _selected(database, job, patterns, lattice, options.filters)
    orders = build_orders(patterns.steps, lattice.drawn(patterns.steps), options.workers)
    generators = None
    if job.with_generators:  # at one support, both searches give the sequences the same numbers
        found = find(
            database.sequences, min_support, replace(options.unfiltered, kind="generators")
        )
        found = _recounted(found, database) if options.filters.needed else found
        generators = _of_concepts(found, patterns, lattice)
    if job.top and len(lattice) >= job.top:
        min_support = int(lattice.supports[-1])
    return OrdersResult(job, database, min_support, patterns, lattice, orders, generators)


def _support_for_top(database: Database, min_support: int, top: int, options: SearchOptions) -> int:
    """A support at which at least `top` concepts pass the filters, or else `min_support`."""
    mine = partial(find, database.sequences, options=options)
    for _, found in descend(mine, database.total_weight, min_support, TOP_STEP):
        if support := kth_highest(_kept_supports(found, database, options.filters), top):
            return support
    return min_support


def _kept_supports(closed: Patterns, database: Database, filters: Filters) -> Array:
    """Of the concepts that the filters keep and that have the extent of a passing pattern."""
    passing = filters.select(closed)
    passing = passing.take(passing.extents.distinct()[0])
    is_kept = filters.avoids_excluded(database.steps, passing.merged_into, passing.extents)
    return np.asarray(passing.supports[is_kept])


def _selected(
    database: Database, job: Job, patterns: Patterns, lattice: Lattice, filters: Filters
) -> tuple[Patterns, Lattice]:

    is_kept = filters.passes_concepts(patterns.steps, lattice.intents, lattice.supports)
    if filters.excluded and not job.complete:  # those intents lack the patterns that were not mined
        extents = patterns.extents.take(lattice.witnesses)
        is_kept &= filters.avoids_excluded(database.steps, patterns.merged_into, extents)
    if filters.needed:  # a pair that is valid among the searched sequences may not be among all
        patterns = _recounted(patterns, database)
        witnesses = witnesses_of(lattice.intents, lattice.supports, patterns.supports)
        lattice = replace(lattice, witnesses=witnesses, is_valid=witnesses >= 0)
        is_kept &= job.complete or lattice.is_valid
    if job.top:
        is_kept &= lattice.supports >= kth_highest(lattice.supports[is_kept], job.top)
    return select(patterns, lattice, np.flatnonzero(is_kept))


def _recounted(patterns: Patterns, database: Database) -> Patterns:
    extents, merged_into = Scanner(patterns.steps).extents(database.sequences)
    supports = weigh(extents, merged_weights(merged_into, database.weights))
    return Patterns(patterns.steps, supports, extents, merged_into)


def _of_concepts(generators: Patterns, closed: Patterns, lattice: Lattice) -> Generators:
    """Each generator whose extent is a concept's."""
    valid = np.flatnonzero(lattice.is_valid)
    own = closed.extents.take(lattice.witnesses[valid])
    groups = Ragged.stack([own, generators.extents]).distinct()[1][len(valid) :]
    rows = np.flatnonzero(groups < len(valid))
    return Generators(generators.take(rows), valid[groups[rows]])
