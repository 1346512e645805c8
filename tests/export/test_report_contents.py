"""What a report holds, and its counts against brute force."""

import json
import random
from itertools import product
from urllib.parse import urlencode

import numpy as np
import pytest

import patterngraph
from patterngraph.export.page import sampling
from tests.conftest import run_command
from tests.examples import ORDERS, random_intervals, span_rows
from tests.pages import contents_of, follow, open_report
from tests.reference import intervals as reference
from tests.test_intervals import COLUMNS


def test_filters_count_as_brute_force_does(page, tmp_path):
    log = [case for seed in range(12) for case in random_intervals(seed)[0]]
    run = patterngraph.mine(span_rows(log), 3, **COLUMNS)
    open_report(page, run, tmp_path)
    for names in product(run.database.names[:3], repeat=3):
        extent = reference.extent(log, [tuple((name,) for name in names)])
        assert follow(page, "#" + urlencode({"through": json.dumps(names)})) == len(extent)
    for concept in random.Random(0).sample([*run.concepts()], 25):
        assert follow(page, f"#view=cases&fits={concept.id}") == concept.support
    for name in run.database.names:
        spans = [reference.events(case) for case in log]
        for key, way in (("starts", 1), ("ends", -1)):
            count = sum(
                any(
                    name in own[span]
                    and not any(reference.precedes(*(o, span)[::way]) for o in own)
                    for span in own
                )
                for own in spans
            )
            assert follow(page, f"#{key}={name}") == count


@pytest.mark.parametrize("options", [{"description": "pcs"}, {"description": "kcs", "k": 2}])
def test_the_cases_of_a_concept_with_other_predicates(page, tmp_path, options):
    chance = random.Random(0)
    run = patterngraph.mine([chance.choices("abc", k=5) for _ in range(20)], 3, **options)
    open_report(page, run, tmp_path)
    for concept in run.concepts()[:25]:
        assert follow(page, f"#view=cases&fits={concept.id}") == concept.support


def test_ids_and_attributes_are_there_only_if_asked_for(tmp_path):
    rows = [
        {"case": f"secret-{n}", "activity": name, "time": f"2024-03-01 10:{n}:0{at}", "ward": ward}
        for n, ward in enumerate(["secret-east", "secret-west"] * 25, 10)
        for at, name in enumerate(["a", "b"] if ward == "secret-east" else ["a"])
    ]
    options, path = {"reaches": "b", "where": "id != 'secret-10'"}, tmp_path / "page.html"
    patterngraph.report(rows, path, **options)
    assert "secret" not in path.read_text("utf-8") + str(contents_of(path))
    assert {*contents_of(path)["started"]} == {1_709_251_200}
    assert "It holds no case ids and no attribute values." in path.read_text("utf-8")
    patterngraph.report(rows, path, with_cases=True, **options)
    assert contents_of(path)["ids"][0] == "secret-11"
    assert contents_of(path)["attributes"][0]["values"] == ["secret-east", "secret-west"]


def test_a_page_without_ids_does_not_show_the_order_of_the_input(tmp_path):
    log = ["a b", "b", "a b", "c a", "b a"]
    for name, cases in (("one.html", log), ("other.html", log[::-1])):
        patterngraph.report(cases, tmp_path / name)
    one, other = (contents_of(tmp_path / name) for name in ("one.html", "other.html"))
    assert (one["courses"], one["weight"]) == (other["courses"], other["weight"])


def test_a_sample_says_so_and_keeps_the_pathways_and_rare_activities(page, tmp_path, monkeypatch):
    monkeypatch.setattr(sampling, "MOST_ROWS", 500)
    chance = random.Random(0)
    log = [["s", *chance.choices("abcdefghij", k=4)] for _ in range(5000)] + [["s", "rare"]]
    run = patterngraph.mine(log, "50%")
    held = contents_of(open_report(page, run, tmp_path))
    assert f"a random sample of {held['sampled']} of 5,001 cases" in page.inner_text("footer")
    sizes = np.bincount(held["pathway"], held["weight"])
    assert sizes == pytest.approx([pathway.cases for pathway in run.pathways()])
    for name in ("a", "j", "rare"):
        page.goto(page.url.split("#")[0] + f"#with={name}")
        estimate = page.inner_text("#size").split()[0]
        assert estimate[0] == "≈"
        true = sum(name in case for case in log)
        assert int(estimate[1:].replace(",", "")) == pytest.approx(true, rel=0.15)


def test_a_file_needs_no_server(tmp_path):
    run_command("report", ORDERS, "--out", tmp_path / "page.html", "--ignore", "Packed")
    assert contents_of(tmp_path / "page.html")["total"] == 400
    assert "shaped with --ignore &#x27;Packed" in (tmp_path / "page.html").read_text("utf-8")


def test_a_dataset_is_mined_and_a_run_is_not(cli, repository, tmp_path):
    repository.mine(ORDERS, 300, name="d", run="r")
    path = tmp_path / "page.html"
    cli("report", "d", "--min-support", 20, "--before", "r", "--out", path)
    assert contents_of(path)["allConcepts"] == patterngraph.mine(ORDERS, 20).n_concepts
    assert "Nothing changed" in contents_of(path)["changes"]["heading"]
    refused = cli("report", "r", "--min-support", 20, "--out", path, fails=True)
    assert "as it was mined" in refused.stderr


def test_a_running_case_is_not_merged_with_a_finished_one():
    records = [(1, "start"), (1, "complete"), (2, "start"), (3, "start"), (3, "complete")]
    rows = [{"case": case, "activity": "a", "lifecycle": step} for case, step in records]
    held = sampling.hold(patterngraph.read(rows), np.zeros(3, int), [], with_ids=False)
    assert dict(zip(held.cases.tolist(), held.weights.tolist(), strict=True)) == {0: 2, 1: 1}
