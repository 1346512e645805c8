"""Adding one database to another. The outcome is what reading all the events at once would give."""

from collections.abc import Collection, Sequence
from dataclasses import replace

import numpy as np

from patterngraph.compiled import Array
from patterngraph.errors import InputError
from patterngraph.progress import counted, note, warn
from patterngraph.ragged import Ragged
from patterngraph.sequences.arranging import arrange
from patterngraph.sequences.attributes import joined_attributes
from patterngraph.sequences.case_table import merge
from patterngraph.sequences.conventions import Conventions
from patterngraph.sequences.cutting import cut, uncut
from patterngraph.sequences.database import Database
from patterngraph.sequences.limits import within_limits
from patterngraph.sequences.records import Records, records_of
from patterngraph.sequences.rejoining import positions_as_times, rejoined
from patterngraph.sequences.repeats import kinds_of, repeats

_MISFITS = {
    ("date", "clock"): "The dataset's times have dates, but the input's have none.",
    ("clock", "date"): "The input's times have dates, but the dataset's have none.",
    ("offset", "local"): "The dataset's times have a time zone, but the input's have none.",
    ("local", "offset"): "The input's times have a time zone, but the dataset's have none.",
}


def append(old: Database, new: Database) -> Database:
    """
    >>> first, second = Database.of([(("a",),)]), Database.of([(("b",),)])
    >>> list(append(replace(first, case_ids=["x"]), replace(second, case_ids=["x"])))
    [(('a',), ('b',))]
    """
    if old.conventions.patterns_only:
        raise InputError("This dataset came from --from-closed, and has no events to append to.")
    _require_compatible_times(old, new)
    conventions = _joined_conventions(old, new)
    if not (conventions.cutting and new.case_ids):
        return within_limits(_joined(old, new, conventions))
    return within_limits(cut(_joined(uncut(old), uncut(new), conventions), conventions))


def _joined(old: Database, new: Database, conventions: Conventions) -> Database:
    times, time_unit = _joined_times(old, new)
    ids, cases = _joined_cases(old, new)
    n_cases = int(cases.max()) + 1
    names = list(dict.fromkeys(old.names + new.names))
    before, after = records_of(old, names), records_of(new, names)
    items = Ragged.stack([before.items, after.items])
    awaited = np.concatenate([before.awaited, after.awaited])
    owners = cases[np.concatenate([before.owners, after.owners + len(old)])]

    def awaits(records: Array, activities: Collection[str]) -> Array:
        return np.asarray(np.array([*map(set(activities).__contains__, names), False])[records])

    is_start = np.append(
        awaits(before.awaited, old.conventions.started),
        awaits(after.awaited, new.conventions.started),
    )
    stays = is_start | ~awaits(awaited, conventions.completed + conventions.started)
    if n_superseded := int(np.count_nonzero(~stays & (items.values == awaited))):
        warn(f"Left out {counted(n_superseded, 'record')} of activities that now start or end.")
    counts = np.concatenate([before.counts, after.counts])
    records, n_old = Records(items, awaited, owners, counts), before.items.n_rows
    if old.intervals or new.intervals or (is_start.any() and conventions.has_pairs):
        # These were instants for as long as no activity had both a start and an end.
        records.counts[is_start], records.awaited[is_start] = (1, 0), -1
        moments = positions_as_times((old, new)) if times is None else times
        how = replace(conventions, ties="row-order") if times is None else conventions
        joined = rejoined(names, records.keep(stays), moments, n_old, n_cases, how)
        joined = joined.without_times() if times is None else joined
    else:
        ends = None if times is None else times[0]
        joined = _of_instants(
            names, records.keep(stays), ends, n_old, ids or (), n_cases, conventions
        )
    joined = replace(
        joined,
        case_ids=ids,
        time_unit=time_unit,
        case_table=merge(
            [(old.case_table, cases[: len(old)]), (new.case_table, cases[len(old) :])], n_cases
        ),
        attributes=joined_attributes(old, new, cases, None if times is None else times[-1]),
        conventions=conventions,
    )
    n_repeated = _n_records(old) + _n_records(new) - np.count_nonzero(~stays) - _n_records(joined)
    _report(old, joined, cases, max(0, int(n_repeated)))
    return replace(joined, item_numbers=_joined_numbers(old, new, joined.names))


