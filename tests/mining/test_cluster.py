import os
import random
import signal
import socket
import threading
from contextlib import nullcontext

import distributed
import polars as pl
import pytest

import patterngraph
from benchmarks.harness import Stopwatch
from patterngraph import BudgetError, InputError, ServerError
from patterngraph.lattice import pairs
from patterngraph.mining import cluster, tasks, tree_size, worker
from patterngraph.mining.budget import Budget
from patterngraph.mining.filters import Filters
from patterngraph.orders import build
from patterngraph.progress import Watcher, watching
from patterngraph.readers import files, partitions
from patterngraph.readers.formats import delimited, frames
from patterngraph.readers.table import cells
from tests import reference
from tests.conftest import run_command
from tests.examples import ORDERS, random_case

LARGE = [random.Random(seed).choices("abcdefghij", k=30) for seed in range(300)]


@pytest.fixture(scope="module")
def client():
    """Two worker processes. All sockets are on loopback."""
    patterngraph.mine(ORDERS)  # compiles, which the workers then need not
    quiet = {"dashboard_address": "127.0.0.1:0", "scheduler_kwargs": {"dashboard": False}}
    with (
        distributed.LocalCluster(
            n_workers=2, threads_per_worker=1, host="127.0.0.1", **quiet
        ) as own,
        distributed.Client(own, set_as_default=False) as client,
    ):
        yield client


def patterns(*arguments, **options):
    return list(patterngraph.mine(*arguments, **options).patterns())


@pytest.mark.parametrize("kind", ["frequent", "closed", "maximal", "generators"])
def test_calls_that_end_at_any_node_find_each_pattern_once(kind, monkeypatch):
    monkeypatch.setattr(tasks, "SLICE", 1)
    for seed in range(40):
        sequences, min_support = random_case(seed)
        database = patterngraph.read(sequences)
        searches = worker.Searches(database.sequences, None, None)
        parameters = tasks.TreeParameters(kind, min_support, Filters(), False)
        waiting, found = [[tasks.WHOLE_TREE]], []
        while waiting:
            call = worker.Call(parameters, waiting.pop(), min_support, None, seed % 2 == 0)
            results, rest, _ = searches(call, 0)
            waiting += rest
            found += (([*t.prefix, t.low], r.found.patterns.lists()) for t, r in results)
        rows = [row for _, part in sorted(found, key=lambda each: each[0]) for row in part]
        assert rows == sorted(map(list, {*map(tuple, rows)})), seed
        assert len(rows) == len(reference.patterns_of(kind, sequences, min_support)), seed


@pytest.mark.parametrize(
    "options",
    [
        {"min_support": 60, "kind": "closed"},
        {"min_support": 90, "kind": "maximal", "require": "a"},
        {"min_support": 8, "kind": "frequent", "max_gap": 2},
        {"top": 300, "kind": "generators"},
    ],
    ids=str,
)
def test_the_result_is_that_of_a_local_run(options, client):
    assert patterns(LARGE, scheduler=client, **options) == patterns(LARGE, **options)


def test_the_workers_count_by_weight(client):
    weighted = patterngraph.read(LARGE).with_column("weight", [1, 5, 2] * 100)
    far = patterns(weighted, 200, kind="closed", scheduler=client)
    assert far == patterns(weighted, 200, kind="closed") != patterns(LARGE, 200, kind="closed")


def test_the_sequences_reach_each_worker_once_a_job(client, monkeypatch):
    def received(dask_worker):
        return [k for each in dask_worker.transfer_incoming_log for k in each["keys"]]

    client.run(lambda dask_worker: dask_worker.transfer_incoming_log.clear())
    monkeypatch.setattr(cluster, "SHORT_TURN", 0)
    options = {"kind": "closed"}  # choosing a support takes several searches
    assert patterns(LARGE, scheduler=client, **options) == patterns(LARGE, **options)
    assert sorted(map(len, client.run(received).values())) == [0, 1]  # one has it from the client
    assert not any(client.run(lambda: len(worker._kept)).values())


def test_the_workers_build_the_lattice_and_the_orders(client, monkeypatch, tmp_path):
    options = {"min_support": 70, "with_generators": True}
    patterngraph.mine(LARGE, **options).export(tmp_path / "near.jsonl")
    monkeypatch.setattr(pairs, "_describe", None)  # here, but not in the workers
    monkeypatch.setattr(build, "_build", None)
    patterngraph.mine(LARGE, scheduler=client, **options).export(tmp_path / "far.jsonl")
    assert (tmp_path / "far.jsonl").read_bytes() == (tmp_path / "near.jsonl").read_bytes()
    assert not any(client.run(lambda: len(worker._kept)).values())


def test_a_worker_refuses_a_lattice_that_the_client_could_not_hold(client, monkeypatch):
    monkeypatch.setattr(pairs, "memory_for_results", lambda: 1000)
    with pytest.raises(BudgetError, match="partial orders need more"):
        patterngraph.mine(LARGE, 25, scheduler=client)


def log_rows(activity="a"):
    chance = random.Random(0)
    times = (f"2024-01-{1 + n // 24:02} {n % 24:02}:30:00" for n in range(400))
    rows = [f"n{chance.randrange(40)},{chance.choice([activity, 'b', 'é'])},{at}" for at in times]
    return ["case,activity,time", *rows]


