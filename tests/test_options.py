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
from patterngraph.options.outcome import OUTCOME_OPTIONS
from patterngraph.options.reading import READ_OPTIONS
from patterngraph.options.report import REPORT_OPTIONS
from patterngraph.options.shaping import CASE_OPTIONS, SHAPING_OPTIONS, SIDE_OPTIONS
from patterngraph.options.synthetic import SyntheticOptions
from patterngraph.options.target import TARGET_OPTIONS
from tests.conftest import run_command
from tests.examples import ORDERS

SOURCE_OPTIONS = SHAPING_OPTIONS | READ_OPTIONS


@pytest.mark.parametrize(
    ("function", "typed", "declared"),
    [
        (patterngraph.read, keywords.ReadKeywords, READ_OPTIONS),
        (patterngraph.mine, keywords.MineKeywords, MINE_OPTIONS),
        (patterngraph.fit, keywords.FitKeywords, FIT_OPTIONS),
        (patterngraph.cases, keywords.SourceCaseKeywords, CASE_OPTIONS | READ_OPTIONS),
        (patterngraph.why, keywords.SourceOutcomeKeywords, OUTCOME_OPTIONS | SOURCE_OPTIONS),
        (patterngraph.compare, keywords.CompareKeywords, SIDE_OPTIONS | SOURCE_OPTIONS),
        (patterngraph.report, keywords.SourceReportKeywords, REPORT_OPTIONS | SOURCE_OPTIONS),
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


def test_a_message_names_an_option_as_the_caller_does(tmp_path):
    with pytest.raises(patterngraph.InputError) as raised:
        patterngraph.mine(["a"], max_gap=0, kind="closed")
    assert str(raised.value).startswith("`max_gap` must be 1 or more, not 0.")
    with pytest.raises(patterngraph.InputError, match="`kind='closed'`"):
        patterngraph.mine(["a"], max_gap=1)
    said = run_command("mine", ORDERS, "--max-gap", 1, "--out", tmp_path / "a.csv", fails=True)
    assert "Give --kind closed, --kind frequent or --kind maximal." in said.stderr


@pytest.mark.parametrize("text", ["a --top 5", "it's --top", """it's "a" --top=5""", "\\ --top"])
def test_a_users_text_in_a_message_is_not_taken_for_an_option(text):
    message = str(patterngraph.InputError(f"There is no {text!r}. Give --case {text!r}."))
    assert message == f"There is no {text!r}. Give `case={text!r}`."
