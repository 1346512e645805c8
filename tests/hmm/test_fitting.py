import math
import random
import re

import pytest

import patterngraph
from patterngraph import BudgetError, InputError
from patterngraph.api.hmm_model import Model
from patterngraph.progress import Watcher, watching
from tests import reference
from tests.examples import ORDERS, ROOT, random_case
from tests.hmm.networks import PLANS, blank

ARCHITECTURES = ["multi-path", "spa", "ipa", "coia", "left-to-right", "motif", "full"]


def test_the_papers_data_is_decoded_completely_and_precisely():
    rows = patterngraph.fit(patterngraph.generate(seed=11).database).evaluate()
    assert all(row["completeness"] > 0.96 and row["precision"] > 0.96 for row in rows)
    assert rows[0]["frequent"] > 400 > rows[1]["frequent"] > 0


def test_planted_patterns_come_back_from_data_too_dense_to_mine():
    sizes = {"items": 50, "events": 20, "event_size": 6, "patterns": 30, "corruption": 0.05}
    database, planted = patterngraph.generate(sequences=700, **sizes)
    with pytest.raises(BudgetError):
        patterngraph.mine(database, "5%", kind="closed", max_patterns=100_000)
    decoded = {pattern.events for pattern in patterngraph.fit(database, "5%", rounds=3).patterns()}
    assert sum(map(len, planted[0])) > 14  # far too long for all its parts to be listed
    assert set(list(planted)[:4]) <= decoded


def test_masking_uncovers_what_one_path_cannot_hold():
    chance = random.Random(0)
    data = [[*chance.choices("mnopqrstuvwxyz", k=5), *("abc", "def")[n % 2]] for n in range(300)]
    for rounds in (1, 2):
        run = patterngraph.fit(data, "30%", architecture="spa", rounds=rounds)
        assert len({*map(str, run.patterns())} & {"a b c", "d e f"}) == rounds


@pytest.mark.parametrize("architecture", ARCHITECTURES)
def test_supports_are_true_and_probabilities_are_the_models(architecture):
    for seed in range(12):
        database, support = random_case(seed)
        options = {
            "start": ("seeds", "uniform")[seed % 2],
            "training": ("viterbi", "baum-welch")[seed % 3 % 2],
        }
        run = patterngraph.fit(
            database * 6, 6 * support, architecture=architecture, max_length=3, **options
        )
        patterns = list(run.patterns())
        for pattern in patterns:
            assert pattern.support == 6 * len(reference.extent(database, [pattern.events]))
            assert 0 < pattern.probability == run.model.probability(pattern.events) <= 1
        frequent = reference.patterns_of("frequent", database, support).keys()
        decoded = {pattern.events for pattern in patterns}
        row = run.evaluate(6 * support, 6 * support)[0]
        for measure, total in (("completeness", len(frequent)), ("precision", len(decoded))):
            assert row[measure] == (len(decoded & frequent) / total if total else None)


@pytest.mark.parametrize("training", ["viterbi", "baum-welch"])
def test_the_seed_decides_and_the_threads_do_not(training):
    def fitted(**options):
        run = patterngraph.fit(ORDERS, "20%", training=training, iterations=4, rounds=2, **options)
        return [(pattern.id, pattern.probability) for pattern in run.patterns()]

    assert fitted(threads=1) == fitted(threads=3) != fitted(seed=1)


def test_scores():
    model = patterngraph.fit(["a b c"] * 30 + ["a (b d) c"] * 10 + ["d"]).model
    assert model.score("a b c") > model.score("a (b d) c") > model.score("c b a") > -math.inf
    assert (model.score("a z"), model.probability("z"), model.probability("")) == (-math.inf, 0, 1)
    rows = model.score_many({"x": "a b c", "y": "a z"})
    assert [[*row.values()] for row in rows] == [
        ["x", model.score("a b c"), model.score("a b c") / 7],
        ["y", None, None],
    ]


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"architecture": "deep"}, "one of"),
        ({"architecture": "full", "paths": 2}, "does not apply"),
        ({"rounds": 0}, "1 or more"),
        ({"decay": 2}, "`decay`"),
        ({"paths": 900, "start": "uniform"}, "states"),
        ({"deletes": False, "start": "uniform"}, "long enough"),
    ],
)
def test_mistakes(options, message):
    with pytest.raises(InputError, match=message):
        patterngraph.fit(["a b", "b"], **options)


@pytest.mark.parametrize(("pattern", "kind"), [("abcdefghijklmnopqr", "spa"), ("a" * 60, "full")])
def test_a_listing_that_stops_short_says_so(pattern, kind):
    notes, watcher = [], Watcher()
    watcher.note = notes.append
    with watching(watcher):
        patterngraph.fit([[*pattern]] * 20 + ["z"], architecture=kind)
    assert "`max_length`" in notes[-1]


def test_all_parts_of_a_long_pattern_pass_the_budget():
    with pytest.raises(BudgetError, match="`max_length`"):
        patterngraph.fit([[*"abcdefghijklmnop"]] * 20 + ["z"], max_length=16, max_patterns=5000)


@pytest.mark.parametrize("name", [name for name in PLANS if name != "motif-once"])
def test_the_docs_draw_each_architecture_as_it_is(name):
    drawn = Model("abc", [blank(PLANS[name])]).to_svg(probabilities=False)
    shown = (ROOT / f"docs/architectures/{name}.svg").read_text(encoding="utf-8")
    texts = re.compile(">([^<>]+)</text>")
    assert texts.findall(shown) == texts.findall(drawn)
    assert shown.count("<path") == drawn.count("<path")
