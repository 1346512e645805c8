import random
from datetime import datetime, timedelta

import pytest

import patterngraph
from tests.examples import DATA, needs_data
from tests.readers.conftest import written


@pytest.fixture
def read(load):
    return lambda text, **options: written(load("log.csv", text, **options))


def log(*times, header="case,activity,time"):
    """One case whose events a, b, c… have these times."""
    return "\n".join([header, *(f'1,{"abcd"[n]},"{time}"' for n, time in enumerate(times))])


@pytest.mark.parametrize(
    "header",
    [
        "case:concept:name,concept:name,time:timestamp",
        "Case ID,Activity,Complete Timestamp",
        "_CASE_KEY,ACTIVITY_EN,EVENTTIME",
        "CaseID,Activity,Timestamp",
        "user_id,page,ts",
        " CASE  ID , activity , When",
    ],
)
def test_usual_names_and_order_by_time(read, header):
    assert read(f"{header}\n1,b,10:05\n2,a,09:00\n1,a,10:00\n") == {"1": "a b", "2": "a"}


@pytest.mark.parametrize(
    "text",
    [
        "case;activity;time\r\n1;b;2\r\n1;é;1\r\n",
        "case\tactivity\ttime\n1\tb\t2\n1\té\t1",
        "case|activity|time|\n1|b|2|\n1|é|1|\n",
        "case,activity,time\n1,b,2,\n1,é,1,\n",
        "sep=;\ncase;activity;time\n1;b;2,5\n1;é;1,5\n",
        'Export, "March", draft\n\n,,\ncase,activity,time\n\n1,b,2\n,,\n1,é,1\nTotal: 2,,\n',
        'case, activity, time\n1, "b", 2\n1, "e\u0301", 1\n',
        'case,activity,time,note\n1,b,2,5" disk\n1,é,1,"two\nlines"\n',
        "case,activity,time\n1,b,2\ncase,activity,time\n 1 , é ,1\n",
        "case,activity,time,activity\n1,b,2,b\n1,é,1,é\n",
        "case,activity,time\n1,b,2\n1,é,1\n".encode("utf-8-sig"),
        "case,activity,time\n1,b,2\n1,é,1\n".encode("utf-16"),
    ],
)
def test_files_as_people_save_them(read, text):
    assert read(text) == {"1": "é b"}


@pytest.mark.parametrize(
    ("name", "encoding"),
    [("挫撮炯垢" * 3, "utf-8"), ("Añadir", "cp1252"), ("注文を確認", "cp932"), ("~{ab~}", "ascii")],
)
def test_the_encoding_is_found(read, name, encoding):
    assert read(f"Case ID,Activity\n1,{name}\n".encode(encoding)) == {"1": name}


def test_the_encoding_can_be_named(read):
    assert read("case,activity\n1,Café".encode("cp1252"), encoding="cp1252") == {"1": "Café"}


@pytest.mark.parametrize(
    "times",
    [
        ("02-03-2024", "13-02-2024"),
        ("3/2/24 1:00 PM", "2/13/24 11:00 AM"),
        ("2024-01-01 12:01 pm", "2024-01-01 12:02 am"),
        ("2024-03-02T10:00:00Z", "2024-03-02T10:30:00+01:00"),
        ("2024-03-03 00:00:00.5", "2024-03-02"),
        ("2024-03-02 10:00:00.0000002", "2024-03-02 10:00:00.0000001"),
        ("1 Apr 2024", "30 March 2024"),
        ("Apr 1, 2024", "Mar 30, 2024"),
        ("01-APR-24 01.00.00 PM", "30-MAR-24 01.00.00 PM"),
        ("Mon, 01 Apr 2024 10:00:00 GMT", "Sat, 30 Mar 2024 10:00:00 GMT"),
        ("2024/10/09 14:50:17.000", "2024/9/10 14:50:17.000"),
        ("9999-12-30", "1500-01-01"),
        ("02/Mar/2024:14:05:00 +0100", "02/Mar/2024:13:04:59 +0000"),
        ("Sat Mar  2 14:05:00 CET 2024", "Sat Mar  2 14:06:00 CEST 2024"),
        ("20240302T140500Z", "20240301T150500Z"),
        ("2:05\u202fPM, 13/3/2024", "11:00\u202fAM, 13/3/2024"),
        ("2024年10月1日 9:00", "2024年9月30日 10:00"),
        ("2024-03-02T10:00+01:00[Europe/Paris]", "2024-03-02T10:00+02:00[Europe/Kyiv]"),
        ("2024-04-07 02:10 +1000 AEST", "2024-04-07 02:30 +1100 AEDT"),
        ("2024-03-02T10:00Z[UTC]", "2024-03-02T09:00Z[UTC]"),
        ("01032024", "28022024"),
        (20240301, 20240228),
        ("10:00", "9:00"),
        (10, 9),
        (1.5, -2),
        (1700000000000000002, 1700000000000000001),
    ],
)
def test_time_formats(read, times):
    assert read(log(*times)) == {"1": "b a"}


def test_random_times_in_each_order_of_day_and_month(read):
    for seed, form in enumerate(["%d.%m.%Y %H:%M", "%m/%d/%Y %I:%M:%S %p", "%Y-%m-%dT%H:%M"] * 5):
        minutes = random.Random(seed).sample(range(10**7), 60)
        times = [datetime(2001, 1, 1) + timedelta(minutes=m) for m in minutes]
        rows = "".join(
            f"1,x{m},{time.strftime(form)}\n" for m, time in zip(minutes, times, strict=True)
        )
        assert read("case,activity,when\n" + rows) == {
            "1": " ".join(f"x{m}" for m in sorted(minutes))
        }


