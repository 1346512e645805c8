"""Ten times the sequences at the same relative support, and two threads against one."""

import argparse
import statistics
import tempfile
import time
from functools import partial
from pathlib import Path

import patterngraph
from benchmarks.harness import measure, median_of, print_row, product, time_call
from benchmarks.patterns import HARD
from patterngraph.options.job import Job
from patterngraph.pipeline.jobs import run_job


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


def by_workers(data):
    """The scheduler runs in this process, so its time counts with the client's."""
    import distributed

    quiet = {"dashboard_address": "127.0.0.1:0", "scheduler_kwargs": {"dashboard": False}}
    print_row("Data", "Support", "Local", "Dask", "Calls", "Median call", "All calls", "Client")
    with (
        distributed.LocalCluster(
            n_workers=2, threads_per_worker=1, host="127.0.0.1", **quiet
        ) as own,
        distributed.Client(own) as client,
    ):
        for name, support in (("sign", 32), ("sepsis", 28), ("fifa", 1200), ("eshop16k", 2400)):
            database = patterngraph.read(data / "sequences" / f"{name}.spmf")
            near, far = (
                Job.to_mine(support, {"kind": "closed", "scheduler": each, "max_patterns": 10**8})
                for each in (None, client)
            )
            local, began = time_call(run_job, database, near, False), time.process_time()
            with distributed.get_task_stream(client) as stream:
                seconds = time_call(run_job, database, far, False)
            spans = (span for task in stream.data for span in task["startstops"])
            calls = [span["stop"] - span["start"] for span in spans if span["action"] == "compute"]
            sizes = len(calls), statistics.median(calls), sum(calls)
            print_row(name, support, local, seconds, *sizes, time.process_time() - began)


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
