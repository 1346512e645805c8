"""Shaping equals mining a log that was shaped beforehand, and a run holds new cases to it."""

import json
import random
from dataclasses import replace

import numpy as np
import pytest

import patterngraph
from patterngraph import InputError
from tests.examples import ORDERS, random_sequence
from tests.graphs import content
from tests.reference import shaping as reference


def random_log(seed):
    """Timed cases by id, their rows, options, and the cases as those options leave them."""
    chance, cases, rows = random.Random(seed), {}, []
    for number in range(chance.randint(4, 9)):
        events = random_sequence(chance, ["a", "ab", "b", "c"], 9, chance.choice([1, 1, 2]))
        events = events if number else (("a",), ("ab",), ("b",), ("c",))
        cases[f"c{number}"] = [
            *zip(sorted(chance.sample(range(40), len(events))), events, strict=True)
        ]
        rows += (
            {"case": f"c{number}", "activity": item, "time": time, "size": number % 3}
            for time, items in cases[f"c{number}"]
            for item in items
        )
    choices = {
        "since": chance.choice("ab"),
        "until": "c",
        "keep": chance.choice([["?"], ["a*", "b"]]),
        "ignore": chance.choice([["a"], ["a?", "c"]]),
        "fold_repeats": True,
    }
    options = dict(chance.sample(sorted(choices.items()), chance.randint(1, 3)))
    left = {id: reference.shaped(case, **options) for id, case in cases.items()}
    left = {id: case for id, case in left.items() if case is not None}
    if seed % 2:
        options["where"] = "size = 0 OR duration > 25"
        left = {
            id: case
            for id, case in left.items()
            if int(id[1:]) % 3 == 0 or cases[id][-1][0] - cases[id][0][0] > 25
        }
    return cases, rows, options, left


def database_of(cases):
    database = patterngraph.read({id: [items for _, items in case] for id, case in cases.items()})
    return replace(database, times=np.array([time for case in cases.values() for time, _ in case]))


def facts(run):
    found = [run.n_sequences, run.min_support, [*run.patterns()]]
    if run.kind == "orders":
        found += [[*run.concepts().rows()], run.summary().ids]
        found += [(each.sequences(), each.delays()) for each in run.concepts()[:6]]
    return found


@pytest.mark.parametrize(
    "job", [{}, {"kind": "closed", "max_time_gap": 9}, {"description": "pcs"}], ids=str
)
def test_it_equals_mining_a_shaped_log(job):
    for seed in range(50):
        _, rows, options, left = random_log(seed)
        ours = patterngraph.mine(rows, "30%", **job, **options)
        assert facts(ours) == facts(patterngraph.mine(database_of(left), "30%", **job)), seed


def test_new_cases_are_shaped_as_the_runs_were():
    for seed in range(25):
        cases, rows, options, left = random_log(seed)
        ours, theirs = (
            patterngraph.mine(rows, 2, **options),
            patterngraph.mine(database_of(left), 2),
        )
        assert list(ours.match_many(rows)) == list(theirs.match_many(database_of(left))), seed
        for id in left:
            whole, shaped = ([items for _, items in each[id]] for each in (cases, left))
            assert ours.match(whole).ids == theirs.match(shaped).ids, seed
            for concept in theirs.concepts()[-1:]:
                assert ours.explain(concept.id, whole) == concept.partial_order.explain(shaped)


def test_new_cases_need_not_have_the_activities():
    run = patterngraph.mine(["x a b", "a b y"], 2, since="a", ignore="y")
    assert run.shape("b b") == ()
    assert list(run.match_many(["b"])) == []
    assert [match.sequence for match in run.match_many(["b", "b a"])] == ["1"]


