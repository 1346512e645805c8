"""The patterns of one kind in a database, under filters and gaps: all of them, or the top k."""

from dataclasses import replace
from functools import partial

import numpy as np

from patterngraph.mining.filters import kth_highest
from patterngraph.mining.scheduler import SearchOptions, search_all
from patterngraph.mining.support import descend
from patterngraph.progress import counted, warn
from patterngraph.sequences.database import Database
from patterngraph.sequences.maximal import maximal_indices
from patterngraph.sequences.overlaps import Sequences
from patterngraph.sequences.patterns import Patterns

TOP_STEP = 3 / 4  # by which the support falls until there are k patterns


def find(sequences: Sequences, min_support: int, options: SearchOptions) -> Patterns:
    """With `options.top`, `min_support` is only a lower bound."""
    if options.top is None:
        return _find_all(sequences, min_support, options)
    if options.kind == "maximal":  # which patterns are maximal depends on the support
        found = _find_all(sequences, min_support, replace(options, top=None))
    else:
        mine = partial(_find_all, sequences, options=options)
        for _, found in descend(mine, options.total_weight(sequences), min_support, TOP_STEP):
            if len(found) >= options.top:
                break
    return found.take(np.flatnonzero(found.supports >= kth_highest(found.supports, options.top)))


def closed_sequences(database: Database, min_support: int, options: SearchOptions) -> Patterns:
    """Mined, or picked from another miner's results where those are all that there is."""
    if database.known_patterns is None:
        return find(database.sequences, min_support, options)
    listed = database.known_patterns
    closed = listed.take(
        maximal_indices(listed.steps, listed.extents.distinct()[1], options.threads)
    )
    if left_out := len(listed) - len(closed):
        warn(f"Left out {counted(left_out, 'pattern')} that a larger one equals in its sequences.")
    return closed.take(np.flatnonzero(closed.supports >= min_support))


def _find_all(sequences: Sequences, min_support: int, options: SearchOptions) -> Patterns:
    if options.reach is None or options.kind == "frequent":
        return search_all(sequences, min_support, options)
    # Under gaps, `a c` can be closed to each single insertion and still lie within `a x y c`. So
    # nothing can be pruned, and all frequent patterns are compared.
    everything = replace(options.unfiltered, kind="frequent", top=None)
    found = search_all(sequences, min_support, everything)
    groups = found.supports if options.kind == "closed" else np.zeros_like(found.supports)
    found = found.take(maximal_indices(found.steps, groups, options.threads))
    return options.filters.select(found)
