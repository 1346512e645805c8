"""Whole commands on a log of 100 million events, as CSV and as Parquet."""

import argparse
import tempfile
from pathlib import Path

import polars as pl

from benchmarks.harness import measure, print_row, product
from benchmarks.pathways import write_large_log


def write_copies(folder, n_events):
    """Copies of a log of a tenth the size. Each has its own case ids, and other stray events."""
    n_cases = n_events // 100
    write_large_log(folder / "log.csv", n_cases)
    log = pl.read_csv(folder / "log.csv", try_parse_dates=True).lazy()
    stray = pl.col("activity").str.extract(r"^y(\d+)$").cast(pl.Int64)
    copies = (
        log.with_columns(
            case=pl.col("case") + number * n_cases,
            activity=pl.coalesce("y" + ((stray + 7 * number) % 200).cast(pl.String), "activity"),
        )
        for number in range(11)
    )
    pl.concat(copies).head(n_events).sink_parquet(folder / "log.parquet")
    pl.scan_parquet(folder / "log.parquet").sink_csv(folder / "log.csv", datetime_format="%F %T")


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--events", type=int, default=100_000_000)
    n_events = parser.parse_args().events
    with tempfile.TemporaryDirectory() as folder:
        write_copies(Path(folder), n_events)
        print_row("File", "mine --out", "GB", "pathways", "GB")
        for path in (Path(folder, "log.parquet"), Path(folder, "log.csv")):
            mined = product("mine", path, "--without-sequences", "--out", f"{folder}/out.jsonl")
            print_row(path.name, *measure(mined), *measure(product("pathways", path)))


if __name__ == "__main__":
    main()
