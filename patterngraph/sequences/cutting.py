"""Cutting long streams into sequences: at pauses, or by sliding windows.

Windows of time follow Winepi (Mannila, Toivonen and Verkamo, 1997): they are half open and overhang
both ends of a stream, so that no event is in fewer windows for being near one.
"""

from dataclasses import replace
from fractions import Fraction

import numpy as np

from patterngraph.compiled import Array
from patterngraph.errors import InputError
from patterngraph.progress import counted, note
from patterngraph.ragged import Ragged
from patterngraph.sequences.arranging import arrange
from patterngraph.sequences.completion import by_completion
from patterngraph.sequences.conventions import Conventions
from patterngraph.sequences.database import Database
from patterngraph.sequences.durations import Duration
from patterngraph.sequences.limits import require_few
from patterngraph.sequences.steps import split_events
from patterngraph.sequences.ticks import whole_ticks

DEFAULT_OVERLAP = 10  # windows that hold an event, where time has no natural step
_ADVICE = " Give a larger --window-step."


def cut(database: Database, how: Conventions) -> Database:
    """The outcome's conventions say how it was cut, also where the step was left to the data."""
    step = how.window_step
    if not how.cutting:
        return database
    if not how.idle:
        database = by_completion(database, "Windows")
    if not database.names:
        pieces = Database.of([])
    elif how.idle:
        pieces = _at_pauses(database, Duration.parse(how.idle, "--idle"))
    elif how.window:
        pieces = _by_events(database, int(how.window), int(step := step or "1"))
    else:
        width = Duration.parse(str(how.time_window), "--time-window")
        step = step or str(_default_step(database, width))
        pieces = _by_time(database, width, Duration.parse(step, "--window-step"))
    conventions = replace(
        database.conventions,
        idle=how.idle,
        window=how.window,
        time_window=how.time_window,
        window_step=step,
        is_windowed=not how.idle,
    )
    return replace(pieces, conventions=conventions)


def uncut(pieces: Database) -> Database:
    """The streams that `cut` was given, from pieces that have ids."""
    ids = np.array([id.rpartition("#")[0] for id in pieces.cases], object)
    number_of: dict[str, int] = {}  # an append puts a stream's later pieces after all others
    order = np.argsort([number_of.setdefault(id, len(number_of)) for id in ids], stable=True)
    ids, pieces = ids[order], pieces.take(order, split_events(pieces.steps)[1].take(order))
    how, events = pieces.conventions, split_events(pieces.steps)[1]
    is_first = np.append(True, ids[1:] != ids[:-1])
    opening = events.starts[events.owners]
    is_new = np.ones(len(events.values), bool)  # whether the piece before lacks the event
    if how.window:
        is_new = events.values - opening >= int(how.window) - int(how.window_step or 1)
    elif how.time_window and pieces.times is not None:
        is_new = pieces.times > pieces.times[opening - 1]
    kept = events.keep(is_new | is_first[events.owners])
    firsts = np.flatnonzero(is_first)
    streams = Ragged(kept.values, kept.starts[np.append(firsts, len(pieces))])
    return replace(pieces.take(firsts, streams), case_ids=ids[firsts].tolist())


def _at_pauses(database: Database, idle: Duration) -> Database:
    """A new sequence starts after every gap that is longer than `idle`."""
    times, (longest,) = whole_ticks(database, idle)
    events = split_events(database.steps)[1]
    owners = events.owners
    if database.intervals:
        return _between_activities(database, times[0], times[1], longest)
    starts = np.flatnonzero(np.append(True, (np.diff(times) > longest) | (np.diff(owners) > 0)))
    return _pieces(database, owners[starts], Ragged(events.values, np.append(starts, len(times))))


