"""Where a table says when its activities began and ended."""

import pandas as pd
import pytest

import patterngraph
from patterngraph import DataWarning, InputError
from patterngraph.sequences.notation import write_case

OVERLAP = "call ‖ repair ship"
SPANS = [("repair", "09:00", "12:00"), ("call", "10:00", "10:10"), ("ship", "13:00", "13:30")]


@pytest.fixture
def read(load):
    """One case. Each row is an activity and its further cells, where @ stands for a date."""

    def read(header, *rows, **options):
        text = "\n".join([f"case,activity,{header}", *(f"1,{row}" for row in rows)])
        return write_case(load("log.csv", text.replace("@", "2024-03-15 "), **options)[0])

    return read


def two_columns(form="{},@{},@{}"):
    return [form.format(*span) for span in SPANS]


@pytest.mark.parametrize(
    "header",
    [
        "Start Timestamp,Complete Timestamp",
        "start_timestamp,time:timestamp",
        "timestamp,end_time",
        "startedAt,finishedAt",
        "BEGIN,END",
        "job_start,job_end",
    ],
)
def test_two_columns_are_known_by_their_names(read, header):
    assert read(header, *two_columns()) == OVERLAP


@pytest.mark.parametrize(
    ("header", "options", "wanted"),
    [
        ("von,bis", {"start_time": "von", "time": "bis"}, OVERLAP),
        ("von,timestamp", {"start_time": "von"}, OVERLAP),
        ("start,end", {"time": ["start", "end"]}, OVERLAP),
        ("start,end", {"time": "end"}, "call repair ship"),
        ("start,end", {"time": "start"}, "repair call ship"),
        ("start,end", {"lifecycle": "complete"}, "call repair ship"),
        ("start,timestamp", {"start_time": "none"}, "call repair ship"),
        ("planned start,timestamp", {}, "call repair ship"),
    ],
)
def test_options_choose_the_reading(read, header, options, wanted):
    assert read(header, *two_columns(), **options) == wanted


def test_each_time_may_be_in_parts(read):
    header = "Start Date,Start Time,End Date,End Time"
    assert read(header, *two_columns("{},@,{},@,{}"), "bill,@,13:10,,") == f"{OVERLAP} ‖ bill"


@pytest.mark.parametrize("header", ["start_date,timestamp", "start,completed_at"])
def test_the_start_of_the_case_is_not_that_of_its_activities(read, header):
    assert read(header, *two_columns("{0},@08:00,@{2}")) == "call repair ship"


@pytest.mark.parametrize("gap", ["", "NULL", "NaT", " "])
def test_an_activity_without_an_end_precedes_nothing(read, gap):
    rows = "a,@09:00,@09:30", f"b,@10:00,{gap}", f"c,{gap},@11:00"
    assert read("start,end", *rows) == "a c ‖ b"


def test_touching_equal_and_instant_activities(read):
    rows = "a,1,2", "b,2,3", "c,2,3", "d,3,3", "e,3,4", "f,4,4", "g,4,4"
    assert read("start,end", *rows) == "a (b c) d e (f g)"
    assert read("start,end", *rows, ties="row-order") == "a b ‖ c d e f g"


def test_an_end_before_its_start_is_refused(read):
    with pytest.raises(InputError, match=r"On row 3, the activity ends before it starts: 'start'"):
        read("start,end", "a,1,2", "b,4,3")


def test_a_frame_gives_back_what_it_was_read_from():
    frame = pd.DataFrame([("1", *span) for span in SPANS], columns=["case", "task", "start", "end"])
    for name in ("start", "end"):
        frame[name] = pd.to_datetime("2024-03-15 " + frame[name])
    frame.loc[2, "end"] = pd.NaT
    again = patterngraph.read(patterngraph.read(frame).to_polars("events"), activity="activity")
    assert (write_case(again[0]), again.is_running.tolist()) == (OVERLAP, [False, False, True])


@pytest.mark.parametrize(
    ("rows", "wanted"),
    [
        ("a,1,start b,2,start b,3,complete a,4,complete", "b ‖ a"),
        ("a,1,start a,2,complete a,2,start a,3,complete", "a a"),
        ("a,1,start a,2,ate_abort b,3,complete", "a b"),
        ("a,1,start a,2,complete b,3,start c,4,complete", "a c ‖ b"),
        ("a,1,start b,2,start", "a b"),
    ],
)
def test_start_and_complete_records(read, rows, wanted):
    assert read("time,lifecycle", *rows.split()) == wanted


def test_an_instance_says_which_start_an_end_belongs_to(read):
    rows = "a,1,start,x", "a,2,start,y", "a,3,complete,y", "a,5,complete,x", "b,1.5,complete,z"
    assert read("time,lifecycle,concept:instance", *rows) == "b a ‖ a"
    assert read("time,lifecycle,note", *rows) == "b ‖ a ‖ a"


def test_an_activity_that_never_ends_is_named(load):
    rows = "".join(f"{n},a,1,2\n{n},note,3,\n" for n in range(10))
    with pytest.warns(DataWarning, match="never end, so nothing follows them: 'note'"):
        load("log.csv", f"case,activity,start,end\n{rows}")


def test_a_pause_is_a_time_in_which_nothing_goes_on(load):
    text = "case,activity,start,end\n1,a,0,20\n1,b,1,2\n1,c,21,22\n1,d,23,\n1,e,40,41\n"
    database = load("log.csv", text, idle=5)
    assert [*map(write_case, database)] == ["b ‖ a c d", "e"]
    assert [row["duration"] for row in patterngraph.cases(database)] == [23, 1]
