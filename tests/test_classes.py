"""Class contrast, and patterns as features."""

import pickle
import random

import numpy as np
import pandas as pd
import polars as pl
import pytest
from scipy.stats import fisher_exact
from sklearn.model_selection import GridSearchCV, cross_val_score
from sklearn.naive_bayes import BernoulliNB
from sklearn.pipeline import make_pipeline

import patterngraph
from patterngraph import PatternVectorizer
from patterngraph.sequences.notation import events_of
from tests import reference
from tests.examples import random_case, random_sequence


def planted(count, seed=0):
    """Both classes have the same items, and differ in whether x comes before y."""
    chance, labels = random.Random(seed), ["xy", "yx"] * (count // 2)
    return [[*chance.choices("abc", k=2), a, *chance.choices("abc"), b] for a, b in labels], labels


@pytest.mark.parametrize("kind", ["orders", "generators"])
def test_supports_by_class_and_corrected_p_values(kind):
    database, labels = planted(40)
    labels = [None, "z", "z", *labels[3:]]
    run = patterngraph.mine(database * 2, 12, kind=kind, label=labels * 2)
    rows, total = run.contrast(10**6), sum(run.classes.values())
    assert run.classes == {"xy": 36, "yx": 38, "z": 4}
    assert len(rows) == (run.n_concepts or run.n_patterns) > 10
    for row in rows:
        holders = [(labels * 2)[n] for n in reference.extent(database * 2, row["patterns"])]
        assert row["class_supports"] == {label: holders.count(label) for label in run.classes}
        drawn, tails = sum(row["class_supports"].values()), {}
        for label, hits in row["class_supports"].items():
            size = run.classes[label]
            table = [[hits, drawn - hits], [size - hits, total - size - drawn + hits]]
            tails[label] = fisher_exact(table, "greater").pvalue
        assert row["p_value"] == pytest.approx(min(1, min(tails.values()) * 3 * len(rows)), 1e-5)
        assert row["p_value"] == 1 or tails[row["class"]] == pytest.approx(min(tails.values()))
    assert [row["p_value"] for row in rows] == sorted(row["p_value"] for row in rows)
    assert [[item] for item in rows[0]["class"]] in rows[0]["patterns"]


def test_labels_that_mean_nothing_are_seldom_significant():
    def is_significant(seed):
        database, labels = planted(60, seed)
        random.Random(seed).shuffle(labels)
        return (
            patterngraph.mine(database, 3, kind="closed", label=labels).contrast()[0]["p_value"]
            < 0.05
        )

    assert sum(map(is_significant, range(60))) <= 3


@pytest.mark.parametrize("kind", ["generators", "closed", "orders", "frequent", "maximal"])
def test_a_feature_is_on_where_a_sequence_has_what_its_name_says(kind):
    for seed in range(25):
        (database, min_support), chance = random_case(seed), random.Random(seed)
        others = [(), *(random_sequence(chance, "abcz", 8, 2) for _ in range(70))]
        vectorizer = PatternVectorizer(kind=kind, min_support=min_support).fit(database)
        names = vectorizer.get_feature_names_out()
        features = [frozenset(map(events_of, name.split(" & "))) for name in names]
        if kind == "orders":
            assert {*features} == {
                *map(frozenset, reference.valid_pairs(database, min_support).values())
            }
        else:
            assert {f for (f,) in features} == {*reference.patterns_of(kind, database, min_support)}
        wanted = [[bool(reference.extent([each], f)) for f in features] for each in others]
        assert vectorizer.transform(others).toarray().tolist() == wanted, seed


def test_it_works_under_cross_validation_and_pickles():
    database, labels = planted(60)
    model = make_pipeline(PatternVectorizer(min_support="20%"), BernoulliNB())
    texts = [" ".join(each) for each in database]
    for form in (database, np.array(texts), pd.Series(texts), patterngraph.read(database)):
        assert cross_val_score(model, form, labels, cv=3).min() > 0.9
    search = GridSearchCV(model, {"patternvectorizer__max_length": [1, 2]}, cv=2).fit(texts, labels)
    assert search.best_params_ == {"patternvectorizer__max_length": 2}
    assert pickle.loads(pickle.dumps(search)).predict(["new y x"]).tolist() == ["yx"]


def test_features_from_frames_chosen_by_the_labels():
    cases = {"p": "s a b", "q": "a x b", "r": "b a s", "t": "b x a"}
    rows = [{"who": id, "did": item} for id, text in cases.items() for item in text.split()]
    labels = pd.Series({"t": "lost", "r": "lost", "q": "won", "p": "won"})
    reading = {"case": "who", "activity": "did"}
    vectorizer = patterngraph.PatternVectorizer("discriminative", top=2, reading=reading)
    frame = vectorizer.set_output(transform="pandas").fit_transform(pd.DataFrame(rows), labels)
    assert frame.to_dict() == {
        "b a": {"p": 0, "q": 0, "r": 1, "t": 1},
        "a b": {"p": 1, "q": 1, "r": 0, "t": 0},
    }
    vectorizer.set_params(reading=None).set_output(transform="polars")
    assert vectorizer.transform(pl.DataFrame({"path": ["z a b"]})).rows() == [(0, 1)]
    with pytest.raises(patterngraph.InputError, match="needs a y"):
        vectorizer.fit(["a", "b"])


def test_a_run_gives_its_cases_by_its_patterns():
    run = patterngraph.mine({"p": "a b", "q": "id", "r": "a x b", "t": "id"}, 2)
    assert run.features().to_dict(as_series=False) == {
        "id": ["p", "q", "r", "t"],
        "a b": [True, False, True, False],
        '"id"': [False, True, False, True],
    }
    assert run.features("pandas").loc["r", "a b"]
