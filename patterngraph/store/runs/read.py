"""Reading a stored run back into arrays, for work that is done in compiled code.

All that the graph has is read, and nothing is mined or built again. It lacks only the extents,
which are found by matching the stored patterns with the stored sequences.

Each function takes the run as the catalogue found it. The caller checks that it is still there.
"""

import json
from collections import defaultdict
from collections.abc import Iterator
from itertools import count
from typing import Any

import numpy as np

from patterngraph.compiled import Array
from patterngraph.errors import ConflictError
from patterngraph.lattice.concepts import Lattice, witnesses_of
from patterngraph.mining.gaps import spaced
from patterngraph.mining.occurrences import extents_under_gaps
from patterngraph.options.job import Job
from patterngraph.orders.build import Orders
from patterngraph.orders.embedding import Embedder
from patterngraph.orders.matching import Matcher
from patterngraph.pipeline.result import Generators, ModelResult, OrdersResult, Recorded, Result
from patterngraph.progress import stage
from patterngraph.ragged import Ragged
from patterngraph.sequences.containment import Scanner
from patterngraph.sequences.contrast import Contrast
from patterngraph.sequences.database import Database
from patterngraph.sequences.extents import extents_of
from patterngraph.sequences.patterns import Patterns
from patterngraph.sequences.steps import decode, encode, split_itemsets
from patterngraph.store.connection import Connection
from patterngraph.store.datasets.versions import load_names, load_version, steps_of
from patterngraph.store.runs.models import read_networks
from patterngraph.store.transactions.batches import Pages
from patterngraph.tables import Row

_PATTERNS = """MATCH (:PatternGraph {key: $key})-[:MINED]->(node:PatternGraph)
WITH node.position AS position, node"""
_CONCEPTS = """MATCH (:PatternGraph {key: $key})-[:HAS_CONCEPT]->(node:PatternGraph)
WITH node.position AS position, node"""
_GENERATORS = """MATCH (:PatternGraph {key: $key})-[:HAS_GENERATOR]->(node:PatternGraph)
MATCH (node)-[link:GENERATES]->(:PatternGraph)
WITH link.position AS position, node"""

# Columns that are not plain properties.
_EXPRESSIONS = {
    "place": "CASE WHEN node.at_start THEN -1 ELSE coalesce(node.window, 0) END",
    "is_valid": "node:ValidPair",
    "intent": """[(node)-[link:HAS_PATTERN]->(pattern:PatternGraph) |
      2 * pattern.position + toInteger(link.selector IS NOT NULL)]""",
    "predecessors": "[(node)-[:HAS_PREDECESSOR]->(above:PatternGraph) | above.position]",
    "generated": "head([(node)-[:GENERATES]->(concept:PatternGraph) | concept.position])",
    "vertices": """[(node)-[:HAS_VERTEX]->(vertex:PatternGraph) | [vertex.position, vertex.items,
      [(vertex)-[:PRECEDES]->(later:PatternGraph) | later.position]]]""",
}
_OF_PATTERNS = ("id", "support", "items", "starts", "place")
_OF_CONCEPTS = ("id", "support", "is_valid", "intent", "predecessors")
_OF_CONTRAST = ("class_supports", "class", "contrast", "p_value")

Columns = dict[str, list[Any]]


def matcher(connection: Connection, run: Row) -> tuple[Matcher, list[str]]:
    names = tuple(load_names(connection, run["version"]))
    patterns = _read(connection, run, _PATTERNS, _OF_PATTERNS, run["patterns"])
    concepts = _read(connection, run, _CONCEPTS, _OF_CONCEPTS, run["concepts"])
    steps = _steps(patterns, {name: code for code, name in enumerate(names)})
    scanner, lattice = Scanner(steps, _places(patterns, run)), _lattice(concepts, patterns, run)
    return Matcher(names, scanner, lattice, run["version"]["sequences"]), concepts["id"]


def embedder(connection: Connection, run: Row) -> Embedder | None:
    version = run["version"]
    return Embedder(load_version(connection, version)) if version["has_times"] else None


def result(connection: Connection, run: Row) -> Result:
    database = load_version(connection, run["version"])
    job = Job.stored(run["min_support"], run["kind"], json.loads(run.get("options", "{}")))
    contrast = _OF_CONTRAST if run.get("classes") else ()
    extras = (
        ("sequences",) if job.from_closed else ("probability", "maximal") if job.fitting else ()
    )
    columns = _read(connection, run, _PATTERNS, _OF_PATTERNS + contrast + extras, run["patterns"])
    patterns = _patterns(columns, database, job, run)
    recorded = Recorded(np.array(columns["id"], "S17"), _contrast(columns, run))
    common = job, database, run["min_support"], patterns
    if job.fitting:
        guesses = np.array(columns["probability"], float), np.array(columns["maximal"], bool)
        return ModelResult(*common, read_networks(connection, run), *guesses, recorded=recorded)
    if job.kind != "orders":
        return Result(*common, recorded=recorded)

    concepts = _read(connection, run, _CONCEPTS, _OF_CONCEPTS + contrast, run["concepts"])
    position_of = {id: position for position, id in enumerate(concepts["id"])}
    return OrdersResult(
        *common,
        _lattice(concepts, columns, run),
        _orders(connection, run, patterns.steps, database),
        _generators(connection, run, database) if job.with_generators else None,
        recorded=recorded._replace(
            concept_ids=np.array(concepts["id"], "S17"),
            concept_contrast=_contrast(concepts, run),
            summary=[position_of[id] for id in run["summary"]],
        ),
    )


