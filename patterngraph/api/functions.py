"""Reading and mining with no repository."""

from __future__ import annotations

import os
from dataclasses import replace
from os import PathLike
from typing import Unpack

from patterngraph.api.changes import Changes
from patterngraph.api.deviations import Deviations
from patterngraph.api.findings import Findings, explain_outcome
from patterngraph.api.pathways import Pathways, find_pathways
from patterngraph.api.queries import fetchable
from patterngraph.api.run import Run
from patterngraph.errors import InputError
from patterngraph.export.writers import destination_of_run, write_result
from patterngraph.options.declaring import takes
from patterngraph.options.job import FIT_OPTIONS, MINE_OPTIONS, USUAL_PATHWAYS, Job
from patterngraph.options.keywords import (
    CompareKeywords,
    FitKeywords,
    MineKeywords,
    ReadKeywords,
    SourceCaseKeywords,
    SourceKeywords,
    SourceOutcomeKeywords,
    SourceReportKeywords,
    SyntheticKeywords,
)
from patterngraph.options.outcome import OUTCOME_OPTIONS
from patterngraph.options.paths import name_of
from patterngraph.options.reading import READ_OPTIONS, ReadOptions
from patterngraph.options.report import REPORT_OPTIONS
from patterngraph.options.shaping import CASE_OPTIONS, SHAPING_OPTIONS, SIDE_OPTIONS
from patterngraph.options.support import SupportLike
from patterngraph.options.synthetic import SyntheticOptions
from patterngraph.pipeline.jobs import run_job
from patterngraph.pipeline.sources import read_source
from patterngraph.progress import note
from patterngraph.readers import source as sources
from patterngraph.readers import synthetic
from patterngraph.readers.source import Source
from patterngraph.sequences.database import Database
lazy from patterngraph.api.cases import Cases, list_cases
lazy from patterngraph.api.memory_backend import MemoryBackend
lazy from patterngraph.api.repository import Repository


@takes(READ_OPTIONS)
def read(source: Source, **reading: Unpack[ReadKeywords]) -> Database:
    """Read a file, a data frame, a list of sequences, or a mapping from case ids to sequences."""
    return sources.read(fetchable(source), ReadOptions.of(reading))


@takes(CASE_OPTIONS | READ_OPTIONS)
def cases(source: Source, **options: Unpack[SourceCaseKeywords]) -> Cases:
    """A row for each case of whatever `read` takes, a `Run`, or a stored dataset or run by name.

    >>> [row["id"] for row in cases({"x": "a b", "y": "b a c"}, where="events > 2")]
    ['y']
    """

    return list_cases(source, options, _load_source)


@takes(SHAPING_OPTIONS | READ_OPTIONS)
def pathways(
    source: Source, top: int = USUAL_PATHWAYS, **options: Unpack[SourceKeywords]
) -> Pathways:
    """A few partial orders that divide the cases of whatever `cases` takes.

    >>> pathways(["s a b e", "s b a e"])[0].partial_order.edges
    ((0, 1), (0, 2), (1, 3), (2, 3))
    """
    return find_pathways(source, top, options, _load_source)


@takes(OUTCOME_OPTIONS | SHAPING_OPTIONS | READ_OPTIONS)
def why(
    source: Source, *, class_: object = None, **options: Unpack[SourceOutcomeKeywords]
) -> Findings:
    """What sets the cases of each class apart, or with `class_` those of one.

    The classes come from one of `reaches`, `by` and `label`.

    >>> why(["a b", "a c b", "b a", "c"], label=["won", "won", "lost", "lost"], class_="won")[0].has
    [(('a',), ('b',))]
    """
    return explain_outcome(source, class_, options, _load_source)


@takes(SIDE_OPTIONS | SHAPING_OPTIONS | READ_OPTIONS)
def compare(
    before: Source, after: Source | None = None, **options: Unpack[CompareKeywords]
) -> Changes:
    """The activities, pathways, patterns and delays that differ between two sources.

    >>> compare(["a b"] * 40, ["a b", "a x b"] * 20)[0]["sentence"]
    'x is new: in 50% of the cases (20)'
    """
    with Repository() as repository:
        return repository.compare(before, after, **options)


