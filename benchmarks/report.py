"""The report: how long it takes to write, how large it is, and how soon it answers a click."""

import argparse
import shutil
import tempfile
from pathlib import Path
from statistics import median

from playwright.sync_api import sync_playwright

from benchmarks.harness import measure, median_of, print_row, product, time_process
from benchmarks.pathways import write_large_log

# Follows links that a seeded generator picks, every fourth a tab. Each time includes the layout.
WANDER = """async count => {
    let seed = 1;
    const times = [];
    for (let step = 0; step < count; step++) {
        const within = document.querySelectorAll("#view a");
        const links = step % 4 && within.length ? within : document.querySelectorAll("#tabs a");
        const link = links[(seed = (seed * 48271) % 2147483647) % links.length];
        const start = performance.now();
        link.dispatchEvent(new MouseEvent("click", { bubbles: true, cancelable: true }));
        document.body.offsetHeight;
        times.push(performance.now() - start);
        await new Promise((done) => setTimeout(done, 100));
        if (step % 4 === 3) document.querySelector("h1 a").click();
    }
    return times;
}"""


def clicks(path):
    """The median and the longest of 200, in milliseconds."""
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=shutil.which("chromium"))
        page = browser.new_page()
        page.goto(path.as_uri())
        page.wait_for_selector("#view h2")
        times = page.evaluate(WANDER, 200)
    return round(median(times)), round(max(times))


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("data", type=Path, help="the folder that holds logs/")
    logs = parser.parse_args().data / "logs"
    print_row("Log", "Command", "MB", "Median click", "Longest click")
    with tempfile.TemporaryDirectory() as folder:
        out, large = Path(folder, "page.html"), Path(folder, "large.csv")

        def row(name, seconds):
            print_row(name, seconds, f"{out.stat().st_size / 1e6:.1f}", *clicks(out))

        for name, *options in (["sepsis.csv", "--min-support=20%"], ["bpi2012.xes.gz"]):
            command = product("report", logs / name, "--out", out, "--with-cases", *options)
            row(name, median_of(3, lambda command=command: time_process(command)))
        write_large_log(large, 10**6)
        row("A million cases", measure(product("report", large, "--out", out, "--with-cases"))[0])


if __name__ == "__main__":
    main()
