"""The examples in the docs and in the help run, and the docs name all that there is."""

import doctest
import re
import shlex
import shutil

import pytest
import typer

import patterngraph
from patterngraph.cli.main import app
from patterngraph.store.queries import library
from tests.examples import ORDERS, ROOT


def page(name):
    return (ROOT / "docs" / f"{name}.md").read_text(encoding="utf-8")


def blocks(text, language):
    return re.findall(rf"^```{language}\n(.*?)^```", text, re.DOTALL | re.MULTILINE)


def run_all(cli, text, folder):
    """`server browser` is for the local server, and has a test of its own."""
    shutil.copytree(ORDERS.parent, folder / "examples")
    lines = [shlex.split(line, comments=True) for line in "".join(blocks(text, "sh")).splitlines()]
    commands = [words[1:] for words in lines if words[0] == "patterngraph" and words[1] != "server"]
    assert [cli(*words, cwd=folder) for words in commands]


def test_the_commands(cli, cypher, tmp_path):
    run_all(cli, page("commands"), tmp_path)
    assert all(cypher(statement) for statement in blocks(page("cypher"), "cypher"))


@pytest.mark.parametrize("name", ["cases", "pathways", "why", "deviations", "intervals", "report"])
def test_the_questions(cli, tmp_path, name):
    run_all(cli, page(name), tmp_path)


def test_the_scheduled_job(cli, tmp_path):
    run_all(cli, page("jobs"), tmp_path)


def test_the_readme(cli, tmp_path, capsys):
    text = (ROOT / "README.md").read_text(encoding="utf-8")
    for name in ("log.csv", "new.csv"):
        shutil.copy(ORDERS, tmp_path / name)
    run_all(cli, text, tmp_path)
    exec(*blocks(text, "python"), {})
    assert "●" in capsys.readouterr().out


def test_every_link_leads_somewhere():
    for path in [ROOT / "README.md", *ROOT.glob("docs/*.md")]:
        for file, anchor in re.findall(r"\]\(([\w./-]*)#?([\w-]*)\)", path.read_text("utf-8")):
            target = path.parent / file if file else path
            titles = re.findall(
                "^#+ (.*)", target.read_text("utf-8", "ignore").lower(), re.MULTILINE
            )
            anchors = [re.sub(r"[^\w -]", "", title).replace(" ", "-") for title in titles]
            assert anchor in ["", *anchors], (path.name, file, anchor)


@pytest.mark.parametrize(
    "name",
    ["python", "lattices", "models", "dask", "cases", "pathways", "why", "deviations", "intervals"],
)
def test_the_python(name, environment, monkeypatch):
    patterngraph.read(ORDERS)  # or its note about compiling could be among those printed
    monkeypatch.chdir(ROOT)
    for variable in (each for each in environment if each.startswith("NEO4J_")):
        monkeypatch.setenv(variable, environment[variable])
    outcome = doctest.testfile(
        str(ROOT / f"docs/{name}.md"), module_relative=False, encoding="utf-8"
    )
    assert outcome.attempted > 0 == outcome.failed


def test_the_docs_show_the_real_picture():
    drawn = patterngraph.pathways(ORDERS, 4)
    shown = (ROOT / "docs/orders.svg").read_text(encoding="utf-8")
    texts = re.compile(">([^<>]+)</text>")
    assert sorted(texts.findall(shown)) == sorted(texts.findall(drawn.to_svg()))


@pytest.mark.parametrize("name", typer.main.get_command(app).commands)
def test_every_command_is_documented(name):
    assert re.search(rf"^## .*\b{name}\b", page("commands"), re.MULTILINE)


def test_every_query_is_documented():
    assert [name for name in library() if f"`{name}`" not in page("cypher")] == []
