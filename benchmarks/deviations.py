"""How well deviations are found and named: planted in real logs, and in the discovery contest."""

import argparse
import random
from pathlib import Path

import numpy as np

import patterngraph
from benchmarks.harness import print_row, time_call
from tests.damaging import damaged_log

# With whether a changed attribute counts as a deviation, which no order can show.
LOGS = {
    "bpi2012.xes.gz": ({"lifecycle": "all"}, False),
    "sepsis.csv": ({}, True),
    "helpdesk.csv": ({}, True),
    "consulta.csv.gz": ({"time": "time:timestamp"}, False),
    "roadtraffic100.csv": ({}, False),
}
RATES = 0.05, 0.15, 0.25, 0.35, 0.45


def f1(flagged, truth):
    return 2 * (flagged & truth).sum() / (flagged.sum() + truth.sum())


def best_f1(scores, truth):
    order = np.argsort(-scores, stable=True)
    is_cut = np.append(np.diff(scores[order]) != 0, True)
    flagged = np.arange(1, len(scores) + 1)
    return (2 * np.cumsum(truth[order]) / (flagged + truth.sum()))[is_cut].max()


def trial(cases, rate, names, counts_attributes):
    """F1 at the best threshold and by the verdict, and the share that is named rightly."""
    log, planted = damaged_log(cases, rate, random.Random(rate), names)
    planted = [p if p and (counts_attributes or p[0] != "attribute") else None for p in planted]
    found, truth = patterngraph.deviations(log), np.array([each is not None for each in planted])
    flagged = ((each, planted[int(each.sequence)]) for each in found[: found.n_deviating])
    named = [own[0] == each.kind and each.item in own[1] for each, own in flagged if own and own[1]]
    return best_f1(found.scores, truth), f1(found.scores > 0.5, truth), np.mean(named or [np.nan])


def million(cases):
    log = damaged_log(random.Random(0).choices(cases, k=10**6), 0.1, random.Random(0), ["new"])[0]
    return time_call(patterngraph.deviations, patterngraph.read(log))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds logs/ and contest/")
    data, logs = parser.parse_args().data, {}
    print_row("Log", "Inserted names", "Best F1", "F1 of the verdict", "Right kind and step")
    for name, (options, counts_attributes) in LOGS.items():
        database = patterngraph.read(data / "logs" / name, time="none", **options)
        logs[name] = cases = [[item for (item,) in events] for events in database]
        new = [f"new {number}" for number in range(len(database.names))]
        for title, names in (("new", new), ("its own", database.names)):
            means = np.nanmean([trial(cases, r, names, counts_attributes) for r in RATES], axis=0)
            print_row(name, title, *(f"{mean:.3f}" for mean in means))

    print_row("Contest log", "Right verdicts", "Of")
    for path in sorted(data.glob("contest/*-train.jsonl")):
        test = path.with_name(path.name.replace("train", "test"))
        truth = np.array(test.with_suffix(".labels").read_text().split()) == "deviates"
        right = (patterngraph.deviations(path, test).scores > 0.5) == truth
        print_row(path.name.partition("-")[0], int(right.sum()), len(right))
    for name in ("helpdesk.csv", "sepsis.csv", "bpi2012.xes.gz"):
        print_row(f"Seconds for a million cases like those of {name}", million(logs[name]))


if __name__ == "__main__":
    main()
