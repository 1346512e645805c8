"""The sequences that a job works on."""

from collections.abc import Callable

from patterngraph.options.job import Job
from patterngraph.readers.source import Source, read, read_patterns
from patterngraph.sequences.database import Database


def read_source(
    source: Source, job: Job, load_dataset: Callable[[str], Database] | None = None
) -> Database:
    """Where datasets can be loaded, a name that is no file's is a dataset's."""
    if load_dataset and job.is_on_dataset(source):
        job.reading.refuse("a stored dataset")
        return load_dataset(str(source))
    return (read_patterns if job.from_closed else read)(source, job.reading)
