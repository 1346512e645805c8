import signal
import subprocess
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

import patterngraph
from patterngraph import ConflictError, InputError, NotFoundError
from patterngraph.store.datasets import versions
from patterngraph.store.runs import rows
from tests.conftest import command, repository_at
from tests.examples import AWKWARD, ORDERS, random_case
from tests.reference import parse

FIGURE = parse("CBCAC, CBACCCA, ACACCAAA, CAC")


@pytest.fixture
def census(cypher):
    def count():
        nodes = "MATCH (n) WHERE NOT n:Repository UNWIND labels(n) AS kind RETURN kind, count(*)"
        links = "MATCH ()-[r]->() RETURN type(r), count(*)"
        return dict(map(tuple, cypher(nodes) + cypher(links)))

    return count


def test_a_stored_run_is_the_mined_one(repository, monkeypatch):
    monkeypatch.setattr(rows, "BATCH", 10)
    monkeypatch.setattr(versions, "BATCH", 10)
    name = dict(zip("abcde", AWKWARD[:5], strict=True))
    for seed in range(12):
        database, min_support = random_case(seed)
        database = [[[name[item] for item in event] for event in each] for each in database]
        stored = repository.mine(database, min_support, name=f"'{seed}", run=f"{AWKWARD[2]}{seed}")
        mined = patterngraph.mine(database, min_support)
        assert list(stored.concepts()) == list(mined.concepts())
        assert list(stored.patterns()) == list(mined.patterns())
        assert list(stored.summary()) == list(mined.summary())
        assert list(repository.load(f"'{seed}")) == list(patterngraph.read(database))


def test_the_graph_has_the_documented_shape(repository, census, cypher):
    pathways = [each.partial_order for each in repository.mine(FIGURE, 1, name="figure").pathways()]
    vertices, edges = sum(len(p.vertices) for p in pathways), sum(len(p.edges) for p in pathways)
    assert {
        "Dataset": 1,
        "Run": 1,
        "Sequence": 4,
        "Item": 3,
        "Pattern": 11,
        "ClosedSequence": 11,
        "Concept": 7,
        "ValidPair": 7,
        "Pathway": len(pathways),
        "PartialOrder": 7 + len(pathways),
        "Vertex": 41 + vertices,
        "HAS_VERTEX": 41 + vertices,
        "PRECEDES": 36 + edges,
        "HAS_PATTERN": 12,
        "HAS_PREDECESSOR": 7,
    }.items() <= census().items()
    assert not cypher("MATCH (n) WHERE NOT n:PatternGraph OR n.name IS NULL RETURN n")
    assert not cypher("MATCH (a)-[:HAS_PREDECESSOR]->(b) WHERE a.support >= b.support RETURN a")


def test_a_dataset_loads_with_its_ids_and_times(repository):
    repository.ingest(ORDERS)
    loaded, read = repository.load("orders"), patterngraph.read(ORDERS)
    assert (list(loaded), loaded.cases, loaded.time_unit) == (list(read), read.cases, "us")
    assert loaded.times.tolist() == read.times.tolist()
    assert repository.ingest(loaded, "orders")["version"] == 1
    assert (
        list(repository.mine("orders", 20).concepts()) == patterngraph.mine(ORDERS, 20).concepts()
    )


def test_mining_again_replaces_the_run_and_leaves_nothing_behind(repository, census):
    repository.mine(FIGURE, 2, name="figure", run="r")
    once = census()
    repository.mine("figure", 1, run="r")
    assert repository.run("r").n_concepts == 7
    repository.mine(FIGURE, 2, name="figure", run="r")
    assert census() == once
    repository.drop("figure", with_runs=True)
    assert census() == {}


