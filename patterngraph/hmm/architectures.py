"""The paper's architectures, with its initialisation. Each is only states and transitions.

Loops start with the lengths that the data has, main states are favoured over delete states, all
items are equally likely, and every transition gets a little random weight to break ties. Insert
states share their emissions, so that they learn the background and no part of a pattern.
"""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np
from numpy.random import RandomState

from patterngraph.compiled import Array
from patterngraph.errors import InputError
from patterngraph.hmm.network import SILENT, Network
from patterngraph.hmm.training import normalised
from patterngraph.options.hmm import HmmOptions
from patterngraph.ragged import Ragged

MAIN = 0.8  # of going on, the share that goes to a main state and not past it
STICKY = 0.98  # from a seed, the share that goes on as before: through main states, or past them
SEEDED = 0.9  # of a main state's emissions, the share of the symbol that it starts from
JITTER = 0.1
MAX_STATES, MAX_EMISSIONS = 3000, 20_000_000

# What a path is to look for: itemsets of symbols, with None for one that it has to find itself.
Shape = Sequence[Sequence[int | None]]


class Lengths(NamedTuple):
    """Means over the data."""

    events: float
    event_size: float

    @property
    def symbols(self) -> float:
        return self.events * (self.event_size + 1) + 1


class _Draft:
    """A network while it is put together."""

    def __init__(
        self, options: HmmOptions, items: Array, lengths: Lengths, is_seeded: bool
    ) -> None:
        self.options = options
        self.lengths, self._states = lengths, list[tuple[str, str, int]]()
        self._links, self._tables = dict[tuple[int, int], float](), list[Array]()
        # The share that goes to a main state: at first, after one, and after a delete state.
        self.entering, self.keeping, self.returning = (
            (0.5, STICKY, 1 - STICKY) if is_seeded else (MAIN, MAIN, MAIN)
        )
        self._items = np.append(items, 0)
        self.delimiters, self.background = self.table(1), self.table(0)
        self.start = self.state("start", "start")

    def table(self, delimiter: float, seed: int | None = None) -> int:
        """New emissions, with that share for the delimiter."""
        if (len(self._tables) + 1) * len(self._items) > MAX_EMISSIONS:
            raise InputError(f"The model would have over {MAX_EMISSIONS:,} emissions.")
        row = self._items * (1 - delimiter)
        row[-1] = delimiter
        if seed is not None:
            row *= 1 - SEEDED
            row[seed] += SEEDED
        self._tables.append(row)
        return len(self._tables) - 1

    def state(self, role: str, name: str, table: int = SILENT) -> int:
        if len(self._states) == MAX_STATES:
            raise InputError(f"The model would have more than {MAX_STATES:,} states.")
        self._states.append((name, role, table))
        return len(self._states) - 1

    def link(self, sources: Sequence[int], target: int, weight: float) -> None:
        """The weights that leave a state need not add up to 1."""
        self._links.update(((target, source), weight) for source in sources)

    def finish(self, endings: dict[int, float], rng: RandomState) -> Network:
        """The end state emits a sequence's last delimiter."""
        end = self.state("end", "end", self.delimiters)
        for source, weight in endings.items():
            self.link([source], end, weight)
        self.link([end], self.state("stop", "stop"), 1)
        pairs = sorted(self._links)
        targets, origins = np.array(pairs, np.int32).T
        sources = Ragged.grouped(targets, origins, len(self._states))
        weights = [self._links[pair] for pair in pairs] * (1 + JITTER * rng.random(len(pairs)))
        names, roles, tables = zip(*self._states, strict=True)
        used = list(dict.fromkeys(table for table in tables if table != SILENT))
        numbers = np.array([SILENT if table == SILENT else used.index(table) for table in tables])
        emissions = np.array([self._tables[table] for table in used])
        return Network(names, roles, numbers, sources, normalised(sources, weights), emissions)


def build(
    options: HmmOptions, shapes: Sequence[Shape], items: Array, lengths: Lengths, rng: RandomState
) -> Network:
    """`items` has the probability that each item starts with. There is a shape for each path."""
    draft = _Draft(options, items, lengths, is_seeded=shapes[0][0][0] is not None)
    if options.architecture == "full":
        return draft.finish(_full(draft, options.n_states), rng)
    if options.architecture in ("motif", "left-to-right"):
        symbols = [symbol for itemset in shapes[0] for symbol in (len(items), *itemset)][1:]
        linear = _motif if options.architecture == "motif" else _left_to_right
        return draft.finish(linear(draft, symbols), rng)
    endings: dict[int, float] = {}
    for number, shape in enumerate(shapes):
        endings |= _path(draft, shape, f"{number + 1}:" if len(shapes) > 1 else "")
    return draft.finish(endings, rng)


