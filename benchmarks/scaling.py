"""Ten times the sequences at the same relative support, and two threads against one."""

import argparse
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, contextmanager
from functools import partial
from pathlib import Path

import numpy as np

import patterngraph
from benchmarks.harness import measure, median_of, print_row, product, time_call
from benchmarks.patterns import HARD
from patterngraph.options.job import Job
from patterngraph.pipeline.jobs import run_job

DASK_CASES = [("sepsis", 50, "orders"), ("bpi2012", 300, "orders"), ("eshop16k", 2400, "closed")]


def by_size(folder):
    print_row("Sequences", "Closed: seconds", "GB", "Partial orders: seconds", "GB")
    for count in (10_000, 100_000, 1_000_000):
        path, cells = folder / "data.spmf", []
        sizes = "--sequences", count, "--events", 8, "--event-size", 2, "--patterns", 200
        measure(product("generate", *sizes, "--corruption", 0.25, "--out", path))
        for kind in ("closed", "orders"):
            options = "--kind", kind, "--min-support", "1%", "--without-sequences"
            cells += measure(product("mine", path, *options, "--out", folder / "out.jsonl"))
        print_row(count, *cells)


def searches(data):
    for name, support in HARD.items():
        yield name, patterngraph.read(data / "sequences" / f"{name}.spmf"), support
    sign = patterngraph.read(data / "sequences" / "sign.spmf")
    yield "sign in one subtree", patterngraph.read([["a", "b", *each] for each in sign]), 40


def by_threads(data):
    """Of the search alone. Starting a process and reading the file take one core."""
    print_row("Data", "One thread", "Two", "Ratio")
    for name, database, support in searches(data):
        search = partial(time_call, run_job, database, with_extents=False)
        jobs = (Job.to_mine(support, {"kind": "closed", "threads": n}) for n in (1, 2))
        one, two = (median_of(3, partial(search, job=job)) for job in jobs)
        print_row(name, one, two, one / two)


@contextmanager
def dask_cluster():
    """A scheduler and two workers of one thread, each in a process of its own, on loopback."""
    import distributed

    local = "--host", "127.0.0.1", "--dashboard-address", "127.0.0.1:0", "--no-dashboard"
    with tempfile.TemporaryDirectory() as folder, ExitStack() as stack:
        for role in (
            ["scheduler", "--port", "0"],
            *[["worker", "--nthreads", "1", "--no-nanny"]] * 2,
        ):
            command = [
                sys.executable,
                "-m",
                "dask",
                *role,
                *local,
                "--scheduler-file",
                f"{folder}/s",
            ]
            process = stack.enter_context(subprocess.Popen(command, stderr=subprocess.DEVNULL))
            stack.callback(process.terminate)
        with distributed.Client(scheduler_file=f"{folder}/s") as client:
            client.wait_for_workers(2)
            yield client


def by_workers(data):
    """The last four columns are processor time."""
    print_row("Data", "Support", "Kind", "Local", "Dask", "Workers", "Scheduler", "Client", "Share")
    with dask_cluster() as client:

        def spent():
            workers = sum(client.run(time.process_time).values())
            return np.array(
                [workers, client.run_on_scheduler(time.process_time), time.process_time()]
            )

        patterngraph.mine(["a b"] * 600, 1, scheduler=client)  # loads the kernels
        for name, support, kind in DASK_CASES:
            database = patterngraph.read(data / "sequences" / f"{name}.spmf")
            near, far = (
                Job.to_mine(support, {"kind": kind, "scheduler": each, "max_patterns": 10**8})
                for each in (None, client)
            )
            local = time_call(run_job, database, near, False)
            before, seconds = spent(), time_call(run_job, database, far, False)
            used = (spent() - before).tolist()
            print_row(name, support, kind, local, seconds, *used, f"{used[2] / used[0]:.1%}")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a folder with sequences/NAME.spmf")
    parser.add_argument("--dask", action="store_true", help="two workers against two threads")
    given = parser.parse_args()
    if given.dask:
        by_workers(given.data)
        return
    by_threads(given.data)
    with tempfile.TemporaryDirectory() as folder:
        by_size(Path(folder))


if __name__ == "__main__":
    main()
