"""One event log in every tabular format, against a reading of it in plain Python."""

import csv
import gzip
import io
import json
import random
from datetime import UTC, date, datetime, time, timedelta
from xml.sax.saxutils import quoteattr

import openpyxl
import pandas as pd
import polars as pl
import pytest

import patterngraph
from patterngraph import InputError
from tests.readers.conftest import written
from tests.reference import sequences_of_log

HEADER = ["case:concept:name", "concept:name", "time:timestamp", "lifecycle:transition"]
CASES = ["007", "7", "NA", "null", "a,b", "Zoë"]
ACTIVITIES = ["pay", 'say "hi"', "R&D <x>", "two\nlines", "注文", "1", "a;b"]


def random_log(seed):
    chance = random.Random(seed)
    return [
        (
            chance.choice(CASES),
            chance.choice(ACTIVITIES),
            datetime(2024, 2, 28) + timedelta(hours=11 * chance.randint(0, 8), milliseconds=seed),
            chance.choice(["complete", "COMPLETE", "start"]),
        )
        for _ in range(chance.randint(1, 30))
    ]


def as_csv(rows, separator=","):
    text = io.StringIO()
    csv.writer(text, delimiter=separator).writerows([HEADER, *rows])
    return text.getvalue().encode()


def as_workbook(**sheets):
    book, data = openpyxl.Workbook(write_only=True), io.BytesIO()
    for name, rows in sheets.items():
        sheet = book.create_sheet(name)
        for row in rows:
            sheet.append(row)
    book.save(data)
    return data.getvalue()


def as_parquet(frame):
    frame.write_parquet(data := io.BytesIO())
    return data.getvalue()


def as_xes(rows):
    def attributes(keys, values):
        pairs = zip(keys, values, strict=True)
        return "".join(f'<string key="{k}" value={quoteattr(str(v))}/>' for k, v in pairs)

    traces = (
        attributes(["concept:name"], [case])
        + "".join(f"<event>{attributes(HEADER[1:], r[1:])}</event>" for r in rows if r[0] == case)
        for case in dict.fromkeys(row[0] for row in rows)
    )
    return "<log>" + "".join(f"<trace>{trace}</trace>" for trace in traces) + "</log>"


def as_records(rows):
    return [dict(zip(HEADER, row, strict=True)) for row in rows]


FILES = {
    "log.csv": as_csv,
    "log.tsv": lambda rows: as_csv(rows, "\t"),
    "log.txt": lambda rows: as_csv(rows, ";"),
    "LOG.CSV.GZ": lambda rows: gzip.compress(as_csv(rows)),
    "log.xlsx": lambda rows: as_workbook(
        Notes=[["Made in March"]], Log=[["Log"], [], HEADER, *rows]
    ),
    "log.parquet": lambda rows: as_parquet(pl.DataFrame(as_records(rows))),
    "log.jsonl": lambda rows: "\n".join(json.dumps(r, default=str) for r in as_records(rows)),
    "log.json": lambda rows: json.dumps(as_records(rows), default=str, indent=2),
    "log.xes": as_xes,
    "log.xes.gz": lambda rows: gzip.compress(as_xes(rows).encode("utf-16")),
}
OBJECTS = {
    "polars": lambda rows: pl.DataFrame(as_records(rows)),
    "lazy": lambda rows: pl.LazyFrame(as_records(rows)).cast({HEADER[1]: pl.Categorical}),
    "pandas": lambda rows: pd.DataFrame(rows, columns=HEADER),
    "indexed": lambda rows: pd.DataFrame(rows, columns=HEADER).set_index(HEADER[2]),
    "objects": lambda rows: pd.DataFrame(rows, columns=HEADER, dtype=object),
    "records": as_records,
    "stream": lambda rows: io.StringIO(as_csv(rows).decode()),
}


