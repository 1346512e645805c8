"""Tables with a row a case, and object-centric logs."""

import json
import random
import sqlite3
from contextlib import closing

import numpy as np
import pandas as pd
import polars as pl
import pytest

import patterngraph
from patterngraph import InputError
from patterngraph.sequences.notation import write
from tests.readers.conftest import written

STEPS = ["Paid Search", "e-mail", "7", "Zoë", "it's", "R&D (old)"]
CELLS = {
    "arrows": " > ".join,
    "tight arrows": "->".join,
    "commas": ",".join,
    "bars": " | ".join,
    "python": repr,
    "tuple": lambda steps: repr(tuple(steps)),
    "json": json.dumps,
    "numpy": lambda steps: str(np.array(steps)),
    "bare": lambda steps: f"[{','.join(steps)},]",
    "notation": lambda steps: write([step] for step in steps),
}


def random_paths(seed):
    chance = random.Random(seed)
    return [chance.choices(STEPS, k=chance.randint(1, 5)) for _ in range(12)]


def steps_of(database):
    return [[item for (item,) in events] for events in database]


@pytest.mark.parametrize("form", CELLS)
def test_a_sequence_in_a_cell(load, form):
    for seed in range(5):
        paths = random_paths(seed)
        text = pl.DataFrame({"path": [*map(CELLS[form], paths)]}).write_csv()
        assert steps_of(load("a.csv", text, sequence_column="path")) == paths


def test_lists_and_lists_of_lists_in_every_container(load):
    rows = [{"id": "x", "s": [["a", "b"], ["c"]]}, {"id": "y", "s": [["c"], ["c"]]}]
    texts = pl.DataFrame([row | {"s": str(row["s"])} for row in rows])
    lines = "\n".join(map(json.dumps, rows))
    for source in (rows, pl.DataFrame(rows), pd.DataFrame(rows), texts):
        assert written(patterngraph.read(source, sequence_column="s")) == {
            "x": "(a b) c",
            "y": "c c",
        }
    assert written(load("a.jsonl", lines, sequence_column="s")) == {"x": "(a b) c", "y": "c c"}
    flat = pl.DataFrame({"s": [[2, 1, 2], None, [], [3]]})
    assert steps_of(patterngraph.read(flat, sequence_column="s")) == [["2", "1", "2"], ["3"]]


def test_paths_in_a_text_file(load):
    paths = random_paths(0)
    for arrow in (" > ", "->", " → "):
        assert steps_of(load("a.txt", "\n".join(map(arrow.join, paths)))) == paths


def test_a_separator_that_is_not_clear_is_asked_for(load):
    with pytest.raises(InputError, match=r"'a-b-c'.* `step_separator`"):
        load("a.csv", "s\na-b-c\n", sequence_column="s")
    for cell, separator in (("a-b-c", "-"), ("abc", "")):
        database = load("a.csv", f"s\n{cell}\n", sequence_column="s", step_separator=separator)
        assert steps_of(database) == [["a", "b", "c"]]


def test_labels_and_weights_go_with_their_rows(load, notes):
    text = "path,n,won\na > b,40,yes\n,5,no\nb,0,no\nb,2,no\n"
    database = load("a.csv", text, sequence_column="path", weight="n", label="won")
    assert (database.weights.tolist(), database.labels) == ([40, 2], ["yes", "no"])
    assert "Left out 1 row with no steps (first: row 3)." in notes


def test_a_row_of_totals_is_no_case(load):
    text = "path,n\na > b,1.2E+03\nTotal,7\n"
    options = {"sequence_column": "path", "weight": "n"}
    assert load("a.csv", text, **options).weights.tolist() == [1200, 7]
    assert len(load("a.csv", "path,n\na > b,5\nb,2\nTotal,7\n", **options)) == 2


def test_dates_as_a_spreadsheet_counts_them_and_blank_rows(load):
    text = "id,Sent,Paid\nx,45367.5,45366\n,,\n,,\n"
    assert written(load("a.csv", text, sequence_column="Paid..Sent")) == {"x": "Paid Sent"}


@pytest.mark.parametrize("columns", ["t*", "t1..t10", ["t1", "t2", "t10"]])
def test_a_column_for_each_step(load, columns):
    text = "id,age,t1,t2,t10\nu,30,school,work,work\nv,40,school,,NA\n"
    database = load("a.csv", text, sequence_column=columns)
    assert written(database) == {"u": "school work work", "v": "school"}


