"""The report, as a reader uses it in a browser."""

import csv
import re

import pytest
from playwright.sync_api import expect

import patterngraph
from patterngraph.sequences.notation import visible
from tests.examples import AWKWARD, ORDERS
from tests.pages import cells, follow, open_report


@pytest.fixture(scope="module")
def run():
    return patterngraph.mine(ORDERS, "2%")


def test_it_opens_on_the_pathways_slow_steps_and_activities(page, run, tmp_path):
    open_report(page, run, tmp_path)
    assert [int(row[1]) for row in cells(page, "pathways")] == [p.cases for p in run.pathways()]
    earlier, later = (run.pathways().slowest()[0][end][0] for end in ("from", "to"))
    assert cells(page, "slow")[0][0] == f"{earlier} → {later}"
    assert cells(page, "activities")[0] == ["Order placed", "400", "100%"]
    for view in page.locator("#tabs a").all_text_contents():
        page.locator("#tabs").get_by_text(view).click()
        assert not re.search("itemset|support|NaN|undefined", page.inner_text("body"))


def test_an_activity_too_rare_for_any_diagram_is_found_with_its_pathways(page, tmp_path):
    run = patterngraph.mine(ORDERS, "90%")
    having = {row["id"] for row in run.cases(contains="Refunded")}
    open_report(page, run, tmp_path)
    page.fill("#search", "refunded")
    expect(page.locator("#view h2")).to_have_text(f"Refunded is in {len(having)} cases")
    counts = [len(having & {*pathway.sequences()}) for pathway in run.pathways()]
    assert sorted(int(row[1]) for row in cells(page, "view")) == sorted(filter(None, counts))
    page.fill("#search", "refundde")
    expect(page.locator("#view")).to_contain_text("No activity has “refundde” in its name")


def test_all_cases_of_a_diagram_can_be_copied_saved_and_opened(page, run, tmp_path):
    open_report(page, run, tmp_path, with_cases=True)
    concept = run.summary()[0]
    follow(page, f"#{concept.id}")
    page.locator("#opened svg a").first.click()
    with page.expect_download() as download:
        page.get_by_text("Save as CSV").click()
    with open(download.value.path(), encoding="utf-8-sig", newline="") as file:
        saved = {row["id"]: float(row["duration"]) for row in csv.DictReader(file)}
    assert saved == {row["id"]: row["duration"] for row in run.cases(concept.id)}
    page.context.grant_permissions(["clipboard-read", "clipboard-write"])
    page.get_by_text("Copy ids").click()
    page.wait_for_selector("text=Copied")
    assert {*page.evaluate("navigator.clipboard.readText()").split()} == saved.keys()

    page.locator("#cases td a").first.click()
    case = run.cases(where=f"id = '{max(saved, key=saved.get)}'")[0]
    assert cells(page, "case")[-1][1].endswith(case["ended"][:16].replace("T", " "))
    boxes = [box.locator("text").all_text_contents() for box in page.locator("#tied svg a").all()]
    tied = {f"{step.split()[1]}. {' + '.join(names)}" for *names, step in boxes}
    assert tied == {*page.locator("#case td b").all_text_contents()} != set()


def test_a_labelled_run_shows_its_classes_and_findings(page, tmp_path):
    log, labels = ["a b c"] * 30 + ["a c b"] * 10, ["won"] * 27 + ["lost"] * 13
    open_report(page, patterngraph.mine(log, 1, label=labels), tmp_path)
    expect(page.locator(".classes").first).to_have_text("lost 33% (13) · won 68% (27)")
    page.get_by_role("link", name="Findings").click()
    assert cells(page, "findings-0")[0][1:] == ["100%10 of 10", "10%3 of 30"]
    page.locator("#findings-0 td:last-child a").first.click()
    expect(page.locator("#size")).to_contain_text("3 of 40 cases")


def test_findings_count_as_why_does(page, run, tmp_path):
    open_report(page, run, tmp_path, reaches="Cancelled")
    follow(page, "#view=findings")
    found = [each for each in run.why(reaches="Cancelled") if each.significant]
    counts = [f"{each.class_supports[each.class_]} of {each.support}" for each in found]
    assert [row[1].split("%")[1] for row in cells(page, "view")] == counts != []