@pytest.mark.parametrize("form", [*FILES, *OBJECTS, *(f"no suffix: {name}" for name in FILES)])
def test_every_form_gives_the_same_sequences_and_times(load, form):
    for seed in range(6):
        rows, name = random_log(seed), form.rpartition(" ")[2]
        options = {"ties": ["group", "row-order"][seed % 2], "lifecycle": "complete"}
        if form in OBJECTS:
            database = patterngraph.read(OBJECTS[form](rows), **options)
        else:
            database = load(name if name == form else "data", FILES[name](rows), **options)
        expected = sequences_of_log(rows, apart=seed % 2)
        assert list(database.cases) == list(expected)
        assert [[set(each) for each in events] for events in database] == [
            [items for _, items in events] for events in expected.values()
        ]
        assert [datetime(1970, 1, 1) + timedelta(microseconds=int(t)) for t in database.times] == [
            moment for events in expected.values() for moment, _ in events
        ]


def test_cells_are_cut_as_the_csv_module_cuts_them(load):
    cells = ["a", "b", '"a,b"', '"x""y"', '5" disk', ' "a,b"', '"p\nq"', "", '""', '"a" ', '"']
    for seed in range(300):
        chance = random.Random(seed)
        choices = cells[: chance.randint(2, len(cells))]
        lines = (",".join(chance.choices(choices, k=chance.choice([1, 3, 3, 3, 4]))) for _ in "abc")
        text = "case,note,activity\n1,,a\n" + "\n".join(lines) + "\n"
        try:
            rows = list(csv.reader(io.StringIO(text), skipinitialspace=True, strict=True))[1:]
        except csv.Error:
            rows = None
        if rows is None or any("".join(row[3:]).strip() for row in rows):
            with pytest.raises(InputError, match=r"[Ll]ine \d"):
                load("log.csv", text)
            continue
        database = load("log.csv", text)
        events = [(r[0].strip(), r[2].strip()) for r in rows if len(r) > 2]
        assert sorted(
            (case, item)
            for case, each in zip(database.cases, database, strict=True)
            for (item,) in each
        ) == sorted(filter(all, events))


def test_several_activity_columns_make_an_itemset(load):
    text = "customer,product,channel,ts\n1,tv,web,1\n1,web,,2\n2,,,1\n"
    database = load("sales.csv", text, activity=["product", "Channel"])
    assert written(database) == {"1": "(channel=web product=tv) product=web"}


def test_a_list_in_a_cell_is_an_itemset(load):
    rows = [{"user": {"id": 1}, "item": ["b", "a"]}, {"user": {"id": 1}, "item": ["c"]}]
    expected = {"1": "(a b) c"}
    assert written(load("a.jsonl", "\n".join(map(json.dumps, rows)))) == expected
    assert written(patterngraph.read(pl.DataFrame(rows))) == expected
    rows[1]["item"] = "c"
    assert written(load("a.jsonl", "\n".join(map(json.dumps, rows)))) == expected
    assert written(patterngraph.read(pd.json_normalize(rows))) == expected


def test_ids_stay_apart_and_whole_whatever_their_type(load):
    ids = [7, "007", 2**63 + 1, 2**63 + 2, 1.5]
    lines = "\n".join(json.dumps({"case": id, "event": "a"}) for id in ids)
    assert load("a.jsonl", lines).cases == list(map(str, ids))
    gaps = pd.DataFrame({"case": [1, None, 20], "event": pd.Categorical(["a", "b", None])})
    assert written(patterngraph.read(gaps)) == {"1": "a"}


def test_times_with_zones_in_frames_are_compared_in_utc():
    times = pd.to_datetime(["2024-10-27 00:30", "2024-10-27 01:10"], utc=True)
    frame = pd.DataFrame({"case": 1, "event": ["a", "b"], "at": times.tz_convert("Europe/Berlin")})
    database = patterngraph.read(frame[::-1])
    assert written(database) == {"1": "a b"}
    assert database.times[0] == datetime(2024, 10, 27, 0, 30, tzinfo=UTC).timestamp() * 10**6


