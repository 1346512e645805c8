"""Break commands at random commits, and check what readers see and what the next command leaves."""

import argparse
import io
import itertools
import os
import random
import shlex
import subprocess
import tempfile
import threading
import time
from collections import Counter
from contextlib import redirect_stdout, suppress
from pathlib import Path

import typer

from patterngraph import NotFoundError
from patterngraph.cli.main import app
from patterngraph.progress import Watcher, watching
from patterngraph.store.server.local import LocalServer
from tests.conftest import bare_driver, command, environment_for, repository_at
from tests.graphs import content, wipe
from tests.relay import COMMIT, Relay

# Each begins with the dataset `log`, which has the run `old`. A user has linked that run to their
# own nodes, and has added to its concepts.
JOBS = {
    "ingest": "ingest {new} --name other",
    "append": "ingest {more} --name log --append",
    "mine": "mine log --min-support 3 --run new",
    "replace": "mine {new} --name log --replace --min-support 3 --run old",
    "refresh": "mine {more} --name log --append --min-support 3 --run old",
    "link": "link old --to Customer.number",
    "migrate": "list",
    "restore": "restore {backup} --replace",
    "drop": "drop log --with-runs",
}
CUSTOMERS = "UNWIND range(0, 99) AS n CREATE (:Customer {id: 'c' + n, number: 'c' + (n + 100)})"
NOTES = """
MATCH (concept:Concept) WITH concept ORDER BY concept.id LIMIT 20
SET concept:Checked CREATE (:Note {about: concept.id})-[:ABOUT]->(concept)
"""
ADDED = """
MATCH (own:Customer|Note)-[link]->(node:PatternGraph) WHERE EXISTS { (:Run)-->(node) }
RETURN coalesce(own.id, own.about) AS own, type(link), node.id AS id, node:Retired ORDER BY own, id
"""
AS_SCHEMA_1 = """
MATCH (stamp:Repository) SET stamp.schema = 1
WITH stamp MATCH (s:Sequence) SET s.key = left(s.key, 13) + right(s.key, 16)
"""
KEYS = "MATCH (s:Sequence) RETURN substring(s.key, 12) AS key ORDER BY key"
FAULTS = ("kill client", "kill server", "cut before commit", "cut after commit", "cut all")


class Quiet(Watcher):
    def warn(self, message):
        pass


