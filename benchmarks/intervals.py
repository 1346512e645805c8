"""Logs with starts and ends: as interval orders, and by completion."""

import argparse
import tempfile
import warnings
from functools import partial
from pathlib import Path

import patterngraph
from benchmarks.harness import median_of, print_row, product, time_call, time_process

# With the option that reads each by completion, a support, and an activity that some cases reach.
LOGS = {
    "consulta.csv.gz": ({"time": "time:timestamp"}, 2, "Cancelar Solicitud"),
    "bpi2012.xes.gz": ({"lifecycle": "complete"}, 1000, "A_APPROVED"),
}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds logs/")
    arguments = parser.parse_args()
    warnings.simplefilter("ignore")
    print_row("Log", "Work", "Intervals", "By completion", "Ratio")
    for name, (by_completion, support, outcome) in LOGS.items():
        path, seconds = arguments.data / "logs" / name, {}
        for reading in ({}, by_completion):
            database = patterngraph.read(path, **reading)
            calls = {
                "read": partial(patterngraph.read, path, **reading),
                f"closed at {support}": partial(
                    patterngraph.mine, database, support, kind="closed"
                ),
                f"orders at {support}": partial(patterngraph.mine, database, support),
                "pathways": partial(patterngraph.pathways, database),
                "why": partial(patterngraph.why, database, reaches=outcome),
                "deviations": partial(patterngraph.deviations, database),
            }
            for work, call in calls.items():
                seconds.setdefault(work, []).append(median_of(5, partial(time_call, call)))
            with tempfile.TemporaryDirectory() as folder:
                flags = [f"--{option}={value}" for option, value in reading.items()]
                command = product("mine", path, *flags, "--out", Path(folder, "out.jsonl"))
                took = median_of(5, partial(time_process, command))
                seconds.setdefault("`mine --out`", []).append(took)
        for work, (ours, theirs) in seconds.items():
            print_row(name, work, ours, theirs, ours / theirs)


if __name__ == "__main__":
    main()
