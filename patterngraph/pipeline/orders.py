"""From closed sequences or other predicates to a lattice with its partial orders.

A concept passes the filters only if all its sequences have the items asked for, and none of its
patterns has an excluded one. So only such sequences are searched, for only such patterns. That is
what lets a filter reach the low support of a rare item.
"""

from dataclasses import replace

import numpy as np

from patterngraph.compiled import Array
from patterngraph.lattice.concepts import Lattice, witnesses_of
from patterngraph.lattice.pairs import valid_pairs
from patterngraph.mining.budget import OverBudgetError
from patterngraph.mining.filters import Filters
from patterngraph.mining.finding import closed_sequences, descend, find, most_frequent
from patterngraph.mining.scheduler import SearchOptions
from patterngraph.mining.support import choose_support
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

ENOUGH = 100  # concepts that pass the filters, for a support that is chosen
# The most closed sequences that are mined to get there, and to get any at all.
FOR_ENOUGH, FOR_ANY = 20_000, 100_000


def of_valid_pairs(
    database: Database, job: Job, floor: int, request: SearchOptions, sieve: Filters
) -> Result:
    floor = _support_for_top(database, floor, job.top, request, sieve) if job.top else floor
    searched = replace(database, steps=sieve.narrowed(database.steps))
    patterns = closed_sequences(searched, floor, replace(request, sieve=sieve.exclusions))
    lattice = valid_pairs(patterns, job.threads)
    return _finish(database, job, floor, patterns, lattice, request, sieve)


def of_whole_lattice(
    database: Database, job: Job, plan: LatticeOptions, request: SearchOptions, sieve: Filters
) -> Result:
    from patterngraph.lattice.building import Builder

    if (known := database.known_patterns) is not None:
        database = replace(database, known_patterns=closed_sequences(database, 1, request))
    searched = replace(database, steps=sieve.narrowed(database.steps))
    builder = Builder(searched, plan, request)
    if job.support:
        note_support(len(database), floor := job.support.count(len(database)), "")
        _, predicates, supports, lattice = builder.at(floor, job.max_concepts)
    else:
        lowest = 1 if known is None else int(known.supports.min())
        floor, predicates, supports, lattice = builder.lowest(lowest, job.max_concepts)
        most = min(job.max_concepts, USUAL_CONCEPTS)
        reason = f", to keep to {most:,} concepts. --min-support sets another"
        note_support(len(database), floor, reason * (floor > lowest))
    if job.complete:
        patterns = closed_sequences(searched, floor, request)
    else:
        extents = Scanner(*predicates).extents(database.steps)
        places = None if lattice.selectors is None else predicates.placements
        patterns = Patterns(predicates.steps, supports, *extents, places)
    return _finish(database, job, floor, patterns, lattice, request, sieve)


def support_under_filters(database: Database, request: SearchOptions, sieve: Filters) -> int:
    """The usual one for the sequences that are searched, lowered while few concepts pass."""
    searched, request = sieve.narrowed(database.steps), replace(request, sieve=sieve.exclusions)
    highest = max(1, sieve.highest_support(database.steps))
    support = trial = min(choose_support(searched, replace(request, with_extents=False)), highest)
    n_kept = 0
    with stage("Choosing a minimum support"), watching(Watcher()):
        while trial and n_kept < ENOUGH:
            limit = min(request.limit, FOR_ENOUGH if n_kept else FOR_ANY)
            try:
                found = find(searched, trial, replace(request, limit=limit))
            except OverBudgetError:
                break
            if (n_now := len(_kept_supports(found, database, sieve))) > n_kept:
                support, n_kept = trial, n_now
            trial = trial * 7 // 8
    return support


def _finish(
    database: Database,
    job: Job,
    floor: int,
    patterns: Patterns,
    lattice: Lattice,
    request: SearchOptions,
    sieve: Filters,
) -> Result:
    """Filter a lattice, and give it its partial orders and generators."""
    sieve.require_room(floor)
    if job.filters or job.top:
        patterns, lattice = _selected(database, job, patterns, lattice, sieve)
    orders = build_orders(patterns.steps, lattice.drawn(patterns.steps), job.threads)
    generators = None
    if job.with_generators:  # at one support, both searches number the sequences alike
        found = find(database.steps, floor, replace(request, kind="generators"))
        found = _recounted(found, database) if sieve.needed else found
        generators = _of_concepts(found, patterns, lattice)
    floor = int(lattice.supports[-1]) if job.top and len(lattice) >= job.top else floor
    return OrdersResult(job, database, floor, patterns, lattice, orders, generators)


def _support_for_top(
    database: Database, floor: int, top: int, request: SearchOptions, sieve: Filters
) -> int:
    """A support at which at least `top` concepts pass the filters, or else the floor."""

    def kth_support(found: Patterns) -> int:
        supports = np.sort(_kept_supports(found, database, sieve))
        return int(supports[-top]) if len(supports) >= top else 0

    passing = descend(
        lambda support: find(database.steps, support, replace(request, sieve=sieve)),
        lambda found: kth_support(found) > 0,
        len(database),
        floor,
    )
    return kth_support(passing) or floor


def _kept_supports(closed: Patterns, database: Database, sieve: Filters) -> Array:
    """Of the concepts that the filters keep and that have the extent of a passing pattern."""
    passing = closed.take(np.flatnonzero(sieve.passes(closed.steps, closed.supports)))
    passing = passing.take(passing.extents.distinct()[0])
    return np.asarray(
        passing.supports[
            sieve.avoids_excluded(database.steps, passing.merged_into, passing.extents)
        ]
    )


def _selected(
    database: Database, job: Job, patterns: Patterns, lattice: Lattice, sieve: Filters
) -> tuple[Patterns, Lattice]:
    from patterngraph.lattice.selection import select

    is_kept = sieve.passes_whole(patterns.steps, lattice.intents, lattice.supports)
    if sieve.excluded and not job.complete:  # those intents lack the patterns that were not mined
        extents = patterns.extents.take(lattice.witnesses)
        is_kept &= sieve.avoids_excluded(database.steps, patterns.merged_into, extents)
    if sieve.needed:  # a pair that is valid among the searched sequences may not be among all
        patterns = _recounted(patterns, database)
        witnesses = witnesses_of(lattice.intents, lattice.supports, patterns.supports)
        lattice = replace(lattice, witnesses=witnesses, is_valid=witnesses >= 0)
        is_kept &= job.complete or lattice.is_valid
    kept = np.flatnonzero(is_kept)
    kept = kept[most_frequent(lattice.supports[kept], job.top)] if job.top else kept
    return select(patterns, lattice, kept)


def _recounted(patterns: Patterns, database: Database) -> Patterns:
    extents, merged_into = Scanner(patterns.steps).extents(database.steps)
    return Patterns(patterns.steps, weigh(extents, np.bincount(merged_into)), extents, merged_into)


def _of_concepts(generators: Patterns, closed: Patterns, lattice: Lattice) -> Generators:
    """Each generator whose extent is a concept's."""
    valid = np.flatnonzero(lattice.is_valid)
    own = closed.extents.take(lattice.witnesses[valid])
    places = Ragged.stack([own, generators.extents]).distinct()[1][len(valid) :]
    rows = np.flatnonzero(places < len(valid))
    return Generators(generators.take(rows), valid[places[rows]])
