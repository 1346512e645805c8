"""Writing a run: its patterns, its concepts with their partial orders, and their links."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from patterngraph import __version__
from patterngraph.compiled import Array
from patterngraph.lattice.tree import spanning_tree
from patterngraph.progress import Advance, stage
from patterngraph.ragged import Ragged, spans
from patterngraph.result import OrdersResult, Result
from patterngraph.sequences.notation import write_item
from patterngraph.sequences.steps import ITEM
from patterngraph.sequences.texts import spelled, spelling, strings
from patterngraph.store.batches import BATCH, load
from patterngraph.store.catalog import retire_run
from patterngraph.store.changes import Change
from patterngraph.store.datasets import flat_lists
from patterngraph.store.renewal import renew

CAPTION = 120  # characters

_PATTERNS = """
MATCH (run:PatternGraph {key: $uid})
UNWIND $rows AS row
CREATE (run)-[:MINED]->(:PatternGraph:Pattern:ClosedSequence {
  key: $uid + row[0], id: row[0], name: row[1], support: row[2], items: row[3], starts: row[4],
  position: row[5]})
"""
_ALPHABET = """
MATCH (run:PatternGraph {key: $uid})
CREATE (run)-[:HAS_ALPHABET]->(:PatternGraph:Alphabet {
  key: $uid + 'alphabet', name: 'itemsets', items: $items, starts: $starts})
"""
_CONCEPTS = """
MATCH (run:PatternGraph {key: $uid})
MATCH (alphabet:PatternGraph {key: $uid + 'alphabet'})
WITH run, alphabet.items AS items, alphabet.starts AS starts
UNWIND $rows AS row
CREATE (run)-[:HAS_CONCEPT]->(concept:PatternGraph:Concept:ValidPair:PartialOrder {
  key: $uid + row[0], id: row[0], name: row[1], support: row[2], size: size(row[3]),
  paths: row[6], position: row[7]})
