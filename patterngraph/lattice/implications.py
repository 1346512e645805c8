"""Implications G ⇒ Δ(G): whoever has the patterns G has all of Δ(G) (Casas-Garriga, section 4.2).

G is minimal if deleting any one item from any of its patterns lets in another sequence. Then its
patterns are generators and its subsets are minimal, so the sets are grown one generator at a time.
"""

from typing import NamedTuple

import numpy as np

from patterngraph.compiled import NONE, Array, inlined, kernel
from patterngraph.errors import BudgetError
from patterngraph.lattice.context import Context, Objects, shared_support
from patterngraph.lattice.pairs import intents_of
from patterngraph.lattice.subsets import supports_of
from patterngraph.mining.scheduler import SearchOptions, search_all
from patterngraph.progress import warn
from patterngraph.ragged import Ragged, row_of
from patterngraph.resources.threads import map_spans
from patterngraph.sequences.database import Database
from patterngraph.sequences.extents import intersections, of_bits
from patterngraph.sequences.overlaps import Sequences
from patterngraph.sequences.patterns import Patterns
from patterngraph.sequences.placements import Placed
from patterngraph.sequences.steps import deletions

MAX_SETS = 2_000_000
USUAL_PAIRS = 100_000  # the most that are listed unasked
MAX_WORK = 2 * 10**11  # words of extents compared in one stage
_ADVICE = "Give a higher --min-support or a lower --max-size."


class Implications(NamedTuple):
    patterns: Ragged  # sorted
    premises: Ragged  # by implication: patterns, ascending
    conclusions: Ragged
    supports: Array


class _Candidates(NamedTuple):
    patterns: Array
    deletions: Ragged  # by candidate: patterns, or -1 for the empty one


def implications(
    database: Database, closed: Ragged | None, min_support: int, max_size: int | None
) -> Implications:
    """All with up to `max_size` patterns in G that conclude more than G.

    `max_size=None` means 2, or 1 where there are too many pairs.
    `closed` is all closed sequences that have the support, where they are at hand.
    """
    if closed is None:
        closed = _mined("closed", database, min_support)
    generators = _generators(database, closed, min_support)
    shorter = deletions(generators)
    listed = Ragged.stack([generators, closed, shorter])
    order, rows = listed.ranks()
    is_empty = int(len(order) > 0 and listed.sizes[order[0]] == 0)
    patterns, rows = listed.take(order[is_empty:]), rows - is_empty
    own, closed_rows, deleted = np.split(rows, np.cumsum([generators.n_rows, closed.n_rows]))
    context = Objects(database).context(Placed.uniform(patterns))

    candidates = _Candidates(own, generators.holding(deleted))
    levels = _minimal_sets(context, candidates, min_support, max_size)
    sizes = np.repeat(np.arange(len(levels)), [len(level) for level in levels])
    premises = Ragged.sized(own[np.concatenate([level.ravel() for level in levels])], sizes)
    conclusions, supports = _closures(context, premises, closed, closed_rows)

    kinds = Ragged.stack([premises, conclusions]).distinct()[1].reshape(2, -1)
    kept = np.flatnonzero(kinds[0] != kinds[1])
    kept = kept[np.lexsort((-supports[kept], sizes[kept]))]
    return Implications(patterns, premises.take(kept), conclusions.take(kept), supports[kept])


def _mined(kind: str, database: Database, min_support: int) -> Ragged:
    options = SearchOptions(kind, weights=database.weights)
    return search_all(database.sequences, min_support, options).steps


def _generators(database: Database, closed: Ragged, min_support: int) -> Ragged:
    if database.known_patterns is None:
        return _mined("generators", database, min_support)
    # With no data, closed sequences stand in for it. A deletion that gains a sequence gains one of
    # them too, so every generator is among theirs.
    stand_ins = Sequences(Ragged.stack([closed, Ragged.of([[]])]))
    return search_all(stand_ins, 1, SearchOptions("generators")).steps


