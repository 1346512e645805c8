"""FEAT's experiment: classifiers on generators, on all frequent patterns and on single items."""

import argparse
from pathlib import Path

import numpy as np
from sklearn.model_selection import RepeatedStratifiedKFold
from sklearn.naive_bayes import BernoulliNB
from sklearn.svm import SVC

import patterngraph
from benchmarks.harness import print_row

FEATURES = {
    "Single items": {"kind": "frequent", "max_length": 1},
    "Generators": {"kind": "generators"},
    "Closed sequences": {"kind": "closed"},
    "All frequent": {"kind": "frequent"},
    "Discriminative": {"kind": "discriminative", "min_support": None},
}


def fold_scores(options, support, sequences, labels, train, test):
    """Patterns are mined from the training part alone."""
    vectorizer = patterngraph.PatternVectorizer(**{"min_support": support} | options)
    known = vectorizer.fit_transform([sequences[row] for row in train], labels[train])
    unknown = vectorizer.transform([sequences[row] for row in test])
    models = BernoulliNB(), SVC(kernel="linear")
    scores = (model.fit(known, labels[train]).score(unknown, labels[test]) for model in models)
    return known.shape[1], *scores


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("file", type=Path, help="an SPMF file, with NAME.labels beside it")
    parser.add_argument("support")
    arguments = parser.parse_args()
    database = patterngraph.read(arguments.file, label=arguments.file.with_suffix(".labels"))
    sequences, labels = list(database), np.array(database.labels)
    folds = list(
        RepeatedStratifiedKFold(n_splits=5, n_repeats=2, random_state=0).split(labels, labels)
    )
    print(f"The largest class is {max(database.classes.values()) / len(labels):.1%}.")
    print_row("Features", "Number", "Naive Bayes", "SVM")
    for name, options in FEATURES.items():
        scores = np.array(
            [fold_scores(options, arguments.support, sequences, labels, *f) for f in folds]
        )
        means, spreads = scores.mean(axis=0), scores.std(axis=0)
        shares = (f"{100 * means[c]:.1f} ± {100 * spreads[c]:.1f}" for c in (1, 2))
        print_row(name, round(means[0]), *shares)


if __name__ == "__main__":
    main()
