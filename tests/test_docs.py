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


def test_the_commands(cli, cypher, tmp_path):
    shutil.copytree(ORDERS.parent, tmp_path / "examples")
    for line in "".join(blocks(page("commands"), "sh")).splitlines():
        cli(*shlex.split(line)[1:], cwd=tmp_path)
    assert all(cypher(statement) for statement in blocks(page("cypher"), "cypher"))


@pytest.mark.parametrize("name", ["python", "lattices", "models"])
def test_the_python(name, environment, monkeypatch):
    patterngraph.read(ORDERS)  # or its note about compiling could be among those printed
    monkeypatch.chdir(ROOT)
    for variable in (each for each in environment if each.startswith("NEO4J_")):
        monkeypatch.setenv(variable, environment[variable])
    outcome = doctest.testfile(
        str(ROOT / f"docs/{name}.md"), module_relative=False, encoding="utf-8"
    )
    assert outcome.attempted > 0 == outcome.failed


def test_the_readme_shows_the_real_picture():
    drawn = patterngraph.mine(ORDERS, "5%").summary()[1]
    shown = (ROOT / "docs/orders.svg").read_text(encoding="utf-8")
    texts = re.compile(">([^<>]+)</text>")
    assert sorted(texts.findall(shown)) == sorted(texts.findall(drawn.to_svg()))


@pytest.mark.parametrize("name", typer.main.get_command(app).commands)
def test_every_command_is_documented(name):
    assert re.search(rf"^## .*\b{name}\b", page("commands"), re.MULTILINE)


def test_every_query_is_documented():
    assert [name for name in library() if f"`{name}`" not in page("cypher")] == []
