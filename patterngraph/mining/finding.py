"""The patterns of one kind in a database, under filters and gaps: all of them, or the top k."""

from collections.abc import Callable
from dataclasses import replace

import numpy as np

from patterngraph.compiled import Array
from patterngraph.mining.filters import Filters
from patterngraph.mining.scheduler import SearchOptions, search_all
from patterngraph.progress import counted, warn
from patterngraph.ragged import Ragged
from patterngraph.sequences.database import Database
from patterngraph.sequences.maximal import largest
from patterngraph.sequences.patterns import Patterns


def find(sequences: Ragged, min_support: int, request: SearchOptions) -> Patterns:
    """With `request.top`, the support is only a floor."""
    if request.top is None:
        return _find_all(sequences, min_support, request)
    if request.kind == "maximal":  # which patterns are depends on the floor
        found = _find_all(sequences, min_support, replace(request, top=None))
    else:
        found = descend(
            lambda support: _find_all(sequences, support, request),
            lambda found: len(found) >= (request.top or 0),
            sequences.n_rows,
            min_support,
        )
    return found.take(most_frequent(found.supports, request.top))


def closed_sequences(database: Database, min_support: int, request: SearchOptions) -> Patterns:
    """Mined, or picked from another miner's results where those are all that there is."""
    if database.known_patterns is None:
        return find(database.steps, min_support, request)
    listed = database.known_patterns
    closed = listed.take(largest(listed.steps, listed.extents.distinct()[1], request.threads))
    if left_out := len(listed) - len(closed):
        warn(f"Left out {counted(left_out, 'pattern')} that a larger one equals in its sequences.")
    return closed.take(np.flatnonzero(closed.supports >= min_support))


def descend(
    mine: Callable[[int], Patterns], is_enough: Callable[[Patterns], bool], high: int, low: int
) -> Patterns:
    """Lower the support by steps. A search from the floor could get lost among rare patterns."""
    while not is_enough(found := mine(high)) and high > low:
        high = max(low, high * 3 // 4)
    return found


def most_frequent(supports: Array, count: int) -> Array:
    """The places of the `count` highest supports, and of any that tie with the last."""
    return np.flatnonzero(supports >= (np.sort(supports)[-count] if len(supports) > count else 0))


def _find_all(sequences: Ragged, min_support: int, request: SearchOptions) -> Patterns:
    if request.reach is None or request.kind == "frequent":
        return search_all(sequences, min_support, request)
    # Under gaps, `a c` can be closed to each single insertion and still lie within `a x y c`. So
    # nothing can be pruned, and all frequent patterns are compared.
    everything = replace(request, kind="frequent", sieve=Filters(), top=None)
    found = search_all(sequences, min_support, everything)
    groups = found.supports * (request.kind == "closed")
    found = found.take(largest(found.steps, groups, request.threads))
    return found.take(np.flatnonzero(request.sieve.passes(found.steps, found.supports)))
