"""The main job: sequences, patterns, valid pairs, partial orders."""

from dataclasses import replace

from patterngraph.errors import BudgetError, InputError
from patterngraph.mining.budget import OverBudgetError
from patterngraph.mining.emptiness import too_rare, why_empty
from patterngraph.mining.filters import Filters
from patterngraph.mining.gaps import spaced
from patterngraph.mining.patterns import find
from patterngraph.mining.scheduler import SearchOptions
from patterngraph.mining.support import TARGET, choose_support
from patterngraph.options.hmm import HmmOptions
from patterngraph.options.job import Job
from patterngraph.options.kinds import NOUNS
from patterngraph.options.support import note_support
from patterngraph.pipeline.result import ModelResult, Result
from patterngraph.progress import note, warn
from patterngraph.sequences.database import Database
from patterngraph.sequences.overlaps import Sequences
lazy from patterngraph.hmm.checking import check
lazy from patterngraph.hmm.learning import learn
lazy from patterngraph.mining.advice import advise
lazy from patterngraph.mining.cluster import connected
lazy from patterngraph.pipeline.orders import (
    of_valid_pairs,
    of_whole_lattice,
    support_under_filters,
)


def run_job(database: Database, job: Job, with_extents: bool = True) -> Result:
    """`with_extents=False` saves time and memory where nobody will ask which sequences match."""
    if database.conventions.patterns_only and database.known_patterns is None:
        raise InputError("This dataset came from --from-closed, and has no events to mine.")
    if job.fitting:
        return _fitted(database, job, job.fitting)
    options = SearchOptions(
        kind="closed" if job.kind == "orders" else job.kind,
        weights=database.weights,
        with_extents=with_extents or job.kind == "orders" or database.labels is not None,
        limit=job.max_patterns,
        threads=job.threads,
    )
    if job.scheduler is None:
        return _mined(database, job, options)

    with connected(job.scheduler) as cluster:
        return _mined(database, job, replace(options, cluster=cluster))


def _mined(database: Database, job: Job, options: SearchOptions) -> Result:
    sequences, reach = spaced(database, job.gaps)
    filters = Filters.of(job.filters, database)
    options = replace(options, filters=filters, reach=reach)
    try:
        result = _searched(database, sequences, job, options)
    except OverBudgetError as error:
        if job.from_closed or (job.plan and error.min_support < database.total_weight):
            raise
        refusal, refused = error.refusal, error.min_support
    else:
        if not len(result.patterns):
            reason = why_empty(database, filters, result.min_support)
            warn(f"Nothing was found at support {result.min_support:,}. {reason}")
        elif not job.top and (message := too_rare(database, result.min_support)):
            note(message)
        return result
    # Out here, the memory of the search that failed is free again.

    searches = [replace(options, filters=filters.exclusions if job.kind == "orders" else filters)]
    if job.with_generators:
        searches.append(replace(options.unfiltered, kind="generators"))
    elif job.kind == "orders":
        sequences = filters.narrowed(sequences)
    raise BudgetError(f"{refusal} {advise(database, sequences, refused, searches)}")


def _searched(database: Database, sequences: Sequences, job: Job, options: SearchOptions) -> Result:
    if job.plan:
        return of_whole_lattice(database, job, job.plan, options)
    min_support = _min_support(database, sequences, job, options)
    options.filters.check_max_support(min_support)
    if job.kind == "orders":
        return of_valid_pairs(database, job, min_support, options)
    patterns = find(sequences, min_support, replace(options, top=job.top))
    if job.top and len(patterns) >= job.top and job.kind != "maximal":
        min_support = int(patterns.supports.min())
    return Result(job, database, min_support, patterns)


def _fitted(database: Database, job: Job, plan: HmmOptions) -> Result:

    assert job.support
    min_support = job.support.count(database.total_weight)
    note_support(database.total_weight, min_support, ", as the model expects it")
    learned = learn(
        database, plan, min_support / database.total_weight, job.max_patterns, job.threads
    )
    patterns, probabilities, is_maximal = check(learned, database, job.threads)
    return ModelResult(
        job, database, min_support, patterns, learned.networks, probabilities, is_maximal
    )


def _min_support(database: Database, sequences: Sequences, job: Job, options: SearchOptions) -> int:
    if job.support is not None:
        count, reason = job.support.count(database.total_weight), ""
    elif database.known_patterns is not None:
        count, reason = int(database.known_patterns.supports.min()), ", the lowest in the file"
    elif job.top:
        return 1
    elif job.filters and job.kind == "orders":
        count = support_under_filters(database, options)
        reason = ", chosen for the filters. --min-support sets another"
    else:
        # Under gaps all frequent patterns are listed, so the filters do not make a search smaller.
        kind = "frequent" if job.gaps else options.kind.replace("maximal", "closed")
        count = choose_support(sequences, replace(options, kind=kind, with_extents=False))
        reason = f", the lowest with at most {TARGET:,} {NOUNS[kind]}s"
        if job.filters:
            reason = ", chosen for the filters"
        elif count == database.total_weight:
            reason = f", as any lower gives too many {NOUNS[kind]}s" if count > 1 else ""
        reason += ". --min-support sets another"
    note_support(database.total_weight, count, reason)
    return count
