"""Cases as rows of symbols: a number for each common activity, and one for all the rare ones."""

from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from patterngraph.analysis.deviations.linearising import linearised, usual_ranks
from patterngraph.compiled import Array
from patterngraph.ragged import Ragged
from patterngraph.sequences.database import Database
from patterngraph.sequences.steps import ITEM, JOIN, item_supports

END, RARE = 0, 1  # the first also stands for the start
MOST = 126  # activities with a symbol of their own
FEWEST = 3  # cases that such an activity is in


class Traces(NamedTuple):
    """A row ends with END unless its case is running. A step that overlaps the last has JOIN."""

    items: Ragged  # by case, in the order of its symbols
    events: Array  # by value of `items`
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

        self._ranks = usual_ranks(database)

    def __len__(self) -> int:
        return len(self.names)

    def symbols(self, names: Sequence[str]) -> Array:
        symbol_of = {name: symbol for symbol, name in enumerate(self.names) if symbol > RARE}
        return np.array([symbol_of.get(name, RARE) for name in names], np.int32)

    def traces(self, database: Database, is_running: Array) -> Traces:
        items, events = linearised(database, self._ranks)
        symbols = items.holding(
            self.symbols(database.names)[items.values & ITEM] | items.values & JOIN
        )
        rows = symbols.ended(END)
        is_kept = np.ones(len(rows.values), bool)
        is_kept[rows.starts[1:][is_running] - 1] = False
        firsts, merged_into = (rows := rows.keep(is_kept)).distinct()
        variants = rows.take(firsts)
        order = np.argsort(variants.hashes(), stable=True)
        return Traces(items, events, variants.take(order), np.argsort(order)[merged_into])