def _n_records(database: Database) -> int:
    """An interval counts twice, if its start and its end were rows of their own."""
    if database.conventions.started:
        return int(database.counts.sum())
    return len(database.steps.values)


def _of_instants(
    names: Sequence[str],
    records: Records,
    times: Array | None,
    n_old: int,
    ids: Sequence[str],
    n_cases: int,
    how: Conventions,
) -> Database:
    items, awaited, owners, _ = records
    kept = items.sizes > 0
    if times is not None and not how.groups_ties:
        kept &= ~repeats(kinds_of(items.hashes(), owners, times), n_old)
        if "keyed" in how.time_kinds:
            _refuse_split_ties(owners, times, kept, n_old, ids)
    items, awaited = items.take(np.flatnonzero(kept)), awaited[kept[items.owners]]
    arranged = arrange(owners[kept], None if times is None else times[kept], how.groups_ties)
    events = arranged.events[items.owners]
    joined = Database.assemble(names, items.values, events, arranged.owners, n_cases, awaited)
    return replace(joined, times=arranged.times)


def _joined_cases(old: Database, new: Database) -> tuple[list[str] | None, Array]:
    """The ids of the outcome, and the position in it of each old and then each new sequence."""
    if old.case_ids is None and new.case_ids is None:
        return None, np.arange(len(old) + len(new))
    mark, taken = "#", {*(old.case_ids or ()), *(new.case_ids or ())}
    unnamed = range(len(old), len(old) + len(new)) if old.case_ids else range(len(old))
    while None in (old.case_ids, new.case_ids) and any(f"{mark}{n}" in taken for n in unnamed):
        mark += "#"
    first, second = (each.case_ids or [f"{mark}{n}" for n in unnamed] for each in (old, new))
    position_of: dict[str, int] = {}
    cases = np.array([position_of.setdefault(id, len(position_of)) for id in [*first, *second]])
    return list(position_of), cases


def _require_compatible_times(old: Database, new: Database) -> None:
    """Kinds of times that one file may not mix cannot be mixed by appending either."""
    has, brings = (
        "no times" if each.times is None else "dates" if each.time_unit else "numbers as times"
        for each in (old, new)
    )
    if has != brings:
        advice = " --time=none reads a table without its times." if old.times is None else ""
        raise InputError(f"The dataset has {has}, but the input has {brings}.{advice}")
    if "yearless" in old.conventions.time_kinds + new.conventions.time_kinds:
        raise InputError("Dates without a year cannot be appended, or appended to. Add the year.")
    for (ours, theirs), misfit in _MISFITS.items():
        if ours in old.conventions.time_kinds and theirs in new.conventions.time_kinds:
            raise InputError(f"{misfit} Write the times of both in the same way.")


def _joined_times(old: Database, new: Database) -> tuple[Array | None, str | None]:
    """A row for the events' times and, if there are intervals, one for their starts."""
    if old.times is None or new.times is None:
        return None, None
    ours, theirs = old.times[None], new.times[None]
    if old.intervals or new.intervals:
        ours, theirs = np.stack([old.times, old.began]), np.stack([new.times, new.began])
    if old.time_unit == new.time_unit:
        times = np.hstack([ours, theirs])
        if ours.dtype != theirs.dtype and np.abs(times).max() > 2**53:
            raise InputError("Times with fractions cannot be joined to whole ones this large.")
        return times, old.time_unit
    if np.abs(ours if old.time_unit == "us" else theirs).max() >= 2**63 // 1000:
        raise InputError("Times with nanoseconds cannot be joined to dates this far from 1970.")
    up = (1000, 1) if old.time_unit == "us" else (1, 1000)
    return np.hstack([ours * up[0], theirs * up[1]]), "ns"


