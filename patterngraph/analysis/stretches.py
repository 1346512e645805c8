"""The time that each event of a log waits, and that it takes."""

from typing import NamedTuple

import numpy as np

from patterngraph.compiled import Array
from patterngraph.sequences.database import Database
from patterngraph.sequences.intervals import BOTH


class Stretches(NamedTuple):
    """Waits lead from one event's end to another's start. Work has the same event twice."""

    earlier: Array
    later: Array
    times: Array  # in the database's own unit


def stretches(database: Database) -> Stretches:
    """Each event's wait since the last one that precedes it, and then the work of the intervals."""
    assert database.times is not None
    events = database.split[1]
    later = np.flatnonzero(database.bounds > events.starts[events.owners])
    earlier, whole = database.bounds[later] - 1, np.flatnonzero(database.recorded == BOTH)
    waits = database.began[later] - database.times[earlier]
    work = database.times[whole] - database.began[whole]
    return Stretches(np.append(earlier, whole), np.append(later, whole), np.append(waits, work))
