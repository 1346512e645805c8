"""GALACTIC's strategy AAS and its filter by entropy, written as a user's own would be."""

from collections import defaultdict
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cache
from itertools import chain

import numpy as np

from patterngraph.compiled import Array
from patterngraph.lattice.protocols import Node, Selectors
from patterngraph.mining.filters import Filters
from patterngraph.mining.scheduler import SearchOptions, search_all
from patterngraph.sequences.database import Database
from patterngraph.sequences.notation import Events, item_order
from patterngraph.sequences.predicates import ANYWHERE, Predicate
from patterngraph.sequences.steps import decode


class AugmentedAlphabet:
    """Each pattern of the description with one more item at its end, or in its last itemset."""

    def __init__(
        self, database: Database, min_support: int, window: int | None, options: SearchOptions
    ) -> None:
        # An extension can only be frequent if the new item is with each of the others.
        short = replace(options, kind="frequent", filters=Filters(max_length=2))
        pairs = search_all(database.sequences, min_support, short).steps
        self._singles, self._window = list[Predicate](), window or ANYWHERE
        self._later, self._beside = (defaultdict[str, set[str]](set) for _ in range(2))
        for row in range(pairs.n_rows):
            match decode(pairs.row(row), database.names):
                case ((first,), (second,)):
                    self._later[first].add(second)
                case ((first, second),):
                    self._beside[first].add(second)
                    self._beside[second].add(first)
                case events:
                    self._singles.append(Predicate(events))
        self._extensions = cache(self._extend)

    def selectors(self, concept: Node) -> Iterable[Predicate]:
        extended = [self._extensions(predicate.events) for predicate in concept.description]
        return chain.from_iterable(extended) if extended else self._singles

    def _extend(self, events: Events) -> list[Predicate]:
        *head, last = events
        earlier = [self._later[item] for itemset in head for item in itemset]
        following = set.intersection(*earlier, *(self._later[item] for item in last))
        longer = [(*events, (item,)) for item in following]
        for item in set.intersection(*earlier, *(self._beside[item] for item in last)):
            longer.append((*head, tuple(sorted((*last, item), key=item_order))))
        return [Predicate.placed(own, self._window if len(own) > 1 else ANYWHERE) for own in longer]


@dataclass(frozen=True)
class MaxEntropy:
    """Passes a selector if the labels of its sequences have at most this entropy."""

    bits: float

    def passes(self, selectors: Selectors) -> Array:
        counts = selectors.class_supports
        totals = counts.sum(axis=1, keepdims=True)
        surprise = (counts * np.log2(np.maximum(totals, 1) / np.maximum(counts, 1))).sum(axis=1)
        return np.asarray(surprise < (self.bits + 1e-9) * totals.ravel())
