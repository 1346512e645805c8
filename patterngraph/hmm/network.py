"""A hidden Markov model as arrays, and sequences as its symbols.

The symbols are the item codes and, last, a delimiter: `(ab)c` is `$ab$c$`. The first state is where
every sequence starts and the last is where it stops, and both are silent. A transition between two
silent states leads to a later one.
"""

from dataclasses import dataclass
from functools import cached_property

import numpy as np

from patterngraph.compiled import Array
from patterngraph.ragged import Ragged
from patterngraph.sequences.steps import ITEM, JOIN, join_events, split_events

SILENT = -1


@dataclass(frozen=True)
class Network:
    names: tuple[str, ...]  # by state
    roles: tuple[str, ...]  # start, main, insert, delete, delimiter, junction, end or stop
    tables: Array  # by state: its row of `emissions`, which others may share, or SILENT
    sources: Ragged  # by state: those with a transition to it, ascending
    transitions: Array  # by value of `sources`
    emissions: Array  # by table and symbol

    def __len__(self) -> int:
        return len(self.tables)

    @property
    def delimiter(self) -> int:
        return int(self.emissions.shape[1] - 1)

    @cached_property
    def is_main(self) -> Array:
        return np.array([role == "main" for role in self.roles])

    def edges(self, least: float = 0) -> list[tuple[int, int, float]]:
        """The source, target and probability of each transition that is at least so likely."""
        kept = self.transitions >= least
        columns = self.sources.values[kept], self.sources.owners[kept], self.transitions[kept]
        return list(zip(*(column.tolist() for column in columns), strict=True))

    def emitting(self, symbols: Array) -> Array:
        """By state, the probability of each of some symbols."""
        return np.where(self.tables[:, None] == SILENT, 0, self.emissions[:, symbols][self.tables])


def symbols_of(sequences: Ragged, delimiter: int) -> Ragged:
    """
    >>> symbols_of(Ragged.of([[0, 1 + JOIN, 2], []]), 9).lists()
    [[9, 0, 1, 9, 2, 9], [9]]
    """
    steps, events = sequences.values, split_events(sequences)[1]
    symbols = np.insert(steps & ITEM, np.flatnonzero(steps < JOIN), delimiter)
    return Ragged(symbols, sequences.starts + events.starts).ended(delimiter)


def steps_from(symbols: Ragged, delimiter: int) -> Ragged:
    """The way back. Items are sorted and count once in an event, and empty events vanish.

    >>> steps_from(Ragged.of([[9, 1, 0, 1, 9, 9, 2]]), 9).lists() == [[0, 1 + JOIN, 2]]
    True
    """
    closed = symbols.ended(delimiter)
    ends = np.flatnonzero(closed.values == delimiter)
    itemsets = Ragged(closed.values, np.append(0, ends + 1)).keep(closed.values != delimiter)
    return join_events(itemsets.unique(), np.searchsorted(ends, closed.starts))
