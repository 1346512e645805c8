"""How well the score of `match --file` tells planted deviations from unseen usual cases."""

import argparse
import random

import numpy as np

import patterngraph
from benchmarks.harness import print_row
from examples.make_orders import story


def generated(count, chance):
    return list(patterngraph.read([story(chance) for _ in range(count)]))


def planted(cases, known, chance):
    """Each case with one event dropped or moved, unless that makes a case that really occurs."""
    deviant = []
    for case in map(list, cases):
        event = case.pop(chance.randrange(len(case)))
        if chance.random() < 0.5:
            case.insert(chance.randint(0, len(case)), event)
        deviant += [] if tuple(case) in known else [case]
    return deviant


def area_under_curve(run, usual, deviant):
    """The chance that a deviant case scores above a usual one."""
    low, high = (np.array([m.score for m in run.match_many(cases)]) for cases in (usual, deviant))
    return float((np.sign(high[:, None] - low).mean() + 1) / 2)


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", nargs="?", help="default: 2,000 generated orders")
    parser.add_argument("--min-support", default="2%")
    arguments, areas = parser.parse_args(), []
    for chance in map(random.Random, range(5)):
        cases = (
            list(patterngraph.read(arguments.file)) if arguments.file else generated(2000, chance)
        )
        chance.shuffle(cases)
        run, usual = patterngraph.mine(cases[::2], arguments.min_support), cases[1::2]
        areas.append(area_under_curve(run, usual, planted(usual, set(cases), chance)))
    print_row(
        "Area under the ROC curve, mean and range", float(np.mean(areas)), min(areas), max(areas)
    )


if __name__ == "__main__":
    main()
