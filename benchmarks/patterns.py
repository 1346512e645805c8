"""Patterns of one kind against other miners. Each time is a whole process, from file to file."""

import argparse
import csv
import hashlib
import statistics
import tempfile
from pathlib import Path

from benchmarks import miners
from benchmarks.harness import measure, print_row, product

HARD = {"bms1": 32, "sign": 40, "leviathan": 58, "fifa": 2600, "msnbc": 200, "sepsis": 42}
HARD |= {"onlineretail": 150, "eshop16k": 6000}
# Below these supports, the frequent patterns of the two are too many to list.
CASES = {"frequent": HARD | {"bms1": 36, "onlineretail": 300}, "top": dict.fromkeys(HARD, 10_000)}


def digest(patterns):
    lines = (
        "".join(f"{' '.join(map(str, sorted(each)))} -1 " for each in itemsets) + f"#SUP: {n}\n"
        for itemsets, n in patterns
        if itemsets
    )
    return hashlib.sha256("".join(sorted(lines)).encode()).hexdigest()[:16]


def ours(case):
    out = case.folder / "out.spmf"
    options = ["--kind", case.kind, "--min-support", case.count]
    options = ["--kind", "frequent", "--top", case.count] if case.kind == "top" else options
    command = product("mine", case.path, *options, "--out", out)
    measure(command)
    return sorted(measure(command) for _ in range(5))[2], miners.read_spmf(out)


def peers(case, given):
    """Those that tend to be the fastest come first."""
    if given.sequoia:
        yield "sequoia", miners.sequoia(case, given.sequoia)
    if given.clospan:
        yield "C++ CloSpan", miners.clospan(case, given.clospan)
    if given.python:
        yield "rusket", miners.rusket(case, given.python)
    for name in ("BTMiner", "PrefixProjection") if given.python else ():
        yield f"effspm {name}", miners.effspm(case, given.python, name)
    for name in miners.SPMF[case.kind] if given.spmf else ():
        yield f"SPMF {name}", miners.spmf(case, given.spmf, name)
    if given.python:
        yield "prefixspan", miners.prefixspan(case, given.python)


def fastest(case, given, right):
    """Its seconds, gigabytes and name, and whether it is right. Each gets only the time to beat."""
    best = given.timeout, "", "none in time", ""
    for name, steps in peers(case, given):
        case.out.unlink(missing_ok=True)
        if (command := next(steps, None)) and (taken := measure(command, best[0], case.folder)):
            try:
                found = next(steps)
            except FileNotFoundError:  # SPMF ends with status 0 after an error
                continue
            best = *taken, name, "yes" if digest(found) == right else f"no: {len(found):,}"
    return best


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="with sequences/ and expected-patterns.tsv")
    parser.add_argument("--spmf", type=Path, help="SPMF's jar")
    parser.add_argument("--clospan", type=Path, help="a binary that takes FILE SHARE ITEMS")
    parser.add_argument("--sequoia", type=Path, help="a binary")
    parser.add_argument(
        "--python", type=Path, help="a Python that has prefixspan, effspm and rusket"
    )
    parser.add_argument("--timeout", type=float, default=20)
    parser.add_argument("--kind", choices=miners.SPMF, default="closed")
    parser.add_argument("--only", nargs="+", choices=HARD, default=HARD)
    given, ratios = parser.parse_args(), []
    with (given.data / "expected-patterns.tsv").open() as file:
        known = {
            tuple(row[:3]): row[4] for row in csv.reader(file, delimiter="\t") if row[4] != "-"
        }
    print_row(
        "Data",
        "Support",
        "Patterns",
        "Digest",
        "Ours",
        "GB",
        "Peer",
        "GB",
        "Which",
        "Same",
        "Ratio",
    )
    for name in given.only:
        file, count = f"sequences/{name}.spmf", CASES.get(given.kind, HARD)[name]
        path = (given.data / file).resolve()
        sequences = [*map(miners.itemsets_of, path.read_text().splitlines())]
        with tempfile.TemporaryDirectory() as folder:
            case = miners.Case(path, sequences, given.kind, count, Path(folder))
            taken, found = ours(case)
            right, size, expected = (
                digest(found),
                len(found),
                known.get((file, str(count), given.kind)),
            )
            del found
            peer = fastest(case, given, right)
        ratios.append(peer[0] / taken[0])
        verdict = "unknown" if not expected else "right" if expected == right else "WRONG"
        print_row(name, count, size, verdict, *taken, *peer, ratios[-1])
    print(f"Geometric mean of the ratios: {statistics.geometric_mean(ratios):.2f}")


if __name__ == "__main__":
    main()
