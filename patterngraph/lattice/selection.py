"""A part of a lattice, linked by the immediate predecessors within that part."""

import numpy as np

from patterngraph.compiled import Array, kernel, signed, sort
from patterngraph.lattice.concepts import Lattice, includes_any
from patterngraph.ragged import Ragged, row_of
from patterngraph.sequences.patterns import Patterns


def select(patterns: Patterns, lattice: Lattice, kept: Array) -> tuple[Patterns, Lattice]:
    """The kept concepts, whole, and the patterns of their intents. `kept` ascends."""
    is_kept, sizes = np.zeros(len(lattice), bool), np.zeros(len(lattice), np.int64)
    own = lattice.extents(patterns, kept)
    is_kept[kept], sizes[kept] = True, own.sizes
    extents = Ragged.sized(own.values, sizes)
    nearest = Ragged(np.empty(len(lattice), np.int32), np.zeros(len(lattice) + 1, np.int64))
    candidates, marks, done = np.empty(len(lattice), np.int32), np.full(len(lattice), -1), 0
    while done < len(lattice):
        nearest = nearest.holding(np.concatenate([nearest.values, nearest.values]))
        done = _link(lattice.predecessors, is_kept, extents, done, candidates, marks, nearest)
    intents, predecessors = lattice.intents.take(kept), nearest.take(kept)
    used, is_valid = np.unique(intents.values), lattice.is_valid[kept]
    return patterns.take(used), Lattice(
        supports=lattice.supports[kept],
        intents=_renumbered(intents, used),
        predecessors=_renumbered(predecessors, kept).sorted(),
        witnesses=np.where(is_valid, np.searchsorted(used, lattice.witnesses[kept]), -1),
        is_valid=is_valid,
    )


def _renumbered(rows: Ragged, kept: Array) -> Ragged:
    return rows.holding(np.searchsorted(kept, rows.values).astype(np.int32))


@kernel
def _link(
    predecessors: Ragged,
    is_kept: Array,
    extents: Ragged,
    start: int,
    candidates: Array,
    marks: Array,
    nearest: Ragged,
) -> int:
    """List the nearest kept concepts above each concept. Returns where `nearest` filled up."""
    for concept in range(start, len(is_kept)):
        buffer = nearest.values[nearest.starts[concept] :]
        if len(buffer) < len(is_kept):
            return concept
        count = size = 0
        for index in range(predecessors.starts[concept], predecessors.starts[concept + 1]):
            above = predecessors.values[index : index + 1]
            for other in above if is_kept[above[0]] else row_of(nearest, above[0]):
                if marks[other] != concept:
                    marks[other], candidates[count] = concept, other
                    count += 1
        sort(candidates[:count])
        for other in candidates[:count][::-1]:  # the rarest first
            if not includes_any(extents, signed(other), buffer[:size]):
                buffer[size] = other
                size += 1
        nearest.starts[concept + 1] = nearest.starts[concept] + size
    return len(is_kept)
