"""Two logs as one, with the cases that a test between them may use."""

from typing import NamedTuple

import numpy as np

from patterngraph.analysis.unfinished import unfinished, with_their_cohort
from patterngraph.compiled import Array
from patterngraph.sequences.database import Database
from patterngraph.sequences.ids import hash_texts
from patterngraph.sequences.stacking import stacked

KEPT = 0.95  # of an untimed log's cases. If a larger log has so many, it has grown from that one.


class Pool(NamedTuple):
    database: Database  # with weights. Its times are plain numbers, and seconds if they were dates.
    is_after: Array
    is_tested: Array  # a case that both logs have is tested on one side only
    is_open: Array

    @property
    def weights(self) -> Array:
        return self.database.case_weights

    def totals(self, cover: Array | bool = True) -> tuple[int, int]:
        before, after = np.bincount(self.is_after, self.weights * cover, 2).tolist()
        return int(before), int(after)


def pooled(before: Database, after: Database) -> Pool:
    logs = before, after
    database = stacked(logs)
    are_alike = database.times is not None
    is_after = np.arange(len(database)) >= len(before)
    was, now = _hashes(before), _hashes(after)
    is_kept, is_old = np.isin(was, now), np.isin(now, was)
    # Without times, two cases of different logs may well have one id and the same events.
    if not are_alike and not (is_kept.mean() >= KEPT and len(after) >= len(before)):
        is_kept[:] = is_old[:] = False
    is_tested = np.append(~is_kept, is_old) if is_old.all() else np.append(is_kept | True, ~is_old)
    is_open = np.concatenate([with_their_cohort(log, unfinished(log)) for log in logs])
    return Pool(database, is_after, is_tested, is_open)


def _hashes(log: Database) -> Array:
    hashes = hash_texts(log.cases) * np.uint64(3) + log.sequences.hashes(log.names)
    if (times := log.event_times) is not None:
        hashes += times.holding(times.values.view(np.uint64)).hashes() * np.uint64(5)
    return np.asarray(hashes + log.case_weights.astype(np.uint64))
