"""Reading a stored run back into arrays, for work that is done in compiled code.

All that the graph has is read, and nothing is mined or built again. It lacks only the extents,
which are found by matching the stored patterns with the stored sequences.

A function that takes a connection takes the run as the catalogue found it. The caller checks that
it is still there.
"""

import json
from collections import defaultdict
from dataclasses import replace
from itertools import count

import numpy as np

from patterngraph.compiled import Array, pack
from patterngraph.lattice.concepts import Lattice, witnesses_of
from patterngraph.mining.gaps import spaced
from patterngraph.mining.occurrences import extents_under_gaps
from patterngraph.options.job import Job
from patterngraph.orders.build import Orders
from patterngraph.orders.embedding import Embedder
from patterngraph.orders.matching import Matcher
from patterngraph.pipeline.result import (
    Generators,
    ModelResult,
    OrdersResult,
    Recorded,
    Result,
    WithLattice,
)
from patterngraph.ragged import Ragged
from patterngraph.sequences.containment import Scanner
from patterngraph.sequences.contrast import Contrast
from patterngraph.sequences.database import Database
from patterngraph.sequences.extents import extents_of
from patterngraph.sequences.patterns import Patterns
from patterngraph.sequences.steps import decode, encode, split_itemsets
from patterngraph.store.connection import Connection
from patterngraph.store.datasets.versions import load_names, load_version, steps_of
from patterngraph.store.runs.models import networks_of
from patterngraph.store.runs.pathways import division_of
from patterngraph.store.shapes.run import run_tables
from patterngraph.store.transactions.tables import Columns, Tables
from patterngraph.tables import Row


def matcher(connection: Connection, run: Row) -> tuple[Matcher, list[str]]:
    names = tuple(load_names(connection, run["version"]))
    tables = run_tables(connection, run, for_matching=True)
    patterns, concepts = tables.whole("patterns"), tables.whole("concepts")
    steps = steps_of(patterns, {name: code for code, name in enumerate(names)})
    scanner, lattice = Scanner(steps, _placements(patterns, run)), _lattice(concepts, patterns)
    return Matcher(names, scanner, lattice, run["version"]["total_weight"]), concepts["id"]


def database(connection: Connection, run: Row) -> Database:
    return load_version(connection, run["version"])


def embedder(connection: Connection, run: Row) -> Embedder | None:
    version = run["version"]
    return Embedder(load_version(connection, version)) if version["has_times"] else None


def result(connection: Connection, run: Row) -> Result:
    database = load_version(connection, run["version"])
    stored = result_of(run, run_tables(connection, run), database)
    job, patterns = stored.job, stored.patterns
    if job.gaps:
        extents = extents_under_gaps(patterns.steps, spaced(database, job.gaps))
        patterns = replace(patterns, extents=extents)
    elif not job.from_closed:
        extents, merged_into = Scanner(patterns.steps, patterns.placements).extents(
            database.sequences
        )
        patterns = replace(patterns, extents=extents, merged_into=merged_into)
    return replace(stored, patterns=patterns)


def lattice(connection: Connection, run: Row) -> WithLattice:
    """Its patterns have no extents but those that --from-closed gave."""
    database, tables = load_version(connection, run["version"]), run_tables(connection, run)
    columns, concepts = tables.whole("patterns"), tables.whole("concepts")
    patterns = _patterns(columns, database, _placements(columns, run))
    result = Result(_job(run), database, run["min_support"], patterns)
    return WithLattice(result, _lattice(concepts, columns), np.array(concepts["id"], "S17"))


