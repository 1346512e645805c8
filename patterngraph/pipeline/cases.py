"""Choosing the cases that a listing shows."""

from dataclasses import replace

import numpy as np

from patterngraph.errors import InputError
from patterngraph.options.shaping import CaseOptions, ShapingOptions
from patterngraph.orders.embedding import Embedder
from patterngraph.pipeline.shaping import require_activity, require_known, shape_new
from patterngraph.sequences.database import Database
from patterngraph.sequences.predicates import Predicate
from patterngraph.sequences.shaping import delays, with_cases


def select_cases(
    database: Database, options: CaseOptions, shaping: ShapingOptions, ids: set[str] | None = None
) -> Database:
    """The delay is measured before shaping, and the pattern is looked for after it."""
    if database.conventions.patterns_only:
        raise InputError("What came from --from-closed has no cases to list.")
    require_known(database, shaping)
    for item in (item for itemset in options.contains or () for item in itemset):
        require_activity(database, item, "--contains")
    database = shape_new(replace(with_delay(database, options), case_ids=database.cases), shaping)
    wanted = np.ones(len(database), bool)
    if ids is not None:
        wanted &= np.fromiter(map(ids.__contains__, database.cases), bool)
    if options.contains:
        having = Embedder(database).satisfying([Predicate(options.contains)])
        wanted &= np.isin(np.arange(len(database)), having)
    return with_cases(database, wanted)


def with_delay(database: Database, options: CaseOptions) -> Database:
    if not options.between:
        return database
    for activity in options.between:
        require_activity(database, activity, "--between")
    return database.with_column("delay", delays(database, *options.between))
