"""From closed sequences or other predicates to a lattice with its partial orders."""

from dataclasses import replace

import numpy as np

from patterngraph.exploration import Exploration
from patterngraph.job import Job
from patterngraph.kinds import USUAL_CONCEPTS
from patterngraph.lattice.concepts import Lattice
from patterngraph.lattice.pairs import valid_pairs
from patterngraph.mining.finding import closed_sequences, descend, find, most_frequent
from patterngraph.mining.sieve import Sieve
from patterngraph.mining.team import Request
from patterngraph.orders.build import build_orders
from patterngraph.ragged import Ragged
from patterngraph.result import Generators, OrdersResult, Result
from patterngraph.sequences.containment import Scanner
from patterngraph.sequences.database import Database
from patterngraph.sequences.patterns import Patterns
from patterngraph.support import note_support


def of_valid_pairs(
    database: Database, job: Job, floor: int, request: Request, sieve: Sieve
) -> Result:
    floor = _support_for_top(database, floor, job.top, request, sieve) if job.top else floor
    patterns = closed_sequences(database, floor, request)
    lattice = valid_pairs(patterns, job.threads)
    return _finish(database, job, floor, patterns, lattice, request, sieve)


def of_whole_lattice(
    database: Database, job: Job, plan: Exploration, request: Request, sieve: Sieve
) -> Result:
    from patterngraph.lattice.building import Builder

    if (known := database.known_patterns) is not None:
        database = replace(database, known_patterns=closed_sequences(database, 1, request))
    builder = Builder(database, plan, request)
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
        patterns = closed_sequences(database, floor, request)
    else:
        extents = Scanner(*predicates).extents(database.steps)
        places = None if lattice.selectors is None else predicates.places
        patterns = Patterns(predicates.steps, supports, *extents, places)
    return _finish(database, job, floor, patterns, lattice, request, sieve)


def _finish(
    database: Database,
    job: Job,
    floor: int,
    patterns: Patterns,
    lattice: Lattice,
    request: Request,
    sieve: Sieve,
) -> Result:
    """Filter a lattice, and give it its partial orders and generators."""
    sieve.require_room(floor)
    if job.filters or job.top:
        patterns, lattice = _selected(patterns, lattice, sieve, job.top)
    orders = build_orders(patterns.steps, lattice.drawn(patterns.steps), job.threads)
    generators = None
    if job.with_generators:  # at one support, both searches number the sequences alike
        found = find(database.steps, floor, replace(request, kind="generators"))
        generators = _of_concepts(found, patterns, lattice)
    floor = int(lattice.supports[-1]) if job.top and len(lattice) >= job.top else floor
    return OrdersResult(job, database, floor, patterns, lattice, orders, generators)


def _support_for_top(
    database: Database, floor: int, top: int, request: Request, sieve: Sieve
) -> int:
    """A support at which at least `top` concepts pass the filters, or else the floor."""

    def kth_support(found: Patterns) -> int:
        supports = np.sort(found.supports[found.extents.distinct()[0]])
        return int(supports[-top]) if len(supports) >= top else 0

    passing = descend(
        lambda support: find(database.steps, support, replace(request, sieve=sieve)),
        lambda found: kth_support(found) > 0,
        len(database),
        floor,
    )
    return kth_support(passing) or floor


def _selected(
    patterns: Patterns, lattice: Lattice, sieve: Sieve, top: int | None
) -> tuple[Patterns, Lattice]:
    from patterngraph.lattice.selection import select

    kept = np.flatnonzero(sieve.passes_whole(patterns.steps, lattice.intents, lattice.supports))
    kept = kept[most_frequent(lattice.supports[kept], top)] if top else kept
    return select(patterns, lattice, kept)


def _of_concepts(generators: Patterns, closed: Patterns, lattice: Lattice) -> Generators:
    """Each generator whose extent is a concept's."""
    valid = np.flatnonzero(lattice.is_valid)
    own = closed.extents.take(lattice.witnesses[valid])
    places = Ragged.stack([own, generators.extents]).distinct()[1][len(valid) :]
    rows = np.flatnonzero(places < len(valid))
    return Generators(generators.take(rows), valid[places[rows]])