def _minimal_sets(
    context: Context, candidates: _Candidates, min_support: int, max_size: int | None
) -> list[Array]:
    """For each size from 0, the sets as rows of candidates."""
    levels = [np.empty((1, 0), np.int64)]
    while len(levels) <= (1 if max_size is None else max_size) and len(levels[-1]):
        levels.append(_extended(context, candidates, levels[-1], min_support, MAX_SETS))
    if max_size is None:
        try:
            levels.append(_extended(context, candidates, levels[-1], min_support, USUAL_PAIRS))
        except BudgetError:
            warn("Premises have one pattern, as pairs are very many. --max-size 2 asks for all.")
    return levels


def _extended(
    context: Context, candidates: _Candidates, sets: Array, min_support: int, limit: int
) -> Array:
    """The minimal, frequent sets that have one more candidate, after all of their own."""
    count, n_found = len(candidates.patterns), 0
    _require(len(sets) * count * len(context.everyone) <= MAX_WORK * limit / MAX_SETS)

    def work(start: int, stop: int, halt: Array) -> tuple[int, Array]:
        nonlocal n_found
        buffer = np.empty((count + 4096, sets.shape[1] + 1), np.int64)
        part, extent = sets[start:stop], context.everyone.copy()
        done, size = _extend(context, candidates, part, min_support, extent, buffer, halt)
        n_found += size
        _require(n_found <= limit)
        return start + done, buffer[:size].copy()

    return np.concatenate(map_spans("Finding minimal sets", len(sets), work, None))


def _closures(
    context: Context, premises: Ragged, closed: Ragged, rows: Array
) -> tuple[Ragged, Array]:
    """`rows` are those of the closed sequences in the context."""
    extents = of_bits(np.vstack([context.bits, context.everyone]))
    supports = supports_of(context, Ragged.alone(len(rows)).holding(rows))
    patterns = Patterns(closed, supports, extents.take(rows), np.arange(64 * len(context.everyone)))
    theirs = intersections(extents, premises.ended(len(context.bits)))
    intents = intents_of("Finding what they imply", patterns, theirs)
    return intents.holding(rows[intents.values]).sorted(), supports_of(context, premises)


def _require(is_within_budget: bool) -> None:
    if not is_within_budget:
        raise BudgetError(f"There are too many sets of patterns to try. {_ADVICE}")


@kernel
def _extend(
    context: Context,
    candidates: _Candidates,
    sets: Array,
    min_support: int,
    extent: Array,
    buffer: Array,
    halt: Array,
) -> tuple[int, int]:
    """Returns how many sets it dealt with before the buffer filled up, and how many it found."""
    size, width = 0, sets.shape[1]
    for row in range(len(sets)):
        if halt[0] or size + len(candidates.patterns) > len(buffer):
            return row, size
        for word in range(len(extent)):
            extent[word] = context.everyone[word]
            for member in sets[row]:
                extent[word] &= context.bits[candidates.patterns[member], word]
        for other in range(sets[row, width - 1] + 1 if width else 0, len(candidates.patterns)):
            theirs = context.bits[candidates.patterns[other]]
            if shared_support(context, extent, theirs) >= min_support:
                for column in range(width + 1):
                    buffer[size, column] = sets[row, column] if column < width else other
                size += _is_minimal(context, candidates, buffer[size])
    return len(sets), size


@inlined
def _is_minimal(context: Context, candidates: _Candidates, members: Array) -> bool:
    for member in members:
        for shorter in row_of(candidates.deletions, member):
            gained, word = NONE, 0
            while gained == NONE and word < len(context.everyone):
                gained = context.bits[shorter, word] if shorter >= 0 else context.everyone[word]
                for other in members:
                    theirs = context.bits[candidates.patterns[other], word]
                    gained &= ~theirs if other == member else theirs
                word += 1
            if gained == NONE:
                return False
    return True
