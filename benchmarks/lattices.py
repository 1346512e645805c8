"""Whole lattices: GALACTIC's comparison, or the lattice step against other packages."""

import argparse
import subprocess
import tempfile
from pathlib import Path

import patterngraph
from benchmarks.harness import median_of, print_row, product, time_call, time_process
from patterngraph.lattice.bordat import Bordat
from patterngraph.lattice.context import Objects
from patterngraph.lattice.descriptions import predicates_of
from patterngraph.mining.scheduler import SearchOptions
from patterngraph.options.lattice import LatticeOptions

PEERS_SCRIPT = Path(__file__).with_name("fca_peers.py")
# Sequences, items and mean length, as in the paper.
SIZES = [(n, 30, 7) for n in (25, 50, 75, 100, 200)] + [(100, 10, 7), (100, 20, 7)]
SIZES += [(100, 30, length) for length in (5, 6, 8)]
DESCRIPTIONS = {"MCS": ["mcs"], "KCS 2": ["kcs", "-k", 2], "KCS 3": ["kcs", "-k", 3]}
DESCRIPTIONS |= {"PCS": ["pcs"], "WCS 3": ["wcs", "--within", 3]}


def compare(folder):
    """Concepts / predicates, and the slowest whole command of each row."""
    path, out = folder / "data.spmf", folder / "out.jsonl"
    print_row("Data", "Strategy", *DESCRIPTIONS, "Slowest")
    for count, items, length in SIZES:
        sizes = "--sequences", count, "--items", items, "--events", length, "--event-size", 1
        time_process(product("generate", *sizes, "--corruption", 0.25, "--out", path))
        for strategy in ("simple", "aas"):
            cells, seconds = [], []
            for description in DESCRIPTIONS.values():
                options = "--description", *description, "--strategy", strategy, "--min-support", 1
                command = product("lattice", path, *options, "--out", out)
                words = subprocess.run(command, capture_output=True, text=True, check=True).stderr
                words = words.partition("Wrote ")[2].split()
                cells.append(f"{words[0]} / {words[4]}")
                seconds.append(time_process(command))
            print_row(f"G{count} A{items} S{length}", strategy, *cells, max(seconds))


def race(arguments, folder):
    """From the context to the concepts with their cover edges."""
    database, support = patterngraph.read(arguments.file), arguments.support
    predicates = predicates_of(database, LatticeOptions(), support, SearchOptions())
    found = []

    def step():
        search = Bordat(Objects(database), predicates, support, None).run(10**7, 10**7)
        found[:] = len(search), len(search.found()[2].values)

    step()
    seconds = median_of(3, lambda: time_call(step))
    print_row("Package", "Seconds", "Concepts", "Edges")
    print_row("patterngraph", seconds, *found)
    patterngraph.mine(database, support, kind="closed").export(context := folder / "context.cxt")
    # Only caspailleur can stop at a minimum support.
    peers = ["caspailleur"] + (["concepts", "fcapy", "fca-algorithms"] if support == 1 else [])
    for peer in peers if arguments.peers else ():
        command = [arguments.peers, PEERS_SCRIPT, peer, context, str(support)]
        try:
            subprocess.run(command, timeout=arguments.timeout, check=True)
        except subprocess.TimeoutExpired:
            print_row(peer, f"over {arguments.timeout:g}", "", "")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", nargs="?", type=Path, help="leave it out for the comparison")
    parser.add_argument("support", nargs="?", type=int, default=1)
    parser.add_argument("--peers", help="a Python that has the other packages")
    parser.add_argument("--timeout", type=float, default=120)
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        race(arguments, Path(folder)) if arguments.file else compare(Path(folder))


if __name__ == "__main__":
    main()
