"""The main job: sequences, patterns, valid pairs, partial orders."""

from dataclasses import replace

import numpy as np

from patterngraph.errors import BudgetError, InputError
from patterngraph.exploration import Exploration
from patterngraph.fitting import Fitting
from patterngraph.job import Job
from patterngraph.kinds import NOUNS, USUAL_CONCEPTS
from patterngraph.lattice.concepts import Lattice
from patterngraph.lattice.pairs import valid_pairs
from patterngraph.mining.budget import OverBudgetError
from patterngraph.mining.choose import TARGET, choose_support
from patterngraph.mining.finding import closed_sequences, descend, find, most_frequent
from patterngraph.mining.gaps import spaced
from patterngraph.mining.sieve import Sieve
from patterngraph.mining.team import Request
from patterngraph.orders.build import build_orders
from patterngraph.progress import note
from patterngraph.ragged import Ragged
from patterngraph.result import Generators, ModelResult, OrdersResult, Result
from patterngraph.sequences.containment import Scanner
from patterngraph.sequences.database import Database
from patterngraph.sequences.patterns import Patterns


def run_job(database: Database, job: Job, with_extents: bool = True) -> Result:
    """`with_extents=False` saves time and memory where nobody will ask which sequences match."""
    if database.conventions.patterns_only and database.known_patterns is None:
        raise InputError("This dataset came from --from-closed, and has no events to mine.")
    if job.fitting:
        return _fitted(database, job, job.fitting)
    request = Request(
        kind="closed" if job.kind == "orders" else job.kind,
        with_extents=with_extents or job.kind == "orders" or database.labels is not None,
        limit=job.max_patterns,
        threads=job.threads,
    )
    if job.scheduler is None:
        return _mined(database, job, request)
    from patterngraph.mining.cluster import connected

    with connected(job.scheduler) as cluster:
        return _mined(database, job, replace(request, cluster=cluster))


def _mined(database: Database, job: Job, request: Request) -> Result:
    sequences, reach = spaced(database, job.gaps)
    sieve, request = Sieve.of(job.filters, database), replace(request, reach=reach)
    if job.plan:
        return _whole_lattice(database, job, job.plan, request, sieve)
    floor = _min_support(database, sequences, job, request)
    sieve.require_room(floor)
    try:
        if job.kind == "orders":
            return _orders(database, job, floor, request, sieve)
        request = replace(request, sieve=sieve, top=job.top)
        patterns = find(sequences, floor, request)
    except OverBudgetError as error:
        if database.known_patterns is not None:
            raise BudgetError(f"{error} Raise --min-support.") from None
        refusal, refused = str(error), error.min_support
    else:
        is_raised = job.top and len(patterns) >= job.top and job.kind != "maximal"
        return Result(job, database, int(patterns.supports.min()) if is_raised else floor, patterns)
    # Out here, the memory of the search that failed is free again.
    from patterngraph.mining.advice import advise

    raise BudgetError(f"{refusal} {advise(database, sequences, refused, request)}")


def _fitted(database: Database, job: Job, plan: Fitting) -> Result:
    from patterngraph.hmm.checking import check
    from patterngraph.hmm.learning import learn

    assert job.support
    _note_support(database, floor := job.support.count(len(database)), ", as the model expects it")
    learned = learn(database, plan, floor / len(database), job.max_patterns, job.threads)
    patterns, probabilities, is_maximal = check(learned, database, job.threads)
    return ModelResult(job, database, floor, patterns, learned.networks, probabilities, is_maximal)


def _min_support(database: Database, sequences: Ragged, job: Job, request: Request) -> int:
    if job.support is not None:
        count, reason = job.support.count(len(database)), ""
    elif database.known_patterns is not None:
        count, reason = int(database.known_patterns.supports.min()), ", the lowest in the file"
    elif job.top:
        return 1
    else:
        kind = "frequent" if job.gaps else request.kind.replace("maximal", "closed")
        count = choose_support(sequences, replace(request, kind=kind, with_extents=False))
        reason = f", the lowest with at most {TARGET:,} {NOUNS[kind]}s"
        if count == len(database):
            reason = f", as any lower gives too many {NOUNS[kind]}s" if count > 1 else ""
        reason += ". --min-support sets another"
    _note_support(database, count, reason)
    return count


def _note_support(database: Database, count: int, reason: str) -> None:
    share = f"{100 * count / len(database):.3g}%"
    note(f"Minimum support: {count:,} of {len(database):,} sequences ({share}){reason}.")


def _orders(database: Database, job: Job, floor: int, request: Request, sieve: Sieve) -> Result:
    floor = _support_for_top(database, floor, job.top, request, sieve) if job.top else floor
    patterns = closed_sequences(database, floor, request)
    lattice = valid_pairs(patterns, job.threads)
    return _finish(database, job, floor, patterns, lattice, request, sieve)


def _whole_lattice(
    database: Database, job: Job, plan: Exploration, request: Request, sieve: Sieve
) -> Result:
    from patterngraph.lattice.building import Builder

    if (known := database.known_patterns) is not None:
        database = replace(database, known_patterns=closed_sequences(database, 1, request))
    builder = Builder(database, plan, request)
    if job.support:
        _note_support(database, floor := job.support.count(len(database)), "")
        _, predicates, supports, lattice = builder.at(floor, job.max_concepts)
    else:
        lowest = 1 if known is None else int(known.supports.min())
        floor, predicates, supports, lattice = builder.lowest(lowest, job.max_concepts)
        most = min(job.max_concepts, USUAL_CONCEPTS)
        reason = f", to keep to {most:,} concepts. --min-support sets another"
        _note_support(database, floor, reason * (floor > lowest))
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
