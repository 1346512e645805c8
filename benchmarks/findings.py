"""The quality of findings on labelled sequences, and the seconds of the whole command."""

import argparse
import json
import subprocess
import time
from pathlib import Path

from benchmarks.harness import print_row, product

# The best in the result files of MCTSExtent and SeqScout, which had up to 60 s.
PUBLISHED = {"promoters": 0.0872, "splice": 0.0512, "skating": 0.0463, "jmlr": 0.0365}


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds labelled/")
    folder = parser.parse_args().data / "labelled"
    print_row("Data", "Published", "Ours", "Significant", "Seconds")
    for name, published in PUBLISHED.items():
        options = ["--label", folder / f"{name}.labels", "--class", "yes", "--max-overlap", 0.8]
        command = product("why", folder / f"{name}.jsonl", *options, "--format", "json")
        began = time.perf_counter()
        rows = json.loads(subprocess.run(command, check=True, capture_output=True).stdout)
        seconds, quality = time.perf_counter() - began, sum(row["quality"] for row in rows) / 5
        n_significant = sum(row["significant"] for row in rows)
        print_row(name, f"{published:.4f}", f"{quality:.4f}", n_significant, seconds)


if __name__ == "__main__":
    main()