def _between_activities(database: Database, began: Array, ended: Array, longest: int) -> Database:
    """A pause is a time in which nothing goes on. A running activity counts only at its start."""
    owners, ended = database.split[1].owners, np.where(database.is_running, began, ended)
    # The starts and the ends of a stream, each in their order: the next start after as many ends.
    by_start, by_end = (arrange(owners, each, group=False) for each in (began, ended))
    assert by_start.times is not None and by_end.times is not None  # noqa: PT018
    is_first = (by_start.times[1:] - by_end.times[:-1] > longest) | (np.diff(owners) > 0)
    is_first = np.append(True, is_first)
    events = Ragged.grouped(np.cumsum(is_first)[by_start.events] - 1, np.arange(len(owners)), 0)
    pieces = _pieces(database, owners[is_first], events)
    assert pieces.times is not None
    known = np.where(pieces.is_running, pieces.began, pieces.times)
    lasts = np.maximum.reduceat(known, events.starts[:-1])[events.owners]
    return replace(pieces, times=np.where(pieces.is_running, lasts, known))


def _by_events(database: Database, width: int, step: int) -> Database:
    """Full windows only, but the last of a stream may be short rather than leave events out."""
    events = split_events(database.steps)[1]
    width, step = (min(value, len(events.values)) for value in (width, step))
    counts = (-(-np.maximum(events.sizes - width, 0) // step) + 1) * (events.sizes > 0)
    windows = _ranges(np.zeros(len(database), np.int64), counts)
    starts = events.starts[windows.owners] + windows.values * step
    sizes = np.minimum(width, events.starts[windows.owners + 1] - starts)
    return _windows(database, windows.owners, _ranges(starts, sizes))


def _by_time(database: Database, width: Duration, step: Duration) -> Database:
    """Windows start at the multiples of the step. Those that hold no event are left out."""
    times, (size, stride) = whole_ticks(database, width, step)
    if not 0 < stride <= size:
        raise InputError("--window-step must be above 0 and at most as long as --time-window.")
    events = split_events(database.steps)[1]
    first, last = (times - size) // stride + 1, times // stride  # the windows of each event
    held = _ranges(first, last - first + 1)

    # Number the windows that hold events, stream by stream. An event's are consecutive.
    is_head = np.append(True, np.diff(events.owners) > 0)
    fresh = last - np.where(is_head, first - 1, np.maximum(first - 1, np.roll(last, 1)))
    numbers = held.values + (np.cumsum(fresh) - 1 - last)[held.owners]
    windows = Ragged.grouped(numbers, held.owners, 0)
    n_empty = int((last - fresh - np.roll(last, 1))[~is_head].sum())
    note(f"Windows are {step} apart. Left out {counted(n_empty, 'window')} with no event.")
    return _windows(database, np.repeat(events.owners, fresh), windows)


def _default_step(database: Database, width: Duration) -> Duration:
    is_whole = not database.time_unit and np.asarray(database.times).dtype.kind == "i"
    amount = Fraction(1) if is_whole and width.amount >= 1 else width.amount / DEFAULT_OVERLAP
    return Duration(amount, width.has_unit, "--window-step")


def _ranges(firsts: Array, sizes: Array) -> Ragged:
    require_few(sizes.sum(dtype=float), "The windows", _ADVICE)
    return Ragged.ranges(firsts, sizes)


def _windows(database: Database, streams: Array, events: Ragged) -> Database:
    require_few(split_events(database.steps)[0].sizes[events.values].sum(), "The windows", _ADVICE)
    return _pieces(database, streams, events)


def _pieces(database: Database, streams: Array, events: Ragged) -> Database:
    """Piece `i` is from `streams[i]` and has row `i` of `events`. The second of `u` is `u#2`."""
    ordinals = (np.arange(len(streams)) - np.searchsorted(streams, streams) + 1).tolist()
    note(f"Cut {counted(len(database), 'stream')} into {counted(len(streams), 'sequence')}.")
    pieces = database.take(streams, events)
    ids = pieces.case_ids
    return replace(pieces, case_ids=ids and [*map("{}#{}".format, ids, ordinals, strict=True)])
