"""Why a job found nothing, and what it could not find."""

import numpy as np

from patterngraph.mining.filters import Filters
from patterngraph.progress import counted
from patterngraph.sequences.database import Database
from patterngraph.sequences.notation import write_item
from patterngraph.sequences.steps import item_supports
from patterngraph.sequences.weights import weight_of

NAMED = 10  # items in a message


def too_rare(database: Database, min_support: int) -> str | None:
    """A message that names the items below the support, the commonest first."""
    supports = item_supports(database.steps, database.weights)
    rare = np.flatnonzero((supports > 0) & (supports < min_support))
    if not len(rare):
        return None
    named = rare[np.argsort(-supports[rare], kind="stable")[:NAMED]].tolist()
    listed = ", ".join(f"{write_item(database.names[item])} ({supports[item]:,})" for item in named)
    more = f" and {len(rare) - NAMED:,} rarer" if len(rare) > NAMED else ""
    return f"Below that support, and so in no pattern: {listed}{more}."


def why_empty(database: Database, filters: Filters, min_support: int) -> str:
    if database.known_patterns is not None:
        return f"The highest support in the file is {database.known_patterns.supports.max():,}."
    if max(filters.needed, default=0) >= len(database.names):
        return "The filters ask for an item that is not in the data."
    count = weight_of(filters.narrowed(database.sequences).steps.sizes, database.weights)
    if filters.needed and count < min_support:
        items = " and ".join(write_item(database.names[item]) for item in filters.needed)
        return f"The filters ask for {items}, found in only {counted(count, 'sequence')}."
    commonest = int(item_supports(database.steps, database.weights).max())
    if commonest < min_support:
        return f"The commonest item is in only {counted(commonest, 'sequence')}."
    advice = " A lower --min-support may find some." if min_support > 1 else ""
    if filters != Filters():
        return f"No pattern that is so frequent passes the filters.{advice}"
    return f"The data has frequent items, but no pattern of the kind asked for.{advice}"
