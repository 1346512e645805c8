"""Valid pairs and their immediate predecessors (Casas-Garriga, 2005, section 4).

A valid pair has the extent of a closed sequence. Its intent is the maximal patterns common to
that extent, all of which are closed. Its predecessors are the pairs with strictly larger extents,
which are the extents of the other common patterns, and the immediate ones are the minimal ones.
Both follow from the closed sequences and their extents: the data is not read again.
"""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from patterngraph.compiled import NONE, Array, bit, inlined, kernel, pack, sort, unpack, unsigned
from patterngraph.lattice.antichain import Antichain, add, find_container
from patterngraph.lattice.common_patterns import Batch, Family, find_common
from patterngraph.lattice.concepts import Lattice, includes_any
from patterngraph.lattice.diffsets import plant
from patterngraph.mining.budget import OverBudgetError
from patterngraph.progress import gigabytes
from patterngraph.ragged import Ragged, prefetch_rows
from patterngraph.resources.memory import memory_for_results
from patterngraph.resources.threads import Threads, Work, per_thread
from patterngraph.sequences.extents import among_firsts, members
from patterngraph.sequences.patterns import Patterns

SAMPLED_FROM = 50_000  # concepts
BYTES_PER_LINK = 70  # at the peak, for each pattern and predecessor of a concept
_CANDIDATE = np.dtype([("pattern", np.int64), ("common", np.uint64)])

_Rows = tuple[Ragged, Ragged]  # by concept: its intent, and its immediate predecessors


class _Scratch(NamedTuple):
    batch: Batch
    antichain: Antichain
    keys: Array  # the patterns of a batch, as pack(support, index)
    ranked: Array  # the same by rising support, each with the concepts that it is a candidate for
    candidates: Array  # those of one concept
    rows: Array  # the values of both `_Rows`

    @staticmethod
    def sized(patterns: Patterns) -> _Scratch:
        size = len(patterns) + 1
        return _Scratch(
            batch=Batch.sized(len(patterns), len(patterns.merged_into)),
            antichain=Antichain.sized(size),
            keys=np.empty(size, np.int64),
            ranked=np.empty(size, _CANDIDATE),
            candidates=np.empty(size, np.int64),
            rows=np.empty((2, size + (1 << 18)), np.int32),
        )


def valid_pairs(patterns: Patterns, workers: Threads) -> Lattice:
    # Concepts are worked on in the order of their first patterns, where neighbours have the most
    # in common, and only then put in order of support.
    witnesses, concept_of = patterns.extents.distinct()
    order = np.argsort(-patterns.supports[witnesses], kind="stable")
    rank = np.empty(len(order), np.int32)
    rank[order] = np.arange(len(order))
    own = Ragged.grouped(concept_of, np.arange(len(patterns), dtype=np.int32), 0)
    inputs = patterns, witnesses, own, rank[concept_of], memory_for_results()
    parts = workers.spread("Grouping into valid pairs", len(witnesses), _describer, *inputs)
    intents, covers = (Ragged.stack(column).take(order) for column in zip(*parts, strict=True))
    return Lattice(
        supports=patterns.supports[witnesses[order]],
        intents=intents,
        predecessors=covers,
        witnesses=witnesses[order],
        is_valid=np.ones(len(order), bool),
    )


def intents_of(title: str, patterns: Patterns, extents: Ragged) -> Ragged:
    """For any extents, the maximal ones among the closed sequences that are common to each."""
    if not len(patterns):
        return Ragged.sized(np.empty(0, np.int32), np.zeros(extents.n_rows, np.int64))
    firsts, groups = extents.distinct()
    extended = replace(patterns, extents=Ragged.stack([patterns.extents, extents.take(firsts)]))
    unknown = Ragged.sized(np.empty(0, np.int32), np.zeros(len(firsts), np.int64))
    witnesses, ranks = len(patterns) + np.arange(len(firsts)), np.zeros(len(patterns), np.int32)
    inputs = extended, witnesses, unknown, ranks, memory_for_results()
    parts = Threads().spread(title, len(firsts), _describer, *inputs)
    return Ragged.stack([intents for intents, _ in parts]).take(groups)