def test_a_model_is_fitted_to_shaped_cases_and_scores_them():
    ours = patterngraph.fit(
        ["a a x b", "a b b", "a c"] * 4, ignore="x", fold_repeats=True, rounds=1
    )
    theirs = patterngraph.fit(["a b", "a b", "a c"] * 4, rounds=1)
    assert list(ours.patterns()) == list(theirs.patterns())
    assert ours.model.score("x a a b") == theirs.model.score("a b")
    assert ours.model.score_many(["a x c c"]) == theirs.model.score_many(["a c"])


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"keep": ["Shipped", "shiped"]}, "`keep='shiped'` matches no activity.*are: 'Shipped'"),
        ({"ignore": "X*"}, "matches no activity"),
        ({"since": "Ship*"}, "matches no activity"),
        ({"until": "nothing"}, "matches no activity"),
        ({"ignore": "*"}, "No event is left"),
        ({"where": "events > 99"}, "No case is left"),
        ({"where": ""}, "takes an SQL condition"),
        ({"where": "events > 1", "from_closed": True}, "none to shape"),
    ],
)
def test_what_is_refused(options, message):
    with pytest.raises(InputError, match=message):
        patterngraph.mine(ORDERS, **options)


def test_an_activitys_own_name_is_no_glob():
    assert patterngraph.mine(
        [["a[1]", "a1", "ok?", "oks"]], keep=["a[1]", "ok?"]
    ).database.names == (
        "a[1]",
        "ok?",
    )


def test_a_stored_run_agrees_with_its_queries_and_survives_a_backup(repository, cypher, tmp_path):
    _, rows, _, _ = random_log(1)
    repository.ingest(rows, "log", attribute="size")
    plain = content(cypher)
    jobs = {
        "a": {"where": "size < 2", "since": "a", "fold_repeats": True},
        "b": {"keep": "a?"},  # leaves cases with no event
        "c": {"keep": "a?", "description": "pcs"},
    }
    for name, options in jobs.items():
        repository.mine("log", 1, run=name, **options)
    assert cypher("MATCH (v:Version) RETURN count(*)")[0][0] == 3
    assert [row["out_of_date"] for row in repository.runs()] == [False] * 3
    before = content(cypher)
    repository.backup("log", tmp_path / "backup")
    repository.restore(tmp_path / "backup", replace=True)
    assert content(cypher) == before
    for name, options in jobs.items():
        stored, fresh = repository.run(name), patterngraph.mine(rows, 1, **options)
        assert (facts(stored), stored.shaping) == (facts(fresh), fresh.shaping)
        assert list(stored.match_many(rows)) == list(fresh.match_many(rows))
        assert list(stored.cases()) == list(fresh.cases())
        pattern = next(stored.patterns())
        found = repository.query("pattern_sequences", run=name, patterns=[pattern.events])
        assert len(found) == pattern.support
        repository.drop(name)
    assert content(cypher) == plain


def test_a_shaped_run_outlives_its_version(repository, cypher, tmp_path):
    repository.mine(["x a b", "a b", "b"], 1, name="d", run="r", since="a")
    repository.ingest(["c"], "d", append=True)
    repository.backup("d", tmp_path / "backup")
    repository.restore(tmp_path / "backup", "copy", run_prefix="copy-")
    assert [(r["version"], r["sequences"], r["out_of_date"]) for r in repository.runs()] == [
        (1, 2, True)
    ] * 2
    assert len(repository.load("copy")) == 4
    assert repository.run("copy-r").concepts()[0].sequences().keys() == {"0", "1"}
    for name in ("d", "copy"):
        repository.drop(name, with_runs=True)
    assert not content(cypher)


def test_the_commands_show_the_shaping(cli):
    shaping = "--since", "Stock checked", "--ignore", "Invoice*", "--where", "events > 4"
    cli("mine", ORDERS, "--min-support", "30%", *shaping)
    (run,) = (
        row for row in json.loads(cli("list", "--format", "json").stdout) if row["type"] == "run"
    )
    assert run["shaping"] == "--where 'events > 4' --since 'Stock checked' --ignore 'Invoice*'"
    assert run["name"].startswith("orders-orders-30pct-shaped")
    said = cli("match", run["name"], "--sequence", '"Order placed" "Stock checked"').stderr
    assert run["shaping"] in said
    assert 'That leaves of the sequence: "Stock checked"' in said
