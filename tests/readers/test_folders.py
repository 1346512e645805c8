"""Several files, a folder and a zip as one log."""

import io
import zipfile

import polars as pl
import pytest

import patterngraph
from patterngraph import InputError
from patterngraph.readers import streams
from tests.readers.conftest import written
from tests.readers.test_tables import FILES, as_csv, random_log


@pytest.fixture
def folder(tmp_path):
    def fill(files):
        for name, content in files.items():
            (path := tmp_path / "log" / name).parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
        return tmp_path / "log"

    return fill


def zipped(files):
    with zipfile.ZipFile(data := io.BytesIO(), "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return data.getvalue()


@pytest.mark.parametrize("name", ["log.csv", "log.xlsx", "log.parquet", "log.jsonl", "log.xes.gz"])
def test_a_log_in_parts_is_the_whole_log(load, folder, name):
    rows = random_log(0) + random_log(5)
    expected = load("whole.csv", as_csv(rows))
    parts = {f"2024/{part}-{name}": FILES[name](rows[part::3]) for part in range(3)}
    extras = {"README.txt": "About", "__MACOSX/._a.csv": "\0", ".hidden.csv": "x", "_SUCCESS": ""}
    path = folder(parts | extras)
    for database in (
        patterngraph.read(path),
        patterngraph.read([str(path / part) for part in parts]),
        patterngraph.read(f"{path}/*/*"),
        load("log.zip", zipped(parts | extras)),
        patterngraph.read(io.BytesIO(zipped(parts))),
    ):
        assert written(database) == written(expected)
        assert sorted(database.times) == sorted(expected.times)


def test_all_rows_decide_the_order_of_day_and_month(folder):
    first = "case,activity,date\n1,b,01/02/2024\n1,a,02/01/2024\n"
    path = folder({"1.csv": first, "2.csv": "Date;Activity;Case\n13/02/2024;c;1\n"})
    assert written(patterngraph.read(path)) == {"1": "a b c"}


def test_formats_and_types_may_differ_between_listed_files(folder):
    path = folder({"a.csv": "case,activity,time\n1,b,2024-05-02\n"})
    dated = pl.DataFrame({"case": [1], "activity": "a", "time": "2024-05-01"})
    dated.with_columns(pl.col("time").str.to_date()).write_parquet(path / "b.parquet")
    assert written(patterngraph.read(sorted(path.iterdir()))) == {"1": "a b"}
    with pytest.raises(InputError, match=r"several formats, such as 'a\.csv', 'b\.parquet'"):
        patterngraph.read(path)
    assert written(patterngraph.read(path, input_format="csv")) == {"1": "b"}


def test_each_file_can_be_a_case(folder):
    path = folder({"p10.csv": "activity,time\nb,1\n", "p2.csv": "activity,time\nb,2\na,1\n"})
    assert written(patterngraph.read(path, case="file")) == {"p2.csv": "a b", "p10.csv": "b"}


def test_sequences_without_ids_stay_apart(folder, tmp_path):
    trace = '<log><trace><event><string key="concept:name" value="a"/></event></trace></log>'
    assert len(patterngraph.read(folder({"1.xes": trace, "2.xes": trace}))) == 2
    path = folder({"3.txt": "a b\nb\n", "4.txt": "c a\n"})
    assert written(patterngraph.read(f"{path}/*.txt")) == {"0": "a b", "1": "b", "2": "c a"}


@pytest.mark.parametrize(
    ("second", "message"),
    [
        ("case,activity,time\n1,b,2\n1,c,x\n", r"row 3 of b\.csv, the time 'x'"),
        ("case,activity\n1,b\n", r"b\.csv has no column 'time'"),
        ("id,activity,time\n1,b,2\n", r"b\.csv has no column 'case'"),
        ("case,activity,time\n1,b,2,3\n", r"b\.csv: Line 2 has 4 cells"),
    ],
)
def test_a_fault_names_its_file(folder, second, message):
    with pytest.raises(InputError, match=message):
        patterngraph.read(folder({"a.csv": "case,activity,time\n1,a,1\n", "b.csv": second}))


def test_the_names_of_files_do_not_order_a_case_unasked(folder):
    path = folder({"jan.csv": "case,activity\n1,a\n", "feb.csv": "case,activity\n1,b\n"})
    with pytest.raises(InputError, match="List the files in their order"):
        patterngraph.read(path)
    assert written(patterngraph.read([path / "jan.csv", path / "feb.csv"], time="none")) == {
        "1": "a b"
    }


def test_what_is_too_large_is_refused_before_it_is_decoded(load, monkeypatch):
    monkeypatch.setattr(streams.chardet, "detect", None)
    for name in ("a.txt", "a.csv", "a.spmf"):
        with pytest.raises(InputError, match="Line 2 is longer than the limit of 50 MB"):
            load(name, b"a\n" + b"1 " * 25_000_001)
    monkeypatch.setattr(streams, "MAX_BYTES", 1000)
    with pytest.raises(InputError, match="larger than the limit"):
        load("a.zip", zipped({"a.jsonl": "x" * 600, "b.jsonl": "x" * 600}))