def _describer(
    threads: int | None,
    patterns: Patterns,
    witnesses: Array,
    own: Ragged,
    rank_of: Array,
    memory: int,
) -> Work[_Rows]:
    forest, nodes = plant(patterns, threads)
    family = Family(
        steps=patterns.steps,
        supports=patterns.supports,
        extents=patterns.extents,
        forest=forest,
        roots=_roots_by_sequence(patterns, forest.patterns[: forest.first_branch[0]]),
        witnesses=witnesses,
        own=own.holding(nodes[own.values]),
        rank_of=rank_of,
    )
    own_scratch = per_thread(lambda: _Scratch.sized(patterns))

    def work(start: int, stop: int, halt: Array) -> tuple[int, _Rows]:
        scratch = own_scratch()
        intents, covers = (
            Ragged(row, np.zeros(stop - start + 1, np.int64)) for row in scratch.rows
        )
        done = _describe(family, scratch, start, stop, (intents, covers), halt)
        return start + done, (intents.head(done), covers.head(done))

    _require_memory(patterns, len(witnesses), work, memory)
    return work


def _require_memory(patterns: Patterns, n_concepts: int, work: Work[_Rows], memory: int) -> None:
    """Estimate the size of a large lattice and its partial orders by a few of its concepts."""
    if n_concepts < SAMPLED_FROM:
        return
    halt, n_done, size = np.zeros(1, np.uint8), 0, 0
    for start in range(0, n_concepts - 8, n_concepts // 64):
        reached, (intents, covers) = work(start, start + 8, halt)
        n_done += reached - start
        size += len(intents.values) + len(covers.values)
    if BYTES_PER_LINK * size * n_concepts / n_done > memory:
        excess = f"the partial orders need more than the {gigabytes(memory)} of memory at hand"
        raise OverBudgetError(int(patterns.supports.min()), excess, patterns.supports)


def _roots_by_sequence(patterns: Patterns, roots: Array) -> Ragged:
    """A root can only be common to an extent if the first sequence of that extent contains it."""
    sequences = members(among_firsts(patterns.extents.take(roots), patterns.extents))
    return Ragged.grouped(sequences.values, sequences.owners, len(patterns.merged_into))


@kernel
def _describe(
    family: Family, scratch: _Scratch, start: int, stop: int, rows: _Rows, halt: Array
) -> int:
    """Fill `rows` while they are sure to hold another concept. Returns the number written."""
    (intents, covers), done = rows, 0
    for first in range(start, stop, 64):
        n_found = find_common(family, scratch.batch, first, min(first + 64, stop))
        _rank(family, scratch, n_found)
        for number in range(min(64, stop - first)):
            used = max(intents.starts[done], covers.starts[done])
            if halt[0] or used + n_found > len(intents.values):
                return done
            count = 0
            for index in range(n_found):
                scratch.candidates[unsigned(count)] = scratch.ranked[index].pattern
                count += scratch.ranked[index].common & bit(number) != NONE
            _select(family, scratch.candidates[:count], scratch.antichain, rows, done, halt)
            done += 1
    return done


@inlined
def _rank(family: Family, scratch: _Scratch, n_found: int) -> None:
    patterns, keys = scratch.batch.nodes[:n_found], scratch.keys[:n_found]
    for index in range(n_found):
        patterns[index] = family.forest.patterns[patterns[index]]
        keys[index] = pack(family.supports[patterns[index]], index)
    prefetch_rows(family.steps, patterns)
    prefetch_rows(family.extents, patterns)
    sort(keys)
    for index in range(n_found):
        scratch.ranked[index].pattern = patterns[unpack(keys[index])[1]]
        scratch.ranked[index].common = scratch.batch.common[unpack(keys[index])[1]]


@inlined
def _select(
    family: Family, candidates: Array, antichain: Antichain, rows: _Rows, row: int, halt: Array
) -> None:
    """Keep the maximal patterns, and the minimal extents above the concept's.

    Candidates come by rising support, so whatever can rule one out has been seen before it. The
    first are the concept's own.
    """
    intents, covers = rows
    intent, cover = intents.values[intents.starts[row] :], covers.values[covers.starts[row] :]
    n_own = n_words = n_covers = 0
    for pattern in candidates:
        if halt[0]:
            break
        is_own = family.supports[pattern] == family.supports[candidates[0]]
        container = -1 if is_own else find_container(antichain, n_words, family.steps, pattern)
        if container < 0:
            n_words = add(antichain, n_words, family.steps, pattern)
        n_own += is_own
        may_cover = not is_own and container < n_own
        if may_cover and not includes_any(family.extents, pattern, cover[:n_covers]):
            cover[n_covers] = pattern
            n_covers += 1
    n_maximal = antichain.words[n_words].first
    for index in range(n_maximal):
        intent[index] = antichain.patterns[index]
    for index in range(n_covers):
        cover[index] = family.rank_of[cover[index]]
    sort(intent[:n_maximal])
    sort(cover[:n_covers])
    intents.starts[row + 1] = intents.starts[row] + n_maximal
    covers.starts[row + 1] = covers.starts[row] + n_covers