def test_a_step_to_a_neighbour_marks_what_differs(page, tmp_path):
    open_report(page, ["a b d"] * 3 + ["a b c d"] * 2, tmp_path, min_support=1)
    follow(page, "#view=diagrams")
    page.get_by_text("5 cases (100%)").get_by_text("at least").click()
    page.get_by_role("link", name="With c").click()
    assert page.locator("svg").count() == 1
    assert page.locator("rect.marked + text").all_text_contents() == ["c"]
    page.get_by_role("link", name="Need not have c").click()
    assert page.locator("rect.marked + text").all_text_contents() == ["b", "d"]


def test_on_a_phone_a_tapped_diagram_is_in_sight_and_legible(page, run, tmp_path):
    page.set_viewport_size({"width": 390, "height": 800})
    open_report(page, run, tmp_path)
    page.locator("#pathways td:first-child a").nth(1).click()
    expect(page.locator("#opened svg a").first).to_be_in_viewport()
    assert min(text.bounding_box()["height"] for text in page.locator("svg text").all()) >= 11
    assert page.evaluate("document.documentElement.scrollWidth") == 390


def test_back_and_reload_give_the_same_place(page, run, tmp_path):
    page.set_viewport_size({"width": 900, "height": 400})
    open_report(page, run, tmp_path)
    page.fill("#search", "Shipped")
    page.locator("a.open").first.scroll_into_view_if_needed()
    place = page.evaluate("scrollY"), page.inner_text("#view")
    page.locator("a.open").first.click()
    for move in (page.go_back, page.reload):
        move()
        expect(page.locator("#search")).to_have_value("Shipped")
        assert (page.evaluate("scrollY"), page.inner_text("#view")) == place
    assert place[0] > 0


def test_it_works_by_keyboard(page, run, tmp_path):
    open_report(page, run, tmp_path)
    page.locator("#pathways td:first-child a").nth(1).press("Enter")
    expect(page.locator("#opened h2")).to_be_focused()
    page.keyboard.press("Tab")
    page.keyboard.press("Enter")
    expect(page.locator("#size")).to_contain_text(f"{run.pathways()[1].cases} of 400")


def test_a_link_to_what_the_page_lacks_says_so(page, run, tmp_path):
    with pytest.warns(patterngraph.DataWarning, match="`max_concepts` takes more"):
        open_report(page, run, tmp_path, max_concepts=0)
    absent = next(id for id in run.concepts().ids if id not in run.summary().ids)
    follow(page, f"#{absent}")
    expect(page.locator("#missing")).to_contain_text(f"has 10 of {run.n_concepts} diagrams")
    for hash in (
        "view=case&case=x",
        "with=x",
        "view=activities&chain=[",
        "view=activities&chain=7",
    ):
        follow(page, f"#{hash}")
        expect(page.locator("#missing")).to_be_visible()


def test_a_share_says_what_it_counts_and_only_all_is_100(page, tmp_path):
    run = patterngraph.mine(["a b"] * 1590 + ["a x b"] * 1409 + ["c"], 2)
    open_report(page, run, tmp_path)
    follow(page, f"#{run.concepts()[0].id}")
    expect(page.locator("#opened h2")).to_have_text("2,999 cases (>99%) have at least these steps")
    expect(page.locator("#opened")).to_contain_text("1,590 (53%) have these steps and no others")


def test_a_filter_narrows_every_view(page, run, tmp_path):
    open_report(page, run, tmp_path)
    page.get_by_text("Filter").click()
    page.select_option("[name=with]", "Cancelled")
    page.fill("[name=until]", "2024-04-01")
    page.get_by_text("Apply").click()
    count = len(run.cases(contains="Cancelled", where="started < TIMESTAMP '2024-04-02 00:00:00'"))
    assert sum(int(row[1]) for row in cells(page, "pathways")) == count > 1
    for tab in ("Cases", "Compare", "Deviations"):
        page.locator("#tabs").get_by_text(tab).click()
        expect(page.locator("#view h2").first).to_contain_text(f"{count} cases")


