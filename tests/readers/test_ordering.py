"""Which columns order a table's events, whatever they are called."""

import random
from datetime import UTC, datetime, timedelta

import numpy as np
import pytest
from babel.dates import format_date

from patterngraph import InputError
from tests.readers.conftest import written


@pytest.fixture
def read(load):
    """One case. Each row is an activity and its further cells."""

    def read(header, *rows, **options):
        text = "\n".join([f"case,activity,{header}", *(f"1,{row}" for row in rows)])
        return load("log.csv", text, **options)

    return read


def dates(database):
    return [str(each) for each in database.times.astype(f"datetime64[{database.time_unit}]")]


def strftime(*forms):
    return lambda moment: [moment.strftime(form) for form in forms]


def epoch(scale):
    return lambda moment: [int(moment.replace(tzinfo=UTC).timestamp()) * scale]


def in_words(locale, width):
    return lambda moment: [f"{format_date(moment, width, locale)} {moment:%H:%M:%S}"]


WAYS = [
    ("created_at", epoch(1)),
    ("ts", epoch(1000)),
    ("when", epoch(10**6)),
    ("logged at", epoch(10**9)),
    ("stamp", strftime("%Y%m%d%H%M%S")),
    ("done", strftime("%Y-%m-%d/%H:%M:%S")),
    ("done", strftime("%d%b%Y:%H:%M:%S")),
    ("UDATE,UTIME", strftime("%Y%m%d", "%H%M%S")),
    ("Uhrzeit,Datum", strftime("%H:%M:%S", "%d.%m.%Y")),
    ("Event Day,Event Time", strftime("%m/%d/%Y", "%I:%M:%S %p")),
    ("date,hour,minute,second", strftime("%F", "%H", "%M", "%S")),
    ("year,month,day,hour,min,sec", strftime("%Y", "%m", "%d", "%H", "%M", "%S")),
    ("Day,Month,Year,Time", strftime("%d", "%B", "%Y", "%T")),
    ("date,occurred", strftime("%F", "%F %T")),
    ("opened,done", strftime("2001-01-01 08:00", "%F %T")),
    *(
        ("date", in_words(locale, width))
        for locale in ("fr", "de", "es", "pt", "it", "nl", "pl", "ru", "fi", "tr", "sv")
        for width in ("medium", "long")
    ),
    ("date", in_words("es", "full")),
    ("date", in_words("fr", "full")),
]


@pytest.mark.parametrize("way", range(len(WAYS)))
def test_shuffled_events_get_their_true_times_however_they_are_written(load, way):
    (header, write), chance = WAYS[way], random.Random(way)
    moments = [datetime(2021, 1, 1) + timedelta(seconds=s) for s in chance.sample(range(10**8), 80)]
    rows = [[n % 3, f"x{n}", *write(moment)] for n, moment in enumerate(moments)]
    lines = (",".join(f'"{cell}"' for cell in row) for row in rows)
    database = load("log.csv", "\n".join([f"case,activity,{header}", *lines]))
    expected = sorted(range(80), key=lambda n: (n % 3, moments[n]))
    assert " ".join(written(database).values()) == " ".join(f"x{n}" for n in expected)
    assert np.array_equal(database.times.astype("datetime64[us]"), [moments[n] for n in expected])


@pytest.mark.parametrize(
    ("header", "rows"),
    [
        ("Month,Day,Time", ["b,Jun,10,00:00:01", "a,Jun,9,23:00:00"]),
        ("Date,Day,Time", ["b,Jul,1,00:00:01", "a,Jun,30,23:00:00"]),
        ("Date,Time", ["b,06-14,01:00", "a,06-13,02:00"]),
        ("logged", ["b,Jul  1 00:00:01", "a,Jun 30 23:00:00"]),
        ("Date,Time", ["b,081110,000005", "a,081109,235959"]),
        ("Date,Time", ["b,2024-05-02,", "a,2024-05-01,10:00"]),
        ("time", ["b,1600000000.000000002", "a,1600000000.000000001"]),
        ("time", ["b,2024-05-02 10:00", "a,30.04.2024"]),
        ("time", ["b,2024年5月2日 午後1:00", "a,2024年5月2日 午前11:00"]),
        ("time", ["b,2 marraskuuta 2024", "a,2 huhtikuuta 2024"]),
        ("year,month", ["b,2024,1", "a,2023,12"]),
        ("step", ["b,20", "a,10"]),
        ("Event Index", ["b,1", "a,0"]),
        ("id", ["a,7", "b,8"]),
        ("cost,time_on_page,order_id", ["a,9,30,1700000009", "b,5,10,1700000001"]),
        ("deadline,done", ["c,,2024-05-03", "b,,2024-05-02", "a,2024-06-01,2024-05-01"]),
        ("begun,ended", ["b,2024-05-03,2024-05-04", "a,2024-05-01,2024-05-02"]),
        ("time,_SORTING", ["b,10:00,20", "c,11:00,5", "a,10:00,10"]),
        ("date,step", ["b,2024-05-01,2", "a,2024-05-01,1", "c,2024-05-02,3"]),
    ],
)
def test_the_order_needs_no_option(read, header, rows):
    assert written(read(header, *rows)) == {"1": " ".join("abc"[: len(rows)])}


