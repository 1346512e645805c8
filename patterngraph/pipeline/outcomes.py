"""Putting cases into classes, and keeping from the search whatever would give the answer away."""

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from patterngraph.analysis.findings.attributes import Attribute
from patterngraph.analysis.findings.outcome import Outcome
from patterngraph.analysis.findings.prefixes import cut_alike
from patterngraph.analysis.findings.restatements import endings, restates, rivals
from patterngraph.analysis.findings.results import Question
from patterngraph.analysis.unfinished import chances, unfinished, with_their_cohort
from patterngraph.compiled import Array
from patterngraph.errors import InputError
from patterngraph.options.outcome import MOST_CLASSES, OutcomeOptions, one_outcome
from patterngraph.options.shaping import CaseOptions, ShapingOptions
from patterngraph.pipeline.cases import with_delay
from patterngraph.pipeline.shaping import require_activity, require_known, shape_events, shape_new
from patterngraph.progress import counted, note
from patterngraph.readers.values import text_of
from patterngraph.sequences.conditions import columns_in, values_of
from patterngraph.sequences.database import Database
from patterngraph.sequences.notation import visible
from patterngraph.sequences.shaping import first_bounds, with_cases, with_items
from patterngraph.sequences.steps import ITEM

NAMED = 10  # in a note
RISK = 0.1  # the chance of reaching the activity later, from which a case is still open
KNOWN = 0.9  # the share of cases that have an attribute in time, from which all count as having it
_OF_THE_END = {"duration", "ended", "events"}
_CLASS, _OPEN = "class\0", "open\0"  # columns that go through shaping with their cases


def outcome_of(
    database: Database, options: OutcomeOptions, cases: CaseOptions, shaping: ShapingOptions
) -> Outcome:
    """A case's class comes from the case as it was read. Shaping decides what may explain it."""
    if database.conventions.patterns_only:
        raise InputError("What came from --from-closed has no cases to explain.")
    require_known(database, shaping)
    database = with_delay(replace(database, case_ids=database.cases), cases)
    if options.reaches:
        return _reaching(database, options.reaches, shaping)
    labels, own = _labels(database, options.by)
    is_open = np.zeros(len(database), bool)
    if own & _OF_THE_END:
        is_open = with_their_cohort(database, unfinished(database))
    database = shape_new(
        database.with_column(_CLASS, labels).with_column(_OPEN, is_open.tolist()), shaping
    )
    database = _without_open(database)
    has_class = np.array([label is not None for label in database.case_table[_CLASS]], bool)
    if n_lacking := int(database.case_weights[~has_class].sum()):
        what = options.by or "the label"
        note(f"Left out {counted(n_lacking, 'case')} with no value for {what!r}.")
    database = with_cases(database, has_class)

    question, codes = _question(database, options.by)
    if last := endings(database, codes):
        note(f"Left out the last steps that only name the class: {_listed(last)}.")
        database = with_items(database, {*database.names} - {*last})
    return Outcome(question, database, codes, _attributes(database, codes, own))


def _reaching(database: Database, activity: str, shaping: ShapingOptions) -> Outcome:
    require_activity(database, activity, "--reaches")
    lengths, events = _lengths_before(database, activity), database.split[1]
    reaches = lengths < events.sizes
    is_before = events.values - events.starts[events.owners] < lengths[events.owners]
    risks = chances(database, is_before, reaches[events.owners])
    is_open = with_their_cohort(database, ~reaches & (risks >= min(RISK, reaches.mean() / 2)))

    of_cases = ShapingOptions(where=shaping.where, since=shaping.since)
    database = _without_open(shape_new(database.with_column(_OPEN, is_open.tolist()), of_cases))
    lengths = _lengths_before(database, activity)
    reaches = lengths < database.split[1].sizes
    if reaches.all() or not reaches.any():
        which = "Every" if reaches.any() else "No"
        raise InputError(f"{which} case that counts reaches {activity!r}, so none stands apart.")
    database, cut, reaches = cut_alike(database, lengths, reaches)
    note(
        f"A case counts up to its first {activity!r}. "
        "Each finding also holds if the other cases are cut just as early."
    )

    codes, weights, name = 1 - reaches, database.case_weights, visible(activity)
    question = Question(
        f"--reaches {activity}",
        {"yes": int(weights[reaches].sum()), "no": int(weights[~reaches].sum())},
        {"yes": f"reach {name}", "no": f"do not reach {name}"},
    )
    attributes = _attributes(database, codes, (), _known_in_time(database, cut))
    if others := rivals(database, cut, reaches):
        note(f"Left out the later steps that rule it out: {_listed(others)}.")
        database = with_items(database, {*database.names} - {*others})
    if of_events := replace(shaping, where=None, since=None):
        database, cut = (shape_events(each, of_events) for each in (database, cut))
    return Outcome(question, database, codes, attributes, cut.in_codes_of(database.names))


