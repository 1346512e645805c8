"""A lattice that is closed under intersection, for any description and strategy."""

from contextlib import suppress
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from patterngraph.compiled import Array
from patterngraph.errors import BudgetError, InputError
from patterngraph.lattice.bordat import Bordat
from patterngraph.lattice.concepts import Lattice, witnesses_of
from patterngraph.lattice.context import Objects
from patterngraph.lattice.descriptions import predicates_of
from patterngraph.lattice.subsets import supports_of
from patterngraph.mining.scheduler import SearchOptions
from patterngraph.mining.support import TooLow, descend
from patterngraph.options.kinds import USUAL_CONCEPTS
from patterngraph.options.lattice import LatticeOptions
from patterngraph.progress import Watcher, counted, stage, watching
from patterngraph.ragged import Ragged
from patterngraph.sequences.database import Database
from patterngraph.sequences.placements import Placed
lazy from patterngraph.lattice.next_priority_concept import NextPriorityConcept
lazy from patterngraph.lattice.strategies import AugmentedAlphabet, MaxEntropy

OFFERED = 100_000  # the most concepts at a support that an error offers
MODEST = 200_000  # predicates that are quick to find
SLOWDOWN = 10  # divides both for NextPriorityConcept, which is slower


class Built(NamedTuple):
    min_support: int
    predicates: Placed  # those of the intents, sorted
    supports: Array
    lattice: Lattice


class Builder:
    def __init__(self, database: Database, plan: LatticeOptions, options: SearchOptions) -> None:
        if plan.max_entropy is not None and not database.classes:
            raise InputError("--max-entropy needs classes. Read the data with --label.")
        self._database, self._plan = database, plan
        self._options = replace(options, with_extents=False)
        self._shrink = 1 if plan.is_whole else SLOWDOWN
        self._modest = replace(self._options, limit=min(options.limit, MODEST // self._shrink))
        self._objects = Objects(database, by_class=not plan.is_whole)

    def at(self, min_support: int, limit: int) -> Built:
        """Past the limit on concepts, or that on patterns, the error names a support that fits."""
        fallback = min(limit, OFFERED // self._shrink)
        try:
            search = self._start(min_support, self._modest).run(limit, fallback)
        except BudgetError:
            search = self._approach(min_support, limit, fallback)
        if search.excess:
            raise BudgetError(
                f"At support {min_support:,}, {search.excess}. --min-support {search.min_support} "
                f"would fit, with {counted(len(search), 'concept')}."
                " --max-concepts and --max-patterns raise the limits.",
            )
        return self._arrange(search)

    def lowest(self, low: int, limit: int) -> Built:
        """At the lowest support from `low` up that gives no more than the usual number."""
        limit, high = min(limit, USUAL_CONCEPTS), self._database.total_weight

        def attempt(support: int) -> Bordat | TooLow:
            if support == high:  # the last resort, so it has the whole budget
                return self._start(high, self._options).run(limit, limit)
            with suppress(BudgetError):
                return self._start(support, self._modest).run(limit, limit)
            return TooLow(support)

        with stage("Choosing a minimum support"), watching(Watcher()):
            for _, search in descend(attempt, high, low):
                if search.excess:  # it has raised its own support to the answer
                    break
        return self._arrange(search)

    def _approach(self, min_support: int, limit: int, fallback: int) -> Bordat:
        """Halve the support, as concepts tend to pass their limit long before patterns do."""

        def attempt(support: int) -> Bordat:
            return self._start(support, self._options).run(limit, fallback)

        searches = descend(attempt, self._database.total_weight, min_support)
        _, search = next(searches)  # if even this one fails, there is no support to offer
        try:
            for _, search in searches:
                if search.excess:
                    break
        except BudgetError:
            search.excess = f"the patterns pass {self._options.limit:,} or the limit on memory"
        return search

    def _start(self, min_support: int, options: SearchOptions) -> Bordat:
        database, plan = self._database, self._plan
        predicates = predicates_of(database, plan, min_support, options)
        if plan.is_whole:
            return Bordat(self._objects, predicates, min_support, options.threads)

        strategy = None if isinstance(plan.strategy, str) else plan.strategy
        if plan.strategy == "aas":
            strategy = AugmentedAlphabet(database, min_support, plan.within, options)
        by_entropy = [] if plan.max_entropy is None else [MaxEntropy(plan.max_entropy)]
        filters = [*by_entropy, *plan.filters]
        return NextPriorityConcept(self._objects, predicates, min_support, strategy, filters)

    def _arrange(self, search: Bordat) -> Built:
        """Number predicates and concepts by their content, and leave out an empty top."""
        supports, intents, predecessors = search.found()
        used = np.unique(intents.values)
        used = used[search.predicates.take(used).order()]
        numbers = np.zeros(len(search.context.bits), np.int32)
        numbers[used] = np.arange(len(used))
        intents = intents.holding(numbers[intents.values]).sorted()

        order = np.flatnonzero(intents.sizes)
        firsts = intents.values[intents.starts[order]]
        order = order[np.lexsort((intents.hashes()[order], firsts, -supports[order]))]
        ranks = np.full(len(supports), -1, np.int32)
        ranks[order] = np.arange(len(order))
        above = predecessors.holding(ranks[predecessors.values]).take(order)
        supports, intents = supports[order], intents.take(order)

        own_supports = supports_of(search.context, Ragged.alone(len(used)).holding(used))
        selectors = used[intents.values] >= search.n_own
        witnesses = witnesses_of(intents, supports, own_supports)
        is_mcs = self._plan.description == "mcs"
        is_valid = is_mcs & (witnesses >= 0) & (intents.keep(selectors).sizes == 0)
        marks = None if is_mcs and not selectors.any() else selectors
        above = above.keep(above.values >= 0).sorted()
        lattice = Lattice(supports, intents, above, witnesses, is_valid, marks)
        return Built(search.min_support, search.predicates.take(used), own_supports, lattice)
