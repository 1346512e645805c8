"""Pairs, edges and orders in memory, against another checkout of the project."""

import argparse
import os
import statistics
import subprocess
import sys
from pathlib import Path

from benchmarks.harness import print_row

CASES = {"sepsis": 50, "leviathan": 24, "bpi2012": 300, "msnbc": 200, "sign": 40, "kosarak70k": 60}
_TIMED = """
import sys, time, patterngraph
patterngraph.mine(["a b c", "a c b"] * 300, 1)  # loads the kernels
database = patterngraph.read(sys.argv[1])
for kind in sys.argv[3:]:
    began = time.perf_counter()
    run = patterngraph.mine(database, int(sys.argv[2]), kind=kind)
    print(time.perf_counter() - began, run.n_concepts)
"""


def timed(checkout, path, support, *kinds):
    """For each kind, the seconds and the number of concepts."""
    command = [sys.executable, "-P", "-c", _TIMED, path, str(support), *kinds]
    done = subprocess.check_output(command, env=os.environ | {"PYTHONPATH": str(checkout)})
    return [(float(seconds), int(n)) for seconds, n in map(bytes.split, done.splitlines())]


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a folder with sequences/NAME.spmf")
    parser.add_argument("other", type=Path, help="the other checkout")
    given, ratios = parser.parse_args(), []
    print_row("Data", "Support", "Partial orders", "Closed alone", "With orders", "Other", "Ratio")
    for name, support in CASES.items():
        case = given.data / "sequences" / f"{name}.spmf", support
        (closed, _), (ours, count) = timed(Path(__file__).parents[1], *case, "closed", "orders")
        ((theirs, their_count),) = timed(given.other, *case, "orders")
        assert their_count == count
        ratios.append(theirs / ours)
        print_row(name, support, count, closed, ours, theirs, ratios[-1])
    print(f"Geometric mean of the ratios: {statistics.geometric_mean(ratios):.2f}")


if __name__ == "__main__":
    main()