def _pages(
    connection: Connection, run: Row, nodes: str, names: tuple[str, ...], total: int | None
) -> Iterator[dict[str, tuple[Any, ...]]]:
    row = ", ".join(_EXPRESSIONS.get(name, f"node.{name}") for name in names)
    n_read = 0
    with stage("Loading the run", total) as advance:
        for page in Pages(nodes, f"[{row}]").read(connection, run["key"], advance):
            yield (columns := dict(zip(names, page, strict=True)))
            n_read += len(columns[names[0]])
    if total not in (None, n_read):
        raise ConflictError(f"Run {run['name']!r} was changed while it was being read.")


def _read(
    connection: Connection, run: Row, nodes: str, names: tuple[str, ...], total: int | None
) -> Columns:
    columns: Columns = {name: [] for name in names}
    for page in _pages(connection, run, nodes, names, total):
        for name in names:
            columns[name] += page[name]
    return columns


def _steps(patterns: Columns, code_of: dict[str, int]) -> Ragged:
    return steps_of(patterns["items"], patterns["starts"], code_of)


def _places(patterns: Columns, run: Row) -> Array | None:
    return np.array(patterns["place"], np.int64) if run.get("has_predicates") else None


def _patterns(columns: Columns, database: Database, job: Job, run: Row) -> Patterns:
    steps, places = _steps(columns, database.code_of), _places(columns, run)
    merged_into = np.arange(len(database))
    if job.from_closed:
        extents = extents_of(Ragged.of(columns["sequences"], np.int64))
    elif job.gaps:
        extents = extents_under_gaps(steps, spaced(database, job.gaps))
    else:
        extents, merged_into = Scanner(steps, places).extents(database.steps)
    return Patterns(steps, np.array(columns["support"], np.int64), extents, merged_into, places)


def _contrast(columns: Columns, run: Row) -> Contrast | None:
    if not (classes := run.get("classes")):
        return None
    code_of = {label: code for code, label in enumerate(classes)}
    return Contrast(
        classes=classes,
        supports=np.array(columns["class_supports"], np.int32).reshape(-1, len(classes)),
        favoured=np.array([code_of[label] for label in columns["class"]], np.int64),
        scores=np.array(columns["contrast"], float),
        p_values=np.array(columns["p_value"], float),
    )


def _lattice(concepts: Columns, patterns: Columns, run: Row) -> Lattice:
    supports, marked = (
        np.array(concepts["support"], np.int64),
        Ragged.of(concepts["intent"]).sorted(),
    )
    intents = marked.holding(marked.values >> 1)
    return Lattice(
        supports=supports,
        intents=intents,
        predecessors=Ragged.of(concepts["predecessors"]).sorted(),
        witnesses=witnesses_of(intents, supports, np.array(patterns["support"], np.int64)),
        is_valid=np.array(concepts["is_valid"], bool),
        selectors=marked.values % 2 == 1 if run.get("has_predicates") else None,
    )


def _orders(connection: Connection, run: Row, patterns: Ragged, database: Database) -> Orders:
    itemsets, words = split_itemsets(patterns)
    known = (decode(itemsets.row(row), database.names)[0] for row in range(itemsets.n_rows))
    label_of = defaultdict(count(itemsets.n_rows).__next__, zip(known, count()))
    vertices, edges = [Ragged.of([])], [Ragged.of([], np.int64)]
    for page in _pages(connection, run, _CONCEPTS, ("vertices",), run["concepts"]):
        orders = [sorted(order) for order in page["vertices"]]
        labels = ([label_of[tuple(items)] for _, items, _ in order] for order in orders)
        pairs = (
            sorted(source << 32 | target for source, _, targets in order for target in targets)
            for order in orders
        )
        vertices.append(Ragged.of(labels))
        edges.append(Ragged.of(pairs, np.int64))
    itemsets = encode(([itemset] for itemset in label_of), database.code_of)
    return Orders(itemsets, words, Ragged.stack(vertices), Ragged.stack(edges))


def _generators(connection: Connection, run: Row, database: Database) -> Generators:
    columns = _read(connection, run, _GENERATORS, ("support", "items", "starts", "generated"), None)
    steps, supports = _steps(columns, database.code_of), np.array(columns["support"], np.int64)
    no_extents = Ragged.of([[]] * steps.n_rows, np.uint64)
    patterns = Patterns(steps, supports, no_extents, np.arange(len(database)))
    return Generators(patterns, np.array(columns["generated"], np.int64))
