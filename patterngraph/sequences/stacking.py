"""The cases of several logs as one database, to hold them against each other."""

from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from patterngraph.compiled import Array
from patterngraph.sequences.database import Database
from patterngraph.sequences.durations import PER_SECOND
from patterngraph.sequences.intervals import Intervals
from patterngraph.sequences.notation import item_order
from patterngraph.sequences.overlaps import Sequences


def stacked(logs: Sequence[Database]) -> Database:
    """It has weights. Its times count back from the end of each log, in seconds for dates.

    It has no times unless all the logs have the same kind.
    """
    names = sorted({name for log in logs for name in log.names}, key=item_order)
    sequences = Sequences.stack([log.in_codes_of(names) for log in logs])
    weights = np.concatenate([log.case_weights for log in logs]).tolist()
    database = Database.of_sequences(names, sequences).with_column("weight", weights)
    ended = began = None
    if all(log.times is not None and log.has_clock_of(logs[0]) for log in logs):
        ended, began = np.hstack([*map(_times, logs)])
    intervals = Intervals(np.concatenate([log.counts for log in logs]), began)
    has_intervals = any(log.intervals for log in logs)
    return replace(database, times=ended, intervals=intervals if has_intervals else None)


def _times(log: Database) -> Array:
    assert log.times is not None
    last = log.times.max() if len(log.times) else 0
    ticks = np.stack([log.times, log.began]) - last
    return np.asarray(ticks / PER_SECOND.get(log.time_unit or "", 1))
