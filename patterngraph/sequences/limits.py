"""How large a database may be. Positions in it are 32-bit, and a sequence is one Neo4j node."""

import numpy as np

from patterngraph.errors import InputError
from patterngraph.sequences.database import Database

MAX_ITEMS = 200_000_000  # occurrences, in all sequences
MAX_LENGTH = 1_000_000  # occurrences, in one
MAX_WEIGHT = 2**31 - 1  # of all sequences together, so that a support has 32 bits


def require_few(count: float | np.integer, what: str, advice: str = "") -> None:
    if count > MAX_ITEMS:
        raise InputError(f"{what} would be more than the limit of {MAX_ITEMS:,} items.{advice}")


def within_limits(database: Database) -> Database:
    require_few(len(database.steps.values), "The sequences")
    if database.total_weight > MAX_WEIGHT:
        raise InputError(
            f"The weights add up to {database.total_weight:,}, more than the limit of "
            f"{MAX_WEIGHT:,}. Divide them all by one number."
        )
    sizes = database.steps.sizes
    if sizes.max(initial=0) > MAX_LENGTH:
        raise InputError(
            f"Sequence {database.cases[int(sizes.argmax())]!r} has {sizes.max():,} items, more "
            f"than the limit of {MAX_LENGTH:,}. Cut it with --window, --time-window or --idle."
        )
    return database
