"""The sequences that a job or a question works on: read or loaded, and then shaped."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import Any, cast

from patterngraph.options.job import Job
from patterngraph.options.paths import names_dataset
from patterngraph.options.reading import ReadOptions
from patterngraph.options.shaping import ShapingOptions
from patterngraph.pipeline.shaping import require_known, shape, shape_new
from patterngraph.readers.source import Source, read, read_patterns
from patterngraph.resources.threads import other_machines
from patterngraph.sequences.completion import by_completion
from patterngraph.sequences.conditions import holds
from patterngraph.sequences.conventions import Conventions
from patterngraph.sequences.database import Database
from patterngraph.sequences.shaping import with_cases
lazy from patterngraph.mining.cluster import connected

Load = Callable[[str], Database]  # what is stored under a name


def read_shaped(
    source: Source, reading: ReadOptions, shaping: ShapingOptions, load: Load | None = None
) -> Database:
    """Whatever `read` takes, a `Run`, or with `load` the name of a stored dataset or run."""
    return shape(read_unshaped(source, shaping.reading(reading), load), shaping)


def read_unshaped(source: Source, reading: ReadOptions, load: Load | None = None) -> Database:
    """A run gives the cases that it was mined from, as its own options shaped them."""
    if hasattr(type(source), "database"):
        reading.refuse("a run")
        return cast(Database, cast(Any, source).database)
    if load and names_dataset(source):
        reading.refuse("a stored dataset")
        return load(str(source))
    return read(source, reading)


def read_beside(
    sources: Sequence[Source],
    reading: ReadOptions,
    shaping: ShapingOptions,
    load: Load | None = None,
    conditions: Sequence[str | None] = (),
) -> list[Database]:
    """Sources that are held against each other. Their `conditions` are those before and after.

    Beside a run or a stored dataset, a file is read as that was. Beside a run it is also shaped so.
    """

    def is_stored(source: Source) -> bool:
        return hasattr(type(source), "database") or bool(load and names_dataset(source))

    stored = {
        n: read_unshaped(s, ReadOptions(), load) for n, s in enumerate(sources) if is_stored(s)
    }
    if len(stored) == len(sources):
        reading.refuse("a stored dataset or run")
    shapings = [each.shaping for each in cast(Any, sources) if hasattr(type(each), "shaping")]
    needs_attributes = any([*conditions, *(each.where for each in (shaping, *shapings))])
    reading = replace(reading, needs_attributes=needs_attributes)
    for other in stored.values():
        reading = reading.like(other.conventions, is_matched=True)
    logs = [stored[n] if n in stored else read(s, reading) for n, s in enumerate(sources)]
    for n, source in enumerate(sources):
        if shapings and not hasattr(type(source), "shaping"):
            logs[n] = shape_new(logs[n], shapings[0])

    require_known(replace(logs[0], names=tuple({*logs[0].names, *logs[-1].names})), shaping)
    if conditions:
        logs = [*map(_side, (logs[0], logs[-1]), conditions, ("before", "after"), strict=True)]
    return [shape_new(log, shaping) for log in logs]


def _side(log: Database, condition: str | None, side: str) -> Database:
    if not condition:
        return log
    return with_cases(log, holds(condition, log.case_columns(), f"--{side}-where"))


def read_source(source: Source, job: Job, load: Load | None = None) -> Database:
    if job.from_closed:
        return read_patterns(source, job.reading)
    with reading_for(job):
        return cases_for(job, read_unshaped(source, job.shaping.reading(job.reading), load))


@contextmanager
def reading_for(job: Job) -> Iterator[None]:
    """If the job has a cluster, its workers read the parts of a large table."""

    def read_each(read: Callable[[Any], Any], partitions: list[Any]) -> list[Any]:
        with connected(job.scheduler) as cluster:
            return cluster.read_each(read, partitions)

    with other_machines.set(None if job.scheduler is None else read_each):
        yield


def cases_for(job: Job, database: Database) -> Database:
    """As the job mines them."""
    return shape(
        by_completion(database, job.positional) if job.positional else database, job.shaping
    )


def read_new_cases(
    source: Source, reading: ReadOptions, conventions: Conventions, shaping: ShapingOptions
) -> Database:
    """Read and shaped as a run's own were."""
    reading = shaping.reading(reading).like(conventions, is_matched=True)
    return shape_new(read(source, reading), shaping)
