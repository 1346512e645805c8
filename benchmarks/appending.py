"""Storing large logs, and appending 1,000 events to them before and after a run has seen them."""

import argparse
import tempfile
from pathlib import Path

from benchmarks.harness import print_row, product, scratch_server, time_process
from benchmarks.reading import write_log


def time_append(folder, n_cases, seed):
    """Half of the events belong to stored cases, and half to new ones."""
    extra = write_log(Path(folder, "extra.csv"), 1000, seed, first_case=n_cases - 50)
    return time_process(product("ingest", extra, "--name", "log", "--append"))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("sequences", type=int, nargs="*", default=[100_000, 1_000_000])
    print_row("Sequences", "ingest", "First append", "Second", "mine", "Third", "mine again")
    mine = product("mine", "log", "--min-support", "5%", "--run", "run")
    for count in parser.parse_args().sequences:
        with tempfile.TemporaryDirectory() as folder, scratch_server():
            log = write_log(Path(folder, "log.csv"), 10 * count)
            print_row(
                count,
                time_process(product("ingest", log)),
                time_append(folder, count, 1),
                time_append(folder, count + 50, 2),
                time_process(mine),
                time_append(folder, count + 100, 3),
                time_process(mine),
            )


if __name__ == "__main__":
    main()