@pytest.mark.parametrize("kind", ["Vertex", "Pattern", "Concept", "Check", "Alphabet"])
def test_the_same_result_is_written_again_only_if_it_was_damaged(repository, census, cypher, kind):
    def mine():
        repository.mine(FIGURE, 1, name="f", run="r")
        return cypher("MATCH (run:Run) RETURN run.revision, run.created")[0]

    (revision, created), whole = mine(), census()
    again = mine()
    assert (again[0], again[1] > created) == (revision, True)
    cypher("MATCH (n) WHERE $kind IN labels(n) WITH n LIMIT 1 DETACH DELETE n", kind=kind)
    assert mine()[0] != revision
    assert cypher("MATCH (:Run)-[:HAS_CONCEPT]->()-[:HAS_VERTEX]->(v) RETURN count(v)")[0][0] == 41
    assert census() == whole or kind == "Concept"  # which leaves its vertices cut off


def test_other_jobs_get_other_runs(repository):
    for options in ({}, {"min_support": 2}, {"min_support": "50%"}, {"kind": "closed"}, {}):
        repository.mine(FIGURE, name="f", **options)
    names = [row["name"] for row in repository.runs()]
    assert names == ["f-closed-auto", "f-orders-2", "f-orders-50pct", "f-orders-auto"]


def test_versions_share_sequences_and_last_as_long_as_their_runs(repository, census):
    old = repository.mine({"1": "a b", "2": "a b c"}, 1, name="log", run="old")
    with pytest.raises(ConflictError, match="`replace`"):
        repository.mine({"1": "a b", "2": "a d"}, 1, name="log", run="old")
    assert repository.ingest({"2": "a b c", "1": "a b"}, "log")["version"] == 1
    assert repository.ingest({"1": "a b", "2": "a d"}, "log", replace=True)["version"] == 2
    assert [census()[kind] for kind in ("Version", "Sequence", "Item")] == [2, 3, 4]
    assert repository.runs()[0]["out_of_date"]
    assert old.concepts()[1].sequences() == {"2": (("a",), ("b",), ("c",))}
    repository.drop("old")
    assert [census()[kind] for kind in ("Version", "Sequence", "Item")] == [1, 2, 3]
    assert list(repository.load("log")) == parse("ab, ad")


def test_drop_asks_before_it_takes_more_than_was_named(repository):
    repository.mine(FIGURE, name="same", run="same")
    with pytest.raises(ConflictError, match="both"):
        repository.drop("same")
    with pytest.raises(ConflictError, match="`with_runs`"):
        repository.drop("same", "dataset")
    with pytest.raises(NotFoundError):
        repository.drop("other")
    repository.drop("same", "run")
    assert [row["type"] for row in repository.list()] == ["dataset"]


@pytest.mark.parametrize("name", ["", " ", "x" * 201, "a\nb", "a/b", "log.csv"])
def test_bad_names_are_refused(repository, name):
    with pytest.raises(InputError):
        repository.ingest(FIGURE, name)


def test_jobs_that_write_at_once_take_turns(repository, address, census):
    def job(number):
        with repository_at(address) as own:
            return own.mine(FIGURE, 1, name="f", run=f"r{number % 2}").n_concepts

    with ThreadPoolExecutor(4) as pool:
        assert list(pool.map(job, range(8))) == [7] * 8
    assert (census()["Concept"], census()["Sequence"], len(repository.runs())) == (14, 4, 2)


def test_a_job_that_is_interrupted_while_writing_shows_nothing(
    repository, environment, cypher, census, tmp_path
):
    old = list(repository.mine(FIGURE, 1, name="f", run="r").concepts())
    before = census()
    path = tmp_path / "many.spmf"
    path.write_text("".join(f"{n} -1 {n + 1} -1 {n + 2} -1 -2\n" for n in range(6000)))
    arguments = command("mine", path, "--min-support", 1, "--name", "f", "--replace", "--run", "r")
    with subprocess.Popen(arguments, env=environment, stderr=subprocess.DEVNULL) as job:
        while not cypher("MATCH (:Draft)-[:HAS_CONCEPT]->() RETURN 1 LIMIT 1"):
            assert job.poll() is None
            time.sleep(0.02)
        job.send_signal(signal.SIGINT)
    assert list(repository.run("r").concepts()) == old
    assert [row["name"] for row in repository.list()] == ["f", "r"]
    repository.ingest(FIGURE, "f")
    assert census() == before
