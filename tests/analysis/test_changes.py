import random
from itertools import pairwise
from statistics import median

import pytest

import patterngraph
from patterngraph import InputError
from tests.examples import DATA, ORDERS, needs_data
from tests.reference import contains


def log(seed, count, first=0, extra=0.2, swapped=0.2, wait=10, until=10**9):
    """Cases start one after another. `x` is optional, and `c` may come before `b`."""
    chance, rows = random.Random(seed), []
    for case in range(first, first + count):
        steps = ["a", *("cb" if chance.random() < swapped else "bc"), "d", "e"]
        time = 10 * case
        for step in [*steps[:3], *["x"] * (chance.random() < extra), *steps[3:]]:
            time += 1 + chance.randrange(2 * wait if step == "e" else 200)
            rows += [{"case": f"c{case}", "activity": step, "time": time}] * (time <= until)
    return rows


def kinds(changes):
    return [(row["kind"], row["what"]) for row in changes]


def test_two_samples_of_one_process_do_not_differ():
    assert sum(bool(patterngraph.compare(log(n, 300), log(-n, 200))) for n in range(1, 9)) == 0
    assert "Nothing changed significantly." in str(patterngraph.compare(ORDERS, ORDERS))


def test_a_change_is_one_row_with_figures_from_both():
    before, after = log(1, 500), log(2, 400, extra=0.6)
    rows = [row for row in patterngraph.compare(before, after) if row["kind"] != "delay"]
    assert kinds(rows) == [("activity", "x")]
    for name, rows_of, count in (("before", before, 500), ("after", after, 400)):
        assert rows[0][name] == sum(row["activity"] == "x" for row in rows_of) / count


def test_a_change_of_order():
    before, after = log(1, 500), log(2, 400, swapped=0.6)
    (row,) = patterngraph.compare(before, after)
    assert (row["kind"], row["what"]) in [("pattern", "b c"), ("pattern", "c b")]
    pattern = [(item,) for item in row["what"].split()]
    assert row["cases_after"] == sum(contains(each, pattern) for each in patterngraph.read(after))


def test_a_change_of_delay():
    before, after = log(1, 500), log(2, 400, wait=20)
    (row,) = patterngraph.compare(before, after)
    times = [b["time"] - a["time"] for a, b in pairwise(after) if b["activity"] == "e"]
    assert (row["what"], row["after"]) == ("d → e", median(times))


def test_running_cases_are_no_change():
    assert not patterngraph.compare(log(1, 2000), log(2, 200, until=2000))


def test_a_log_that_has_grown_is_judged_by_its_new_cases():
    old = log(1, 400, extra=0)
    grown = patterngraph.compare(old, old + log(2, 13, 400, extra=0.7))
    assert (kinds(grown), grown[0]["before"]) == ([("activity", "x")], 0)
    assert "of which 13 are new or changed" in str(grown)
    rare = patterngraph.compare(old, log(2, 400, extra=0.005))
    assert (kinds(rare), [*rare.rare_new_activities]) == ([], ["x"])
    assert "Rare new activities: x" in str(rare)


def test_a_run_shapes_what_it_is_compared_with():
    run = patterngraph.mine(log(1, 300), "50%", ignore="x")
    assert not run.compare(log(2, 300, extra=0.9), keep=["a", "b", "c"])
    assert "x" not in dict(kinds(run.compare(log(2, 300, extra=0.9)))).values()
    with pytest.raises(InputError, match="two sources, or one with `before_where`"):
        run.compare()


@needs_data
def test_the_help_desk():
    years = {
        "before_where": "started < '2011-01-01'",
        "after_where": "started >= '2013-01-01' AND started < '2014-01-01'",
    }
    rows = {
        row["what"]: row for row in patterngraph.compare(DATA / "logs/helpdesk.csv", **years)[:3]
    }
    assert [round(rows["Wait"][side], 2) for side in ("before", "after")] == [0.21, 0.54]
    assert rows["Require upgrade"]["before"] == 0
