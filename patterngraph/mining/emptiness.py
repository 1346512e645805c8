"""Why a job found nothing."""

from patterngraph.mining.filters import Filters
from patterngraph.progress import counted
from patterngraph.sequences.database import Database
from patterngraph.sequences.notation import write_item
from patterngraph.sequences.steps import item_supports
from patterngraph.sequences.weights import weight_of


def why_empty(database: Database, filters: Filters, min_support: int) -> str:
    if database.known_patterns is not None:
        return f"The highest support in the file is {database.known_patterns.supports.max():,}."
    if max(filters.needed, default=0) >= len(database.names):
        return "The filters ask for an item that is not in the data."
    count = weight_of(filters.narrowed(database.steps).sizes, database.weights)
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
