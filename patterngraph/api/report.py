"""Gathering the answers that a report shows."""

from collections.abc import Mapping
from functools import partial
from typing import Any

import numpy as np

from patterngraph.api.backend import Backend
from patterngraph.api.deviations import Deviations
from patterngraph.errors import ConflictError, InputError
from patterngraph.export.destination import Destination
from patterngraph.export.page.answers import Answers, Explained
from patterngraph.export.page.writing import write_page
from patterngraph.options.job import Job
from patterngraph.options.outcome import MOST_CLASSES, OutcomeOptions
from patterngraph.options.paths import name_of
from patterngraph.options.reading import ReadOptions
from patterngraph.options.report import ReportOptions
from patterngraph.options.shaping import CaseOptions, ShapingOptions
from patterngraph.options.support import Support, SupportLike
from patterngraph.progress import counted, warn
from patterngraph.sequences.database import Database
lazy from patterngraph.analysis.changes.comparing import compare
lazy from patterngraph.analysis.findings.finding import find_with_cases
lazy from patterngraph.api.memory_backend import MemoryBackend
lazy from patterngraph.pipeline.jobs import run_job
lazy from patterngraph.pipeline.outcomes import outcome_of
lazy from patterngraph.pipeline.sources import Load, read_beside, read_source
lazy from patterngraph.readers.source import Source

_POSITION = "position\0"  # a column that stays with its cases


def mined_for_report(
    source: Source, min_support: SupportLike | None, given: Mapping[str, Any], load: Load
) -> Backend:
    options, asked = ReportOptions.of(given), OutcomeOptions.of(given)
    job = Job(
        support=None if min_support is None else Support.parse(min_support),
        reading=ReadOptions.of(given, needs_attributes=options.with_cases or bool(asked.by)),
        shaping=ShapingOptions.of(given),
    )
    result = run_job(read_source(source, job, load), job)
    return MemoryBackend(name_of(source) or "sequences", result)


def write_report(
    destination: Destination,
    run: Source,
    backend: Backend,
    given: Mapping[str, Any],
    load: Load | None = None,
) -> None:
    destination.write_text(page_of(run, backend, given, load))
    limit, count = ReportOptions.of(given).max_concepts, backend.properties.n_concepts
    if limit < count:
        cut = f"the summary and the {counted(limit, 'most frequent partial order')}"
        warn(f"The page holds {cut}, of {count:,}. --max-concepts takes more.")


def page_of(
    run: Source, backend: Backend, given: Mapping[str, Any], load: Load | None = None
) -> str:
    """`run` is the run of the backend."""
    options, asked = ReportOptions.of(given), OutcomeOptions.of(given)
    backend.properties.require_orders()
    result = backend.result().with_orders()
    database, answers = result.database, Answers(backend.properties.name, result)
    has_events = not database.conventions.patterns_only
    if options.before is not None:
        sources = [backend.fetchable(options.before), run]
        earlier = read_beside(sources, ReadOptions(), ShapingOptions(), load)[0]
        if not len(earlier):
            raise InputError("No case is left of those before.")
        answers = answers._replace(comparison=compare(earlier, database))
    if asked.reaches or asked.by or (has_events and 2 <= len(database.classes) <= MOST_CLASSES):
        answers = answers._replace(explained=_explain(database, asked, options.with_cases))
    if has_events:
        deviations = partial(Deviations.odd_among, backend.profile())
        answers = answers._replace(division=backend.pathways(), deviations=deviations)
    if backend.result() is not result:
        raise ConflictError(f"Run {answers.name!r} was replaced while it was read. Try again.")
    return write_page(answers, options.max_concepts, options.with_cases)


def _explain(database: Database, asked: OutcomeOptions, with_attributes: bool) -> Explained:
    """A finding about an attribute would give its values away."""
    numbered = database.with_column(_POSITION, range(len(database)))
    outcome = outcome_of(numbered, asked, CaseOptions(), ShapingOptions())
    if not with_attributes:
        outcome = outcome._replace(attributes=[])
    positions = np.array(outcome.database.case_table[_POSITION])
    codes = np.full(len(database), -1)
    codes[positions] = outcome.codes
    found = find_with_cases(outcome, [*outcome.question.classes], asked.top, asked.max_overlap)
    everyone = np.arange(len(database))
    findings = [(subgroup, np.isin(everyone, positions[cover])) for subgroup, cover in found]
    return Explained(outcome.question, codes, findings)
