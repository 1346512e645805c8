"""The one way to read while other jobs commit.

Neo4j has no snapshots. A reader sees a commit while it is being applied, when a name may lead to
neither the old thing nor the new one, and it sees what was replaced being cleared away. So a read
counts only if a lookup finds the same before it and after it.
"""

import time
from collections.abc import Callable

from patterngraph.errors import ConflictError, NotFoundError

PAUSES = (0, 0.01, 0.05, 0.3)  # seconds before each try


def consistently[Found, Value](
    what: str,
    look_up: Callable[[], Found],
    read: Callable[[Found], Value],
    found: Found | None = None,
) -> Value:
    """`look_up` finds what identifies the state, such as a run's uid, or raises `NotFoundError`.

    `read` may run more than once. It may raise `ConflictError` if it meets something half cleared.
    What an earlier lookup `found` saves the first one.
    """
    for pause in PAUSES:
        time.sleep(pause)
        try:
            found = look_up() if found is None or pause else found
            value = read(found)
            if look_up() == found:
                return value
            failure: Exception = changed(what)
        except (NotFoundError, ConflictError) as error:
            failure = error
    raise failure


def surely[Found](what: str, look_up: Callable[[], Found]) -> Found:
    """For a lookup that is the whole read."""
    return consistently(what, look_up, lambda found: found)


def changed(what: str) -> ConflictError:
    return ConflictError(f"{what} was replaced or dropped while it was being read. Try again.")