class Arena:
    def __init__(self, address, cypher, folder, size, server=None):
        self.address, self.cypher, self.server, self._known = address, cypher, server, {}
        self.files = {name: folder / f"{name}.csv" for name in ("old", "new", "more", "backup")}
        for seed, (name, scale) in enumerate((("old", size), ("new", size), ("more", 1))):
            chance = random.Random(seed)
            rows = (chance.choices(range(10 * size), k=8) for _ in range(scale * 6))
            rows = itertools.chain(
                rows, (chance.choices(range(6), k=6) for _ in range(1 + scale // 8))
            )
            lines = (f"c{case},step {item}\n" for case, row in enumerate(rows) for item in row)
            self.files[name].write_text("case,activity\n" + "".join(lines))
        with repository_at(address) as repository:
            repository.mine(self.files["new"], 4, name="log", run="old")
            repository.backup("log", self.files["backup"])

    def trial(self, job, fault, chance):
        """Returns the command's exit status, and which state readers saw after it."""
        if job not in self._known:
            self._known[job] = self._rehearse(job)
        commits, old, new, graph = self._known[job]
        self._reset(job)
        moment = chance.randint(1, commits)
        status, said = self._run(job, fault, moment, delay=chance.choice([0, 0.002, 0.02]))
        where = f"{job}, {fault} at commit {moment} of {commits}: {said}"
        assert "Traceback" not in said, where
        assert status in (0, 1, -9), where
        seen = self._seen()
        assert seen == new or (seen == old and status != 0), where
        self._repeat(job)
        assert self._graph() == graph, where
        return status, "new" if seen == new else "old"

    def _rehearse(self, job):
        self._reset()
        old, counter = self._seen(), itertools.count()
        if job == "migrate":
            self.cypher(AS_SCHEMA_1)
        with Relay(self.address, lambda _, data: COMMIT in data and next(counter)) as relay:
            self._repeat(job, relay.address)
        return next(counter), old, self._seen(), self._graph()

    def _reset(self, job=None):
        wipe(self.cypher)
        with repository_at(self.address) as repository:
            repository.mine(self.files["old"], 3, name="log", run="old")
            self.cypher(CUSTOMERS)
            self.cypher(NOTES)
            with watching(Quiet()):
                repository.link("old", "Customer.id")
        if job == "migrate":
            self.cypher(AS_SCHEMA_1)

    def _graph(self):
        return content(self.cypher), self.cypher(KEYS)

    def _seen(self):
        with repository_at(self.address) as repository:
            rows = [row | {"created": None} for row in repository.list()]
            runs = [repository.run(row["name"]) for row in rows if row["type"] == "run"]
            datasets = [repository.load(row["name"]) for row in rows if row["type"] == "dataset"]
            results = [(list(run.concepts().rows()), list(run.patterns())) for run in runs]
            return rows, results, [list(dataset) for dataset in datasets], self.cypher(ADDED)

    def _arguments(self, job):
        return [word.format(**self.files) for word in shlex.split(JOBS[job])]

    def _repeat(self, job, address=None):
        """In this process, which is quicker. A drop may have gone through already."""
        before = dict(os.environ)
        os.environ.update(environment_for(address or self.address))
        harmless = [NotFoundError] if job == "drop" else []
        try:
            with suppress(*harmless), redirect_stdout(io.StringIO()), watching(Quiet()):
                typer.main.get_command(app).main(self._arguments(job), standalone_mode=False)
        finally:
            os.environ.clear()
            os.environ.update(before)

    def _run(self, job, fault, moment, delay):
        counter, struck = itertools.count(1), []

        def kill():
            time.sleep(delay)
            if fault == "kill client":
                client.kill()
            else:
                (process := self.server.process()).kill()
                process.wait()
                assert self.server.start() == self.address

        def on_message(line, data):
            if COMMIT not in data or next(counter) != moment:
                return
            if fault == "cut before commit":
                line.cut()
            elif fault == "cut after commit":
                line.lose_answer(data)
            elif fault == "cut all":
                line.server.sendall(data)
                for each in relay.lines:
                    each.cut()
            else:
                struck.append(threading.Thread(target=kill))
                struck[0].start()

        with Relay(self.address, on_message) as relay:
            pipes = {"stdout": subprocess.DEVNULL, "stderr": subprocess.PIPE, "text": True}
            environment = environment_for(relay.address)
            client = subprocess.Popen(command(*self._arguments(job)), env=environment, **pipes)
            said = client.communicate(timeout=300)[1]
        for thread in struck:
            thread.join()
        assert next(counter) > moment, "the command ended before its fault"
        return client.returncode, said


def main():
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--count", type=int, default=100)
    parser.add_argument("--seed", type=int, default=0)
    given, outcomes = parser.parse_args(), Counter()
    chance = random.Random(given.seed)
    with tempfile.TemporaryDirectory() as folder:
        server = LocalServer(folder)
        try:
            with bare_driver(address := server.start()) as cypher:
                arena = Arena(address, cypher, Path(folder), 400, server)
                for number in range(1, given.count + 1):
                    job = chance.choice(list(JOBS))
                    fault = chance.choices(FAULTS, weights=(5, 2, 2, 2, 2))[0]
                    status, seen = arena.trial(job, fault, chance)
                    outcomes[fault, "succeeded" if status == 0 else f"left the {seen} state"] += 1
                    print(number, job, fault, f"status {status}", seen, sep=", ", flush=True)
        finally:
            server.stop()
    for (fault, outcome), count in sorted(outcomes.items()):
        print(f"{fault}: {count} {outcome}")


if __name__ == "__main__":
    main()
