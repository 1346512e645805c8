"""A lattice that is closed under intersection, for any description and strategy."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from patterngraph.compiled import Array
from patterngraph.errors import BudgetError, InputError
from patterngraph.lattice.bordat import Descent
from patterngraph.lattice.concepts import Lattice, witnesses_of
from patterngraph.lattice.context import Layout
from patterngraph.lattice.descriptions import family_of
from patterngraph.lattice.subsets import supports_of
from patterngraph.mining.scheduler import SearchOptions
from patterngraph.options.kinds import USUAL_CONCEPTS
from patterngraph.options.lattice import LatticeOptions
from patterngraph.progress import Watcher, counted, stage, watching
from patterngraph.ragged import Ragged
from patterngraph.sequences.database import Database
from patterngraph.sequences.placements import Placed

OFFERED = 100_000  # the most concepts at a support that an error offers
MODEST = 200_000  # predicates that are quick to find
GUIDED = 10  # both are so many times smaller under a strategy or a filter, which are slower


class Built(NamedTuple):
    min_support: int
    predicates: Placed  # those of the intents, sorted
    supports: Array
    lattice: Lattice


class Builder:
    def __init__(self, database: Database, plan: LatticeOptions, request: SearchOptions) -> None:
        if plan.max_entropy is not None and not database.classes:
            raise InputError("--max-entropy needs classes. Read the data with --label.")
        self._database, self._plan = database, plan
        self._request = replace(request, with_extents=False)
        self._shrink = 1 if plan.is_whole else GUIDED
        self._modest = replace(self._request, limit=min(request.limit, MODEST // self._shrink))
        self._layout = Layout(database, by_class=not plan.is_whole)

    def at(self, min_support: int, limit: int) -> Built:
        """Past the limit on concepts, or that on patterns, the error names a support that fits."""
        fallback = min(limit, OFFERED // self._shrink)
        try:
            descent = self._start(min_support, self._modest)
            excess = descent.run(limit, fallback)
        except BudgetError:
            descent, excess = self._approach(min_support, limit, fallback)
        if excess:
            raise BudgetError(
                f"At support {min_support:,}, {excess}. "
                f"--min-support {descent.floor} would fit, with {counted(len(descent), 'concept')}."
                " --max-concepts and --max-patterns raise the limits.",
            )
        return self._arrange(descent)

    def lowest(self, low: int, limit: int) -> Built:
        """At the lowest support from `low` up that gives no more than the usual number."""
        limit, high = min(limit, USUAL_CONCEPTS), len(self._database)
        with stage("Choosing a minimum support"), watching(Watcher()):
            best = self._start(high, self._request)
            best.run(limit, limit)
            while low < high:
                trial = (low + high - 1) // 2
                try:
                    descent = self._start(trial, self._modest)
                    is_raised = descent.run(limit, limit)
                except BudgetError:
                    low = trial + 1
                else:
                    best, low, high = descent, descent.floor if is_raised else low, descent.floor
        return self._arrange(best)

    def _approach(self, min_support: int, limit: int, fallback: int) -> tuple[Descent, str | None]:
        """Halve the support, as concepts tend to pass their limit long before patterns do."""
        descent = self._start(len(self._database), self._request)
        excess = descent.run(limit, fallback)
        while not excess and descent.floor > min_support:
            try:
                lower = self._start(max(min_support, descent.floor // 2), self._request)
                excess, descent = lower.run(limit, fallback), lower
            except BudgetError:
                excess = f"the patterns pass {self._request.limit:,} or the limit on memory"
        return descent, excess

    def _start(self, floor: int, request: SearchOptions) -> Descent:
        database, plan = self._database, self._plan
        family = family_of(database, plan, floor, request)
        if plan.is_whole:
            return Descent(self._layout, family, floor, request.threads)
        from patterngraph.lattice.next_priority_concept import Guided
        from patterngraph.lattice.strategies import AugmentedAlphabet, MaxEntropy

        strategy = None if isinstance(plan.strategy, str) else plan.strategy
        if plan.strategy == "aas":
            strategy = AugmentedAlphabet(database, floor, plan.within, request)
        by_entropy = [] if plan.max_entropy is None else [MaxEntropy(plan.max_entropy)]
        return Guided(database, self._layout, family, floor, strategy, [*by_entropy, *plan.filters])

    def _arrange(self, descent: Descent) -> Built:
        """Number predicates and concepts by their content, and leave out an empty top."""
        supports, intents, predecessors = descent.found()
        used = np.unique(intents.values)
        used = used[descent.predicates.take(used).order()]
        numbers = np.zeros(len(descent.table.bits), np.int32)
        numbers[used] = np.arange(len(used))
        intents = intents.holding(numbers[intents.values]).sorted()

        order = np.flatnonzero(intents.sizes)
        firsts = intents.values[intents.starts[order]]
        order = order[np.lexsort((intents.hashes()[order], firsts, -supports[order]))]
        ranks = np.full(len(supports), -1, np.int32)
        ranks[order] = np.arange(len(order))
        above = predecessors.holding(ranks[predecessors.values]).take(order)
        supports, intents = supports[order], intents.take(order)

        own_supports = supports_of(descent.table, Ragged.alone(len(used)).holding(used))
        selectors = used[intents.values] >= descent.n_own
        witnesses = witnesses_of(intents, supports, own_supports)
        is_mcs = self._plan.description == "mcs"
        is_valid = is_mcs & (witnesses >= 0) & (intents.keep(selectors).sizes == 0)
        marks = None if is_mcs and not selectors.any() else selectors
        above = above.keep(above.values >= 0).sorted()
        lattice = Lattice(supports, intents, above, witnesses, is_valid, marks)
        return Built(descent.floor, descent.predicates.take(used), own_supports, lattice)