def _lengths_before(database: Database, activity: str) -> Array:
    return np.asarray(first_bounds(database, activity) - database.split[1].starts[:-1])


def _without_open(database: Database) -> Database:
    is_open = np.array(database.case_table[_OPEN], bool)
    if count := int(database.case_weights[is_open].sum()):
        note(f"Left out {counted(count, 'case')} too close to the log's end to have an outcome.")
    return with_cases(database, ~is_open)


def _labels(database: Database, by: str | None) -> tuple[Sequence[str | None], set[str]]:
    """With the columns that they come from."""
    if by is None:
        if database.labels is None:
            raise one_outcome()
        return database.labels, {*database.conventions.label_columns}
    columns = database.case_columns()
    if by in columns and by != "sequence":
        values, own = columns[by], {by}
    else:
        values, own = values_of(by, columns, "--by"), {*columns_in(by, columns).values()}
    text_for = {value: _class_name(value) for value in set(values)}
    return [text_for[value] for value in values], own


def _class_name(value: Any) -> str | None:
    return ("yes" if value else "no") if isinstance(value, bool) else text_of(value) or None


def _question(database: Database, by: str | None) -> tuple[Question, Array]:
    labelled = database.with_column("label", database.case_table[_CLASS])
    classes, codes, what = labelled.classes, labelled.class_codes, f"{by or 'the label'!r}"
    if len(classes) < 2:
        state = f"is {next(iter(classes))!r} for every case" if classes else "leaves no case"
        raise InputError(f"{what} {state}, so none stands apart.")
    if len(classes) > MOST_CLASSES:
        raise InputError(
            f"{what} has {len(classes):,} values, and at most {MOST_CLASSES} can be classes. "
            "Give --by a condition on it, such as 'Age >= 70'."
        )
    name = visible(by or "class")
    phrases = {label: f"have {name} {visible(label)}" for label in classes}
    if by is None:
        phrases = {label: f"are {visible(label)}" for label in classes}
    if classes.keys() == {"yes", "no"}:
        classes, codes = dict(reversed(classes.items())), 1 - codes
        phrases = {"yes": f"have {name}", "no": f"do not have {name}"} if by else phrases
    return Question(f"--by {by}" if by else "--label", classes, phrases), codes


def _known_in_time(database: Database, cut: Database) -> dict[str, Array]:
    """For each attribute that an event brings, whether each case has had such an event."""
    known, steps = {}, cut.steps
    for name, activities in database.recorded_with().items():
        brings = np.array([each in activities for each in database.names], bool)
        known[name] = steps.holding(steps.values & ITEM).totals(brings) > 0
    return known


def _attributes(
    database: Database, codes: Array, own: Collection[str], known: dict[str, Array] | None = None
) -> list[Attribute]:
    """Each goes by its name in the case table, so that its conditions are fit for --where."""
    columns, kept, restating = [*database.case_columns()], [], []
    names = columns[len(columns) - len(database.all_attributes) :]
    for name, (given, cells) in zip(names, database.all_attributes.items(), strict=True):
        if name in own or given in own or not (attribute := Attribute.of(name, cells)):
            continue
        if known and given in known:
            attribute = _in_time(attribute, known[given], codes)
        if restates(attribute, codes):
            restating.append(name)
        elif np.ptp(attribute.codes):
            kept.append(attribute)
    if restating:
        note(f"Left out attributes that restate the outcome: {_listed(restating)}.")
    return kept


def _listed(names: Sequence[str]) -> str:
    more = f" and {len(names) - NAMED:,} more" if len(names) > NAMED else ""
    return ", ".join(map(repr, names[:NAMED])) + more


def _in_time(attribute: Attribute, is_known: Array, codes: Array) -> Attribute:
    has_value = attribute.codes >= 0
    in_time, in_all = (np.bincount(codes, has_value & each) for each in (is_known, True))
    if np.all(in_time >= KNOWN * in_all):
        return attribute
    return attribute._replace(codes=np.where(is_known, attribute.codes, -1))
