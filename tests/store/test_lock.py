"""Taking over from the last holder of the lock: one that finished, failed or vanished."""

import threading
import time
from concurrent.futures import ThreadPoolExecutor

import pytest

from patterngraph import ConflictError, ServerError
from patterngraph.store import connection
from patterngraph.store.changes.drafts import changing
from patterngraph.store.transactions import lock
from tests.conftest import repository_at
from tests.graphs import content
from tests.reference import parse
from tests.relay import COMMIT, Relay

FIGURE = parse("CBCAC, CBACCCA, ACACCAAA, CAC")
pytestmark = pytest.mark.usefixtures("plain_bolt")


@pytest.fixture
def hasty(monkeypatch):
    """Minutes pass in a second."""
    monkeypatch.setattr(lock, "PULSE", 0.1, raising=False)
    monkeypatch.setattr(lock, "SILENCE", 1, raising=False)
    monkeypatch.setattr(connection, "LIMITS", (1, 10, 10), raising=False)
    monkeypatch.setenv("PATTERNGRAPH_WAIT", "10")


def test_reads_under_the_lock_wait_for_the_last_holders_commit(repository, address):
    """A member of a cluster answers only once it has reached the bookmark of a read."""
    repository.ingest(["A"], "log")
    bookmarks, reads = [], []

    def on_message(line, data):
        if b"stamp.changed" in data and not bookmarks:
            repository.ingest(["B"], "log", append=True)
            bookmarks.extend(repository._connection._bookmarks.get_bookmarks())
        elif bookmarks and b"\x84mode\x81r" in data:
            reads.append(data)

    with Relay(address, on_message) as relay, repository_at(relay.address) as far:
        assert far.ingest(["C"], "log", append=True)["version"] == 3
    assert bookmarks[0].encode() in reads[0]


@pytest.mark.parametrize("has_open_batch", [False, True])
def test_a_vanished_job_loses_the_lock_and_can_write_no_more(
    has_open_batch, repository, address, cypher, hasty
):
    repository.ingest(FIGURE, "f")
    is_gone, may_go_on, batches = threading.Event(), threading.Event(), []

    def vanish():
        relay.fall_silent()
        is_gone.set()

    def on_message(line, data):
        batches.extend([line] * (b"Late" in data))
        if COMMIT in data and line in batches and not is_gone.is_set():
            vanish()

    def job():
        with changing(far._connection) as change:
            change.draft()
            change.publish("CREATE (:PatternGraph:Published)")
            if not has_open_batch:
                vanish()
                may_go_on.wait()
            change.writer.write("CREATE (:PatternGraph:Late)")

    with (
        ThreadPoolExecutor() as pool,
        Relay(address, on_message) as relay,
        repository_at(relay.address) as far,
    ):
        vanished = pool.submit(job)
        try:
            assert is_gone.wait(30)
            repository.drop("f")
        finally:
            relay.wake()
            may_go_on.set()
        with pytest.raises(ServerError, match="lost its lock"):
            vanished.result()
    assert not content(cypher)


def test_a_busy_job_keeps_the_lock(repository, address, hasty, monkeypatch):
    repository.ingest(FIGURE, "f")
    monkeypatch.setenv("PATTERNGRAPH_WAIT", "2")
    with changing(repository._connection) as change, repository_at(address) as other:
        with pytest.raises(ConflictError, match="Gave up"):
            other.drop("f")
        change.draft()


def test_a_job_of_a_release_with_no_pulse_keeps_the_lock(repository, address, hasty, monkeypatch):
    repository.ingest(FIGURE, "f")
    monkeypatch.setenv("PATTERNGRAPH_WAIT", "1")
    with repository._connection.transaction({"patterngraph": "old", "token": "t"}) as transaction:
        transaction.run("MATCH (stamp:Repository) SET stamp.changed = datetime()").consume()
        time.sleep(0.6)
        with repository_at(address) as other, pytest.raises(ConflictError, match=": old, since"):
            other.drop("f")


class Quota:
    """Once it is reached, the server refuses every statement that could make a node."""

    def __init__(self, reached_at):
        self.reached_at, self.is_reached = reached_at, False

    def __call__(self, data):
        self.is_reached |= self.reached_at in data
        if not self.is_reached or b"EXPLAIN" in data:
            return data
        return data.replace(b"CREATE (", b"QUOTA! (").replace(b"MERGE (", b"QUOTA (")


def test_a_change_that_meets_a_quota_clears_its_drafts(repository, address, cypher):
    repository.ingest(["A B"], "kept")
    before = content(cypher)
    with (
        Relay(address, edit=Quota(b"HAS_VERTEX")) as relay,
        repository_at(relay.address) as far,
        pytest.raises(ServerError, match="QUOTA"),
    ):
        far.mine(FIGURE, 1, name="f")
    assert content(cypher) == before


def test_a_full_database_can_be_cleared_and_dropped_from(repository, address, cypher):
    repository.mine(FIGURE, 1, name="f")
    cypher("CREATE (:PatternGraph:Draft {key: 'left'}), (:PatternGraph:Draft:Permit {key: 'p'})")
    with Relay(address, edit=Quota(b"")) as relay, repository_at(relay.address) as far:
        far.drop("f", with_runs=True)
    assert not content(cypher)


def test_a_failure_of_our_own_is_raised_after_its_drafts_are_cleared(repository, cypher):
    def fail():
        with changing(repository._connection) as change:
            change.draft()
            raise MemoryError

    with pytest.raises(MemoryError):
        fail()
    assert not content(cypher)
