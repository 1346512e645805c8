"""Patterns of one kind, file to file, against SPMF. Each time is a whole process."""

import argparse
import math
import statistics
import subprocess
import tempfile
from pathlib import Path

from benchmarks.harness import median_of, print_row, product, time_process

CASES = {"bms1": 32, "sign": 40, "leviathan": 58, "fifa": 2600, "msnbc": 200, "sepsis": 42}
CASES |= {"onlineretail": 150, "eshop16k": 6000}
# SPMF's miners of each kind. FEAT and FSGP round the support down, and so find a few more.
ALGORITHMS = {
    "closed": ("CM-ClaSP", "CloFast", "CloSpan", "BIDE+"),
    "generators": ("VGEN", "FEAT", "FSGP"),
    "maximal": ("VMSP", "MaxSP"),
}


def patterns(path):
    return {" ".join(line.split()) for line in path.read_text().splitlines()}


def fastest_spmf(arguments, path, count, folder, ours):
    """The best time, its algorithm, and whether it agrees. Each gets only the time to beat."""
    n_sequences = len(path.read_text().splitlines())
    share = f"{(count - 0.5) / n_sequences:.12f}"  # SPMF takes a share, and rounds it up
    best = arguments.timeout, "none in time", ""
    for name in ALGORITHMS[arguments.kind]:
        out = folder / "spmf.txt"
        command = ["java", "-Xmx16g", "-jar", arguments.spmf, "run", name, path, out, share]
        out.unlink(missing_ok=True)
        try:
            seconds = time_process(command, best[0])
        except subprocess.CalledProcessError:
            continue
        if seconds and out.exists() and out.stat().st_size:
            best = seconds, name, "yes" if patterns(out) == ours else "no"
    return best


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="a folder with sequences/NAME.spmf")
    parser.add_argument("--spmf", type=Path, help="SPMF's jar")
    parser.add_argument("--timeout", type=float, default=60)
    parser.add_argument("--kind", choices=ALGORITHMS, default="closed")
    parser.add_argument("--only", nargs="+", choices=CASES, default=CASES)
    arguments = parser.parse_args()
    print_row("Data", "Support", "Patterns", "patterngraph", "SPMF", "Algorithm", "Same", "Ratio")
    ratios = []
    with tempfile.TemporaryDirectory() as folder:
        out = Path(folder, "out.spmf")
        for name in arguments.only:
            path, count = arguments.data / "sequences" / f"{name}.spmf", CASES[name]
            command = product(
                "mine", path, "--min-support", count, "--kind", arguments.kind, "--out", out
            )
            time_process(command)
            seconds, found = median_of(3, lambda c=command: time_process(c)), patterns(out)
            peer = math.nan, "", ""
            if arguments.spmf:
                peer = fastest_spmf(arguments, path, count, Path(folder), found)
            ratios.append(peer[0] / seconds)
            print_row(name, count, len(found), seconds, *peer, ratios[-1])
    if arguments.spmf:
        print(f"Geometric mean of the ratios: {statistics.geometric_mean(ratios):.1f}")


if __name__ == "__main__":
    main()