def test_typed_dates_and_clocks_are_one_time(load):
    header = ["case", "event", "date", "time"]
    rows = [[1, "c", date(2024, 1, 2), time(8)], [1, "b", date(2024, 1, 1), time(10)]]
    rows += [[1, "a", date(2024, 1, 1), time(0)]]
    assert written(load("a.xlsx", as_workbook(Log=[header, *rows]))) == {"1": "a b c"}
    assert written(patterngraph.read(pl.DataFrame(rows, header, orient="row"))) == {"1": "a b c"}


def test_sheets_are_asked_for_and_rows_numbered_as_shown(load):
    header = ["case", "event", "time"]
    book = as_workbook(Jan=[header, [1, "a", 1]], Feb=[[], [], header, [2, "b", 1], [2, "c"]])
    with pytest.raises(InputError, match=r"'Jan', 'Feb'\. Choose with `sheet`"):
        load("a.xlsx", book)
    assert written(load("a.xlsx", book, sheet="jan")) == {"1": "a"}
    with pytest.raises(InputError, match="row 5, the event has no time"):
        load("a.xlsx", book, sheet="Feb")


def test_a_stray_cell_far_away_is_named(tmp_path):
    book = openpyxl.Workbook()
    book.active["A1"] = book.active["XFD1048576"] = "x"
    book.save(tmp_path / "a.xlsx")
    with pytest.raises(InputError, match="reaches to cell XFD1048576"):
        patterngraph.read(tmp_path / "a.xlsx")


def test_labels_come_from_a_column_a_file_or_a_list(load, tmp_path):
    text = "case,activity,Outcome\n2,a,\n1,b,won\n2,c,lost\n3,a,\n"
    assert load("a.csv", text, label="outcome").labels == ["lost", "won", None]
    (tmp_path / "labels").write_bytes("x\r\ny\r\n\r\n007".encode("utf-8-sig"))
    assert load("a.csv", text, label=str(tmp_path / "labels")).labels == ["x", "y", "007"]
    assert patterngraph.read(["a", "b"], label=[1, 2]).labels == ["1", "2"]
    assert patterngraph.read({"p": "a", "q": "b"}, label={"q": "x"}).labels == [None, "x"]
    with pytest.raises(InputError, match="row 6, case '1' has the label 'lost', but earlier 'won'"):
        load("a.csv", text + "1,c,lost\n", label="outcome")
    with pytest.raises(InputError, match="3 labels for 2 sequences"):
        patterngraph.read(["a", "b"], label=tmp_path / "labels")
    with pytest.raises(InputError, match=r"No file or column is named 'kind'.* 'Outcome'"):
        load("a.csv", text, label="kind")


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("a.jsonl", '{"case": 1, "event": "a"}\n\n{"case": 1, event}\n', "Line 3 is not JSON"),
        ("a.jsonl", '{"case": 1, "event": "a"}\n7\n', "Line 2 is not JSON"),
        ("a.jsonl", '{"case":1,"event":"a","ts":1}\n\n{"case":1,"event":"a"}', "line 3, the event"),
        ("a.json", "[" * 100_000, "nested too deeply"),
        ("a.json", "[]", "no events"),
        ("a.parquet", b"PAR1 and no more", "cannot be read as Parquet"),
        ("a.xlsx", b"PK\x03\x04 and no more", "cannot be read as a workbook"),
        ("a.xlsx", "case,activity\n1,a\n", "cannot be read as a workbook"),
        ("a.csv.gz", gzip.compress(b"case,activity\n1,a\n")[:-9], "cut short"),
        ("a.zip", b"PK\x03\x04", "damaged or cut short"),
        ("a.7z", b"7z", "Unpack it first"),
        ("a.csv.gz", gzip.compress(b""), "empty"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_faults_are_named(load, name, content, message):
    with pytest.raises(InputError, match=message):
        load(name, content)