def test_a_column_of_dates_for_each_activity(load):
    text = (
        "Case ID,Paid,Sent,Ordered\n1,03/05/2024,14/05/2024,03/05/2024\n2,20/05/2024,,01/05/2024\n"
    )
    database = load("a.csv", text, sequence_column="Paid..Ordered")
    assert written(database) == {"1": "(Ordered Paid) Sent", "2": "Ordered Paid"}
    assert database.time_unit == "us"
    with pytest.raises(InputError, match="row 3, column 'Paid', '32/05/2024'"):
        load(
            "a.csv",
            text.replace("20/", "32/") + "3,13/05/2024,,\n",
            sequence_column="Paid..Ordered",
        )


@pytest.mark.parametrize(
    ("text", "options", "message"),
    [
        ("id,path\n1,a > b\n", {}, "give `sequence_column='path'`"),
        ("id,path\n1,a > b\n", {"sequence_column": "way"}, "No column is named 'way'"),
        ("u,s\n1,a\n1,b\n", {"sequence_column": "s", "case": "u"}, "row 3, case '1' has a second"),
        ("s\n[1 2 ... 9]\n", {"sequence_column": "s"}, "row 2: The list was shortened"),
        ("s\n[[[1]]]\n", {"sequence_column": "s"}, "lists of items"),
        ("a,b\nx,2024-05-01\n", {"sequence_column": "*"}, "'a' holds no dates"),
        ("s,t\na,1\n", {"sequence_column": "s", "time": "t"}, "`time` does not go with"),
    ],
)
def test_faults_are_named(load, text, options, message):
    with pytest.raises(InputError, match=message):
        load("a.csv", text, **options)


def random_ocel(seed):
    chance = random.Random(seed)
    objects = {f"{type[0]}{n}": type for type in ("order", "line item") for n in range(3)}
    times = chance.sample(range(10, 60), 20)
    events = [
        (f"e{n}", chance.choice(["make", 'say "hi"']), f"2024-05-01 09:{minute}:00", linked)
        for n, minute in enumerate(times)
        for linked in [chance.choices(list(objects), k=chance.randint(0, 4))]
    ]
    return objects, events


def as_json(objects, events, path):
    listed = [
        {"id": id, "type": type, "time": time, "relationships": [{"objectId": o} for o in linked]}
        for id, type, time, linked in events
    ]
    log = {"objects": [{"id": id, "type": type} for id, type in objects.items()], "events": listed}
    path.write_text(json.dumps(log))


def as_flat_csv(objects, events, path):
    rows = [
        {"ocel:eid": id, "ocel:activity": name, "ocel:timestamp": time}
        | {f"ocel:type:{t}": str([o for o in linked if objects[o] == t]) for t in objects.values()}
        for id, name, time, linked in events
    ]
    pl.DataFrame(rows).write_csv(path)


def as_sqlite(objects, events, path):
    path.unlink(missing_ok=True)
    names = sorted({event[1] for event in events})
    tables = {
        "object(ocel_id, ocel_type)": list(objects.items()),
        "event(ocel_id, ocel_type)": [event[:2] for event in events],
        "event_object(ocel_event_id, ocel_object_id)": [(e[0], o) for e in events for o in e[3]],
        "event_map_type(ocel_type, ocel_type_map)": [(n, f"T{at}") for at, n in enumerate(names)],
    }
    for at, name in enumerate(names):
        tables[f"event_T{at}(ocel_id, ocel_time)"] = [e[0:3:2] for e in events if e[1] == name]
    with closing(sqlite3.connect(path, isolation_level=None)) as database:
        database.execute("PRAGMA journal_mode=WAL")
        for table, rows in tables.items():
            database.execute(f"CREATE TABLE {table}")
            database.executemany(f"INSERT INTO {table} VALUES (?, ?)", rows)


@pytest.mark.parametrize(
    ("save", "name"), [(as_json, "a.json"), (as_flat_csv, "a.csv"), (as_sqlite, "a")]
)
def test_an_event_belongs_to_each_of_its_objects(tmp_path, save, name):
    for seed in range(3):
        objects, events = random_ocel(seed)
        save(objects, events, path := tmp_path / name)
        in_time = sorted(events, key=lambda event: event[2])
        for type in ("order", "line item"):
            theirs = {
                o: [[e[1]] for e in in_time if o in e[3]] for o in objects if objects[o] == type
            }
            expected = {id: write(each) for id, each in theirs.items() if each}
            assert written(patterngraph.read(path, case=type)) == expected
    with pytest.raises(InputError, match=r"Choose it with `case`\. The types are .*'line item'"):
        patterngraph.read(path)
