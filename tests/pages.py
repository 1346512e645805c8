"""Opening a report, and reading what it holds."""

import base64
import gzip
import json
import re

import patterngraph

# As a link to it would, and much quicker than a load.
_FOLLOW = """hash => {
    const link = document.body.appendChild(document.createElement("a"));
    link.href = hash;
    link.click();
    link.remove();
    return document.getElementById("size")?.textContent;
}"""


def contents_of(path):
    packed = re.search(r'type="application/gzip">(.*?)</script>', path.read_text("utf-8"))[1]
    return json.loads(gzip.decompress(base64.b64decode(packed)))


def open_report(page, source, folder, **options):
    path = folder / "report.html"
    if isinstance(source, patterngraph.Run):
        source.report(path, **options)
    else:
        patterngraph.report(source, path, **options)
    page.goto("about:blank")
    page.goto(path.as_uri())
    page.wait_for_selector("#view h2")
    return path


def follow(page, hash):
    """The number of cases that the address leaves."""
    size = page.evaluate(_FOLLOW, hash)
    return size and int(size.split()[0].replace(",", ""))


def cells(page, panel):
    rows = page.locator(f"#{panel} tbody tr")
    return rows.evaluate_all("rows => rows.map(row => [...row.cells].map(c => c.textContent))")