def result_of(run: Row, tables: Tables, database: Database) -> Result:
    """It has no extents but those that --from-closed gave."""
    job, columns = _job(run), tables.whole("patterns")
    patterns = _patterns(columns, database, _placements(columns, run))
    recorded = Recorded(np.array(columns["id"], "S17"), _contrast(columns, run))
    common = job, database, run["min_support"], patterns
    if job.fitting:
        guesses = np.array(columns["probability"], float), np.array(columns["maximal"], bool)
        return ModelResult(*common, networks_of(tables), *guesses, recorded=recorded)
    if job.kind != "orders":
        return Result(*common, recorded=recorded)

    concepts = tables.whole("concepts")
    position_of = {id: position for position, id in enumerate(concepts["id"])}
    return OrdersResult(
        *common,
        _lattice(concepts, columns),
        _orders(tables, patterns.steps, database),
        _generators(tables.whole("generators"), database) if job.with_generators else None,
        pathways=division_of(tables, bool(database.time_unit)) if run.get("pathways") else None,
        recorded=recorded._replace(
            concept_ids=np.array(concepts["id"], "S17"),
            concept_contrast=_contrast(concepts, run),
            summary=[position_of[id] for id in run["summary"]],
        ),
    )


def _job(run: Row) -> Job:
    return Job.stored(run["min_support"], run["kind"], json.loads(run["options"]))


def _placements(patterns: Columns, run: Row) -> Array | None:
    return np.array(patterns["placement"], np.int64) if run["has_predicates"] else None


def _patterns(columns: Columns, database: Database, placements: Array | None = None) -> Patterns:
    steps, supports = steps_of(columns, database.code_of), np.array(columns["support"], np.int64)
    extents = Ragged.sized(np.empty(0, np.uint64), np.zeros(steps.n_rows, np.int64))
    if "sequences" in columns:
        extents = extents_of(Ragged.of(columns["sequences"], np.int64))
    return Patterns(steps, supports, extents, np.arange(len(database)), placements)


def _contrast(columns: Columns, run: Row) -> Contrast | None:
    if not (classes := run["classes"]):
        return None
    code_of = {label: code for code, label in enumerate(classes)}
    return Contrast(
        classes=classes,
        supports=np.array(columns["class_supports"], np.int32).reshape(-1, len(classes)),
        favoured=np.array([code_of[label] for label in columns["class"]], np.int64),
        scores=np.array(columns["contrast"], float),
        p_values=np.array(columns["p_value"], float),
    )


def _lattice(concepts: Columns, patterns: Columns) -> Lattice:
    supports = np.array(concepts["support"], np.int64)
    intents, selectors = Ragged.of(concepts["intent"]).sorted(), None
    if "selectors" in concepts:
        own = Ragged.of(concepts["selectors"])
        selectors = np.isin(pack(intents.owners, intents.values), pack(own.owners, own.values))
    return Lattice(
        supports=supports,
        intents=intents,
        predecessors=Ragged.of(concepts["predecessors"]).sorted(),
        witnesses=witnesses_of(intents, supports, np.array(patterns["support"], np.int64)),
        is_valid=np.array(concepts["is_valid"], bool),
        selectors=selectors,
    )


def _orders(tables: Tables, patterns: Ragged, database: Database) -> Orders:
    itemsets, words = split_itemsets(patterns)
    known = (decode(itemsets.row(row), database.names)[0] for row in range(itemsets.n_rows))
    label_of = defaultdict(count(itemsets.n_rows).__next__, zip(known, count()))
    vertices, edges = [Ragged.of([])], [Ragged.of([], np.int64)]
    for page in tables.pages("orders"):
        orders = [sorted(order) for order in page["vertices"]]
        labels = Ragged.of([label_of[tuple(items)] for _, items, _ in order] for order in orders)
        sources = np.array([position for order in orders for position, _, _ in order], np.int64)
        targets = Ragged.of(later for order in orders for _, _, later in order).sorted()
        pairs = pack(sources[targets.owners], targets.values)
        vertices.append(labels)
        edges.append(Ragged(pairs, targets.starts[labels.starts]))
    itemsets = encode(([itemset] for itemset in label_of), database.code_of)
    return Orders(itemsets, words, Ragged.stack(vertices), Ragged.stack(edges))


def _generators(columns: Columns, database: Database) -> Generators:
    return Generators(_patterns(columns, database), np.array(columns["generated"], np.int64))
