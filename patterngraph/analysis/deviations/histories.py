"""New cases beside a log: which go on from one of its cases, and which are still running."""

from dataclasses import replace

import numpy as np

from patterngraph.analysis.unfinished import unfinished
from patterngraph.compiled import Array
from patterngraph.progress import Watcher, counted, note, watching
from patterngraph.sequences.appending import append
from patterngraph.sequences.database import Database
from patterngraph.sequences.shaping import with_cases
from patterngraph.sequences.stacking import stacked
from patterngraph.sequences.steps import ITEM

OPENING = 0.01  # of the cases. An activity with which so many begin can begin a case.


class _Silent(Watcher):
    def warn(self, message: str) -> None:
        """What an append would say is of no concern to a score."""


def with_histories(log: Database, new: Database) -> tuple[Database, Array]:
    """The new cases, each after its earlier events, and its position in the log or -1."""
    twins = np.full(len(new), -1)
    if not (log.case_ids and new.case_ids):
        return new, twins
    position_of = {id: position for position, id in enumerate(log.case_ids)}
    twins = np.array([position_of.get(id, -1) for id in new.case_ids])
    known = np.flatnonzero((twins >= 0) & (new.steps.sizes > 0))
    are_whole = np.array([_begins_with(new, c, log, twins[c]) for c in known.tolist()], bool)
    rest = known[~are_whole]
    if not len(rest) or log.conventions.cutting:
        return new, np.where(np.isin(np.arange(len(new)), known[are_whole]), twins, -1)
    if _can_begin(log, new, rest).mean() > 0.5 or not log.has_clock_of(new):
        note(
            f"The log has the ids of {counted(len(rest), 'new case')}, which do not go on from it."
        )
        twins[rest] = -1
        return new, twins

    note(f"Judged {counted(len(rest), 'case')} with the events that were known before.")
    earlier = with_cases(log, np.isin(np.arange(len(log)), twins[rest]))
    with watching(_Silent()):
        joined = append(*(replace(each, case_table={}, attributes={}) for each in (earlier, new)))
    row_of = {id: row for row, id in enumerate(joined.cases)}
    rows = np.array([row_of[id] for id in new.case_ids])
    joined = joined.take(rows, joined.split[1].take(rows))
    return replace(joined, case_table=new.case_table), twins


def running_among(new: Database, log: Database) -> Array:
    """The log shows how long a case can be silent. The present is the last of the new events."""
    both = stacked([log, replace(new, case_table={})])
    return np.asarray(unfinished(both)[len(log) :])


def _begins_with(new: Database, case: int, log: Database, twin: int) -> bool:
    """Whether the new case has all the events of the stored one, and so needs no history."""
    known = log[twin]
    return new.steps.sizes[case] >= log.steps.sizes[twin] and new[case][: len(known)] == known


def _can_begin(log: Database, new: Database, cases: Array) -> Array:
    firsts = log.steps.values[log.steps.starts[:-1][log.steps.sizes > 0]] & ITEM
    opening = {log.names[c] for c in np.flatnonzero(np.bincount(firsts) >= OPENING * len(firsts))}
    return np.array(
        [new.names[item] in opening for item in new.steps.values[new.steps.starts[cases]]]
    )
