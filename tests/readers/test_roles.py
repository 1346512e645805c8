"""Finding the cases, transitions and weights of an event table."""

import json

import pytest

from patterngraph import InputError
from tests.readers.conftest import written


@pytest.fixture
def read(load):
    return lambda *lines, **options: written(load("log.csv", "\n".join(lines), **options))


def test_several_columns_make_an_id_and_no_two_meet(read):
    rows = "shop,order,activity", "x,1,a", "y,1,b", "x,1,c", "p|q,r,d", "p,q|r,e"
    expected = {"x|1": "a c", "y|1": "b", r"p\|q|r": "d", r"p|q\|r": "e"}
    assert read(*rows, case=["shop", "order"]) == expected


def test_the_only_id_that_repeats_is_the_case(read):
    assert read("row_id,ticket_id,activity", "1,t,a", "2,t,b") == {"t": "a b"}
    for header in ("ticket,clerk_id,activity", "row,paid,activity"):
        with pytest.raises(InputError, match="Choose one with `case`"):
            read(header, "t,c,a", "t,c,b" if "ticket" in header else "u,c,b")


def test_a_clerk_is_not_taken_for_the_case(read):
    rows = [f"t{n},{step},{step[0]}{n % 3}" for n in range(30) for step in ("open", "fix", "close")]
    with pytest.raises(InputError, match="`case='ticket'` or `case='user'`"):
        read("ticket,activity,user", *rows)
    assert read("ticket,activity,user", *rows, case="ticket")["t7"] == "open fix close"


def test_what_users_look_at_or_order_does_not_compete_with_them(read):
    rows = [f"u{n},{step},p{n % 3},o{n}" for n in range(30) for step in ("view", "cart", "buy")]
    assert read("user_id,event,product_id,order_id", *rows)["u7"] == "view cart buy"


@pytest.mark.parametrize("gap", ["", "null", "(not set)"])
def test_visitors_who_are_not_signed_in_are_not_lost_or_joined(read, gap):
    rows = "user_id,device_id,event", f"{gap},d1,a", f"{gap},d2,b", "u,d2,c"
    with pytest.raises(InputError, match="`case='device_id'` or `case='user_id'`"):
        read(*rows)
    assert read(*rows, case="device_id") == {"d1": "a", "d2": "b c"}


def test_a_row_with_neither_case_nor_activity_is_counted_unless_it_is_blank(load, notes):
    rows = [{"userId": "u", "event": "a"}, {"userId": None, "name": "Home"}, {}]
    load("a.jsonl", "\n".join(map(json.dumps, rows)))
    assert "Left out 1 row with neither a case id nor an activity (first: line 2)." in notes


def test_the_names_that_r_gives_rows_are_passed_over(read):
    assert read('"case","activity"', '"1","c","a"', '"2","c","b"') == {"c": "a b"}
    assert read("case\tactivity", "1\tc\ta", "2\tc\tb") == {"c": "a b"}


@pytest.mark.parametrize(
    "words", [("start", "complete"), ("Started", "Completed"), ("BEGIN", "END")]
)
def test_a_lifecycle_column_is_found_by_its_values(read, words):
    rows = [f"1,{activity},{word}" for activity in "ab" for word in words]
    assert read("case,activity,state", *rows) == {"1": "a b"}
    assert read("case,task,event_type", *rows) == {"1": "a b"}
    assert read("case,activity,state", *rows, lifecycle_column="none") == {"1": "a a b b"}


def test_an_outcome_is_no_lifecycle(read):
    rows = "case,activity,status", "1,a,completed", "1,b,completed", "2,a,started", "2,b,started"
    assert read(*rows) == {"1": "a b", "2": "a b"}
    assert read("case,activity,status", "1,a,failed", "1,a,completed") == {"1": "a a"}


def test_a_lifecycle_column_can_be_named(read):
    rows = "case,activity,x", "1,a,queued", "1,a,complete", "2,a,nan"
    assert read(*rows, lifecycle_column="x") == {"1": "a", "2": "a"}


def test_weights(load):
    text = 'case,activity,n\n1,a,\n1,b,"1,250"\n2,a,0\n3,a,7.0\n'
    database = load("a.csv", text, weight="n")
    assert (written(database), database.weights.tolist()) == ({"1": "a b", "3": "a"}, [1250, 7])


@pytest.mark.parametrize(
    ("cells", "message"),
    [
        (["2", "3"], "row 3, case '1' has the weight '3', but earlier '2'"),
        (["2.5"], "row 2, the weight '2.5' is no count"),
        (["0.125"], "no count"),
        (["-1"], "no count"),
        (["1.000"], "no count"),
        (["many"], "no count"),
        ([""], "row 2, the case has no weight"),
        (["0"], "Every weight"),
    ],
)
def test_faults_of_weights_are_named(read, cells, message):
    with pytest.raises(InputError, match=message):
        read("case,activity,n", *(f"1,a,{cell}" for cell in cells), weight="n")
