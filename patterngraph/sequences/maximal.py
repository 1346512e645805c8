"""Maximal patterns: those that no other of their group contains."""

import numpy as np

from patterngraph.compiled import Array
from patterngraph.ragged import Ragged
from patterngraph.resources.threads import map_spans
from patterngraph.sequences.containment import Scanner, rows_by_sequence
from patterngraph.sequences.overlaps import Sequences
from patterngraph.sequences.subpatterns import find_subpatterns


def maximal_indices(patterns: Ragged, groups: Array, threads: int | None) -> Array:
    """The indices of the maximal patterns, ascending. The patterns are sorted and distinct."""
    links = find_subpatterns(patterns, threads)
    is_within = np.zeros(patterns.n_rows, bool)
    is_within[links.values[groups[links.values] == groups[links.owners]]] = True
    # Links miss some containments, but whatever contains a pattern lies within one that is left.
    left = np.flatnonzero(~is_within)
    steps, theirs = patterns.take(left), groups[left]
    scanner = Scanner(steps)

    def work(start: int, stop: int, halt: Array) -> tuple[int, Array]:
        batch = steps.span(start, min(start + 64, stop))
        held = rows_by_sequence(scanner.scan(Sequences(batch)), batch.n_rows)
        hosts = held.owners + start
        is_part = (theirs[held.values] == theirs[hosts]) & (held.values != hosts)
        return start + batch.n_rows, held.values[is_part]

    contained = map_spans("Comparing patterns", len(left), work, threads)
    return np.delete(left, np.concatenate(contained))
