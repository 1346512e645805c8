import pandas as pd
import pytest

import patterngraph
from patterngraph import DataWarning, InputError, PatternVectorizer

LOG = pd.DataFrame({"case": [3, 1, 2, 3], "activity": [*"abca"], "outcome": [*"zxyz"]})


def test_a_series_goes_by_its_index():
    by_case = LOG.groupby("case")["outcome"].first()
    for label in (by_case, by_case.set_axis([1.0, 2.0, 3.0]), LOG.set_index("case")["outcome"]):
        assert patterngraph.read(LOG, label=label).labels == [*"zxy"]
    with pytest.warns(DataWarning, match="no label for 1 case"):
        assert patterngraph.read(LOG, label=by_case[:2]).labels == [None, "x", "y"]


def test_a_series_of_sequences_shares_its_index_with_its_labels():
    frame = pd.DataFrame({"events": ["a", "b", "c"], "outcome": [*"xyz"]}).iloc[[2, 0, 1]]
    for label in (frame["outcome"], frame["outcome"].sort_index()):
        assert patterngraph.read(frame["events"], label=label).labels == [*"zxy"]


@pytest.mark.parametrize(
    ("label", "message"),
    [
        (pd.Series([*"zxy"]), "No case has the id of 1 label, such as '0'"),
        (LOG["outcome"], "No case has the id"),
        ({"01": "x", "2": "y"}, "such as '01'"),
        (pd.Series([*"xy"], index=[1, 1]), "has the labels 'x' and 'y'"),
    ],
)
def test_a_label_that_fits_no_case_is_refused(label, message):
    with pytest.raises(InputError, match=message):
        patterngraph.read(LOG, label=label)


def test_features_of_sequences_that_can_be_read_only_once():
    matrix = PatternVectorizer("closed", 2).fit_transform(iter(["a b", "a c b", "c"]))
    assert matrix.toarray().tolist() == [[1, 0], [1, 1], [0, 1]]
