"""The sequences that a job or a question works on: read or loaded, and then shaped."""

from collections.abc import Callable
from typing import Any, cast

from patterngraph.options.job import Job
from patterngraph.options.paths import names_dataset
from patterngraph.options.reading import ReadOptions
from patterngraph.options.shaping import ShapingOptions
from patterngraph.pipeline.shaping import shape, shape_new
from patterngraph.readers.source import Source, read, read_patterns
from patterngraph.sequences.conventions import Conventions
from patterngraph.sequences.database import Database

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


def read_source(source: Source, job: Job, load: Load | None = None) -> Database:
    if job.from_closed:
        return read_patterns(source, job.reading)
    return read_shaped(source, job.reading, job.shaping, load)


def read_new_cases(
    source: Source, reading: ReadOptions, conventions: Conventions, shaping: ShapingOptions
) -> Database:
    """Read and shaped as a run's own were."""
    reading = shaping.reading(reading).like(conventions, is_matched=True)
    return shape_new(read(source, reading), shaping)
