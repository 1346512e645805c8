"""Cases as rows of symbols: a number for each common activity, and one for all the rare ones."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from patterngraph.compiled import Array, pack
from patterngraph.ragged import Ragged
from patterngraph.sequences.database import Database
from patterngraph.sequences.steps import ITEM, JOIN, item_supports

END, RARE = 0, 1  # the first also stands for the start
MOST = 126  # activities with a symbol of their own
FEWEST = 3  # cases that such an activity is in


class Traces(NamedTuple):
    """A row ends with END unless its case is running. A step that shares an event has JOIN."""

    items: Ragged  # by case, in the order of its symbols
    variants: Ragged  # the distinct rows of symbols, in an order that depends on them alone
    merged_into: Array  # by case


class Alphabet:
    def __init__(self, database: Database) -> None:
        steps, n_names = database.steps, len(database.names)
        supports = item_supports(steps, database.weights)[:n_names]
        commonest = np.argsort(-supports, stable=True)[:MOST]
        commonest = commonest[supports[commonest] >= FEWEST].tolist()
        self.names = ["", "", *(database.names[code] for code in commonest)]  # by symbol
        self.supports = dict(zip(database.names, supports.tolist(), strict=True))

        # Activities at one time are put in their usual order, so that a tie is no deviation.
        self._ranks = dict[str, int]()
        if len(steps.values) > database.n_itemsets:
            itemsets, events = database.split
            owners = events.owners
            places = (events.values - events.starts[owners] + 0.5) / events.sizes[owners]
            parts = np.rint(1000 * places)[itemsets.owners]  # whole, so that any order sums alike
            weights = database.case_weights[owners[itemsets.owners]]
            totals = np.bincount(itemsets.values, weights).clip(min=1)
            means = np.bincount(itemsets.values, parts * weights) / totals
            order = np.argsort(means, stable=True).tolist()
            self._ranks = {database.names[code]: rank for rank, code in enumerate(order)}

    def __len__(self) -> int:
        return len(self.names)

    def symbols(self, names: Sequence[str]) -> Array:
        symbol_of = {name: symbol for symbol, name in enumerate(self.names) if symbol > RARE}
        return np.array([symbol_of.get(name, RARE) for name in names], np.int32)

    def traces(self, database: Database, is_running: Array) -> Traces:
        items = database.steps
        if len(items.values) > database.n_itemsets:
            itemsets = database.split[0]
            ranks = np.array([self._ranks.get(name, len(self._ranks)) for name in database.names])
            order = np.argsort(pack(itemsets.owners, ranks[itemsets.values]), stable=True)
            items = items.holding(itemsets.values[order] | items.values & JOIN)
        symbols = items.holding(
            self.symbols(database.names)[items.values & ITEM] | items.values & JOIN
        )
        rows = symbols.ended(END)
        is_kept = np.ones(len(rows.values), bool)
        is_kept[rows.starts[1:][is_running] - 1] = False
        firsts, merged_into = (rows := rows.keep(is_kept)).distinct()
        variants = rows.take(firsts)
        order = np.argsort(variants.hashes(), stable=True)
        return Traces(items, variants.take(order), np.argsort(order)[merged_into])
