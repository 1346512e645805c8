"""Hidden Markov models: completeness and precision, speed against hmmlearn, and dense data."""

import argparse
import statistics
import time

import numpy as np

import patterngraph
from benchmarks.harness import median_of, print_row, time_call
from patterngraph.hmm.network import symbols_of
from patterngraph.hmm.training import Schedule, train

ONCE, UNIFORM = {"rounds": 1}, {"rounds": 1, "start": "uniform"}
MODELS = {
    "Item frequencies alone": {"architecture": "full", "states": 1},
    "Fully interconnected": {"architecture": "full"},
    "Motif": {"architecture": "motif"},
    "Left-to-right": {"architecture": "left-to-right"},
    "CoIA": {"architecture": "coia"},
    "IPA": {"architecture": "ipa"},
    "SPA, no end requirement": {"architecture": "spa", "end": False},
    "SPA": {"architecture": "spa"},
    "Three paths": {},
    "Six paths": {"paths": 6},
    "Three paths, one round": ONCE,
    "Three paths, Baum-Welch": {"training": "baum-welch"},
    "Left-to-right, uniform start": {"architecture": "left-to-right"} | UNIFORM,
    "SPA, uniform start": {"architecture": "spa"} | UNIFORM,
    "SPA, uniform start, Baum-Welch": {"architecture": "spa", "training": "baum-welch"} | UNIFORM,
    "Three paths, uniform start": UNIFORM,
}
MANY = {"corruption": 0.2, "patterns": 60, "events": 5, "event_size": 3}
MANY |= {"pattern_events": 3, "pattern_event_size": 1.3}
DENSE = {"sequences": 2000, "corruption": 0.05}
DENSE_SHAPES = [
    {"items": 50, "events": 20, "event_size": 6, "patterns": 30},
    {"items": 30, "events": 40, "event_size": 1, "patterns": 20, "pattern_events": 8},
    {"items": 100, "events": 30, "event_size": 10, "patterns": 60},
]


def quality(sizes, models):
    """Means over ten seeds, in percent. A model that decodes nothing has no precision."""
    data = [patterngraph.generate(seed=seed, **sizes).database for seed in range(100, 110)]
    print_row("Model", "Completeness", "Precision", "Without items", "Precision", "Seconds")
    for name in models:
        began, runs = time.perf_counter(), [patterngraph.fit(each, **MODELS[name]) for each in data]
        seconds, tables = (time.perf_counter() - began) / 10, [run.evaluate() for run in runs]
        cells = []
        for row, measure in ((r, m) for r in (0, 1) for m in ("completeness", "precision")):
            known = [table[row][measure] for table in tables if table[row][measure] is not None]
            cells.append(f"{100 * statistics.mean(known):.1f}" if known else "")
        print_row(name, *cells, seconds)


def speed():
    """Ten iterations of Baum-Welch on the paper's data."""
    from tests.hmm.networks import twins

    database = patterngraph.generate().database
    symbols = symbols_of(database.steps, len(database.names))
    schedule, weights = Schedule(False, 10, tolerance=0, prior=0), np.ones(len(database))
    print_row("States", "patterngraph", "One thread", "hmmlearn, scaling", "hmmlearn, log")
    for n_states in (3, 10, 30):

        def ours(threads, n=n_states):
            start, _ = twins(n, len(database.names) + 1, 10)
            return median_of(
                3, lambda: time_call(train, start, symbols, weights, schedule, threads)
            )

        def theirs(implementation, n=n_states):
            _, model = twins(n, len(database.names) + 1, 10, implementation)
            return time_call(model.fit, symbols.values[:, None], symbols.sizes)

        print_row(n_states, ours(None), ours(1), theirs("scaling"), theirs("log"))


def dense():
    print_row("Data", "Closed at 2.5%", "Of the first ten", "Planted and decoded", "Seconds")
    for shape in DENSE_SHAPES:
        database, planted = patterngraph.generate(seed=100, **DENSE, **shape)
        try:
            exact = patterngraph.mine(database, "2.5%", kind="closed").n_patterns
        except patterngraph.BudgetError:
            exact = "over budget"
        began, run = time.perf_counter(), patterngraph.fit(database)
        seconds, decoded = time.perf_counter() - began, {each.events for each in run.patterns()}
        found = [pattern in decoded for pattern in planted]
        print_row(str(shape), exact, sum(found[:10]), f"{sum(found)} of {len(found)}", seconds)


def main():
    parts = {
        "paper": lambda: quality({}, MODELS),
        "many": lambda: quality(
            MANY, ["Item frequencies alone", "SPA", "Three paths", "Six paths"]
        ),
        "speed": speed,
        "dense": dense,
    }
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("part", choices=parts)
    parts[parser.parse_args().part]()


if __name__ == "__main__":
    main()
