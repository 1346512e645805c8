"""Reading and mining with no database."""

from typing import Unpack

from patterngraph.api.memory_backend import MinedRun
from patterngraph.options.job import FitKeywords, Job, MineKeywords
from patterngraph.options.paths import name_of
from patterngraph.options.reading import ReadKeywords, ReadOptions
from patterngraph.options.support import SupportLike
from patterngraph.options.synthetic import SyntheticKeywords, SyntheticOptions
from patterngraph.pipeline.jobs import run_job
from patterngraph.readers import source as sources
from patterngraph.readers import synthetic
from patterngraph.sequences.database import Database


def read(source: sources.Source, **reading: Unpack[ReadKeywords]) -> Database:
    """Read a file, a data frame, a list of sequences, or a mapping from case ids to sequences."""
    return sources.read(source, ReadOptions(**reading))


def mine(
    source: sources.Source,
    min_support: SupportLike | None = None,
    **options: Unpack[MineKeywords],
) -> MinedRun:
    """Mine whatever `read` takes, in memory.

    >>> run = mine(["s a b e", "s b a e"], min_support=2)
    >>> run.concepts()[0].partial_order.edges
    ((0, 1), (0, 2), (1, 3), (2, 3))
    """
    return _run(source, *Job.of(min_support, options))


def fit(
    source: sources.Source, min_support: SupportLike | None = None, **options: Unpack[FitKeywords]
) -> MinedRun:
    """Fit a hidden Markov model in memory, and decode its patterns."""
    return _run(source, *Job.to_fit(min_support, options))


def _run(source: sources.Source, job: Job, reading: ReadKeywords) -> MinedRun:
    reader = sources.read_patterns if job.from_closed else sources.read
    result = run_job(reader(source, ReadOptions(**reading)), job)
    return MinedRun(job.run_name(name_of(source) or "sequences", reading), result)


def generate(**sizes: Unpack[SyntheticKeywords]) -> synthetic.Synthetic:
    """Synthetic sequences as `database`, and the patterns in them as `planted`.

    >>> len(generate(sequences=50, seed=1).database)
    50
    """
    return synthetic.generate(SyntheticOptions(**sizes))
