"""What is stored is what is read."""

import json
import random
from dataclasses import replace
from itertools import accumulate

import numpy as np

import patterngraph
from patterngraph.mining import occurrences, tasks
from patterngraph.mining.gaps import spaced
from patterngraph.options.constraints import GapOptions
from patterngraph.orders import build
from patterngraph.sequences.extents import members
from patterngraph.sequences.steps import encode
from tests import reference
from tests.examples import random_case
from tests.pages import contents_of
from tests.store.fixtures import fill


def exported(run, path):
    run.export(path, with_sequences=True)
    return [*map(json.loads, path.read_text().splitlines())]


def test_an_export_has_what_the_graph_has_even_if_that_differs_from_today(
    repository, cypher, tmp_path
):
    options = {"label": ["x", "y"], "with_generators": True}
    run = repository.mine(["s a b e", "s b a e"], 1, name="d", run="r", **options)
    last = run.concepts()[-1].id
    cypher(
        """MATCH (run:Run)-[:HAS_CONCEPT]->(top {position: 0})-[:HAS_VERTEX]->(a {name: 'a'})
        MATCH (top)-[:HAS_VERTEX]->(b {name: 'b'})
        CREATE (a)-[:PRECEDES]->(b) SET top.p_value = 0.125, run.summary = [$last]
        WITH run MATCH (run)-[:HAS_GENERATOR]->(generator) SET generator.items = ['e', 'e']""",
        last=last,
    )
    rows = exported(repository.run("r"), tmp_path / "out.jsonl")
    assert rows[0]["edges"] == [[0, 1], [0, 2], [1, 2], [1, 3], [2, 3]]
    assert (rows[0]["p_value"], rows[-1]["generators"]) == (0.125, [[["e"], ["e"]]])
    repository.report("r", tmp_path / "out.html")
    assert contents_of(tmp_path / "out.html")["summary"] == [last]


def test_nothing_is_mined_or_built_to_read_a_run(repository, tmp_path, monkeypatch):
    fill(repository, tmp_path)
    monkeypatch.delattr(tasks, "search")
    monkeypatch.delattr(build, "_build")
    for row in repository.runs():
        run = repository.run(row["name"])
        rows = exported(run, tmp_path / "out.jsonl")
        assert len(rows) == (run.n_concepts or run.n_patterns)
        assert all(len(each["sequences"]) == each["support"] for each in rows)
        if run.n_concepts:
            run.report(tmp_path / "out.html")


def test_the_sequences_of_patterns_under_gaps(monkeypatch):
    for seed in range(300):
        (sequences, min_support), chance = random_case(seed), random.Random(seed)
        monkeypatch.setattr(occurrences, "CHUNK", chance.choice([20, 10**6]))
        times = [list(accumulate(chance.choices([0, 1, 2, 5], k=len(each)))) for each in sequences]
        bounds = {"min_gap": (1, 2), "max_gap": (2, 3), "max_span": (0, 4)}
        bounds |= {"min_time_gap": (0, 2), "max_time_gap": (2, 6), "max_time_span": (0, 9)}
        gaps = {name: chance.randint(*bounds[name]) for name in chance.sample(sorted(bounds), 2)}
        database = replace(patterngraph.read(sequences), times=np.concatenate(times).astype(int))
        patterns = sorted(reference.patterns_of("frequent", sequences, min_support, times, gaps))
        found = occurrences.extents_under_gaps(
            encode(patterns, database.code_of), spaced(database, GapOptions.of(gaps))
        )
        own = [
            reference.patterns_of("frequent", [sequence], 1, [moments], gaps)
            for sequence, moments in zip(sequences, times, strict=True)
        ]
        wanted = [[n for n, theirs in enumerate(own) if pattern in theirs] for pattern in patterns]
        assert members(found).lists() == wanted, seed
