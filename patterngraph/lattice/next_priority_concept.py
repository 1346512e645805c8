"""NextPriorityConcept, GALACTIC's algorithm: Bordat's, with a strategy to choose the children.

A strategy may propose a selector for one concept and not for another. The result is still a lattice
because each concept also tries its constraints: the selectors that made the children of any of its
ancestors. So a concept waits for all its parents, and only those of equal support go together.
"""

from collections import defaultdict
from collections.abc import Sequence
from functools import partial
from itertools import chain

import numpy as np

from patterngraph.compiled import Array
from patterngraph.errors import InputError
from patterngraph.lattice.bordat import Bordat, Cuts, Examined
from patterngraph.lattice.context import Objects
from patterngraph.lattice.growable import GrowableArray, GrowableRows
from patterngraph.lattice.protocols import Filter, Node, Selectors, Strategy
from patterngraph.lattice.subsets import supports_by_class, supports_of
from patterngraph.ragged import Ragged
from patterngraph.sequences.placements import Placed
from patterngraph.sequences.predicates import Predicate


class _Numbering(dict[Predicate, int]):
    """Numbers each predicate when it is first looked up."""

    def __init__(self) -> None:
        self.new: list[Predicate] = []

    def __missing__(self, predicate: Predicate) -> int:
        self.new.append(predicate)
        return self.setdefault(predicate, len(self))


class NextPriorityConcept(Bordat):
    """With no strategy, every predicate of the description is proposed."""

    is_stepwise = True

    def __init__(
        self,
        objects: Objects,
        predicates: Placed,
        min_support: int,
        strategy: Strategy | None,
        filters: Sequence[Filter],
    ) -> None:
        super().__init__(objects, predicates, min_support, threads=1)
        self._database, self._strategy, self._filters = objects.database, strategy, filters
        self._decoded, self._numbering = predicates.decode(self._database.names), _Numbering()
        self._numbering.update(zip(self._decoded, range(self.n_own), strict=True))
        self._rows = GrowableArray(np.arange(self.n_own, dtype=np.int32))  # by number, -1 if rare
        self._steps = GrowableRows(predicates.steps)
        self._placements = GrowableArray(predicates.placements)
        self._bits = GrowableArray(self.context.bits)
        self._incoming = defaultdict[int, list[tuple[int, int]]](list)  # parents' rows, and makers
        self._inherited = GrowableRows(Ragged.of([[]]))  # by row: the constraints of its children
        self._constraints = list[Ragged]()  # of the pieces that wait to be recorded

    def _known(self, concepts: Array) -> tuple[Ragged, Ragged]:
        """A concept keeps the selectors of all its parents, so whatever fits it fits them."""
        makers = Ragged.of(
            [maker for _, maker in self._incoming[each]] for each in concepts.tolist()
        )
        return self.intents.rows.regroup(self._parents(concepts)).unique(), makers.unique()

    def _intents(self, common: Ragged, makers: Ragged, supports: Array) -> Ragged:
        """The selectors that made a concept stay with it only if they are needed to define it."""
        is_needed = supports_of(self.context, common) > supports
        needed = Ragged.beside(common, makers.keep(is_needed[makers.owners]))
        return super()._intents(needed, makers, supports)

    def _parents(self, concepts: Array) -> Ragged:
        return Ragged.of([*{row for row, _ in self._incoming[each]}] for each in concepts.tolist())

    def _selectors(self, concepts: Array, intents: Ragged, still_open: Cuts) -> Cuts:
        support = int(self.supports.array[concepts[0]])
        nodes = [self._node(intent, support) for intent in intents.lists()]
        if self._strategy is None:
            least = np.full(len(concepts), self.min_support)
            proposed = self.follow(intents, still_open.predicates, least)
        else:
            proposed = self.cut(intents, self._proposals(self._strategy, nodes))
        inherited = self._inherited.rows.regroup(self._parents(concepts)).unique()
        proposed, constraints = (
            cuts.keep((cuts.supports >= self.min_support) & (cuts.supports < support))
            for cuts in (proposed, self.cut(intents, inherited))
        )
        for each in self._filters:
            proposed = proposed.keep(self._passing(each, nodes, intents, proposed))
        self._constraints.append(constraints.predicates)
        return Cuts.beside(proposed, constraints)

    def _record(self, examined: Examined) -> Array:
        children, makers = super()._record(examined), examined.children.predicates
        self._inherited.add(Ragged.beside(self._constraints.pop(0), makers).unique())
        rows = self.rows.array[examined.concepts[makers.owners]].tolist()
        edges = zip(rows, makers.values.tolist(), strict=True)
        for child, edge in zip(children.tolist(), edges, strict=True):
            self._incoming[child].append(edge)
        for concept in examined.concepts.tolist():
            del self._incoming[concept]
        return children

    def _node(self, intent: list[int], support: int) -> Node:
        def positions() -> Array:
            extent = np.bitwise_and.reduce([self.context.everyone, *self.context.bits[intent]])
            return self.objects.positions(extent)

        description = tuple([self._decoded[row] for row in intent if row < self.n_own])
        return Node(description, support, self._database, positions)

    def _proposals(self, strategy: Strategy, nodes: list[Node]) -> Ragged:
        number = self._numbering.__getitem__
        numbers = Ragged.of([*map(number, strategy.selectors(node))] for node in nodes)
        if self._numbering.new:
            self._admit(self._numbering.new)
            self._numbering.new = []
        rows = numbers.holding(self._rows.array[numbers.values])
        return rows.keep(rows.values >= 0).unique()

    def _admit(self, selectors: list[Predicate]) -> None:
        """Add to the context those of some new selectors that are frequent."""
        placed = Placed.of(selectors, self._database.code_of)
        context = self.objects.context(placed)
        supports = supports_of(context, Ragged.alone(len(selectors)))
        kept = np.flatnonzero(supports >= self.min_support)
        self.objects.require_memory(len(self._decoded) + len(kept))
        rows = np.full(len(selectors), -1)
        rows[kept] = len(self._decoded) + np.arange(len(kept))
        self._rows.add(rows)
        self._decoded += [selectors[row] for row in kept.tolist()]
        self._steps.add(placed.steps.take(kept))
        self._placements.add(placed.placements[kept])
        self._bits.add(context.bits[kept])
        self.predicates = Placed(self._steps.rows, self._placements.array)
        self.context = self.context._replace(bits=self._bits.array)

    def _passing(self, filter: Filter, nodes: list[Node], intents: Ragged, cuts: Cuts) -> Array:
        by_class = supports_by_class(self.context, intents, cuts.predicates)
        verdicts, starts = [], cuts.predicates.starts.tolist()
        for row in np.flatnonzero(cuts.predicates.sizes).tolist():
            own = slice(starts[row], starts[row + 1])
            decode = partial(self._decode, cuts.predicates.values[own])
            selectors = Selectors(nodes[row], cuts.supports[own], by_class[own, 1:], decode)
            verdicts.append(list(filter.passes(selectors)))
            if len(verdicts[-1]) != len(selectors.supports):
                raise InputError("A filter must give one truth value for each selector.")
        return np.fromiter(chain.from_iterable(verdicts), bool)

    def _decode(self, rows: Array) -> tuple[Predicate, ...]:
        return tuple(self._decoded[row] for row in rows.tolist())
