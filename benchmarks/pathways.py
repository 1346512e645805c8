"""Pathways: the share of real logs that they explain, planted orders, and a million cases."""

import argparse
import tempfile
import warnings
from collections import Counter
from pathlib import Path

import numpy as np
import polars as pl

import patterngraph
from benchmarks.harness import measure, median_of, print_row, product, time_call, time_process
from tests.planted import edges_of, found_edges, planted_log
from tests.reference.pathways import explained


def explained_share(database, diagrams):
    """By the definition, and not by the product's own count."""
    variants = Counter(database)
    shares = (n * max(explained(each, *d) for d in diagrams) for each, n in variants.items())
    return sum(shares) / len(database)


def write_large_log(path, n_cases):
    """Planted cases, each with one more stray event so that most are unlike any other."""
    chance, (_, cases) = np.random.default_rng(0), planted_log(3, n_cases)
    for case, where, name in zip(cases, *chance.integers(0, 200, (2, n_cases)), strict=True):
        case.insert(where % len(case), f"y{name}")
    events = pl.DataFrame({"activity": cases}).with_row_index("case").explode("activity")
    seconds = np.cumsum(chance.integers(1, 20, len(events))) + 1_600_000_000
    events.with_columns(time=pl.from_epoch(pl.Series(seconds))).write_csv(path)
    return len(events)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds logs/")
    arguments = parser.parse_args()
    warnings.simplefilter("ignore")
    print_row("Log", "Pathways", "Explained", "By summary", "Search", "Command")
    for path in sorted((arguments.data / "logs").iterdir()):
        database = patterngraph.read(path, lifecycle="complete")
        found, summary = patterngraph.pathways(database), patterngraph.mine(database).summary()
        shares = (
            explained_share(
                database, [(o.partial_order.vertices, o.partial_order.edges) for o in each]
            )
            for each in (found, summary)
        )
        print_row(
            path.name,
            sum(each.id != "rest" for each in found),
            *(f"{share:.3f}" for share in shares),
            median_of(5, lambda database=database: time_call(patterngraph.pathways, database)),
            median_of(
                5, lambda path=path: time_process(product("pathways", path, "--lifecycle=complete"))
            ),
        )

    logs = map(planted_log, range(40))
    exact = [
        {*map(found_edges, patterngraph.pathways(c, 5))} == {*map(edges_of, o)} for o, c in logs
    ]
    print_row("Planted logs whose five orders were found exactly", f"{sum(exact)} of {len(exact)}")

    print_row("Cases", "Events", "Command", "GB")
    with tempfile.TemporaryDirectory() as folder:
        n_events = write_large_log(path := Path(folder, "large.csv"), 10**6)
        print_row(10**6, n_events, *measure(product("pathways", path)))


if __name__ == "__main__":
    main()