def test_a_chain_is_a_funnel(page, tmp_path):
    open_report(page, ["a b c"] * 5 + ["a b"] * 3 + ["a x"] * 2, tmp_path)
    page.locator("#activities").get_by_role("link", name="a", exact=True).click()
    assert cells(page, "after") == [["b", "8", "80%"], ["x", "2", "20%"]]
    for name in "bc":
        page.locator("#after").get_by_role("link", name=name, exact=True).click()
    steps = [row[1:] for row in cells(page, "funnel")]
    assert steps == [["10 (100%)", ""], ["8 (80%)", "2 (20%)"], ["5 (50%)", "3 (38%)"]]


def test_changes_and_deviations(page, tmp_path):
    log = ["a b c"] * 200 + ["a x b c"] * 100 + ["a c"]
    open_report(page, log, tmp_path, before=["a b c"] * 200, with_cases=True)
    page.get_by_role("link", name="Changes").click()
    expect(page.locator("#changes li").first).to_contain_text("x is new: in 33% of the cases (100)")
    page.get_by_role("link", name="Deviations").click()
    page.locator("#oddest").get_by_role("link", name="300").click()
    assert cells(page, "case") == [["1. a"], ["2. c ◂ b is missing before this"]]


def test_names_stay_text(page, repository, tmp_path):
    with (tmp_path / "log.csv").open("w", newline="", encoding="utf-8") as file:
        rows = ((case, name, case) for case in AWKWARD[1:4] for name in AWKWARD)
        csv.writer(file).writerows([("case", "activity", AWKWARD[0]), *rows])
    name = AWKWARD[0] + "$data"
    run = repository.mine(tmp_path / "log.csv", run=name, all_attributes=True)
    open_report(page, run, tmp_path, with_cases=True)
    expect(page.locator("h1")).to_have_text(name)
    assert sorted(row[0] for row in cells(page, "activities")) == sorted(map(visible, AWKWARD))
    for number, activity in enumerate(row[0] for row in cells(page, "activities")):
        follow(page, "#")
        page.locator("#activities td:first-child a").nth(number).click()
        page.locator("#funnel td a").click()
        expect(page.locator(".chip")).to_have_text(f"Through {activity} ✕")
        expect(page.locator("#size")).to_contain_text("3 of 3 cases")
    with page.expect_download() as download:
        page.get_by_text("Save as CSV").click()
    assert "\n\"'=1+1" in download.value.path().read_text("utf-8")
    page.get_by_role("link", name=AWKWARD[1], exact=True).click()
    assert cells(page, "attributes") == [[AWKWARD[0], AWKWARD[1]]]
    assert page.locator("img").count() == 0


def test_a_notebook_shows_the_page_in_a_frame(page, run):
    page.set_content(run._repr_html_())
    frame = page.frame_locator("iframe")
    frame.get_by_role("link", name="Deviations").click()
    expect(frame.locator("#deviations h2")).to_contain_text(f"{run.deviations().n_deviating} of")
    frame.get_by_text("Filter").click()
    frame.locator("[name=with]").select_option("Cancelled")
    frame.get_by_text("Apply").click()
    expect(frame.locator(".chip")).to_have_text("With Cancelled ✕")


def test_a_notebook_shows_tables_and_datasets(page, run):
    page.set_content(patterngraph.read({AWKWARD[0]: [AWKWARD[1]]})._repr_html_())
    expect(page.locator("td").first).to_have_text(AWKWARD[0])
    rows = [("repair", 9, 12), ("call", 10, 11)]
    rows = [{"case": "1", "activity": name, "start": a, "end": b} for name, a, b in rows]
    page.set_content(patterngraph.read(rows, start_time="start", time="end")._repr_html_())
    expect(page.locator("td").last).to_have_text("call ‖ repair")
    for rows in (run.match_many(ORDERS), run.cases(), run.deviations()):
        page.set_content(rows._repr_html_())
        expect(page.locator("caption")).to_have_text("The first 20 of 400 rows.")
    assert run.pathways()._repr_html_() is None
