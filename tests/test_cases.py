"""Listing cases, conditions on them, and their attributes."""

import csv
import io
import json
import pickle
from datetime import UTC, date, datetime

import pandas as pd
import polars as pl
import pytest

import patterngraph
from patterngraph import ConflictError, DataWarning, InputError
from tests import reference
from tests.conftest import run_command
from tests.examples import AWKWARD, DATA, ORDERS, needs_data
from tests.reference import shaping
from tests.test_shaping import random_log

LOG = """\
case,activity,time,Age,zip,paid,price,born,due,clerk,id,name
1,b,2024-03-01T11:00Z,,007,,,,,Bo,x,Al
1,a,2024-03-01T10:00Z,85.0,007,True,1.5,1950-01-31,2024-04-01T12:00+02:00,Cy,x,Al
2,a,2024-05-01T10:00Z,30,1234,false,2,31/12/1990,NA,Di,y,Ed
2,c,2024-05-03T10:00Z,30.0,1234,false,2,31/12/1990,NA,Di,y,Ed
3,c,2024-06-01T10:00Z,NA,,,,,,,z,
"""
ATTRIBUTES = {
    "Age": [85, 30, None],
    "zip": ["007", "1234", None],
    "paid": [True, False, None],
    "price": [1.5, 2.0, None],
    "born": [date(1950, 1, 31), date(1990, 12, 31), None],
    "due": [datetime(2024, 4, 1, 10, tzinfo=UTC), None, None],
    "id": ["x", "y", "z"],
    "name": ["Al", "Ed", None],
}


@pytest.fixture
def log(tmp_path):
    (tmp_path / "log.csv").write_text(LOG)
    return tmp_path / "log.csv"


def read(source, **options):
    return patterngraph.read(source, case="case", **options)


def ids(source, **options):
    return [row["id"] for row in patterngraph.cases(source, **options)]


def test_a_row_has_the_fixed_fields_and_typed_attributes(log):
    assert repr(read(log).all_attributes) == repr(ATTRIBUTES)
    assert patterngraph.cases(log, case="case")[0] == {
        "id": "1",
        "sequence": [["a"], ["b"]],
        "events": 2,
        "weight": 1,
        "started": "2024-03-01T10:00:00+00:00",
        "ended": "2024-03-01T11:00:00+00:00",
        "duration": 3600,
        "Age": 85,
        "zip": "007",
        "paid": True,
        "price": 1.5,
        "born": "1950-01-31",
        "due": "2024-04-01T10:00:00+00:00",
        "attribute_id": "x",
        "name": "Al",
    }


def test_a_column_that_varies_gives_its_earliest_value(log):
    assert read(log, attribute="clerk").attributes == {"clerk": ["Cy", "Di", None]}
    with pytest.raises(InputError, match=r"'nothing'` is no column.*'clerk'"):
        read(log, attribute="nothing")


@pytest.mark.parametrize(
    "open",
    [
        lambda path: io.StringIO(path.read_text()),
        lambda path: pl.read_csv(path, infer_schema=False),
        lambda path: pd.read_csv(path, dtype=str),
        lambda path: csv.DictReader(path.read_text().splitlines()),
    ],
)
def test_attributes_are_at_hand_from_any_table(open, log):
    assert pickle.loads(pickle.dumps(read(open(log)))).all_attributes == ATTRIBUTES


def test_attributes_follow_their_cases_through_cutting_and_mining(log):
    assert read(log, window=1).all_attributes["Age"] == [85, 85, 30, 30, None]
    run = patterngraph.mine(log, 1, case="case", since="c")
    assert run.cases().to_polars()["Age"].to_list() == [30, None]


def test_a_table_with_a_row_a_case():
    rows = [{"path": "a > b", "n": 5, "region": "north"}, {"path": "b", "n": 2, "region": "south"}]
    database = patterngraph.read(rows, sequence_column="path", weight="n")
    assert database.all_attributes == {"region": ["north", "south"]}


def test_a_file_that_changes_does_not_give_wrong_attributes(log):
    database = read(log)
    log.write_text(LOG.replace("\n2,", "\n9,"))
    with pytest.raises(InputError, match="changed before its attributes were read"):
        database.to_polars()


def test_frames_of_cases_and_of_events(log):
    database = read(log)
    for frame in (database.to_polars(), database.to_pandas()):
        assert [*frame.columns] == [*patterngraph.cases(database).columns]
        assert frame["started"][1] == datetime(2024, 5, 1, 10, tzinfo=UTC)
    for frame in (database.to_polars("events"), database.to_pandas("events")):
        again = patterngraph.read(frame, case="id", time="time")
        assert (list(again), again.times.tolist()) == (list(database), database.times.tolist())
        assert again.all_attributes["price"] == ATTRIBUTES["price"]


@pytest.mark.parametrize(
    ("where", "wanted"),
    [
        ("Age >= 70", "1"),
        ("age IS NULL OR NOT paid", "23"),
        ("zip = '007'", "1"),
        ("started >= '2024-05-01' AND born > '1980-01-01'", "2"),
        ("ended BETWEEN '2024-03-01 12:30+02:00' AND '2024-05-02'", "1"),
        ("due > ended", "1"),
        (["duration > 0", "name LIKE 'E%'"], "2"),
        ("name IN ('select', 'Al')", "1"),
        ("1 = 0", ""),
    ],
)
def test_conditions(where, wanted, log):
    assert ids(log, case="case", where=where) == [*wanted]


