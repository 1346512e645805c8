"""The main job: sequences, patterns, valid pairs, partial orders."""

from dataclasses import replace

from patterngraph.errors import BudgetError, InputError
from patterngraph.mining.budget import OverBudgetError
from patterngraph.mining.emptiness import why_empty
from patterngraph.mining.filters import Filters
from patterngraph.mining.finding import find
from patterngraph.mining.gaps import spaced
from patterngraph.mining.scheduler import SearchOptions
from patterngraph.mining.support import TARGET, choose_support
from patterngraph.options.hmm import HmmOptions
from patterngraph.options.job import Job
from patterngraph.options.kinds import NOUNS
from patterngraph.options.support import note_support
from patterngraph.pipeline.result import ModelResult, Result
from patterngraph.progress import warn
from patterngraph.ragged import Ragged
from patterngraph.sequences.database import Database


def run_job(database: Database, job: Job, with_extents: bool = True) -> Result:
    """`with_extents=False` saves time and memory where nobody will ask which sequences match."""
    if database.conventions.patterns_only and database.known_patterns is None:
        raise InputError("This dataset came from --from-closed, and has no events to mine.")
    if job.fitting:
        return _fitted(database, job, job.fitting)
    request = SearchOptions(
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


def _mined(database: Database, job: Job, request: SearchOptions) -> Result:
    sequences, reach = spaced(database, job.gaps)
    sieve, request = Filters.of(job.filters, database), replace(request, reach=reach)
    try:
        result = _searched(database, sequences, job, request, sieve)
    except OverBudgetError as error:
        if job.from_closed or (job.plan and error.min_support < len(database)):
            raise
        refusal, refused = error.refusal, error.min_support
    else:
        if not len(result.patterns):
            reason = why_empty(database, sieve, result.min_support)
            warn(f"Nothing was found at support {result.min_support:,}. {reason}")
        return result
    # Out here, the memory of the search that failed is free again.
    from patterngraph.mining.advice import advise

    searches = [replace(request, sieve=sieve.exclusions if job.kind == "orders" else sieve)]
    if job.with_generators:
        searches.append(replace(request, kind="generators"))
    elif job.kind == "orders":
        sequences = sieve.narrowed(sequences)
    raise BudgetError(f"{refusal} {advise(database, sequences, refused, searches)}")


def _searched(
    database: Database, sequences: Ragged, job: Job, request: SearchOptions, sieve: Filters
) -> Result:
    if job.plan:
        from patterngraph.pipeline.orders import of_whole_lattice

        return of_whole_lattice(database, job, job.plan, request, sieve)
    floor = _min_support(database, sequences, job, request, sieve)
    sieve.require_room(floor)
    if job.kind == "orders":
        from patterngraph.pipeline.orders import of_valid_pairs

        return of_valid_pairs(database, job, floor, request, sieve)
    patterns = find(sequences, floor, replace(request, sieve=sieve, top=job.top))
    is_raised = job.top and len(patterns) >= job.top and job.kind != "maximal"
    return Result(job, database, int(patterns.supports.min()) if is_raised else floor, patterns)


def _fitted(database: Database, job: Job, plan: HmmOptions) -> Result:
    from patterngraph.hmm.checking import check
    from patterngraph.hmm.learning import learn

    assert job.support
    note_support(
        len(database), floor := job.support.count(len(database)), ", as the model expects it"
    )
    learned = learn(database, plan, floor / len(database), job.max_patterns, job.threads)
    patterns, probabilities, is_maximal = check(learned, database, job.threads)
    return ModelResult(job, database, floor, patterns, learned.networks, probabilities, is_maximal)


def _min_support(
    database: Database, sequences: Ragged, job: Job, request: SearchOptions, sieve: Filters
) -> int:
    if job.support is not None:
        count, reason = job.support.count(len(database)), ""
    elif database.known_patterns is not None:
        count, reason = int(database.known_patterns.supports.min()), ", the lowest in the file"
    elif job.top:
        return 1
    elif job.filters and job.kind == "orders":
        from patterngraph.pipeline.orders import support_under_filters

        count = support_under_filters(database, request, sieve)
        reason = ", chosen for the filters. --min-support sets another"
    else:
        # Under gaps all frequent patterns are listed, so the filters do not make a search smaller.
        kind = "frequent" if job.gaps else request.kind.replace("maximal", "closed")
        counting = replace(request, kind=kind, sieve=sieve, with_extents=False)
        count = choose_support(sequences, counting)
        reason = f", the lowest with at most {TARGET:,} {NOUNS[kind]}s"
        if job.filters:
            reason = ", chosen for the filters"
        elif count == len(database):
            reason = f", as any lower gives too many {NOUNS[kind]}s" if count > 1 else ""
        reason += ". --min-support sets another"
    note_support(len(database), count, reason)
    return count
