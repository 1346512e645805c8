import os
import zipfile
from urllib.error import URLError
from urllib.request import urlopen

import pytest
from playwright.sync_api import expect

from patterngraph import Repository
from patterngraph.store.queries import library
from tests.conftest import run_command
from tests.examples import ORDERS


def test_the_link_leads_to_a_connected_browser_with_favourites_and_captions(page, local_server):
    address = local_server.address
    environment = os.environ | {"PATTERNGRAPH_HOME": str(local_server.folder.parent)}
    with Repository(address.uri, password=address.password) as repository:
        repository.mine(ORDERS, "20%", run="newest")
        try:
            done = run_command("server", "browser", "--no-open", env=environment)
            assert address.password not in done.stdout + done.stderr
            link = done.stdout.strip()
            assert link.startswith("http://127.0.0.1:")
            assert page.request.get(link + "x").status == 404
            page.goto(link)
            expect(page.get_by_text('"run": "newest"')).to_be_visible(timeout=60_000)
            assert (
                address.password
                not in page.url
                + page.request.get(local_server.browser_url + "patterngraph.html").text()
            )
            page.get_by_test_id("editor-Run").click()
            expect(page.locator("svg .node", has_text="Order placed")).to_be_visible(timeout=30_000)

            page.get_by_test_id("navigationFavorites").click()
            page.get_by_text("patterngraph", exact=True).first.click()
            for name in ("compatible", "pathway_of"):
                expect(page.get_by_text(name, exact=True)).to_be_attached()
            with pytest.raises(URLError):
                urlopen(link)
            page.get_by_text("roots", exact=True).click()
            page.get_by_test_id("editor-Run").click()
            expect(page.locator("svg .node", has_text="400:")).to_be_visible(timeout=30_000)
        finally:
            repository.drop("orders", with_runs=True)


def test_files_for_another_servers_browser(tmp_path):
    run_command("server", "browser", "--save", tmp_path)
    assert len(zipfile.ZipFile(tmp_path / "patterngraph.zip").namelist()) == len(library())
    assert 'caption: "{name}";' in (tmp_path / "patterngraph.grass").read_text()
