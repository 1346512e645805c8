import csv
import json
from xml.etree import ElementTree

import pytest

import patterngraph
from patterngraph import InputError
from tests.examples import AWKWARD, ORDERS


@pytest.mark.parametrize("architecture", ["multi-path", "left-to-right", "full"])
def test_a_stored_model_is_the_one_that_was_fitted(repository, cypher, architecture, tmp_path):
    options = {"architecture": architecture, "max_length": 3}
    mined = patterngraph.fit(ORDERS, "10%", **options)
    stored = repository.fit(ORDERS, "10%", run="model", **options)
    assert list(stored.patterns()) == list(mined.patterns())
    assert stored.model.score_many(ORDERS) == mined.model.score_many(ORDERS)
    assert all(stored.model.probability(p.events) == p.probability for p in mined.patterns())
    assert list(stored.model.sample(20)) == list(mined.model.sample(20))
    assert stored.model.to_svg() == mined.model.to_svg()
    assert stored.evaluate("30%") == mined.evaluate("30%")
    for format in ("jsonl", "parquet"):
        stored.export(tmp_path / f"stored.{format}")
        mined.export(tmp_path / f"mined.{format}")
        assert len({(tmp_path / f"{n}.{format}").read_bytes() for n in ("stored", "mined")}) == 1

    totals = {}
    for row in repository.query("transitions", run="model"):
        totals[row["source"]] = totals.get(row["source"], 0) + row["probability"]
    assert [*totals.values()] == pytest.approx([1] * (len(mined.model.networks[0]) - 1))
    emitted = repository.query("emissions", run="model", per_state=99)
    assert sum(row["probability"] for row in emitted) == pytest.approx(
        len({r["state"] for r in emitted})
    )
    linked = cypher("MATCH (:State {round: 1})-[link:EMITS]->(:Symbol) RETURN count(link)")[0][0]
    assert linked == sum(row["probability"] >= 0.01 for row in emitted)
    longest = repository.query("decoded", run="model", maximal=True)
    records = map(json.loads, (tmp_path / "mined.jsonl").read_text().splitlines())
    assert sorted(r["pattern"] for r in longest) == sorted(
        r["pattern"] for r in records if r["maximal"]
    )

    repository.fit("orders", run="model", architecture="coia")
    repository.drop("orders", with_runs=True)
    assert cypher("MATCH (node) WHERE NOT node:Repository RETURN count(node)")[0][0] == 0


def test_a_run_has_either_concepts_or_a_model(repository):
    mined, fitted = repository.mine(ORDERS, run="mined"), repository.fit("orders", run="fitted")
    for call in (
        lambda: mined.model,
        mined.evaluate,
        lambda: repository.query("decoded", run="mined"),
    ):
        with pytest.raises(InputError, match="hmm fit"):
            call()
    with pytest.raises(InputError, match="only decoded patterns"):
        fitted.match("a")


def test_the_commands_keep_text_as_text(cli, tmp_path):
    with (path := tmp_path / "log.csv").open("w", newline="", encoding="utf-8") as file:
        rows = ([case, item] for case in range(30) for item in [*AWKWARD, "$"][case % 2 :])
        csv.writer(file).writerows([["case", "activity"], *rows])
    cli("hmm", "fit", path, "--run", "m")
    shown = cli("show", "m").stdout + cli("hmm", "sample", "m").stdout
    assert "\x1b" not in shown
    assert '"$" ' in shown
    cli("show", "m", "--out", tmp_path / "m.svg")
    assert not [each for each in ElementTree.parse(tmp_path / "m.svg").iter() if "img" in each.tag]
    rows = json.loads(cli("hmm", "score", "m", "--sequence", "new", "--format", "json").stdout)
    assert rows == [{"events": [["new"]], "probability": 0, "log_probability": None}]
    assert "rounds 1 to" in cli("show", "m", "99", fails=True).stderr
