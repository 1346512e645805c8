"""Reading a stored run back into arrays, for work that is done in compiled code.

Each function takes the run as the catalogue found it. The caller checks that it is still there.
"""

import json
from dataclasses import replace
from typing import NamedTuple

import numpy as np

from patterngraph.compiled import Array
from patterngraph.errors import ConflictError
from patterngraph.job import Job
from patterngraph.lattice.concepts import Lattice, witnesses_of
from patterngraph.orders.build import build_orders
from patterngraph.orders.landing import Lander
from patterngraph.orders.matching import Matcher
from patterngraph.pipeline import run_job
from patterngraph.progress import Watcher, stage, watching
from patterngraph.ragged import Ragged
from patterngraph.result import ModelResult, OrdersResult, Result
from patterngraph.sequences.containment import Scanner
from patterngraph.sequences.extents import extents_of
from patterngraph.sequences.ids import hash_sequences, name_concepts
from patterngraph.sequences.patterns import Patterns
from patterngraph.store.batches import Pages
from patterngraph.store.connection import Connection
from patterngraph.store.datasets import load_names, load_version, steps_of
from patterngraph.store.models import read_networks
from patterngraph.tables import Row

_PATTERNS = Pages(
    """MATCH (:PatternGraph {key: $key})-[:MINED]->(node:PatternGraph)
    WITH node.position AS position, node""",
    """[node.support, node.items, node.starts,
      CASE WHEN node.at_start THEN -1 ELSE coalesce(node.window, 0) END]""",
)
_SEQUENCES = _PATTERNS._replace(row="[node.sequences]")
_GUESSES = _PATTERNS._replace(row="[node.probability, node.maximal]")
_CONCEPTS = Pages(
    """MATCH (:PatternGraph {key: $key})-[:HAS_CONCEPT]->(node:PatternGraph)
    WITH node.position AS position, node""",
    """[node.support, node:ValidPair,
      [(node)-[link:HAS_PATTERN]->(pattern:PatternGraph) |
        2 * pattern.position + toInteger(link.selector IS NOT NULL)],
      [(node)-[:HAS_PREDECESSOR]->(predecessor:PatternGraph) | predecessor.position]]""",
)


class _Arrays(NamedTuple):
    names: tuple[str, ...]
    steps: Ragged
    places: Array | None
    supports: Array
    lattice: Lattice


def matcher(connection: Connection, run: Row) -> tuple[Matcher, list[str]]:
    names, steps, places, _, lattice = _read(connection, run)
    ids = name_concepts(lattice.intents, hash_sequences(steps, names, places)).astype(str).tolist()
    return Matcher(names, Scanner(steps, places), lattice, run["version"]["sequences"]), ids


def lander(connection: Connection, run: Row) -> Lander | None:
    version = run["version"]
    return Lander(load_version(connection, version)) if version["has_times"] else None


def result(connection: Connection, run: Row) -> Result:
    """Extents are not stored. Partial orders are, but building them is faster than reading them."""
    database = load_version(connection, run["version"])
    job = Job.stored(run["min_support"], run["kind"], json.loads(run.get("options", "{}")))
    if job.gaps or job.with_generators:  # only the search can tell which sequences these have
        room: Row = {"max_concepts": 2**31} if job.complete else {}
        with watching(Watcher()):
            return run_job(database, replace(job, max_patterns=2**31, **room))
    _, steps, places, supports, lattice = _read(connection, run)
    if job.from_closed:
        pages = _SEQUENCES.read(connection, run["key"], lambda _: None)
        sets = Ragged.of((row for (rows,) in pages for row in rows), np.int64)
        patterns = Patterns(steps, supports, extents_of(sets), np.arange(len(database)))
    else:
        extents = Scanner(steps, places).extents(database.steps)
        patterns = Patterns(steps, supports, *extents, places)
    if job.fitting:
        pages = _GUESSES.read(connection, run["key"], lambda _: None)
        rows = [row for page in pages for row in zip(*page, strict=True)]
        guesses = np.array(rows).reshape(-1, 2)
        model = read_networks(connection, run), guesses[:, 0], guesses[:, 1] == 1
        return ModelResult(job, database, run["min_support"], patterns, *model)
    if job.kind != "orders":
        return Result(job, database, run["min_support"], patterns)
    orders = build_orders(steps, lattice.drawn(steps))
    return OrdersResult(job, database, run["min_support"], patterns, lattice, orders)


def _read(connection: Connection, run: Row) -> _Arrays:
    names = tuple(load_names(connection, run["version"]))
    code_of = {name: code for code, name in enumerate(names)}
    nothing = Ragged.of([])
    steps, intents, predecessors = [nothing], [nothing], [nothing]
    pattern_supports, places, concept_supports, valid = (list[int]() for _ in range(4))
    with stage("Loading the run", run["patterns"] + run["concepts"]) as advance:
        for supports, items, starts, theirs in _PATTERNS.read(connection, run["key"], advance):
            pattern_supports += supports
            places += theirs
            steps.append(steps_of(items, starts, code_of))
        for supports, is_valid, patterns, above in _CONCEPTS.read(connection, run["key"], advance):
            concept_supports += supports
            valid += is_valid
            intents.append(Ragged.of(patterns).sorted())
            predecessors.append(Ragged.of(above).sorted())
    if (len(pattern_supports), len(concept_supports)) != (run["patterns"], run["concepts"]):
        raise ConflictError(f"Run {run['name']!r} was changed while it was being read.")

    by_pattern, by_concept = (
        np.array(each, np.int64) for each in (pattern_supports, concept_supports)
    )
    marked, has_predicates = Ragged.stack(intents), run.get("has_predicates")
    intent = marked.holding(marked.values >> 1)
    lattice = Lattice(
        supports=by_concept,
        intents=intent,
        predecessors=Ragged.stack(predecessors),
        witnesses=witnesses_of(intent, by_concept, by_pattern),
        is_valid=np.array(valid, bool),
        selectors=marked.values % 2 == 1 if has_predicates else None,
    )
    where = np.array(places, np.int64) if has_predicates else None
    return _Arrays(names, Ragged.stack(steps), where, by_pattern, lattice)
