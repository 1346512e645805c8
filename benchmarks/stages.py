"""The main job on one file: the seconds of each stage, and of the whole command."""

import argparse
import statistics
import tempfile
from functools import partial

import patterngraph
from benchmarks.harness import (
    Stopwatch,
    median_of,
    print_row,
    product,
    scratch_server,
    time_process,
)
from patterngraph.progress import watching


def time_stages(job, repeats, prepare=lambda: None):
    watches = [Stopwatch() for _ in range(repeats)]
    for watch in watches:
        prepare()
        with watching(watch):
            job()
    for title in watches[-1].seconds:
        print_row(title, statistics.median(watch.seconds[title] for watch in watches))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file")
    parser.add_argument("support")
    parser.add_argument("--memory", action="store_true", help="store nothing")
    parser.add_argument("--repeats", type=int, default=5)
    arguments = parser.parse_args()
    file, support, repeats = arguments.file, arguments.support, arguments.repeats
    patterngraph.mine(file, "100%")  # loads the kernels
    if arguments.memory:
        time_stages(lambda: patterngraph.mine(file, support), repeats)
        return

    mine = product("mine", file, "--min-support", support)
    with scratch_server(), patterngraph.Repository() as repository:

        def store_another():
            """A run that is nearly the one timed, so that replacing it is real work."""
            count = patterngraph.mine(file, support, kind="closed").min_support
            repository.mine(file, count + 1, run="run")

        def empty():
            repository.drop(repository.datasets()[0]["name"], with_runs=True)

        def command_after(prepare):
            prepare()
            return time_process([*mine, "--run", "run"])

        for _ in range(2):  # warms the server
            store_another()
            repository.mine(file, support, run="run")
        time_stages(lambda: repository.mine(file, support, run="run"), repeats, store_another)
        for title, prepare in {
            "into an empty repository": empty,
            "replacing another result": store_another,
            "again on the same data": lambda: None,
        }.items():
            print_row(f"Command, {title}", median_of(repeats, partial(command_after, prepare)))
    with tempfile.TemporaryDirectory() as folder:
        to_file = [*mine, "--out", f"{folder}/out.jsonl", "--without-sequences"]
        print_row("Command, to a file", median_of(repeats, lambda: time_process(to_file)))


if __name__ == "__main__":
    main()
