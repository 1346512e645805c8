"""A large file is read in batches. These make small ones count as large, and compare both ways."""

import gzip
import random
import warnings
import zipfile
from datetime import datetime, timedelta

import numpy as np
import polars as pl
import pytest

import patterngraph
from patterngraph import InputError
from patterngraph.readers import files, streams
from patterngraph.readers.formats import delimited
from patterngraph.readers.table import cells, coding, compacting


@pytest.fixture
def streamed(monkeypatch):
    def read(source, **options):
        with monkeypatch.context() as patch:
            patch.setattr(files, "LARGE", 0)
            patch.setattr(streams, "PIECE", 600)
            patch.setattr(delimited, "BLOCK", 1000)
            patch.setattr(compacting, "BATCH", 70)
            patch.setattr(cells, "SAMPLE", 50)
            return outcome(source, **options)

    return read


def outcome(source, **options):
    """All that a caller can tell of the reading."""
    with warnings.catch_warnings(record=True, action="always") as said:
        try:
            found = patterngraph.read(source, all_attributes=True, **options)
        except InputError as error:
            return str(error)
    messages = [str(each.message) for each in said]
    return (
        found.cases,
        list(found),
        found.times.tolist(),
        found.conventions,
        found.attributes,
        messages,
    )


def log(form="%Y-%m-%d %H:%M:%S", hours=7, seed=0):
    chance, rows = random.Random(seed), ["case,activity,time,region"]
    for number in range(300):
        case, moment = (
            chance.randrange(40),
            datetime(2024, 1, 1, 1) + timedelta(hours=hours * number),
        )
        activity = chance.choice(["a", " a ", "b", '"c, or\nd"', '"say ""e"""'])
        rows.append(f"n{case},{activity},{moment.strftime(form)},r{case % 3}")
    return rows


def with_row(rows, at, row):
    return [*rows[:at], row, *rows[at:]]


LOGS = {
    "plain": log(),
    "zones": log("%Y-%m-%dT%H:%M:%S+02:00"),
    "epochs": log("%s"),
    "late rows show the order of the dates": log("%d/%m/%Y %H:%M", hours=1),
    "a late date has no clock": with_row(log(), 290, "n99,a,2024-03-01,r0"),
    "a late time has nanoseconds": with_row(log(), 290, "n1,a,2024-03-01 10:00:00.000000001,r1"),
    "a late time has a zone": with_row(log(), 290, "n1,a,2024-03-01 10:00:00Z,r1"),
    "a late time is none": with_row(log(), 290, "n1,a,soon,r1"),
    "a late time is missing": with_row(log(), 290, "n1,a,,r1"),
    "a late row has no case": with_row(log(), 290, ",a,,"),
    "blank lines": [line for row in log() for line in (row, "")] + [",a,,"],
    "a title": ["An export", "", *log()],
    "the header again": with_row(log(), 200, log()[0]),
    "a late quote within a cell": with_row(log(), 200, 'n1,5" disk,2024-03-01 10:00:00,r1'),
    "a late cell too many": with_row(log(), 200, "n1,a,2024-03-01 10:00:00,r1,x"),
    "an open quote": [*log(), 'n1,"a,2024-03-01 10:00:00,r1'],
}


@pytest.mark.parametrize("name", LOGS)
def test_csv(name, streamed, tmp_path):
    (path := tmp_path / "log.csv").write_text("\n".join(LOGS[name]))
    assert streamed(path) == outcome(path)


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_an_encoding_that_shows_late(encoding, streamed, tmp_path):
    rows = [*log(), *["n1,Prüfung der Gebühren,2024-05-01 10:00:00,r1"] * 9]
    (path := tmp_path / "log.csv").write_text("\r\n".join(rows), encoding, newline="")
    assert dict(zip(*streamed(path)[:2], strict=True))["n1"][-1:] == (("Prüfung der Gebühren",),)


def test_packed_files_parts_and_parquet(streamed, tmp_path):
    header, *rows = log()
    (plain := tmp_path / "log.csv").write_text("\n".join(log()))
    (tmp_path / "log.csv.gz").write_bytes(gzip.compress(plain.read_bytes()))
    with zipfile.ZipFile(tmp_path / "log.zip", "w") as archive:
        archive.writestr("1.csv", "\n".join([header, *rows[:100]]))
        archive.writestr("2.csv", "\n".join([header, *rows[100:]]))
    pl.read_csv(plain).write_parquet(tmp_path / "log [1].parquet", row_group_size=64)
    for name in ("log.csv.gz", "log.zip", "log [1].parquet"):
        assert streamed(tmp_path / name)[:3] == outcome(plain)[:3], name


def test_a_fault_names_its_file(streamed, tmp_path):
    (tmp_path / "1.csv").write_text("\n".join(log()))
    (tmp_path / "2.csv").write_text("\n".join(LOGS["a late cell too many"]))
    assert "2.csv: Line" in streamed(tmp_path) == outcome(tmp_path)


def test_a_streamed_file_may_pass_the_limit_of_a_whole_one(streamed, tmp_path, monkeypatch):
    (path := tmp_path / "log.csv").write_text("\n".join(log()))
    monkeypatch.setattr(streams, "MAX_BYTES", 1000)
    assert "larger than the limit" in outcome(path)
    assert len(streamed(path)[0]) == 40
    monkeypatch.setattr(delimited, "MAX_STREAMED", 5000)
    assert streamed(path).endswith("The data is larger than the limit of 5e-06 GB.")


def test_codes_follow_the_first_occurrences_across_parts(monkeypatch):
    monkeypatch.setattr(coding, "_BATCH", 7)
    keys = random.Random(0).choices([None, "", *map(str, range(90))], k=400)
    coder, distinct = coding.Coder(), list(dict.fromkeys(keys))
    parts = [coder.add(pl.Series(keys[at : at + 50], dtype=pl.String)) for at in range(0, 400, 50)]
    assert np.concatenate([codes for _, codes in parts]).tolist() == [*map(distinct.index, keys)]
    firsts = [50 * number + at for number, (new, _) in enumerate(parts) for at in new]
    assert firsts == [*map(keys.index, distinct)]
