import json
import random

import patterngraph
from tests.analysis.test_deviations import courses, rows_of
from tests.damaging import damaged_log
from tests.examples import ORDERS


def test_a_stored_run_scores_as_it_did_in_memory(repository):
    log, new = (
        rows_of(damaged_log(courses(200, seed), 0.2, random.Random(seed), ["z"])[0], 200 * seed)
        for seed in (0, 1)
    )
    shaping = {"ignore": "g"}
    stored = repository.mine(log, "50%", name="log", run="run", **shaping)
    for file in (None, new):
        expected = list(patterngraph.deviations(log, file, **shaping))
        assert 10 < sum(each.deviates for each in expected) < 50
        assert list(stored.deviations(file)) == expected
        assert list(repository.deviations("run", file)) == expected
        assert list(repository.deviations("log", file, **shaping)) == expected
    scores = {each.sequence: each.score for each in expected}
    assert {each.sequence: each.score for each in stored.match_many(new)} == scores


def test_the_commands(cli, tmp_path):
    cli("mine", ORDERS, "--min-support", "50%", "--run", "run")
    new = tmp_path / "new.txt"
    steps = "Order placed", "Stock checked", "Packed", "Shipped", "Card charged", "Delivered"
    new.write_text(" ".join(f'"{step}"' for step in steps))
    done = cli("deviations", "run", "--file", new, "--fail-above", "5%", fails=True)
    assert done.returncode == 3
    assert "1 of 1 cases deviate, more than 5%." in done.stderr
    assert "Card charged came after" in done.stdout
    assert "such as 5%" in cli("deviations", "run", "--fail-above", "5", fails=True).stderr

    rows = json.loads(cli("deviations", "run", "--fail-above", "5%", "--format", "json").stdout)
    oddest = rows[0]["sequence"]
    assert len(rows) == 400
    assert json.loads(cli("explain", "run", oddest, "--format", "json").stdout) == rows[:1]
    assert "    1  Order placed" in cli("explain", "run", "--case", oddest).stdout
    assert "no case 'nine'" in cli("explain", "run", "nine", fails=True).stderr
