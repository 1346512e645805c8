import pytest

import patterngraph
from tests import reference
from tests.conftest import run_command


@pytest.mark.parametrize("seed", range(3))
def test_the_defaults_give_the_counts_of_henriques_and_antunes(seed):
    database = patterngraph.generate(seed=seed).database
    assert (len(database), round(database.n_itemsets / 2500)) == (2500, 10)
    assert len(database.steps.values) / database.n_itemsets == pytest.approx(4, abs=0.1)
    patterns = list(patterngraph.mine(database, "1%", kind="frequent").patterns())
    assert sum(pattern.support >= 100 for pattern in patterns) > 400
    assert sum(pattern.support >= 50 for pattern in patterns) > 3000
    assert 9000 < len(patterns) < 11_000
    assert sum(sum(map(len, pattern.events)) > 5 for pattern in patterns) > len(patterns) / 2


def test_without_corruption_every_sequence_has_a_planted_pattern():
    database, planted = patterngraph.generate(sequences=200, patterns=5, corruption=0)
    assert all(any(reference.contains(each, pattern) for pattern in planted) for each in database)


def test_events_of_one_item_and_no_empty_sequence():
    database = patterngraph.generate(sequences=10_500, events=2, event_size=1, items=30).database
    assert len(database) == 10_500
    assert database.n_itemsets == len(database.steps.values)
    assert database.steps.sizes.min() == 1


def test_the_command_writes_what_the_library_makes(tmp_path):
    arguments = "generate", "--sequences", 30, "--seed", 5
    run_command(*arguments, "--out", tmp_path / "a.spmf", "--planted", tmp_path / "p.spmf")
    made = patterngraph.generate(sequences=30, seed=5)
    assert list(patterngraph.read(tmp_path / "a.spmf")) == list(made.database)
    assert list(patterngraph.read(tmp_path / "p.spmf")) == list(made.planted)
    assert list(made.database) != list(patterngraph.generate(sequences=30, seed=6).database)
    assert run_command(*arguments).stdout == (tmp_path / "a.spmf").read_text()


@pytest.mark.parametrize("sizes", [{"items": 0}, {"corruption": 1}, {"sequences": 10**7}])
def test_impossible_sizes(sizes):
    with pytest.raises(patterngraph.InputError):
        patterngraph.generate(**sizes)
