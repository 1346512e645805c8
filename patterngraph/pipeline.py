"""The main job: sequences, closed sequences, valid pairs, partial orders."""

from patterngraph.job import Job
from patterngraph.lattice.pairs import valid_pairs
from patterngraph.mining.choose import TARGET, choose_support
from patterngraph.mining.closed import mine_closed
from patterngraph.orders.build import build_orders
from patterngraph.progress import note
from patterngraph.result import OrdersResult, Result
from patterngraph.sequences.database import Database


def run_job(database: Database, job: Job, with_extents: bool = True) -> Result:
    """`with_extents=False` saves time and memory where nobody will ask which sequences match."""
    min_support = _min_support(database, job)
    patterns = mine_closed(
        database.steps,
        min_support,
        with_extents=with_extents or job.kind == "orders",
        limit=job.max_patterns,
        threads=job.threads,
    )
    if job.kind == "closed":
        return Result(job, database, min_support, patterns)
    lattice = valid_pairs(patterns, job.threads)
    orders = build_orders(patterns.steps, lattice.intents, job.threads)
    return OrdersResult(job, database, min_support, patterns, lattice, orders)


def _min_support(database: Database, job: Job) -> int:
    if job.support is not None:
        count, reason = job.support.count(len(database)), ""
    else:
        count = choose_support(database.steps, threads=job.threads)
        reason = f", the lowest with at most {TARGET:,} closed sequences"
        if count == len(database):
            reason = ", as any lower gives too many closed sequences" if count > 1 else ""
        reason += ". --min-support sets another"
    share = f"{100 * count / len(database):.3g}%"
    note(f"Minimum support: {count:,} of {len(database):,} sequences ({share}){reason}.")
    return count
