"""Decoded patterns against those of the exact miner, by the paper's two measures."""

from patterngraph.errors import BudgetError
from patterngraph.mining.scheduler import SearchOptions, search_all
from patterngraph.sequences.database import Database
from patterngraph.sequences.patterns import Patterns
from patterngraph.tables import Row


def evaluate(database: Database, decoded: Patterns, complete_at: int, precise_at: int) -> list[Row]:
    """A row for all patterns, and one for those of two items or more. A share of none is None."""
    options = SearchOptions("frequent", weights=database.weights)
    try:
        frequent = search_all(database.sequences, complete_at, options).steps
    except BudgetError:
        raise BudgetError(
            f"The frequent patterns at support {complete_at:,} are too many to compare with. "
            "Raise --complete-at."
        ) from None
    rows = []
    for name, shortest in (("all", 1), ("longer than one item", 2)):
        supports = decoded.supports[decoded.steps.sizes >= shortest]
        n_frequent = int((frequent.sizes >= shortest).sum())
        found, right = int((supports >= complete_at).sum()), int((supports >= precise_at).sum())
        rows.append(
            {
                "patterns": name,
                "frequent": n_frequent,
                "decoded": len(supports),
                "completeness": found / n_frequent if n_frequent else None,
                "precision": right / len(supports) if len(supports) else None,
            }
        )
    return rows