def test_day_and_month_are_asked_for_only_when_the_order_depends_on_them(read):
    assert read(log("01/03/2024", "01/02/2024")) == {"1": "b a"}
    with pytest.raises(patterngraph.InputError, match="`date_order='dmy'` or `date_order='mdy'`"):
        read(log("01/02/2024", "02/01/2024"))
    assert read(log("01/02/2024", "02/01/2024"), date_order="dmy") == {"1": "b a"}
    assert read(log("01/02/2024", "02/01/2024"), date_order="mdy") == {"1": "a b"}


@pytest.mark.parametrize("header", ["date,time", "Day,Hour", "Date,Clock", "Datum,Time"])
def test_a_date_column_and_a_clock_column_are_one_time(read, header):
    rows = "1,c,2024-01-02,08:00\n1,b,2024-01-01,10:00\n1,a,2024-01-01,09:00\n"
    assert read(f"case,activity,{header}\n{rows}") == {"1": "a b c"}


def test_only_a_table_without_dates_is_ordered_by_row(read):
    assert read("case,activity,cost\n1,b,2.50\n2,c,1.10\n1,a,1.10\n") == {"1": "b a", "2": "c"}
    assert read(log("2024-01-02", "2024-01-01"), time="none") == {"1": "a b"}


def test_equal_times_form_an_itemset(read):
    text = "case,activity,time\n1,a,10:00\n1,b,10:00\n2,b,10:00\n2,a,10:00\n"
    assert read(text) == {"1": "(a b)", "2": "(a b)"}
    assert read(text, ties="row-order") == {"1": "a b", "2": "b a"}


def test_lifecycle(read):
    text = "case,activity,lifecycle:transition\n1,a,start\n1,a,complete\n1,b,START\n1,b,COMPLETE\n"
    assert read(text + "1,c,start\n") == {"1": "a b c"}
    assert read(text, lifecycle="all") == {"1": "a+start a+complete b+start b+complete"}


def test_ids_and_items_are_text(read):
    names = ["007", "7", "NA", "null", "7.0"]
    assert read("case,activity\n" + "".join(f"{n},{n}\n" for n in names)) == {n: n for n in names}


def test_columns_can_be_chosen(read):
    text = "Who,What,Began,Ended\n1,a,2024-01-01,2024-01-04\n1,b,2024-01-02,2024-01-03\n"
    assert read(text, case="who", activity="What", time="Ended") == {"1": "b a"}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("case,activity,time\n", "no events"),
        ("case,activity,Duration\n1,a,00:09\n1,b,00:05\n", "times of day or durations"),
        ("case,activity,date,Waited\n1,a,2024-01-01,00:09\n", "times of day or durations"),
        ("just some words\n", "no header row .* `input_format='lines'`"),
        ("case,activity\n1,\n", "column 'activity' is empty"),
        ("case,activity\n1,a\n1,b\0\n", "Line 3 has a NUL"),
        ("who,what\n1,a\n", "`activity`. The columns are 'who', 'what'"),
        ("who,activity\n1,a\n", "`case`. The columns are 'who', 'activity'"),
        ("user_id,session_id,page\n1,2,a\n", "'user_id', 'session_id'. Choose one with `case`"),
        ("case,activity,activity\n1,a,b\n", "different names"),
        (
            "case,activity,from,to\n1,a,2024-01-01,2024-01-04\n1,b,2024-01-02,2024-01-03\n",
            "`time='from'` or `time='to'`",
        ),
        ("case,activity\n1,a\n1,b,c\n", "Line 3 has 3 cells"),
        ('case,activity\n1,"a\n1,b\n', "quotes in the row at line 2"),
        (log("2024-01-01", ""), "row 3, the event has no time"),
        (log("2024-01-01", "soon"), "row 3, 'soon' is not a date"),
        (log("2024-01-01", "2024-02-30"), "row 3, '2024-02-30' is not a date"),
        (log("2024-01-01 10:00", "2024-01-01 25:00"), "row 3"),
        (log("13/01/2024", "14/01/2024", "01/13/2024"), "row 4"),
        (log("2024-01-01 10:00+02:00", "2024-01-01 09:00"), "no time zone"),
        (log("2024-04-07 02:30 AEDT", "2024-04-07 02:10 AEST"), "row 2, .* is not a date"),
        (log("2024-01-01 10:00", "09:00"), "no date"),
        (log(1, 2, "x"), "not a number"),
        (log("1,500", 900), "decimals or thousands"),
        (log("2024-01-01", "2024-01-02", "?", header="case,activity,when"), "row 4"),
    ],
)
def test_faults_are_named(read, text, message):
    with pytest.raises(patterngraph.InputError, match=message):
        read(text)


def test_the_summary_says_what_was_used_grouped_and_left_out(read, notes):
    rows = "1,a,1,schedule\n1,a,2,complete\n1,b,2,complete\n,c,3,complete\n1,,4,complete\n"
    read("case,activity,ts,lifecycle\n" + rows)
    for fact in (
        "time 'ts'",
        "Grouped 1 event",
        "1 record of",
        "no case id (first: row 5)",
        "no activity",
    ):
        assert fact in "\n".join(notes)


@needs_data
def test_the_sepsis_log():
    database = patterngraph.read(DATA / "logs/sepsis.csv")
    assert str(database) == "1,050 sequences, 16 items, 10,767 itemsets"
    assert "NA" in database.cases


@needs_data
@pytest.mark.parametrize(
    ("name", "counts"), [("helpdesk", (4580, 14)), ("roadtraffic100", (100, 10))]
)
def test_the_other_logs(name, counts):
    database = patterngraph.read(DATA / f"logs/{name}.csv")
    assert (len(database), len(database.names)) == counts
