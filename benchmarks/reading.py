"""Reading event logs into sequences, against pm4py and lxml."""

import argparse
import json
import subprocess
import sys
import tempfile
from pathlib import Path

import numpy as np
import polars as pl

from benchmarks.harness import print_row

# Each runs in a process of its own, once to warm up if it is quick. Imports are not timed.
TIMER = """
import json, re, sys, time
def timed():
    began = time.perf_counter()
    counts = read(*sys.argv[1:])
    return time.perf_counter() - began, counts
seconds, counts = timed()
peak = int(re.search("VmHWM:(.*)kB", open("/proc/self/status").read())[1]) * 1024 / 1e9
if seconds < 8:
    seconds = sorted(timed()[0] for _ in range(3))[1]
print(json.dumps([seconds, peak, counts]))
"""
OURS = """
import patterngraph.api.functions, patterngraph.readers.table.events
def read(path, *columns):
    database = patterngraph.read(path, lifecycle="complete")
    return len(database), len(database.names)
"""
PEER = """
import pandas, pm4py
def read(path, case, activity, when):
    if ".xes" in path:
        log = pm4py.read_xes(path, variant="r4pm", show_progress_bar=False)
    else:
        columns = [case, activity, when]
        log = pandas.read_csv(path, engine="pyarrow", usecols=columns, keep_default_na=False)
        log[when] = pandas.to_datetime(log[when], utc=True)
    log = log.sort_values([case, when], kind="stable")
    sequences = log.groupby(case, sort=False)[activity].agg(list)
    return len(sequences), log[activity].nunique()
"""
# What our XML scanner has to beat. A whole parse is slower, and XPath on each trace is no faster.
LXML = """
import gzip
from datetime import datetime
from lxml import etree
def read(path, case, activity, when):
    stream, sequences = gzip.open(path) if path.endswith(".gz") else path, []
    for _, trace in etree.iterparse(stream, tag="{*}trace", remove_blank_text=True):
        names, times = [], []
        for event in trace.iterchildren("{*}event"):
            for attribute in event:
                if (key := attribute.get("key")) == activity:
                    names.append(attribute.get("value"))
                elif key == when:
                    times.append(datetime.fromisoformat(attribute.get("value")))
        sequences.append([names[i] for i in sorted(range(len(names)), key=times.__getitem__)])
        trace.clear()
    return len(sequences), len(set().union(*sequences))
"""
STANDARD = ("case:concept:name", "concept:name", "time:timestamp")
DISCO = ("Case ID", "Activity", "Complete Timestamp")


def write_log(path, n_events, seed=0, first_case=0):
    """Ten events a case and 60 activities, in no order, with times to the millisecond."""
    chance = np.random.default_rng(seed)
    numbers = pl.DataFrame(
        {
            "case": chance.permutation(n_events) // 10 + first_case,
            "activity": chance.zipf(1.5, n_events) % 60,
            "time": 1_700_000_000_000 + chance.integers(0, 3 * 10**10, n_events),
        }
    )
    numbers.select(
        pl.format("case-{}", "case").alias(STANDARD[0]),
        pl.format("Activity number {}", "activity").alias(STANDARD[1]),
        pl.col("time").cast(pl.Datetime("ms")).dt.strftime("%FT%T%.3f+01:00").alias(STANDARD[2]),
        pl.format("user{}", pl.col("time") % 500).alias("org:resource"),
    ).write_csv(path)
    return path


def measure(python, program, path, columns):
    done = subprocess.run(
        [python, "-c", program + TIMER, path, *columns], check=True, capture_output=True
    )
    return json.loads(done.stdout.splitlines()[-1])


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds logs/")
    parser.add_argument(
        "--pm4py", required=True, help="a Python with pm4py, r4pm, polars, pyarrow and lxml"
    )
    arguments = parser.parse_args()
    with tempfile.TemporaryDirectory() as folder:
        made = [write_log(Path(folder, f"{n}.csv"), n) for n in (10**6, 10**7)]
        print_row("Log", "Cases", "Activities", "Seconds", "GB", "pm4py", "GB", "Ratio", "lxml")
        for path in [*sorted((arguments.data / "logs").iterdir()), *made]:
            columns = DISCO if path.stem == "helpdesk" else STANDARD
            *ours, counts = measure(sys.executable, OURS, path, columns)
            *theirs, expected = measure(arguments.pm4py, PEER, path, columns)
            assert counts == expected, (path, counts, expected)
            cells = (f"{ours[0]:.3f}", ours[1], f"{theirs[0]:.3f}", theirs[1])
            lxml = ""
            if ".xes" in path.suffixes:
                seconds, _, found = measure(arguments.pm4py, LXML, path, columns)
                assert counts == found, (path, counts, found)
                lxml = f"{seconds:.3f}"
            print_row(path.name, *counts, *cells, theirs[0] / ours[0], lxml)


if __name__ == "__main__":
    main()
