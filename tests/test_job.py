import pytest

import patterngraph
from patterngraph.options.job import Job
from patterngraph.options.support import Support


@pytest.mark.parametrize(
    ("given", "count"),
    [(1, 1), ("40", 40), ("7%", 7), (0.07, 7), (" 7 % ", 7), (".5", 50), (1.0, 100), (1e-7, 1)],
)
def test_supports_are_rounded_up_exactly(given, count):
    assert Support.parse(given).count(100) == count


@pytest.mark.parametrize(
    "given", [0, -1, "0%", "101%", 1.5, "2.0", "1,000", "1.000", "five", "", "nan", True, "1/2"]
)
def test_bad_supports_are_refused(given):
    with pytest.raises(patterngraph.InputError, match="not a minimum support"):
        Support.parse(given)


def test_a_count_above_the_number_of_sequences_is_refused():
    with pytest.raises(patterngraph.InputError, match="more than the number of sequences"):
        patterngraph.mine(["a"], 2)


def test_only_the_same_job_has_the_same_name():
    def name(support, kind="orders"):
        return Job(support and Support.parse(support), kind).run_name("log")

    assert name("5%") == name(0.05) == name("5.0%")
    assert len({name(None), name(5), name("5%"), name("0.5%"), name("50%"), name(5, "closed")}) == 6
