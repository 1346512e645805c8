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
from patterngraph.lattice.pairs import Lattice
from patterngraph.orders.build import build_orders
from patterngraph.orders.landing import Lander
from patterngraph.orders.matching import Matcher
from patterngraph.pipeline import run_job
from patterngraph.progress import Watcher, stage, watching
from patterngraph.ragged import Ragged
from patterngraph.result import OrdersResult, Result
from patterngraph.sequences.containment import Scanner
from patterngraph.sequences.extents import extents_of
from patterngraph.sequences.ids import hash_sequences, name_concepts
from patterngraph.sequences.patterns import Patterns
from patterngraph.store.batches import Pages
from patterngraph.store.connection import Connection
from patterngraph.store.datasets import load_names, load_version, steps_of
from patterngraph.tables import Row

_PATTERNS = Pages(
    """MATCH (:PatternGraph {key: $key})-[:MINED]->(node:PatternGraph)
    WITH node.position AS position, node""",
    "[node.support, node.items, node.starts]",
)
_SEQUENCES = _PATTERNS._replace(row="[node.sequences]")
_CONCEPTS = Pages(
    """MATCH (:PatternGraph {key: $key})-[:HAS_CONCEPT]->(node:PatternGraph)
    WITH node.position AS position, node""",
    """[node.support,
      [(node)-[:HAS_PATTERN]->(pattern:PatternGraph) | pattern.position],
      [(node)-[:HAS_PREDECESSOR]->(predecessor:PatternGraph) | predecessor.position]]""",
)


class _Arrays(NamedTuple):
    names: tuple[str, ...]
    steps: Ragged
    supports: Array
    lattice: Lattice


def matcher(connection: Connection, run: Row) -> tuple[Matcher, list[str]]:
    names, steps, _, lattice = _read(connection, run)
    ids = name_concepts(lattice.intents, hash_sequences(steps, names))
    return Matcher(names, steps, lattice, run["version"]["sequences"]), ids.astype(str).tolist()


def lander(connection: Connection, run: Row) -> Lander | None:
    version = run["version"]
    return Lander(load_version(connection, version)) if version["has_times"] else None


def result(connection: Connection, run: Row) -> Result:
    """Extents are not stored. Partial orders are, but building them is faster than reading them."""
    database, options = (
        load_version(connection, run["version"]),
        json.loads(run.get("options", "{}")),
    )
    job = Job.of(run["min_support"], options | {"kind": run["kind"]})[0]
    if job.gaps or job.with_generators:  # only the search can tell which sequences these have
        with watching(Watcher()):
            return run_job(database, replace(job, max_patterns=2**31))
    _, steps, supports, lattice = _read(connection, run)
    if job.from_closed:
        pages = _SEQUENCES.read(connection, run["key"], lambda _: None)
        sets = Ragged.of((row for (rows,) in pages for row in rows), np.int64)
        patterns = Patterns(steps, supports, extents_of(sets), np.arange(len(database)))
    else:
        patterns = Patterns(steps, supports, *Scanner(steps).extents(database.steps))
    if job.kind != "orders":
        return Result(job, database, run["min_support"], patterns)
    orders = build_orders(steps, lattice.intents)
    return OrdersResult(job, database, run["min_support"], patterns, lattice, orders)


def _read(connection: Connection, run: Row) -> _Arrays:
    names = tuple(load_names(connection, run["version"]))
    code_of = {name: code for code, name in enumerate(names)}
    nothing = Ragged.of([])
    steps, intents, predecessors = [nothing], [nothing], [nothing]
    pattern_supports, concept_supports = list[int](), list[int]()
    with stage("Loading the run", run["patterns"] + run["concepts"]) as advance:
        for supports, items, starts in _PATTERNS.read(connection, run["key"], advance):
            pattern_supports += supports
            steps.append(steps_of(items, starts, code_of))
        for supports, patterns, above in _CONCEPTS.read(connection, run["key"], advance):
            concept_supports += supports
            intents.append(Ragged.of(patterns).sorted())
            predecessors.append(Ragged.of(above).sorted())
    if (len(pattern_supports), len(concept_supports)) != (run["patterns"], run["concepts"]):
        raise ConflictError(f"Run {run['name']!r} was changed while it was being read.")

    by_pattern, by_concept = (
        np.array(pattern_supports, np.int64),
        np.array(concept_supports, np.int64),
    )
    intent = Ragged.stack(intents)
    own = intent.keep(by_pattern[intent.values] == by_concept[intent.owners])
    witnesses = own.values[own.starts[:-1]].astype(np.int64)
    lattice = Lattice(by_concept, intent, Ragged.stack(predecessors), witnesses)
    return _Arrays(names, Ragged.stack(steps), by_pattern, lattice)