CREATE (:PatternGraph:Check {name: 'check', itemsets: row[8]})-[:ADMITS]->(concept)
WITH concept, row, items, starts
CALL (concept, row, items, starts) {
  UNWIND range(0, size(row[3]) - 1) AS position
  WITH position, items[starts[row[3][position]]..starts[row[3][position] + 1]] AS label
  CREATE (concept)-[:HAS_VERTEX]->(vertex:PatternGraph:Vertex {
    name: reduce(name = label[0], item IN label[1..] | name + ', ' + item),
    items: label, position: position})
  RETURN collect(vertex) AS vertices
}
UNWIND range(0, size(row[4]) - 1) AS edge
WITH vertices[row[4][edge]] AS earlier, vertices[row[5][edge]] AS later
CREATE (earlier)-[:PRECEDES]->(later)
"""
_LINKS = """
UNWIND $rows AS row
MATCH (concept:PatternGraph {key: $uid + row[0]})
MATCH (concept)<-[:ADMITS]-(check)
MATCH (trunk:PatternGraph {key: $uid + row[1]})
OPTIONAL MATCH (trunk)<-[:ADMITS]-(earlier)
WITH concept, row, check, coalesce(earlier, trunk) AS earlier
CREATE (earlier)-[:HAS_CHECK]->(check)
WITH concept, row
CALL (concept, row) {
  UNWIND row[2] AS id
  MATCH (predecessor:PatternGraph {key: $uid + id})
  CREATE (concept)-[:HAS_PREDECESSOR]->(predecessor)
}
CALL (concept, row) {
  UNWIND row[3] AS id
  MATCH (pattern:PatternGraph {key: $uid + id})
  CREATE (concept)-[:HAS_PATTERN]->(pattern)
}
"""
_PUBLISH = """
MATCH (run:PatternGraph {key: $uid})
MATCH (dataset:PatternGraph:Dataset)-[:HAS_VERSION]->(version:PatternGraph {key: $version})
REMOVE run:Draft
SET run:Run, run += $facts, run.key = 'run:' + $name, run.name = $name, run.created = datetime()
CREATE (dataset)-[:HAS_RUN]->(run), (run)-[:MINED_FROM]->(version)
"""


def write_run(change: Change, name: str, result: Result, version: str) -> None:
    """Store a result as the run of that name, in place of any that has it."""
    n_concepts = len(result.lattice) if isinstance(result, OrdersResult) else 0
    facts = {
        "kind": result.job.kind,
        "min_support": result.min_support,
        "support_asked": str(result.job.support or "auto"),
        "patterns": len(result.patterns),
        "concepts": n_concepts,
        "summary": result.summary_ids if isinstance(result, OrdersResult) else [],
        "release": __version__,
    }
    if renew(change, name, result, version, facts):
        return
    uid, rows = change.draft(), _Rows(result)
    with stage("Storing the run", len(result.patterns) + 2 * n_concepts) as advance:
        load(change.connection, _PATTERNS, rows.patterns(), advance, uid=uid)
        if isinstance(result, OrdersResult):
            _write_concepts(change, uid, result, rows, advance)
    retire_run(change, name)
    change.publish(_PUBLISH, uid=uid, name=name, version=version, facts=facts)


def _write_concepts(
    change: Change, uid: str, result: OrdersResult, rows: "_Rows", advance: Advance
) -> None:
    itemsets = result.orders.itemsets
    items = itemsets.holding(rows.names[itemsets.values & ITEM])
    change.connection.write(
        _ALPHABET, uid=uid, items=items.values.tolist(), starts=items.starts.tolist()
    )
    trunks, tested = spanning_tree(result.lattice, result.orders.words.sizes + 1)
    load(change.connection, _CONCEPTS, rows.concepts(result, tested), advance, uid=uid)
    load(change.connection, _LINKS, rows.links(result, trunks), advance, uid=uid)


class _Rows:
    """A result in batches of rows. Lists travel and unpack faster than maps."""

    def __init__(self, result: Result) -> None:
        self.result = result
        self.names = np.array(result.database.names, object)
        written = [write_item(name) for name in result.database.names]
        self.spelling = spelling(written, alone="{}", first="({}", inner="{}", last="{})")

    def captions(self, steps: Ragged) -> list[str]:
        whole = strings(spelled(steps, self.spelling, " "))
        return [text if len(text) <= CAPTION else text[: CAPTION - 1] + "…" for text in whole]

    def patterns(self) -> Iterator[list[Any]]:
        patterns = self.result.patterns
        for start, stop in spans(patterns.steps.sizes + 16, 4 * BATCH):
            steps = patterns.steps.span(start, stop)
            columns = (
                self.result.pattern_ids[start:stop].astype(str).tolist(),
                self.captions(steps),
                patterns.supports[start:stop].tolist(),
                *flat_lists(steps, self.names),
                range(start, stop),
            )
            yield list(zip(*columns, strict=True))

    def concepts(self, result: OrdersResult, tested: Ragged) -> Iterator[list[Any]]:
        lattice, orders = result.lattice, result.orders
        # A check lists itemsets of the alphabet by their numbers from 1, with 0 after each pattern.
        # Neo4j reads a list of small numbers ten times as fast as one with a negative number.
        checks = orders.words.holding(orders.words.values + 1).ended(0)
        for start, stop in spans(2 * orders.vertices.sizes + orders.edges.sizes + 2, BATCH):
            edges, intents = orders.edges.span(start, stop), lattice.intents.span(start, stop)
            captions = self.captions(result.patterns.steps.take(lattice.witnesses[start:stop]))
            others = [f" +{size - 1}" if size > 1 else "" for size in intents.sizes.tolist()]
            supports = lattice.supports[start:stop].tolist()
            columns = (
                result.concept_ids[start:stop].astype(str).tolist(),
                map("{}: {}{}".format, supports, captions, others),
                supports,
                orders.vertices.span(start, stop).lists(),
                edges.holding(edges.values >> 32).lists(),
                edges.holding(edges.values & 0xFFFFFFFF).lists(),
                orders.paths[start:stop].tolist(),
                range(start, stop),
                checks.regroup(tested.span(start, stop)).lists(),
            )
            yield list(zip(*columns, strict=True))

    def links(self, result: OrdersResult, trunks: Array) -> Iterator[list[Any]]:
        lattice = result.lattice
        ids = result.concept_ids.astype(str).astype(object)
        pattern_ids = result.pattern_ids.astype(str).astype(object)
        for start, stop in spans(lattice.predecessors.sizes + lattice.intents.sizes + 1, BATCH):
            predecessors = lattice.predecessors.span(start, stop)
            intents = lattice.intents.span(start, stop)
            columns = (
                ids[start:stop],
                np.where(trunks[start:stop] < 0, "", ids[trunks[start:stop]]),
                predecessors.holding(ids[predecessors.values]).lists(),
                intents.holding(pattern_ids[intents.values]).lists(),
            )
            yield list(zip(*columns, strict=True))
