"""Ten times the sequences at the same relative support, and two threads against one."""

import argparse
import tempfile
from pathlib import Path

import patterngraph
from benchmarks.harness import measure, median_of, print_row, product, time_call
from benchmarks.patterns import HARD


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


def by_threads(data):
    """Of the search alone. Starting a process and reading the file take one core."""
    print_row("Data", "One thread", "Two", "Ratio")
    for name, support in HARD.items():
        database = patterngraph.read(data / "sequences" / f"{name}.spmf")

        def search(threads, database=database, support=support):
            options = {"kind": "closed", "threads": threads}
            return median_of(3, lambda: time_call(patterngraph.mine, database, support, **options))

        one, two = search(1), search(2)
        print_row(name, one, two, one / two)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a folder with sequences/NAME.spmf")
    by_threads(parser.parse_args().data)
    with tempfile.TemporaryDirectory() as folder:
        by_size(Path(folder))


if __name__ == "__main__":
    main()