def _joined_conventions(old: Database, new: Database) -> Conventions:
    """The dataset's own, and the input's where it has none."""
    ours, theirs = old.conventions, new.conventions
    if ours.ties is None and _has_ties(old):
        ours = replace(ours, ties="row-order")
    ours.require_agreement(theirs)
    if (ours.cutting or ours.is_windowed) and (old.case_ids or new.case_ids):
        if not ours.cutting:
            raise InputError(
                "An earlier release cut this dataset into windows, and did not record their size. "
                "Ingest the whole stream with --replace. After that it can be appended to."
            )
        if not (old.case_ids and new.case_ids and theirs.cutting):
            raise InputError("The dataset's streams are cut. Append the same kind of log to it.")
    return replace(
        theirs if theirs.activity_columns and not ours.activity_columns else ours,
        label_columns=ours.label_columns or theirs.label_columns,
        lifecycle_columns=ours.lifecycle_columns or theirs.lifecycle_columns,
        start_columns=ours.start_columns or theirs.start_columns,
        instance_columns=ours.instance_columns or theirs.instance_columns,
        by_completion=ours.by_completion or theirs.by_completion,
        started=tuple(dict.fromkeys(ours.started + theirs.started)),
        ties=ours.ties or theirs.ties,
        lifecycle=ours.lifecycle or theirs.lifecycle,
        missing_clock=ours.missing_clock or theirs.missing_clock,
        weight_columns=ours.weight_columns or theirs.weight_columns,
        step_separator=theirs.step_separator
        if ours.step_separator is None
        else ours.step_separator,
        date_orders=_joined_date_orders(ours, theirs),
        completed=tuple(dict.fromkeys(ours.completed + theirs.completed)),
        time_kinds=tuple(dict.fromkeys(ours.time_kinds + theirs.time_kinds)),
    )


def _joined_date_orders(ours: Conventions, theirs: Conventions) -> tuple[str, ...]:
    theirs.require_sure_dates("appending")
    if len(ours.date_orders) > 1 and theirs.date_orders != ours.date_orders[:1]:
        raise InputError(
            f"The dataset's dates fit {' and '.join(ours.date_orders)} and were taken for the "
            "first, which this input does not bear out. Ingest the earlier file again with "
            "--replace and the right --date-order, and then append."
        )
    return ours.date_orders[:1] or theirs.date_orders


def _has_ties(database: Database) -> bool:
    times = database.event_times
    return times is not None and bool(
        np.any((np.diff(times.values) == 0) & (np.diff(times.owners) == 0))
    )


def _refuse_split_ties(
    owners: Array, times: Array, kept: Array, n_old: int, ids: Sequence[str]
) -> None:
    """The column that ordered events of equal times is not stored."""
    moments = kinds_of(owners, times)
    is_split = kept[n_old:] & np.isin(moments[n_old:], moments[:n_old][kept[:n_old]])
    if is_split.any():
        raise InputError(
            f"Case {ids[owners[n_old + is_split.argmax()]]!r} has a new event at the time of a "
            "stored one, and their order is not known. Ingest the whole log with --replace."
        )


def _joined_numbers(old: Database, new: Database, names: Sequence[str]) -> list[int] | None:
    """The items' numbers in SPMF files, if both files agree on them."""
    pairs = {
        p for each in (old, new) for p in zip(each.names, each.item_numbers or (), strict=False)
    }
    number_of = dict(pairs)
    agree = len(pairs) == len(number_of) == len({*number_of.values()})
    return [number_of[name] for name in names] if agree and {*names} <= {*number_of} else None


def _report(old: Database, joined: Database, cases: Array, n_repeated: int) -> None:
    n_known = int(cases[: len(old)].max()) + 1
    n_met = int(np.count_nonzero(np.unique(cases[len(old) :]) < n_known))
    message = f"The input has {counted(len(joined) - n_known, 'new case')}"
    if n_met and joined.times is None:
        message += f" and {n_met:,} known. With no times, its events follow their stored ones"
    elif n_met:
        message += f" and {n_met:,} known. {counted(n_repeated, 'event')} added nothing"
    note(message + ".")
