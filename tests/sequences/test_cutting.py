import random
from datetime import timedelta

import pytest

import patterngraph
from patterngraph import InputError
from tests import reference
from tests.readers.conftest import written


def random_streams(seed):
    chance = random.Random(seed)
    rows = [
        {"case": chance.choice("pq"), "event": chance.choice("abc"), "time": chance.randint(-9, 20)}
        for _ in range(chance.randint(1, 12))
    ]
    width = chance.randint(1, 8)
    streams = reference.sequences_of_log([(*row.values(), None) for row in rows])
    return rows, streams, width, chance.randint(1, width)


def pieces(database):
    times = database.event_times.lists()
    return {
        case: list(zip(moments, map(set, events), strict=True))
        for case, moments, events in zip(database.cases, times, database, strict=True)
    }


def named(streams, cut, *sizes):
    return {
        f"{case}#{number}": piece
        for case, events in streams.items()
        for number, piece in enumerate(cut(events, *sizes), 1)
    }


@pytest.mark.parametrize("seed", range(0, 100, 20))
def test_cuts_are_those_of_the_definitions(seed):
    for rows, streams, width, step in map(random_streams, range(seed, seed + 20)):
        for options, cut in [
            ({"idle": width}, reference.cut_at_pauses),
            ({"window": width, "window_step": step}, reference.event_windows),
            ({"time_window": width, "window_step": step}, reference.time_windows),
        ]:
            expected = named(streams, cut, *options.values())
            assert pieces(patterngraph.read(rows, **options)) == expected


def test_in_winepi_every_event_is_in_as_many_windows_as_they_are_wide():
    rows = [{"time": time, "event": event} for time, event in ((1, "a"), (2, "b"), (9, "c"))]
    windows = written(patterngraph.read(rows, time_window=2))
    assert [*windows.values()] == ["a", "a b", "b", "c", "c"]


def test_lengths_of_time():
    rows = [{"time": f"2024-01-01 {t}", "page": "a"} for t in ("10:00", "10:30", "11:00:01")]
    for idle in ("30m", "0.5 hours", "1800s", timedelta(minutes=30)):
        assert written(patterngraph.read(rows, idle=idle)) == {"stream#1": "a a", "stream#2": "a"}
    decimals = [{"time": time, "page": "a"} for time in (0.1, 0.4, 0.8)]
    assert len(patterngraph.read(decimals, idle=0.3)) == 2


def test_pieces_keep_their_labels_and_get_no_ids_that_the_input_lacks():
    database = patterngraph.read(["a b c", "d"], window=2, label=["x", "y"])
    assert (written(database), database.labels) == ({"0": "a b", "1": "b c", "2": "d"}, [*"xxy"])


@pytest.mark.parametrize(
    ("times", "options", "message"),
    [
        (["2024-01-01"], {"idle": 30}, "needs a unit"),
        ([1], {"idle": "30m"}, "plain numbers"),
        ([1], {"idle": "soon"}, "not a length of time"),
        ([1], {"idle": 1, "time": "none", "case": "none"}, "needs times"),
        ([1], {"window": "30m"}, "use `time_window`"),
        ([1], {"window": 2, "window_step": 3}, "from 1 to that number"),
        ([1], {"time_window": 2, "window_step": 3}, "at most as long"),
        ([1], {"time_window": 0}, "above 0"),
        ([1], {"time_window": 10**17}, "limit of 200,000,000"),
        ([1], {"window": 2, "idle": 1}, "only one of"),
        ([1], {"window_step": 1}, "needs `window`"),
        (["01/02/2024", "01/03/2024"], {"idle": "2d"}, "`date_order='dmy'`"),
    ],
)
def test_faults_are_named(times, options, message):
    with pytest.raises(InputError, match=message):
        patterngraph.read([{"time": time, "event": "a"} for time in times], **options)


def test_a_column_that_may_be_the_case_is_asked_about():
    rows = [{"visitor": visitor, "event": "a", "time": 1} for visitor in "pq"]
    with pytest.raises(InputError, match=r"`case='none'` .* 'visitor'"):
        patterngraph.read(rows, idle=5)
    assert patterngraph.read(rows, idle=5, case="none").cases == ["stream#1"]
