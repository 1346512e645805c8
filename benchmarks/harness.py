"""What the benchmarks share."""

import os
import statistics
import subprocess
import sys
import tempfile
import time
from collections import Counter
from contextlib import contextmanager

from patterngraph.progress import Watcher
from patterngraph.store.local import LocalServer


def product(*arguments):
    return [sys.executable, "-m", "patterngraph", *map(str, arguments)]


def time_process(arguments, timeout=None):
    """Wall seconds, or None if the process ran out of time."""
    began = time.perf_counter()
    try:
        subprocess.run(arguments, check=True, capture_output=True, timeout=timeout)
    except subprocess.TimeoutExpired:
        return None
    return time.perf_counter() - began


def time_call(function, *arguments, **keywords):
    began = time.perf_counter()
    function(*arguments, **keywords)
    return time.perf_counter() - began


def median_of(count, measure):
    return statistics.median(measure() for _ in range(count))


class Stopwatch(Watcher):
    """Adds up the seconds of each stage."""

    def __init__(self):
        self.seconds = Counter()

    @contextmanager
    def stage(self, title, total):
        began = time.perf_counter()
        yield lambda units: None
        self.seconds[title] += time.perf_counter() - began


@contextmanager
def scratch_server():
    """A local server in a temporary home, which commands and `Repository()` then use."""
    with tempfile.TemporaryDirectory() as home:
        os.environ.pop("NEO4J_URI", None)
        os.environ["PATTERNGRAPH_HOME"] = home
        server = LocalServer()
        server.start()
        try:
            yield server
        finally:
            server.stop()


def print_row(*cells):
    """A row of a Markdown table."""
    texts = (
        f"{c:.2f}" if isinstance(c, float) else f"{c:,}" if isinstance(c, int) else c for c in cells
    )
    print("|", " | ".join(texts), "|", flush=True)
