"""A database taken apart into a record for each item, and put together from spans."""

from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from patterngraph.compiled import Array, pack
from patterngraph.ragged import Ragged
from patterngraph.sequences.database import Database
from patterngraph.sequences.intervals import END, START, Intervals, Spans, arrange_spans
from patterngraph.sequences.steps import split_events


class Records(NamedTuple):
    """As `Database.assemble` takes them."""

    items: Ragged  # by event
    awaited: Array  # by value of `items`
    owners: Array  # by event
    counts: Array  # by value of `items`, as in `Intervals`

    def keep(self, wanted: Array) -> Records:
        items = self.items.keep(wanted)
        return Records(items, self.awaited[wanted], self.owners, self.counts[wanted])


def records_of(database: Database, names: Sequence[str]) -> Records:
    """With the codes of `names`, which include its own."""
    code_of = {name: code for code, name in enumerate(names)}
    codes = np.array([code_of[name] for name in database.names], np.int32)
    itemsets, events = split_events(database.steps)
    items = itemsets.holding(codes[itemsets.values])
    if database.awaited is None:
        return Records(
            items, np.full(len(items.values), -1, np.int32), events.owners, database.counts
        )
    copies = Ragged.sized(np.empty(0), np.maximum(database.awaited.sizes, 1))
    awaited = np.full(copies.starts[-1], -1, np.int32)
    awaited[database.awaited.sizes[copies.owners] > 0] = codes[database.awaited.values]
    items = Ragged(items.values[copies.owners], copies.starts[items.starts])
    return Records(items, awaited, events.owners, database.counts[copies.owners])


def assemble_spans(
    names: Sequence[str], items: Array, spans: Spans, n_sequences: int, awaited: Array | None
) -> Database:
    """As `Database.assemble`, from a span for each record."""
    (events, owners, times), began, overlaps = arrange_spans(spans, n_sequences)
    database = Database.assemble(names, items, events, owners, n_sequences, awaited)
    itemsets, has_any = database.split[0], overlaps.values.any()
    codes = np.array([database.code_of.get(name, 0) for name in names], np.int64)
    steps = np.searchsorted(pack(itemsets.owners, itemsets.values), pack(events, codes[items]))
    counts = [np.bincount(steps, spans.recorded & half > 0) for half in (START, END)]
    intervals = Intervals.of(np.stack(counts, axis=1), began)
    return replace(
        database, times=times, intervals=intervals, overlaps=overlaps if has_any else None
    )