@takes(SHAPING_OPTIONS | READ_OPTIONS)
def deviations(
    source: Source,
    file: Source | None = None,
    *,
    running: bool = False,
    **options: Unpack[SourceKeywords],
) -> Deviations:
    """How far each case of the source strays from what is usual in it, or each case of `file`.

    >>> deviations(["a b c"] * 200 + ["a c"])[0].reason
    'b is missing before c; 0 of 200 such cases do that.'
    """
    with Repository() as repository:
        return repository.deviations(source, file, running=running, **options)


@takes(REPORT_OPTIONS | SHAPING_OPTIONS | READ_OPTIONS)
def report(
    source: Source,
    path: str | PathLike[str],
    *,
    min_support: SupportLike | None = None,
    overwrite: bool = False,
    **options: Unpack[SourceReportKeywords],
) -> None:
    """Write one page on whatever `cases` takes. It has case ids only `with_cases`."""
    with Repository() as repository:
        repository.report(source, path, min_support=min_support, overwrite=overwrite, **options)


@takes(MINE_OPTIONS)
def mine(
    source: Source, min_support: SupportLike | None = None, **options: Unpack[MineKeywords]
) -> Run:
    """Mine whatever `read` takes, in memory. `min_support` is a count or a share such as "5%".

    >>> run = mine(["s a b e", "s b a e"], min_support=2)
    >>> run.concepts()[0].partial_order.edges
    ((0, 1), (0, 2), (1, 3), (2, 3))
    """
    return _in_memory(source, Job.to_mine(min_support, options))


@takes(FIT_OPTIONS)
def fit(
    source: Source, min_support: SupportLike | None = None, **options: Unpack[FitKeywords]
) -> Run:
    """Fit a hidden Markov model in memory, and decode its patterns."""
    return _in_memory(source, Job.to_fit(min_support, options))


@takes(MINE_OPTIONS)
def mine_to_file(
    source: Source,
    out: str | PathLike[str],
    min_support: SupportLike | None = None,
    *,
    with_sequences: bool | None = None,
    overwrite: bool = False,
    **options: Unpack[MineKeywords],
) -> None:
    """As `mine` and then `export`, but it works out only what the file has a place for.

    The source may also be the name of a stored dataset.
    """
    run_to_file(source, Job.to_mine(min_support, options), out, with_sequences, overwrite)


@takes(SyntheticOptions.declared())
def generate(**sizes: Unpack[SyntheticKeywords]) -> synthetic.Synthetic:
    """Synthetic sequences as `database`, and the patterns in them as `planted`.

    >>> len(generate(sequences=50, seed=1).database)
    50
    """
    return synthetic.generate(SyntheticOptions.of(sizes))


def run_to_file(
    source: Source, job: Job, out: str | PathLike[str], with_sequences: bool | None, overwrite: bool
) -> None:
    inputs = (each for each in (source, job.reading.label) if isinstance(each, str | PathLike))
    if os.path.exists(out) and any(os.path.exists(p) and os.path.samefile(p, out) for p in inputs):
        raise InputError(f"{out}: The result would overwrite the input.")
    destination = destination_of_run(out, job.kind, overwrite)
    if job.with_generators and destination.format in ("spmf", "dot"):
        raise InputError(f"{out}: This format has no place for generators. Write .jsonl.")
    if destination.format == "spmf" and job.kind == "orders" and not job.search_options():
        job = replace(job, kind="closed")  # the format has no place for more
    with_extents = bool(with_sequences) or destination.format == "cxt"
    result = run_job(read_source(fetchable(source), job, _load_dataset), job, with_extents)
    write_result(result, destination, with_sequences)
    note(f"Wrote {result} to {out}.")


def _in_memory(source: Source, job: Job) -> Run:

    result = run_job(read_source(fetchable(source), job), job)
    return Run(MemoryBackend(job.run_name(name_of(source) or "sequences"), result))


def _load_source(name: str) -> Database:

    with Repository() as repository:
        return repository.load_source(name)


def _load_dataset(name: str) -> Database:

    with Repository() as repository:
        return repository.load(name)