@pytest.mark.parametrize(
    ("header", "rows", "options"),
    [
        ("time,seen", ["a,40,2024-05-01 09:00", "b,5,2024-05-01 09:01"], {"time": "seen"}),
        ("born", ["a,1980-05-01", "b,1980-05-01"], {"time": "none"}),
        ("x", ["b,1600000009", "a,1600000001"], {"time": "x"}),
        ("n", ["b,2", "a,1"], {"time": "n"}),
        ("eventID", ["b,70", "a,15"], {"time": "eventID"}),
        ("elapsed", ["b,1.5", "a,0.25"], {"time": "elapsed"}),
        ("finish time", ["a,week 9", "b,week 10"], {"time": "none"}),
        ("time", ["a,23:58", "b,00:03"], {"time": "none"}),
        ("day,time", ["b,2,08:00", "a,1,09:00"], {"time": ["day", "time"]}),
        ("time", ["a,300624", "b,010724"], {"date_order": "dmy"}),
        ("time", ["b,2024-05-01 09:00", "a,2024-05-01"], {"missing_clock": "midnight"}),
        ("time", ["a,2024-05-01 09:00", "b,1900-01-01 00:00"], {"time": "none"}),
        ("time", ["a,1600000000", "b,0"], {"time": "none"}),
    ],
)
def test_the_user_is_asked_and_the_answer_is_among_the_options(read, header, rows, options):
    with pytest.raises(InputError) as refusal:
        read(header, *rows)
    ((name, value),) = options.items()
    assert all(f"{name}={each!r}" in str(refusal.value) for each in np.ravel(value).tolist())
    assert written(read(header, *rows, **options)) == {"1": "a b"}


@pytest.mark.parametrize(
    ("rows", "message"),
    [
        (["a,2024-05-01T09:00:00Z", "b,2024-05-01T10:00:00"], "row 3, .* no time zone"),
        (["a,1600000000", "b,1600000001", "c,1600000002000"], "row 4, .* unit of the others"),
        (["a,1.60001E+12", "b,1.60001E+12"], "lost its last digits"),
        (["a,5.0000000000000000001", "b,5.00000000000000002"], "too many digits"),
        (["a,Dec 31 23:00:00", "b,Jan  1 01:00:00"], "New Year"),
        (["a,Mar 1 2024 09:00", "b,Mar 1 10:00"], "no year, but others do"),
        (["a,2 listopada 2024", "b,3 listopada 2024"], "not the same in all languages"),
    ],
)
def test_times_that_cannot_be_trusted_are_refused(read, rows, message):
    with pytest.raises(InputError, match=message):
        read("time", *rows)


def test_a_time_that_cannot_be_read_never_gives_way_to_the_rows(read):
    with pytest.raises(InputError, match=r"row 2, .* is not a date"):
        read("done", "b,2024-05-01 ~ 10h00", "a,2024-05-01 ~ 09h00")


def test_a_named_clock_is_not_taken_without_its_date(read):
    rows = "Date,Time", "a,2024-05-01,23:00", "b,2024-05-02,01:00"
    with pytest.raises(InputError, match="`time='Date'` `time='Time'`"):
        read(*rows, time="Time")
    assert written(read(*rows, time=["Time", "Date"])) == {"1": "a b"}
    assert written(read(*rows, time=["Time", "none"])) == {"1": "b a"}


def test_further_columns_break_ties_and_leave_the_times(read):
    rows = "day,rank,name", "d,2024-05-02,1,x", "b,2024-05-01,10,x", "a,2024-05-01,9,x"
    database = read(*rows, "c,2024-05-01,10,y", time=["day", "rank"])
    assert written(database) == {"1": "a (b c) d"}
    assert [each[:10] for each in dates(database)] == ["2024-05-01", "2024-05-01", "2024-05-02"]
    assert written(read(*rows, "c,2024-05-01,10,y", time=["day", "rank", "name"])) == {
        "1": "a b c d"
    }


def test_numbers_that_are_no_positions_leave_ties_and_rows_alone(read):
    rows = "a,10:00,0,5", "b,10:00,1,4", "c,11:00,2,1"
    assert written(read("time,index,position", *rows)) == {"1": "(a b) c"}
    with pytest.raises(InputError, match="`time='none'`"):
        read("step", "home,1", "cart,2", "home,1")


def test_a_day_without_its_clock_can_be_left_unordered(read):
    rows = "time", "a,2024-05-01 20:00", "b,2024-05-01", "c,2024-05-02 08:00", "d,2024-05-02 09:00"
    assert written(read(*rows, missing_clock="unordered")) == {"1": "(a b) c d"}


def test_a_rare_date_alone_is_the_midnight_that_a_spreadsheet_left_out(read):
    rows = [f"x,2024-05-01 {1 + n // 60}:{n % 60:02}" for n in range(200)]
    assert read("time", *rows, "first,2024-05-01")[0][0] == ("first",)


def test_a_log_may_really_begin_in_1970(read):
    assert written(read("time", "b,1970-01-20", "a,1970-01-01")) == {"1": "a b"}