@pytest.mark.parametrize(
    "where",
    [
        "Agee > 3",
        "Age >",
        "Age",
        "Age > 1 stray",
        "zip = 7",
        "name = 'Al",
        "started > '1/2/2024'",
        "Age IN (SELECT Age FROM read_csv('{}'))",
        "EXISTS (FROM read_csv('{}'))",
        "Age IN (/**/sElEcT 1)",
        "read_csv('{}')",
        "Age > 1; DROP TABLE x",
        " + ".join(["Age"] * 20_000) + " > 1",
    ],
    ids=lambda text: text[:30],
)
def test_a_bad_condition_lists_the_columns(where, log):
    with pytest.raises(InputError, match=r"The columns are: id, sequence, .* Age, zip"):
        ids(log, case="case", where=where.format(log))


def test_delays_patterns_and_concepts_against_the_definitions():
    for seed in range(30):
        cases, rows, options, left = random_log(seed)
        found = patterngraph.cases(rows, between=("a", second := "ab"[seed % 2]), **options)
        assert {r["id"]: (r["sequence"], r["delay"], r["duration"]) for r in found} == {
            id: (
                [list(items) for _, items in case],
                shaping.delay(cases[id], "a", second),
                case[-1][0] - case[0][0] if case else None,
            )
            for id, case in left.items()
        }
        having = [
            id for id in left if reference.contains([e[1] for e in left[id]], (("a",), ("b",)))
        ]
        assert ids(rows, contains="a b", **options) == having
        run = patterngraph.mine(rows, 1, **options)
        assert len(run.cases(run.concepts()[-1].id)) == run.concepts()[-1].support


def test_what_needs_times_says_so():
    with pytest.raises(InputError, match="needs times"):
        ids(["a b"], between=("a", "b"))
    with pytest.warns(DataWarning, match="'duration' is empty for every case"):
        assert ids(["a b"], where="duration > 5") == []


def test_the_command_needs_no_server():
    table = run_command("cases", ORDERS, "--between", "Order placed", "Shipped")
    assert len(table.stdout.splitlines()) == 21
    assert "400 cases, of which these are the first 20" in table.stderr
    listed = run_command("cases", "-", "--case", "case", "--format", "json", input=LOG).stdout
    assert [row["Age"] for row in json.loads(listed)] == ATTRIBUTES["Age"]


@needs_data
def test_late_antibiotics_and_large_loans():
    between = "ER Sepsis Triage", "IV Antibiotics"
    assert len(ids(DATA / "logs/sepsis.csv", between=between, where="delay > 3600")) == 481
    loans = patterngraph.cases(DATA / "logs/bpi2012.xes.gz", where="AMOUNT_REQ > 50000")
    assert loans.to_polars()["case:AMOUNT_REQ"].min() > 50000


def stored_properties(cypher):
    return {key for (keys,) in cypher("MATCH (s:Sequence) RETURN keys(s)") for key in keys}


def test_only_what_is_asked_for_is_stored(repository, cypher, log):
    own = {"key", "id", "name", "items", "starts", "times"}
    repository.mine(log, 1, case="case", where="Age >= 70", fold_repeats=True)
    repository.ingest(read(log), "read")
    assert stored_properties(cypher) == own
    with pytest.raises(InputError, match=r"no column 'Age'"):
        repository.mine("log", 1, where="Age >= 70")
    with pytest.raises(ConflictError, match="other attributes"):
        repository.ingest(log, case="case", attribute="Age")
    repository.ingest(log, case="case", attribute="Age", replace=True)
    repository.ingest(read(log), "named", attribute="zip")
    assert stored_properties(cypher) == own | {"Age", "zip"}
    assert repository.mine("log", 1, where="Age >= 70").n_sequences == 1
    repository.mine(log, 1, case="case")
    assert [*repository.load("log").attributes] == ["Age"]
    repository.ingest(log, case="case", replace=True)
    assert not repository.load("log").attributes


def test_attributes_are_typed_in_cypher_and_survive_a_backup(repository, cypher, log, tmp_path):
    repository.ingest(log, case="case", all_attributes=True)
    found = cypher(
        """MATCH (s:Sequence) WHERE s.Age > 70 AND s.paid AND s.price < 2 AND s.zip = '007'
        AND s.born < date('1960-01-01') AND s.due.month = 4 RETURN s.id, s.attribute_name"""
    )
    assert [*map(tuple, found)] == [("1", "Al")]
    repository.backup("log", tmp_path / "backup")
    repository.restore(tmp_path / "backup", "copy")
    assert repository.load("copy").attributes == ATTRIBUTES
    assert list(repository.cases("copy")) == list(repository.cases(log, case="case"))
    assert repository.ingest(log, "copy", case="case", all_attributes=True)["version"] == 1


def test_appending_keeps_attributes_as_reading_once_would(repository):
    def row(case, time, **attributes):
        return {"case": case, "activity": "a", "time": time, "secret": 1} | attributes

    names = [*AWKWARD[:4], "zip", "size", "clerk"]
    odd = dict.fromkeys(AWKWARD[:4], "'}) //")
    first = [row(1, 5, zip="007", size=1, clerk="Bo", **odd), row(2, 5, clerk="Cy")]
    second = [row(1, 9, clerk="Di", **odd), row(2, 1, clerk="Ed"), row(3, 1, zip=12, size=2.5)]
    repository.ingest(first, "d", attribute=names)
    repository.ingest(second, "d", append=True)
    whole = patterngraph.read(first + second, attribute=names)
    assert repr(repository.load("d").attributes) == repr(whole.attributes)