@pytest.fixture
def read_far(client, monkeypatch):
    """Also whether this process read any rows itself, beyond the first."""
    monkeypatch.setattr(files, "LARGE", 0)
    monkeypatch.setattr(cells, "SAMPLE", 20)
    monkeypatch.setattr(delimited, "PARTITION", 3001)
    monkeypatch.setattr(frames, "PARTITION", 150)

    def read(path):
        with watching(stages := Stopwatch()):
            far = patterngraph.mine(path, "100%", kind="closed", scheduler=client).database
        near = patterngraph.read(path)
        assert (far.cases, list(far), far.conventions) == (near.cases, list(near), near.conventions)
        assert far.times.tolist() == near.times.tolist()
        return "Reading rows" in stages.seconds

    return read


def test_the_workers_read_their_own_parts(read_far, tmp_path):
    header, *rows = log_rows('"a, b"')
    (tmp_path / "parts").mkdir()
    (plain := tmp_path / "log.csv").write_text("\r\n".join([header, *rows]), "utf-8-sig")
    (tmp_path / "parts/1.csv").write_text("\n".join([header, *rows[:150]]))
    pl.read_csv(plain)[150:, ::-1].write_csv(tmp_path / "parts/2.csv")
    pl.read_csv(plain, try_parse_dates=True).write_parquet(tmp_path / "log.parquet")
    assert not any(read_far(tmp_path / name) for name in ("log.csv", "parts", "log.parquet"))


def test_the_client_reads_what_the_workers_cannot(read_far, tmp_path, monkeypatch):
    (path := tmp_path / "log.csv").write_text("\n".join(log_rows('"a' + "\nz" * 50 + '"')))
    assert read_far(path)  # a partition would begin within quotes
    path.write_text("\n".join(log_rows()))
    monkeypatch.setattr(partitions, "_stamp", lambda path: (0, 0))  # as if they had another file
    assert read_far(path)


def test_a_killed_worker_changes_nothing(client):
    victims, killed = list(client.run(os.getpid).values()), threading.Lock()

    class Killer(Watcher):
        def stage(self, title, total):
            def advance(units):
                if units and killed.acquire(blocking=False):
                    for victim in victims:
                        os.kill(victim, signal.SIGKILL)

            return nullcontext(advance)

    with watching(Killer()):
        far = (
            patterngraph.mine(LARGE, 25, kind="closed", scheduler=client)._backend.result().patterns
        )
    near = patterngraph.mine(LARGE, 25, kind="closed")._backend.result().patterns
    client.wait_for_workers(2)
    assert not {*victims} & {*client.run(os.getpid).values()}
    for ours, theirs in zip([*far.steps, *far.extents], [*near.steps, *near.extents], strict=True):
        assert ours.tobytes() == theirs.tobytes()


def test_a_cluster_that_grows_is_used(client, monkeypatch):
    """It has one thread when it is first asked, and then eight."""
    answers, under_way, most = iter([{"a": 1}]), [], []
    monkeypatch.setattr(client, "nthreads", lambda: next(answers, {"a": 1, "b": 7}))
    monkeypatch.setattr(cluster, "RECOUNT", 0)
    monkeypatch.setattr(cluster, "TURN", 0)  # or the first call may finish the whole search
    monkeypatch.setattr(cluster, "SHORT_TURN", 0)
    search = cluster.Cluster.search

    def counted(*arguments):
        under_way.append(None)
        most.append(len(under_way))
        try:
            return search(*arguments)
        finally:
            under_way.pop()

    monkeypatch.setattr(cluster.Cluster, "search", counted)
    options = {"min_support": 35, "kind": "closed"}
    assert patterns(LARGE, scheduler=client, **options) == patterns(LARGE, **options)
    assert 8 <= max(most) <= 16


def test_the_budget_holds(client):
    with pytest.raises(BudgetError, match="would fit"):
        patterngraph.mine(LARGE, 2, max_patterns=500, scheduler=client)


def test_a_worker_sees_that_a_search_is_far_too_large(monkeypatch):
    monkeypatch.setattr(tree_size, "FIRST_AFTER", 0)
    sequences = patterngraph.read(
        [random.Random(n).choices("acgt", k=200) for n in (1, 2)]
    ).sequences
    parameters = tasks.TreeParameters("frequent", 2, Filters(), False)
    call = worker.Call(parameters, [tasks.WHOLE_TREE], 2, Budget(10**6, "pattern"), False)
    searches = worker.Searches(sequences, None, None)
    assert any(searches(call, 0.01).excess for _ in range(100))


def test_the_command(client, tmp_path):
    address = client.scheduler.address
    run_command("mine", ORDERS, "--scheduler", address, "--out", tmp_path / "far.jsonl")
    patterngraph.mine(ORDERS).export(tmp_path / "near.jsonl")
    assert (tmp_path / "far.jsonl").read_bytes() == (tmp_path / "near.jsonl").read_bytes()


def test_what_is_no_scheduler_gets_a_message(monkeypatch):
    monkeypatch.setattr(cluster, "CONNECTING", 0.2)
    with socket.socket() as closed:
        closed.bind(("127.0.0.1", 0))
        for address in (f"tcp://127.0.0.1:{closed.getsockname()[1]}", "nonsense://", ""):
            with pytest.raises((ServerError, InputError), match="tcp://host:8786"):
                patterngraph.mine(["a"], scheduler=address)
