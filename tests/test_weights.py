"""A case of weight w gives all that w copies of it give."""

import json
import random
import re
from dataclasses import replace

import numpy as np
import pytest

import patterngraph
from patterngraph import DataWarning, InputError, PatternGraphError, PatternVectorizer
from patterngraph.progress import Watcher, watching
from patterngraph.sequences.appending import append
from patterngraph.sequences.weights import quantiles
from tests import reference
from tests.examples import random_case, random_filters, random_sequence
from tests.pages import contents_of


def twins(seed):
    """A timed and labelled database with weights, the same with copies, and a support."""
    sequences, chance = random_case(seed)[0], random.Random(seed)
    weights = chance.choices([1, 1, 2, 3, 7], k=len(sequences))
    labels = ["x", *chance.choices(["x", "y", None], k=len(sequences) - 1)]
    times = [sorted(chance.sample(range(30), len(events))) for events in sequences]

    def database(rows):
        read = patterngraph.read([sequences[n] for n in rows], label=[labels[n] for n in rows])
        return replace(read, times=np.array([time for n in rows for time in times[n]]))

    weighted = database(range(len(sequences))).with_column("weight", weights)
    copied = database(np.repeat(range(len(sequences)), weights))
    return weighted, copied, chance.randint(1, sum(weights) // 2 + 1)


class Notes(Watcher):
    def __init__(self):
        self.notes = []

    def note(self, message):
        if not re.match("Compiling|Cut |Windows are", message):
            self.notes.append(message)


def facts(run):
    found = [run.n_sequences, run.min_support, run.classes, [*run.patterns()], run.contrast(99)]
    if run.kind == "orders":
        concepts = run.concepts()
        found += [[*concepts.rows()], run.summary().ids, [each.delays() for each in concepts]]
        found.append(list(run.match_many(["a b c", "c (a b)", "d a"])))
        if not run.has_predicates:
            found.append([*run.rules(2)])
    return found


def outcome(database, min_support, **options):
    """With all that is said on the way, or the error."""
    with watching(watcher := Notes()):
        try:
            return facts(patterngraph.mine(database, min_support, **options)), watcher.notes
        except PatternGraphError as error:
            return str(error)


JOBS = [
    *({"kind": kind} for kind in ("closed", "frequent", "maximal", "generators")),
    {"kind": "closed", "top": 3},
    {"kind": "closed", "max_gap": 2},
    {"kind": "frequent", "max_time_span": 12, "max_support": "60%"},
    {"kind": "frequent", "max_patterns": 5},
    {"kind": "closed", "window": 3},
    {"with_generators": True},
    {"top": 2},
    {"complete": True},
    {"complete": True, "max_concepts": 3},
    {"description": "pcs"},
    {"description": "kcs", "strategy": "aas"},
    {"description": "wcs", "within": 3},
    {"description": "mcs", "max_entropy": 0.9},
]


@pytest.mark.parametrize("options", JOBS, ids=str)
def test_every_kind_of_run(options):
    for seed in range(12):
        weighted, copied, support = twins(seed)
        support = (support, "30%", None)[seed % 3]
        assert outcome(weighted, support, **options) == outcome(copied, support, **options), seed


@pytest.mark.parametrize("kind", ["orders", "closed", "generators"])
def test_filters(kind):
    for seed in range(30):
        weighted, copied, support = twins(seed)
        options = random_filters(random.Random(seed), support) | {"kind": kind}
        support = support if seed % 4 else None
        assert outcome(weighted, support, **options) == outcome(copied, support, **options), seed


def test_supports_are_those_of_the_definition():
    for seed in range(40):
        weighted, copied, support = twins(seed)
        run = patterngraph.mine(weighted, support, kind="closed")
        found = {pattern.events: pattern.support for pattern in run.patterns()}
        assert found == reference.patterns_of("closed", list(copied), support), seed


@pytest.mark.parametrize(
    "options", [{"kind": "frequent", "max_length": 3}, {"top": 9}, {"description": "pcs"}], ids=str
)
def test_weights_up_to_the_limit_in_sequences_of_many_blocks(options):
    chance, factor = random.Random(0), (2**31 - 1) // 6
    sequences = [
        [*random_sequence(chance, "abc", 5, 2), *"x" * 200, *random_sequence(chance, "abc", 5)]
        for _ in range(4)
    ]
    database, weights = patterngraph.read(sequences), [1, 2, 1, 2]
    small, large = (
        patterngraph.mine(
            database.with_column("weight", [n * w for w in weights]), 2 * n, **options
        )
        for n in (1, factor)
    )
    assert [(p.id, p.support * factor) for p in small.patterns()] == [
        (p.id, p.support) for p in large.patterns()
    ]


def test_windows_cannot_pass_the_limit():
    heavy = patterngraph.read(["a b c"]).with_column("weight", [2**30])
    with pytest.raises(InputError, match="The weights add up to 2,147,483,648"):
        patterngraph.read(heavy, window=2)


@pytest.mark.parametrize("training", ["viterbi", "baum-welch"])
def test_a_model(training):
    planted = patterngraph.generate(sequences=40, items=12, patterns=2, event_size=1, seed=1)
    sequences, weights = list(planted.database), [1, 9, 2, 4] * 10
    weighted = patterngraph.read(sequences).with_column("weight", weights)
    copied = [each for each, weight in zip(sequences, weights, strict=True) for _ in range(weight)]
    ours, theirs = (
        patterngraph.fit(each, "30%", training=training, rounds=2, max_length=3)
        for each in (weighted, copied)
    )
    assert list(ours.patterns()) == list(theirs.patterns()) != []
    assert ours.evaluate("40%", "30%") == theirs.evaluate("40%", "30%")
    heavy = weighted.with_column("weight", [10**7 * weight for weight in weights])
    assert patterngraph.fit(heavy, "30%", rounds=1, max_length=2).n_sequences == 16 * 10**8


def test_quantiles_are_those_of_the_copies():
    chance = np.random.default_rng(0)
    for size in range(1, 9):
        values, weights = chance.integers(0, 9, (3, size)), chance.integers(1, 5, size)
        for share in (0, 0.5, 0.9, 1):
            wanted = np.quantile(values.repeat(weights, axis=1), share, axis=1)
            assert quantiles(values, share, weights) == pytest.approx(wanted)


def test_features():
    weighted, copied, support = twins(3)
    wanted = PatternVectorizer("closed", support).fit(copied).get_feature_names_out().tolist()
    for sequences, weights in ((weighted, None), ([*weighted, "z"], [*weighted.weights, 0.0])):
        vectorizer = PatternVectorizer("closed", support)
        assert vectorizer.fit_transform(sequences, None, weights).shape[0] == len(sequences)
        assert vectorizer.get_feature_names_out().tolist() == wanted
    for weights in ([1], [1, 0.5], [1, -1], [0, 0], "ab"):
        with pytest.raises(InputError, match="sample_weight"):
            PatternVectorizer().fit(["a", "b"], sample_weight=weights)


def test_what_is_appended_without_weights_counts_once():
    old = patterngraph.read(["a", "b"]).with_column("weight", [5, 2])
    assert append(old, patterngraph.read(["c"])).weights.tolist() == [5, 2, 1]
    assert append(patterngraph.read(["c"]), old).weights.tolist() == [1, 5, 2]


def test_files(tmp_path):
    run = patterngraph.mine(patterngraph.read(["a b", "a"]).with_column("weight", [10**8, 3]), 1)
    run.export(tmp_path / "out.jsonl")
    rows = [*map(json.loads, (tmp_path / "out.jsonl").read_text().splitlines())]
    assert [(r["support"], r["sequences"]) for r in rows] == [
        (10**8 + 3, ["0", "1"]),
        (10**8, ["0"]),
    ]
    run.report(tmp_path / "out.html")
    assert sum(contents_of(tmp_path / "out.html")["weight"]) == 100_000_003
    with pytest.warns(DataWarning, match="no weights"):
        run.export(tmp_path / "out.cxt")


def test_stored_runs_and_their_queries(repository, cypher, tmp_path):
    weighted, copied, _ = twins(5)
    repository.mine(weighted, 3, name="weighted", run="first")
    repository.mine(copied, 3, name="copied", run="theirs")
    repository.backup("weighted", tmp_path / "backup")
    repository.restore(tmp_path / "backup", "restored", run_prefix="our ")
    ours, theirs = repository.run("our first"), repository.run("theirs")
    assert facts(ours) == facts(theirs)
    assert {row["sequences"] for row in repository.list()} == {len(copied)}
    supports = "MATCH (:Dataset {name: $name})-[:CURRENT]->()-[link:HAS_ITEM]->(item) "
    supports += "RETURN item.name, link.support ORDER BY item.name"
    assert cypher(supports, name="restored") == cypher(supports, name="copied")
    for name, given in (("edge_rules", {}), ("closure", {"patterns": ["a"]})):
        found = [repository.query(name, run=run.name, **given) for run in (ours, theirs)]
        assert found[0] == found[1] != []
    for concept in ours.concepts()[:4]:
        for name, given in (
            ("sequences", {"id": concept.id}),
            ("pattern_sequences", {"patterns": concept.patterns}),
        ):
            rows = repository.query(name, run=ours.name, **given)
            assert sum(row["weight"] for row in rows) == concept.support


def test_a_weight_is_not_taken_for_a_label(repository):
    repository.mine(["a"], name="d", label=["5"])
    repository.ingest(patterngraph.read(["a"]).with_column("weight", [5]), "d", replace=True)
    assert repository.load("d").case_table == {"weight": [5]}
