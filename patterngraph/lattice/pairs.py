"""Valid pairs and their immediate predecessors (Casas-Garriga, 2005, section 4).

A valid pair has the extent of a closed sequence. Its intent is the maximal patterns common to
that extent, all of which are closed. Its predecessors are the pairs with strictly larger extents,
which are the extents of the other common patterns, and the immediate ones are the minimal ones.
Both follow from the closed sequences and their extents: the data is not read again.
"""

from collections.abc import Callable

import numpy as np

from patterngraph.compiled import NONE, Array, bit, inlined, kernel, pack, sort, unpack
from patterngraph.lattice.common_patterns import Batch, Family, find_common
from patterngraph.lattice.concepts import Lattice, includes_any, is_within_any
from patterngraph.lattice.prefilter import Prefilter
from patterngraph.mining.budget import OverBudgetError
from patterngraph.progress import gigabytes
from patterngraph.ragged import Ragged
from patterngraph.resources.memory import memory_for_results
from patterngraph.resources.threads import map_spans, per_thread
from patterngraph.sequences.extents import among_firsts, members
from patterngraph.sequences.patterns import Patterns
from patterngraph.sequences.subpatterns import find_subpatterns, forest

SAMPLED_FROM = 50_000  # concepts
BYTES_PER_LINK = 70  # at the peak, for each pattern and predecessor of a concept

_Rows = tuple[Ragged, Ragged]  # by concept: its intent, and a pattern of each immediate predecessor
_Work = Callable[[int, int, Array], tuple[int, _Rows]]


def valid_pairs(patterns: Patterns, threads: int | None = None) -> Lattice:
    # Concepts are worked on in the order of their first patterns, where neighbours have the most
    # in common, and only then put in order of support.
    witnesses, concept_of = patterns.extents.distinct()
    family = _family(patterns, concept_of, threads)
    batch = per_thread(lambda: Batch.sized(len(patterns), len(patterns.merged_into)))
    buffers = per_thread(lambda: np.empty((2, len(patterns) + (1 << 18)), np.int32))

    def work(start: int, stop: int, halt: Array) -> tuple[int, _Rows]:
        intents, covers = (Ragged(row, np.zeros(stop - start + 1, np.int64)) for row in buffers())
        done = _describe(family, batch(), start, stop, (intents, covers), halt)
        return start + done, (intents.head(done), covers.head(done))

    _require_memory(patterns, len(witnesses), work)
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


def _require_memory(patterns: Patterns, n_concepts: int, work: _Work) -> None:
    """Estimate the size of a large lattice and its partial orders by a few of its concepts."""
    if n_concepts < SAMPLED_FROM:
        return
    halt, n_done, size = np.zeros(1, np.uint8), 0, 0
    for start in range(0, n_concepts - 8, n_concepts // 64):
        reached, (intents, covers) = work(start, start + 8, halt)
        n_done += reached - start
        size += len(intents.values) + len(covers.values)
    if BYTES_PER_LINK * size * n_concepts / n_done > memory_for_results():
        at_hand = gigabytes(memory_for_results())
        excess = f"the partial orders need more than the {at_hand} of memory at hand"
        raise OverBudgetError(int(patterns.supports.min()), excess, patterns.supports)


def _family(patterns: Patterns, concept_of: Array, threads: int | None) -> Family:
    subpatterns = find_subpatterns(patterns.steps, threads)
    branches, roots = forest(subpatterns, patterns.supports)
    last_sequence = int(patterns.merged_into.max(initial=0))
    return Family(
        steps=patterns.steps,
        supports=patterns.supports,
        extents=patterns.extents,
        subpatterns=subpatterns,
        branches=branches,
        prefilter=Prefilter.of(patterns.extents, branches.values, last_sequence),
        roots=_roots_by_sequence(patterns, roots),
        concept_of=concept_of,
        own=Ragged.grouped(concept_of, np.arange(len(patterns), dtype=np.int32), 0),
    )


def _roots_by_sequence(patterns: Patterns, roots: Array) -> Ragged:
    """A root can only be common to an extent if the first sequence of that extent contains it."""
    sequences = members(among_firsts(patterns.extents.take(roots), patterns.extents))
    return Ragged.grouped(sequences.values, roots[sequences.owners], len(patterns.merged_into))


@kernel
def _describe(family: Family, batch: Batch, start: int, stop: int, rows: _Rows, halt: Array) -> int:
    """Fill `rows` while they are sure to hold another concept. Returns the number written."""
    (intents, covers), candidates, done = rows, batch.candidates, 0
    for first in range(start, stop, 64):
        found = batch.found[: find_common(family, batch, first, min(first + 64, stop))]
        for concept in range(first, min(first + 64, stop)):
            used = max(intents.starts[done], covers.starts[done])
            if halt[0] or used + len(family.supports) > len(intents.values):
                break
            count = 0
            for pattern in found:
                candidates[count] = pack(family.supports[pattern], pattern)
                count += batch.marks[pattern].common & bit(concept - first) != NONE
            sort(candidates[:count])
            _select(family, candidates[:count], rows, done, halt)
            done += 1
        for pattern in found:
            batch.marks[pattern].common = NONE
        if start + done < min(first + 64, stop):
            break
    return done


@inlined
def _select(family: Family, candidates: Array, rows: _Rows, row: int, halt: Array) -> None:
    """Keep the maximal patterns, and one pattern for each minimal extent above the concept's.

    Candidates come by rising support, so whatever can rule one out has been seen before it.
    """
    intents, covers = rows
    intent, cover = intents.values[intents.starts[row] :], covers.values[covers.starts[row] :]
    n_own = n_intent = n_covers = 0
    for key in candidates:
        pattern = unpack(key)[1]
        if n_own == 0 or family.concept_of[pattern] == family.concept_of[intent[0]]:
            intent[n_intent] = pattern
            n_own = n_intent = n_intent + 1
        elif not halt[0] and not is_within_any(family.steps, pattern, intent[n_own:n_intent]):
            if not is_within_any(family.steps, pattern, intent[:n_own]):
                intent[n_intent] = pattern
                n_intent += 1
            if not includes_any(family.extents, pattern, cover[:n_covers]):
                cover[n_covers] = pattern
                n_covers += 1
    intents.starts[row + 1] = intents.starts[row] + n_intent
    covers.starts[row + 1] = covers.starts[row] + n_covers
