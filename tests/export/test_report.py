import csv

from playwright.sync_api import expect

import patterngraph
from patterngraph.sequences.notation import visible
from tests.examples import AWKWARD, ORDERS


def linked(page, section):
    return [link.get_attribute("href")[1:] for link in page.locator(f"#{section} a.card").all()]


def open_report(page, run, tmp_path, **options):
    run.report(tmp_path / "report.html", **options)
    page.goto((tmp_path / "report.html").as_uri())
    page.wait_for_selector("#items button")


def test_from_the_summary_to_neighbours_cases_and_search(page, tmp_path):
    run = patterngraph.mine(ORDERS, "2%")
    open_report(page, run, tmp_path)
    assert linked(page, "summary") == run.summary().ids
    concept = run.summary()[0]
    page.locator("#summary a.card").first.click()
    expect(page.locator("#view h2").first).to_contain_text(concept.id)
    assert linked(page, "predecessors") == concept.predecessors().ids
    assert linked(page, "successors") == concept.successors().ids
    cases = page.locator("#examples .case b").all_text_contents()
    assert len(cases) == 3
    assert set(cases) <= set(concept.sequences())
    hours = round(concept.delays()[concept.partial_order.edges[-1]] / 86400, 1)
    expect(page.locator("#view svg").first).to_contain_text(f"{hours:g} d")

    page.get_by_role("button", name="Backordered").click()
    page.fill("#search", "REVIEW")
    both = [
        c.id
        for c in run.concepts()
        if {("Backordered",), ("Reviewed",)} <= set(c.partial_order.vertices)
    ]
    assert linked(page, "found") == both != []
    page.click("h1 a")
    expect(page.locator("#summary")).to_be_visible()


def test_names_stay_text(page, repository, tmp_path):
    with (tmp_path / "log.csv").open("w", newline="", encoding="utf-8") as file:
        csv.writer(file).writerows(
            [("case", "activity"), *((AWKWARD[1], name) for name in AWKWARD)]
        )
    open_report(page, repository.mine(tmp_path / "log.csv", run=AWKWARD[0] + "$data"), tmp_path)
    expect(page.locator("h1")).to_have_text(AWKWARD[0] + "$data")
    page.click("a.card")
    expect(page.locator("#examples .case b")).to_have_text(AWKWARD[1])
    for where in ("#view svg text", "#examples .event", "#items button"):
        assert sorted(page.locator(where).all_text_contents()) == sorted(map(visible, AWKWARD))
    assert page.locator("img").count() == 0


def test_a_page_of_part_of_a_run_says_so(page, tmp_path):
    open_report(page, patterngraph.mine(ORDERS, 2), tmp_path, max_concepts=0)
    expect(page.locator("header")).to_contain_text("the 0 most frequent")
    page.locator("#summary a.card").first.click()
    expect(page.locator("#view")).to_contain_text(
        "Predecessors (more general): 1, of which 1 not in this page"
    )
