import pytest

import patterngraph
from patterngraph import ConflictError
from tests.examples import ORDERS
from tests.graphs import content


@pytest.mark.parametrize("append", [False, True])
def test_a_run_of_another_dataset_is_not_replaced(append, repository, cypher):
    repository.mine(["a b"], name="monday", run="nightly")
    before = content(cypher)
    with pytest.raises(ConflictError, match=r"belongs to dataset 'monday'.*as `name`"):
        repository.mine(["c d"], name="tuesday", run="nightly", append=append)
    assert content(cypher) == before


def test_nor_is_one_that_appears_while_the_job_mines(repository):
    class Rival:
        def predicates(self, database, min_support):
            repository.mine(["a b"], name="other", run="r")
            return [patterngraph.Predicate("c")]

    with pytest.raises(ConflictError, match="belongs to dataset 'other'"):
        repository.lattice(["c d"], 1, name="own", run="r", description=Rival())
    assert [row["name"] for row in repository.list()] == ["other", "r"]


def test_jobs_that_differ_in_reading_keep_a_run_each(repository):
    jobs = [{}, {"ties": "row-order"}, {"idle": "1d"}, {"idle": "2d"}, {"time": "none"}]
    names = [repository.mine(ORDERS, "50%", replace=True, **options).name for options in jobs]
    assert names[:3] == [
        f"orders-orders-50pct{tag}" for tag in ("", "-tiesroworder", "-idle86400s")
    ]
    assert repository.mine(ORDERS, "50%", replace=True, idle="24h").name == names[2]
    assert len(repository.runs()) == len(jobs)