def _full(draft: _Draft, count: int) -> dict[int, float]:
    delimiter = 1.1 / (draft.lengths.event_size + 1)  # slightly raised
    states = [draft.state("main", f"M{n + 1}", draft.table(delimiter)) for n in range(count)]
    for state in states:
        draft.link([draft.start, *states], state, 1 / count)
    return dict.fromkeys(states, 1 / draft.lengths.symbols)


def _motif(draft: _Draft, symbols: Sequence[int | None]) -> dict[int, float]:
    """Main states in a row with nothing between them, in a background."""
    delimiter = 1 / (draft.lengths.event_size + 1)
    table, leaving = draft.table(delimiter), 2 / draft.lengths.symbols
    before = draft.state("insert", "I0", table)
    previous, weight = [draft.start, before], leaving
    draft.link(previous, before, 1)
    for number, symbol in enumerate(symbols, 1):
        state = draft.state("main", f"M{number}", draft.table(delimiter, symbol))
        draft.link(previous, state, weight)
        previous, weight = [state], 1
    after = before if draft.options.recurs else draft.state("insert", "I1", table)
    draft.link([*previous, after], after, 1)
    early = [] if draft.options.must_end else [draft.start, before]
    return dict.fromkeys([*previous, after, *early], leaving)


def _left_to_right(draft: _Draft, symbols: Sequence[int | None]) -> dict[int, float]:
    delimiter = 0.9 / (draft.lengths.event_size + 1)  # slightly lowered
    mains = [draft.table(delimiter, symbol) for symbol in symbols]
    n_inserted = draft.lengths.symbols - len(mains)
    last = _chain(draft, draft.start, mains, draft.table(delimiter), n_inserted, "")
    return dict.fromkeys(last, 1)


def _path(draft: _Draft, shape: Shape, prefix: str) -> dict[int, float]:
    """For each itemset, a junction with a loop of other events, and then a chain within one event.

    CoIA has one itemset, IPA has one item in each, and SPA is both at once.
    """
    events, size = draft.lengths
    gap = max(events - len(shape), 1) / (len(shape) + 1)

    def junction(number: int, arriving: list[int]) -> int:
        state = draft.state("junction", f"J{prefix}{number}")
        delimiter = draft.state("delimiter", f"G{prefix}{number}$", draft.delimiters)
        items = draft.state("insert", f"G{prefix}{number}", draft.background)
        draft.link([*arriving, items], state, 1)
        draft.link([state], delimiter, gap)
        draft.link([delimiter, items], items, max(size - 1, 0.01))
        return state

    junctions, delimiters, skipping = [junction(0, [draft.start])], [], list[int]()
    for number, itemset in enumerate(shape, 1):
        name, share = f"{prefix}{number}", draft.keeping if number > 1 else draft.entering
        if draft.options.has_deletes:
            skip = draft.state("delete", f"S{name}")
            draft.link(junctions[-1:], skip, 1 - share)
            draft.link(skipping, skip, 1 - draft.returning)
            skipping = [skip]
        delimiters.append(draft.state("delimiter", f"${name}", draft.delimiters))
        draft.link(junctions[-1:], delimiters[-1], share)
        mains = [draft.table(0, symbol) for symbol in itemset]
        last = _chain(draft, delimiters[-1], mains, draft.background, size - 1, f"{name}.")
        junctions.append(junction(number, last))
        draft.link(skipping, junctions[-1], draft.returning if number < len(shape) else 1)
    if draft.options.recurs:
        draft.link(junctions[-1:], delimiters[0], 1 - MAIN)
    early = [] if draft.options.must_end else junctions
    return dict.fromkeys(early, 1 - MAIN) | {junctions[-1]: 1}


def _chain(
    draft: _Draft, entry: int, mains: list[int], inserts: int, n_inserted: float, name: str
) -> list[int]:
    """Main states with an insert state around each and a delete state beside it.

    `n_inserted` is the number of inserted symbols to expect. Returns the states that it ends in.
    """
    staying = max(n_inserted / (len(mains) + 1), 0.01)
    emitting, deleting = [entry], list[int]()
    for number in range(len(mains) + 1):
        if number:
            share = draft.entering if entry == draft.start and number == 1 else draft.keeping
            main = draft.state("main", f"M{name}{number}", mains[number - 1])
            draft.link(emitting, main, share)
            draft.link(deleting, main, draft.returning)
            if draft.options.has_deletes:
                delete = draft.state("delete", f"D{name}{number}")
                draft.link(emitting, delete, 1 - share)
                draft.link(deleting, delete, 1 - draft.returning)
                deleting = [delete]
            emitting = [main]
        emitting.append(draft.state("insert", f"I{name}{number}", inserts))
        draft.link(emitting, emitting[-1], staying)
        returning = draft.returning if number < len(mains) else 1
        draft.link(deleting, emitting[-1], staying * returning)
    return emitting + deleting
