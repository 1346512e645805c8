"""From two logs to their changes. Everything is counted in both."""

import numpy as np

from patterngraph.analysis.changes.pooling import pooled
from patterngraph.analysis.changes.results import Comparison
from patterngraph.analysis.changes.shares import activity_supports, changed_shares
from patterngraph.analysis.changes.times import changed_delays
from patterngraph.errors import InputError
from patterngraph.progress import counted, note, stage
from patterngraph.sequences.database import Database


def compare(before: Database, after: Database) -> Comparison:
    if before.conventions.patterns_only or after.conventions.patterns_only:
        raise InputError("What came from --from-closed has no cases to compare.")
    with stage("Comparing"):
        pool, changes = pooled(before, after), []
        tested = pool.totals(pool.is_tested)
        if all(tested) and pool.database.names:
            changes = [*changed_shares(pool), *changed_delays(pool)]
    if n_open := sum(pool.totals(pool.is_open)):
        cases = counted(n_open, "case")
        note(f"{cases} may not have ended. No change is reported that only they account for.")
    if pool.database.times is None and (before.times is not None or after.times is not None):
        note("Only one has times, or their kinds differ, so delays are not compared.")

    was, now = activity_supports(pool)
    reported = {change.events[0][0] for change in changes if change.kind == "activity"}
    new = np.flatnonzero((was == 0) & (now > 0))
    names = pool.database.names
    rare = {
        names[code]: int(now[code]) for code in new[np.argsort(-now[new], stable=True)].tolist()
    }
    n_tested, totals = tested[1], pool.totals()
    return Comparison(
        changes=sorted(changes, key=lambda change: (-round(change.size, 9), change.p_value)),
        totals=totals,
        n_added=n_tested if n_tested < totals[1] else 0,
        rare={name: count for name, count in rare.items() if name not in reported},
        is_seconds=bool(before.time_unit),
        is_same=not all(tested),
    )
