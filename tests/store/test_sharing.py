import logging
import threading
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from types import SimpleNamespace

import pytest

from patterngraph import ConflictError, InputError, NotFoundError, ServerError
from patterngraph.store import queries
from patterngraph.store.changes.drafts import changing
from patterngraph.store.transactions import consistent
from tests.conftest import environment_for, repository_at, run_command
from tests.graphs import content, wipe
from tests.reference import parse

FIGURE = parse("CBCAC, CBACCCA, ACACCAAA, CAC")


def at_once(address, *jobs):
    start = threading.Barrier(len(jobs))

    def run(job):
        with repository_at(address) as own:
            own.runs()
            start.wait()
            return job(own)

    with ThreadPoolExecutor(len(jobs)) as pool:
        return list(pool.map(run, jobs))


def test_first_jobs_set_up_one_repository(repository, address, cypher):
    for _ in range(3):
        cypher("DROP CONSTRAINT patterngraph_key IF EXISTS")
        at_once(address, *[lambda own, n=n: own.ingest(FIGURE, f"d{n}") for n in range(4)])
        assert (len(repository.datasets()), len(cypher("MATCH (r:Repository) RETURN r"))) == (4, 1)
        wipe(cypher)


def test_readers_see_whole_runs_while_others_replace_and_drop(repository, address, cypher):
    wholes = [repository.mine(FIGURE, s, name="f", run="r").concepts().ids for s in (2, 1)]
    wanted, is_over = content(cypher), threading.Event()

    def replace_it(own):
        try:
            for support in (2, 1) * 4:
                own.mine("f", support, run="r")
        finally:
            is_over.set()

    def come_and_go(own):
        while not is_over.is_set():
            own.mine(FIGURE[:3], 1, name="g", run="s")
            own.drop("g", with_runs=True)

    def read(own):
        seen = []
        while not is_over.is_set():
            seen.append(own.run("r").concepts().ids)
        return seen

    seen = at_once(address, read, replace_it, come_and_go)[0]
    assert {*map(tuple, seen)} == {*map(tuple, wholes)}
    assert content(cypher) == wanted


def test_a_job_that_waits_too_long_is_told_for_whom(repository, address, cypher, monkeypatch):
    repository.ingest(FIGURE, "f")
    with changing(repository._connection) as change, repository_at(address) as other:
        uid = change.draft()
        monkeypatch.setenv("PATTERNGRAPH_WAIT", "1")
        with pytest.raises(ConflictError, match=r"1 s .* process \d+ on .* Nothing was changed"):
            other.drop("f")
        assert cypher("MATCH (draft:Draft {key: $uid}) RETURN draft", uid=uid)
        assert len(other.datasets()) == 1
    monkeypatch.setenv("PATTERNGRAPH_WAIT", "soon")
    with pytest.raises(InputError, match="PATTERNGRAPH_WAIT"):
        repository.drop("f")


def test_a_copy_of_our_graph_without_the_mark_is_never_seen_or_touched(
    repository, cypher, tmp_path
):
    """Other people's nodes with every label, key and name that ours have."""

    def use():
        run = repository.mine(FIGURE, 1, name="f", run="r", with_generators=True)
        repository.rules("r", store=True)
        ids = run.concepts().ids
        values = {"run": "r", "id": ids[1], "other": ids[2], "ids": ids, "a": "A", "b": "C"}
        values |= {"items": ["A"], "patterns": ["C A"], "sequences": ["C A C"]}
        values |= {"pathway": run.pathways()[0].id, "sequence": "0"}
        answers = {
            name: repository._connection.read(
                query.text, **query.bind({key: values.get(key) for key in query.parameters})
            )
            for name, query in queries.library().items()
        }
        repository.backup("f", tmp_path / "backup")
        repository.restore(tmp_path / "backup", replace=True)
        return {name: len(rows) for name, rows in answers.items()}

    alone = use()
    cypher("MATCH (n) REMOVE n:PatternGraph")
    cypher(
        "CREATE (:Draft {key: 'a'}), (:Draft:Permit {key: 'a'}), (:Item {key: 1}), (:Item {key: 1})"
    )
    theirs = content(cypher, ignored=())
    assert repository.list() == []
    with pytest.raises(NotFoundError):
        repository.drop("r")
    assert use() == alone
    repository.drop("f", with_runs=True)
    assert content(cypher, ignored=()) == theirs
    schema = "SHOW INDEXES YIELD type, labelsOrTypes WHERE type <> 'LOOKUP' RETURN labelsOrTypes"
    assert [row[0] for row in cypher(schema)] == [["PatternGraph"]]


@pytest.mark.parametrize("header", ["", "// $run (text): a run\n"])
def test_a_query_cannot_write(header, repository, cypher, monkeypatch):
    repository.mine(FIGURE, name="f", run="r")
    before = content(cypher)
    query = queries.Query("edited", f"// Edited\n{header}MATCH (n:Vertex) DETACH DELETE n RETURN 1")
    monkeypatch.setitem(queries.library(), "edited", query)
    with pytest.raises(ServerError, match=r"(?i)read access mode"):
        repository.query("edited", **({"run": "r"} if header else {}))
    assert content(cypher) == before


def test_no_password_is_logged_or_printed(repository, address, caplog):
    with caplog.at_level(logging.DEBUG):
        repository.ingest(FIGURE, "f")
    assert "HELLO" in caplog.text
    assert not address.password or address.password not in caplog.text + repr(vars(repository))
    host = address.uri.partition("//")[2]
    for uri in (address.uri, f"bolt://neo4j:s3cret@{host}", f"bolt://{host}?password=s3cret"):
        environment = environment_for(replace(address, uri=uri, password="s3cret"))
        done = run_command("list", env=environment, fails=True)
        assert "s3cret" not in done.stdout + done.stderr


def test_a_name_that_leads_nowhere_for_a_moment_is_looked_up_again(repository, cypher, monkeypatch):
    """As in the middle of a commit that replaces the run."""
    repository.mine(FIGURE, 1, name="f", run="r")
    cypher("MATCH (run:Run) SET run.key = 'in between'")
    mend = "MATCH (run:Run) SET run.key = 'run:r'"
    clock = SimpleNamespace(sleep=lambda seconds: seconds and cypher(mend))
    monkeypatch.setattr(consistent, "time", clock)
    assert repository.run("r").n_concepts == 7
