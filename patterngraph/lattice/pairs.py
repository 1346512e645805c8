"""Valid pairs and their immediate predecessors (Casas-Garriga, 2005, section 4).

A valid pair has the extent of a closed sequence. Its intent is the maximal patterns common to
that extent, all of which are closed. Its predecessors are the pairs with strictly larger extents,
which are the extents of the other common patterns, and the immediate ones are the minimal ones.
Both follow from the closed sequences and their extents: the data is not read again.
"""

from collections.abc import Callable

import numpy as np

from patterngraph.compiled import NONE, Array, bit, inlined, kernel, signed, sort
from patterngraph.lattice.common import Batch, Family, find_common
from patterngraph.lattice.concepts import Lattice
from patterngraph.lattice.prefilter import Panel
from patterngraph.mining.budget import OverBudgetError
from patterngraph.progress import gigabytes
from patterngraph.ragged import Ragged, row_of
from patterngraph.resources.memory import memory_room
from patterngraph.resources.threads import map_spans, per_thread
from patterngraph.sequences.extents import among_firsts, is_subset, members
from patterngraph.sequences.patterns import Patterns
from patterngraph.sequences.steps import contains
from patterngraph.sequences.subpatterns import find_subpatterns, forest

SAMPLED_FROM = 50_000  # concepts
BYTES_PER_LINK = 70  # at the peak, for each pattern and predecessor of a concept

_Work = Callable[[int, int, Array], tuple[int, tuple[Ragged, Ragged]]]


def valid_pairs(patterns: Patterns, threads: int | None = None) -> Lattice:
    # Concepts are worked on in the order of their first patterns, where neighbours have the most
    # in common, and only then put in order of support.
    witnesses, concept_of = patterns.extents.distinct()
    family = _family(patterns, concept_of, threads)
    n_patterns = len(patterns)
    memory = per_thread(
        lambda: (
            Batch.sized(n_patterns, len(patterns.merged_into)),
            np.empty(n_patterns + 1, np.uint64),
            np.empty((2, n_patterns + (1 << 18)), np.int32),
        )
    )

    def work(start: int, stop: int, halt: Array) -> tuple[int, tuple[Ragged, Ragged]]:
        batch, candidates, room = memory()
        intents, covers = (Ragged(row, np.zeros(stop - start + 1, np.int64)) for row in room)
        done = _describe(family, batch, start, stop, candidates, intents, covers, halt)
        return start + done, (intents.head(done), covers.head(done))

    _require_room(patterns, len(witnesses), work)
    parts = map_spans("Grouping into valid pairs", len(witnesses), work, threads)
    intents, covers = (Ragged.stack(column) for column in zip(*parts, strict=True))
    order = np.argsort(-patterns.supports[witnesses], kind="stable")
    rank = np.empty(len(order), np.int32)
    rank[order] = np.arange(len(order))
    return Lattice(
        supports=patterns.supports[witnesses[order]],
        intents=intents.take(order).sorted(),
        predecessors=covers.holding(rank[concept_of[covers.values]]).take(order).sorted(),
        witnesses=witnesses[order],
        is_valid=np.ones(len(order), bool),
    )


def _require_room(patterns: Patterns, n_concepts: int, work: _Work) -> None:
    """Judge the size of a large lattice and its partial orders by a few of its concepts."""
    if n_concepts < SAMPLED_FROM:
        return
    halt, n_done, size = np.zeros(1, np.uint8), 0, 0
    for start in range(0, n_concepts - 8, n_concepts // 64):
        reached, (intents, covers) = work(start, start + 8, halt)
        n_done += reached - start
        size += len(intents.values) + len(covers.values)
    if BYTES_PER_LINK * size * n_concepts / n_done > memory_room():
        excess = (
            f"the partial orders need more than the {gigabytes(memory_room())} of memory at hand"
        )
        raise OverBudgetError(int(patterns.supports.min()), excess, patterns.supports)


def _family(patterns: Patterns, concept_of: Array, threads: int | None) -> Family:
    subpatterns = find_subpatterns(patterns.steps, threads)
    branches, roots = forest(subpatterns, patterns.supports)
    return Family(
        steps=patterns.steps,
        supports=patterns.supports,
        extents=patterns.extents,
        subpatterns=subpatterns,
        branches=branches,
        panel=Panel.of(patterns.extents, branches.values, int(patterns.merged_into.max(initial=0))),
        roots=_roots_by_sequence(patterns, roots),
        concept_of=concept_of,
        own=Ragged.grouped(concept_of, np.arange(len(patterns), dtype=np.int32), 0),
    )


def _roots_by_sequence(patterns: Patterns, roots: Array) -> Ragged:
    """A root can only be common to an extent if the first sequence of that extent contains it."""
    holders = members(among_firsts(patterns.extents.take(roots), patterns.extents))
    return Ragged.grouped(holders.values, roots[holders.owners], len(patterns.merged_into))


@kernel
def _describe(
    family: Family,
    batch: Batch,
    start: int,
    stop: int,
    candidates: Array,
    intents: Ragged,
    covers: Ragged,
    halt: Array,
) -> int:
    """Write each concept's intent, and a pattern of each of its immediate predecessors.

    Stops early when the room may not hold another concept. Returns the number written.
    """
    done = 0
    for first in range(start, stop, 64):
        found = batch.found[: find_common(family, batch, first, min(first + 64, stop))]
        for concept in range(first, min(first + 64, stop)):
            used = max(intents.starts[done], covers.starts[done])
            if halt[0] or used + len(family.supports) > len(intents.values):
                break
            count = 0
            for pattern in found:
                candidates[count] = family.supports[pattern] << 32 | pattern
                count += batch.marks[pattern].common & bit(concept - first) != NONE
            sort(candidates[:count])
            _select(family, candidates[:count], intents, covers, done, halt)
            done += 1
        for pattern in found:
            batch.marks[pattern].common = NONE
        if start + done < min(first + 64, stop):
            break
    return done


@inlined
def _select(
    family: Family, candidates: Array, intents: Ragged, covers: Ragged, row: int, halt: Array
) -> None:
    """Keep the maximal patterns, and one pattern for each minimal extent above the concept's.

    Candidates come by rising support, so whatever can rule one out has been seen before it.
    """
    intent, cover = intents.values[intents.starts[row] :], covers.values[covers.starts[row] :]
    n_own = n_intent = n_covers = 0
    for key in candidates:
        pattern = signed(key) & 0xFFFFFFFF
        if n_own == 0 or family.concept_of[pattern] == family.concept_of[intent[0]]:
            intent[n_intent] = pattern
            n_own = n_intent = n_intent + 1
        elif not halt[0] and not _within_any(family, pattern, intent[n_own:n_intent]):
            if not _within_any(family, pattern, intent[:n_own]):
                intent[n_intent] = pattern
                n_intent += 1
            if not _above_any(family, pattern, cover[:n_covers]):
                cover[n_covers] = pattern
                n_covers += 1
    intents.starts[row + 1] = intents.starts[row] + n_intent
    covers.starts[row + 1] = covers.starts[row] + n_covers


@inlined
def _within_any(family: Family, pattern: int, others: Array) -> bool:
    steps = row_of(family.steps, pattern)
    for other in others:
        larger = row_of(family.steps, other)
        if len(larger) > len(steps) and contains(larger, steps):
            return True
    return False


@inlined
def _above_any(family: Family, pattern: int, others: Array) -> bool:
    extent = row_of(family.extents, pattern)
    for other in others:  # noqa: SIM110 - Numba has no generators
        if is_subset(row_of(family.extents, other), extent):
            return True
    return False
