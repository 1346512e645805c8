import errno
import os
import random
import resource
import subprocess
import time

import pytest

from patterngraph import ServerError
from patterngraph.store.changes.drafts import changing
from patterngraph.store.datasets import versions
from patterngraph.store.runs import rows
from tests.conftest import command, repository_at
from tests.examples import ORDERS
from tests.faults import Arena
from tests.graphs import content, wipe
from tests.reference import parse
from tests.relay import COMMIT, Relay

FIGURE = parse("CBCAC, CBACCCA, ACACCAAA, CAC")
pytestmark = pytest.mark.usefixtures("plain_bolt")


def test_broken_commands_leave_the_old_state_or_the_new(repository, address, cypher, tmp_path):
    """scripts/faults tries every job with every fault."""
    arena, chance = Arena(address, cypher, tmp_path, 40), random.Random(1)
    for job, fault in [
        ("link", "cut before commit"),
        ("refresh", "kill client"),
        ("replace", "cut all"),
        ("drop", "kill client"),
    ]:
        arena.trial(job, fault, chance)


@pytest.mark.parametrize("is_carried_out", [False, True])
def test_a_batch_whose_commit_is_not_answered_is_written_once(
    is_carried_out, repository, address, cypher, monkeypatch
):
    """Every batch loses its first answer."""
    monkeypatch.setattr(rows, "BATCH", 30)
    monkeypatch.setattr(versions, "BATCH", 10)
    repository.mine(FIGURE, 1, name="f", run="r")
    wanted, doomed, seen = content(cypher), set(), set()
    wipe(cypher)

    def on_message(line, data):
        if b"permit.batch" in data and (token := data.partition(b"\x85batch")[2][:13]) not in seen:
            seen.add(token)
            doomed.add(line)
        elif COMMIT in data and line in doomed:
            line.lose_answer(data) if is_carried_out else line.cut()

    with Relay(address, on_message) as relay, repository_at(relay.address) as far:
        far.mine(FIGURE, 2, name="f", run="r")
        far.mine(FIGURE, 1, name="f", run="r")
    assert len(doomed) > 20
    assert content(cypher) == wanted


def test_a_job_that_lost_its_lock_can_write_no_more(repository, address, cypher):
    holders = []

    def on_message(line, data):
        holders.extend([line] * (b"stamp.changed" in data))

    def outlive_the_lock(change):
        change.draft()
        holders[0].cut()
        repository.mine(FIGURE, 1, name="f", run="r")
        wanted.append(content(cypher))
        change.writer.write("MATCH (node:PatternGraph) DETACH DELETE node")

    with Relay(address, on_message) as relay, repository_at(relay.address) as far:
        wanted = []
        with pytest.raises(ServerError), changing(far._connection) as change:
            outlive_the_lock(change)
    assert [content(cypher)] == wanted
    assert not cypher("MATCH (draft:Draft) RETURN draft")


@pytest.mark.parametrize(
    "arguments",
    [
        ["export", "r", "--out", "out.jsonl"],
        ["export", "r", "--out", "out.parquet"],
        ["export", "r", "--out", "out.csv"],
        ["backup", "orders", "--out", "out.backup"],
    ],
    ids=lambda arguments: arguments[-1],
)
def test_a_file_with_no_room_leaves_the_old_one(arguments, repository, environment, tmp_path):
    repository.mine(ORDERS, 1, run="r")
    out = tmp_path / arguments[-1]
    (repository.export if arguments[0] == "export" else repository.backup)(arguments[1], out)
    before = out.read_bytes()
    done = subprocess.run(
        command(*arguments),
        env=environment,
        cwd=tmp_path,
        capture_output=True,
        text=True,
        preexec_fn=lambda: resource.setrlimit(resource.RLIMIT_FSIZE, (4096, 4096)),
    )
    message = f"Error: {out.name}: Could not write it: {os.strerror(errno.EFBIG)}."
    assert (done.returncode, done.stderr.splitlines()[-1]) == (1, message)
    assert (list(tmp_path.iterdir()), out.read_bytes()) == ([out], before)


def test_parts_of_files_that_killed_jobs_left_are_removed(repository, tmp_path):
    old, live = (tmp_path / f".patterngraph-0000000{n}.part" for n in "01")
    old.touch()
    live.touch()
    os.utime(old, (time.time() - 100_000,) * 2)
    repository.mine(FIGURE, name="f").export(tmp_path / "out.jsonl")
    assert (old.exists(), live.exists()) == (False, True)
