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
from patterngraph.store.server.local import LocalServer


def product(*arguments):
    return [sys.executable, "-m", "patterngraph", *map(str, arguments)]


# A child starts with its parent's peak memory on record, so a small process stands between them.
_MEASURE = """
import resource, signal, subprocess, sys, time
began = time.perf_counter()
child = subprocess.Popen(sys.argv[2:], stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
signal.signal(signal.SIGALRM, lambda *_: child.kill())
signal.setitimer(signal.ITIMER_REAL, float(sys.argv[1]))
if status := child.wait():
    sys.exit(1 if status == -signal.SIGKILL else f"{sys.argv[2]} failed with status {status}")
print(time.perf_counter() - began, resource.getrusage(resource.RUSAGE_CHILDREN).ru_maxrss / 2**20)
"""


def measure(arguments, timeout=3600, folder=None):
    """Wall seconds and peak gigabytes, or None if the process failed or ran out of time."""
    command = [sys.executable, "-S", "-c", _MEASURE, str(timeout), *map(str, arguments)]
    done = subprocess.run(command, stdout=subprocess.PIPE, text=True, cwd=folder)
    return None if done.returncode else tuple(map(float, done.stdout.split()))


def time_process(arguments):
    return measure(arguments)[0]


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
