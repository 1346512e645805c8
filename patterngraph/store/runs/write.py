"""Writing a run: its patterns, its concepts with their partial orders, and their links."""

import json

import numpy as np

from patterngraph.lattice.tree import spanning_tree
from patterngraph.pipeline.result import ModelResult, OrdersResult, Result
from patterngraph.progress import Advance, stage
from patterngraph.resources.release import __version__
from patterngraph.sequences.steps import ITEM
from patterngraph.store.catalog import publish_run
from patterngraph.store.runs.rows import Rows
from patterngraph.store.runs.unchanged import renew
from patterngraph.store.transactions.batches import load
from patterngraph.store.transactions.drafts import Change

_LABELS = {
    "orders": ":ClosedSequence",
    "closed": ":ClosedSequence",
    "frequent": "",
    "maximal": ":ClosedSequence:Maximal",
    "generators": ":Generator",
    "hmm": "",
}
_PATTERNS = """
MATCH (run:PatternGraph {key: $uid})
UNWIND $rows AS row
CREATE (run)-[:MINED]->(:PatternGraph:Pattern<labels> {
  key: $uid + row[0], id: row[0], name: row[1], support: row[2], items: row[3], starts: row[4],
  class_supports: row[5][0], class: row[5][1], contrast: row[5][2], p_value: row[5][3],
  position: row[6], sequences: row[7], window: row[8], at_start: row[9],
  probability: row[10][0], maximal: row[10][1]})
"""
# A generator may be one of the closed sequences. Any other has the figures of its concept.
_GENERATORS = """
MATCH (run:PatternGraph {key: $uid})
UNWIND $rows AS row
MATCH (concept:PatternGraph {key: $uid + row[6]})
MERGE (node:PatternGraph {key: $uid + row[0]})
ON CREATE SET node:Pattern, node.id = row[0], node.name = row[1], node.support = row[2],
  node.items = row[3], node.starts = row[4], node.class_supports = concept.class_supports
SET node:Generator
CREATE (run)-[:HAS_GENERATOR]->(node)-[:GENERATES {position: row[5]}]->(concept)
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
CREATE (run)-[:HAS_CONCEPT]->(concept:PatternGraph:Concept:PartialOrder<labels> {
  key: $uid + row[0], id: row[0], name: row[1], support: row[2], size: size(row[3]),
  paths: row[6], position: row[7],
  class_supports: row[9][0], class: row[9][1], contrast: row[9][2], p_value: row[9][3]})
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
_SELECTORS = """
UNWIND $rows AS row
MATCH (:PatternGraph {key: $uid + row[0]})-[link:HAS_PATTERN]->(pattern:PatternGraph)
WHERE pattern.id IN row[1]
SET link.selector = true
"""


def write_run(change: Change, name: str, result: Result, version: str) -> None:
    """Store a result as the run of that name, in place of any that has it."""
    n_concepts = len(result.lattice) if isinstance(result, OrdersResult) else 0
    has_predicates = result.patterns.placements is not None
    facts = {
        "kind": result.job.kind,
        "min_support": result.min_support,
        "support_asked": str(result.job.support or "auto"),
        "patterns": len(result.patterns),
        "concepts": n_concepts,
        "summary": result.summary_ids if isinstance(result, OrdersResult) else [],
        "release": __version__,
        "options": json.dumps(result.job.shaping()),
        "classes": [*result.database.classes],
        "class_sizes": [*result.database.classes.values()],
    }
    facts |= {"has_predicates": True} if has_predicates else {}
    facts |= {"rounds": len(result.networks)} if isinstance(result, ModelResult) else {}
    if renew(change, name, result, version, facts):
        return
    uid, rows = change.draft(), Rows(result)
    with stage("Storing the run", len(result.patterns) + 2 * n_concepts) as advance:
        statement = _PATTERNS.replace(
            "<labels>", "" if has_predicates else _LABELS[result.job.kind]
        )
        load(change.writer, statement, rows.patterns(), advance, uid=uid)
        if isinstance(result, OrdersResult):
            _write_concepts(change, uid, result, rows, advance)
    if isinstance(result, ModelResult):
        from patterngraph.store.runs.models import write_model

        write_model(change.writer, uid, result.database.names, result.networks)
    publish_run(change, uid, name, version, facts)


def _write_concepts(
    change: Change, uid: str, result: OrdersResult, rows: Rows, advance: Advance
) -> None:
    itemsets = result.orders.itemsets
    items = itemsets.holding(rows.names[itemsets.values & ITEM])
    change.writer.write(
        _ALPHABET, uid=uid, items=items.values.tolist(), starts=items.starts.tolist()
    )
    trunks, tested = spanning_tree(result.lattice, result.orders.words.sizes + 1)
    for labels, wanted in ((":ValidPair", result.lattice.is_valid), ("", ~result.lattice.is_valid)):
        batches = rows.concepts(result, tested, np.flatnonzero(wanted))
        load(change.writer, _CONCEPTS.replace("<labels>", labels), batches, advance, uid=uid)
    load(change.writer, _LINKS, rows.links(result, trunks), advance, uid=uid)
    load(change.writer, _SELECTORS, rows.selectors(result), lambda _: None, uid=uid)
    if result.generators:
        load(change.writer, _GENERATORS, rows.generators(result), lambda _: None, 1, uid=uid)
