"""Each option is declared once, and shows wherever a user looks for it."""

import inspect
import pickle
import pickletools
import pydoc

import pytest
import typer

import patterngraph
from patterngraph.cli.main import app
from patterngraph.options import keywords
from patterngraph.options.declaring import flag
from patterngraph.options.job import FIT_OPTIONS, MINE_OPTIONS
from patterngraph.options.reading import READ_OPTIONS
from patterngraph.options.synthetic import SyntheticOptions
from patterngraph.options.target import TARGET_OPTIONS


@pytest.mark.parametrize(
    ("function", "typed", "declared"),
    [
        (patterngraph.read, keywords.ReadKeywords, READ_OPTIONS),
        (patterngraph.mine, keywords.MineKeywords, MINE_OPTIONS),
        (patterngraph.fit, keywords.FitKeywords, FIT_OPTIONS),
        (patterngraph.generate, keywords.SyntheticKeywords, SyntheticOptions.declared()),
        (patterngraph.Repository.mine, keywords.StoredMineKeywords, MINE_OPTIONS | TARGET_OPTIONS),
        (patterngraph.Repository.fit, keywords.StoredFitKeywords, FIT_OPTIONS | TARGET_OPTIONS),
    ],
)
def test_an_editor_and_help_show_the_declared_options(function, typed, declared):
    assert typed.__optional_keys__ == declared.keys()
    assert inspect.signature(function).parameters.keys() >= declared.keys()
    page = pydoc.render_doc(function)
    assert [name for name, option in declared.items() if f"{name}: {option.help}" not in page] == []


def test_the_commands_have_every_option_that_can_be_typed():
    commands = typer.main.get_command(app).commands
    flags = {opt for name in ("mine", "lattice") for p in commands[name].params for opt in p.opts}
    assert [name for name in MINE_OPTIONS if flag(name) not in flags] == ["filters"]


def test_a_misspelled_option_is_refused():
    with pytest.raises(TypeError, match=r"mine\(\) got an unexpected keyword argument 'max_gaps'"):
        patterngraph.mine(["a"], max_gaps=1)


def test_a_pickle_names_only_the_modules_that_earlier_ones_do():
    data = pickle.dumps(patterngraph.PatternVectorizer("orders", 1).fit(["a b", "b a"]))
    texts = {value for _, value, _ in pickletools.genops(data) if isinstance(value, str)}
    ours = {text for text in texts if text.startswith("patterngraph")}
    assert ours == {"patterngraph.features", "patterngraph.ragged"}
