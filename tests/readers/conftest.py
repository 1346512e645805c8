import pytest

import patterngraph
from patterngraph.progress import Watcher, watching
from patterngraph.sequences.notation import write


def written(database):
    return dict(zip(database.cases, map(write, database), strict=True))


@pytest.fixture
def load(tmp_path):
    """Reads text or bytes as a file of the given name."""

    def load(name, content, **options):
        (tmp_path / name).write_bytes(content if isinstance(content, bytes) else content.encode())
        return patterngraph.read(tmp_path / name, **options)

    return load


@pytest.fixture
def notes():
    heard, watcher = [], Watcher()
    watcher.note = heard.append
    with watching(watcher):
        yield heard
