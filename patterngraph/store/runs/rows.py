"""Writing patterns, and concepts with their orders. Each statement stands beside its columns."""

from collections.abc import Iterator

import numpy as np

from patterngraph.compiled import Array, unpack
from patterngraph.lattice.spanning_tree import spanning_tree
from patterngraph.pipeline.result import Generators, ModelResult, OrdersResult, Result
from patterngraph.progress import Advance
from patterngraph.ragged import Ragged, spans
from patterngraph.sequences.contrast import Contrast
from patterngraph.sequences.ids import format_ids, hash_sequences
from patterngraph.sequences.notation import write_item
from patterngraph.sequences.patterns import Patterns
from patterngraph.sequences.predicates import AT_START, mark
from patterngraph.sequences.steps import ITEM
from patterngraph.sequences.texts import item_forms, pattern_texts, strings
from patterngraph.store.datasets.versions import flat_columns
from patterngraph.store.transactions.batches import BATCH, load
from patterngraph.store.transactions.tables import Columns
from patterngraph.store.transactions.writer import Writer

CAPTION = 120  # characters
_LABELS = {
    "orders": ":ClosedSequence",
    "closed": ":ClosedSequence",
    "maximal": ":ClosedSequence:Maximal",
    "generators": ":Generator",
}


def write_patterns(writer: Writer, uid: str, result: Result, advance: Advance) -> None:
    labels = _LABELS.get(result.job.kind, "") if result.patterns.placements is None else ""
    load(writer, _PATTERNS.replace("<labels>", labels), _patterns(result), advance, uid=uid)


def write_concepts(writer: Writer, uid: str, result: OrdersResult, advance: Advance) -> None:
    lattice, itemsets = result.lattice, result.orders.itemsets
    items = [result.database.names[code] for code in (itemsets.values & ITEM).tolist()]
    writer.write(_ALPHABET, uid=uid, items=items, starts=itemsets.starts.tolist())
    trunks, tested = spanning_tree(lattice, result.orders.words.sizes + 1)
    for labels, wanted in ((":ValidPair", lattice.is_valid), ("", ~lattice.is_valid)):
        batches = _concepts(result, tested, np.flatnonzero(wanted))
        load(writer, _CONCEPTS.replace("<labels>", labels), batches, advance, uid=uid)
    load(writer, _LINKS, _links(result, trunks), advance, uid=uid)
    if lattice.selectors is not None:
        load(writer, _SELECTORS, _selectors(result, lattice.selectors), uid=uid)
    if result.generators:
        load(writer, _GENERATORS, _generators(result, result.generators), writers=1, uid=uid)


_PATTERNS = """
MATCH (run:PatternGraph {key: $uid})
<rows>
CREATE (run)-[:MINED]->(:PatternGraph:Pattern<labels> {
  key: $uid + id, id: id, name: name, support: support, items: items, starts: starts,
  class_supports: class_supports, class: class, contrast: contrast, p_value: p_value,
  position: position, sequences: sequences, window: window, at_start: at_start,
  probability: probability, maximal: maximal})
"""


def _patterns(result: Result) -> Iterator[Columns]:
    patterns, describe = result.patterns, _Describer(result)
    weights = patterns.steps.sizes + 16 + len(result.database.classes)
    if result.job.from_closed:
        weights += patterns.supports
    for start, stop in spans(weights, 4 * BATCH):
        rows = np.arange(start, stop)
        columns = dict.fromkeys(("sequences", "window", "at_start", "probability", "maximal"))
        if result.job.from_closed:
            columns["sequences"] = patterns.sequences(patterns.extents.span(start, stop)).lists()
        if patterns.placements is not None:
            placements = patterns.placements[rows].tolist()
            columns["window"] = [each if each > 0 else None for each in placements]
            columns["at_start"] = [True if each == AT_START else None for each in placements]
        if isinstance(result, ModelResult):
            columns["probability"] = result.probabilities[rows].tolist()
            columns["maximal"] = result.is_maximal[rows].tolist()
        columns |= _contrasts(result.pattern_contrast, rows)
        yield columns | describe.columns(patterns, result.pattern_ids, rows)


# A generator may be one of the closed sequences. Any other has the figures of its concept.
_GENERATORS = """
MATCH (run:PatternGraph {key: $uid})
<rows>
MATCH (concept:PatternGraph {key: $uid + generated})
MERGE (node:PatternGraph {key: $uid + id})
ON CREATE SET node:Pattern, node.id = id, node.name = name, node.support = support,
  node.items = items, node.starts = starts, node.class_supports = concept.class_supports
SET node:Generator
CREATE (run)-[:HAS_GENERATOR]->(node)-[:GENERATES {position: position}]->(concept)
"""


def _generators(result: OrdersResult, generators: Generators) -> Iterator[Columns]:
    (patterns, concepts), describe = generators, _Describer(result)
    ids = format_ids("p", hash_sequences(patterns.steps, result.database.names))
    for start, stop in spans(patterns.steps.sizes + 32, 4 * BATCH):
        generated = result.concept_ids[concepts[start:stop]].astype(str).tolist()
        yield describe.columns(patterns, ids, np.arange(start, stop)) | {"generated": generated}


_ALPHABET = """
MATCH (run:PatternGraph {key: $uid})
CREATE (run)-[:HAS_ALPHABET]->(:PatternGraph:Alphabet {
  key: $uid + 'alphabet', name: 'itemsets', items: $items, starts: $starts})
"""
_CONCEPTS = """
MATCH (run:PatternGraph {key: $uid})
MATCH (alphabet:PatternGraph {key: $uid + 'alphabet'})
WITH run, alphabet.items AS items, alphabet.starts AS starts
<rows>
CREATE (run)-[:HAS_CONCEPT]->(concept:PatternGraph:Concept:PartialOrder<labels> {
  key: $uid + id, id: id, name: name, support: support, size: size(itemsets), paths: paths,
  position: position, class_supports: class_supports, class: class, contrast: contrast,
  p_value: p_value})
CREATE (:PatternGraph:Check {name: 'check', itemsets: check})-[:ADMITS]->(concept)
WITH concept, itemsets, sources, targets, items, starts
CALL (concept, itemsets, items, starts) {
  UNWIND range(0, size(itemsets) - 1) AS position
  WITH position, items[starts[itemsets[position]]..starts[itemsets[position] + 1]] AS label
  CREATE (concept)-[:HAS_VERTEX]->(vertex:PatternGraph:Vertex {
    name: reduce(name = label[0], item IN label[1..] | name + ', ' + item),
    items: label, position: position})
  RETURN collect(vertex) AS vertices
}
UNWIND range(0, size(sources) - 1) AS edge
WITH vertices[sources[edge]] AS earlier, vertices[targets[edge]] AS later
CREATE (earlier)-[:PRECEDES]->(later)
"""


def _concepts(result: OrdersResult, tested: Ragged, chosen: Array) -> Iterator[Columns]:
    lattice, orders, describe = result.lattice, result.orders, _Describer(result)
    # A check lists itemsets of the alphabet by their numbers from 1, with 0 after each pattern.
    # Neo4j reads a list of small numbers ten times as fast as one with a negative number.
    checks = orders.words.holding(orders.words.values + 1).ended(0)
    leading = lattice.definitions.values[lattice.definitions.starts[:-1]]
    weights = 2 * orders.vertices.sizes + orders.edges.sizes + 2
    for start, stop in spans(weights[chosen], BATCH):
        rows = chosen[start:stop]
        edges, sizes = orders.edges.take(rows), lattice.intents.take(rows).sizes
        sources, targets = unpack(edges.values)
        others = [f" +{size - 1}" if size > 1 else "" for size in sizes.tolist()]
        supports = lattice.supports[rows].tolist()
        captions = describe.captions(result.patterns, leading[rows])
        yield _contrasts(result.contrast, rows) | {
            "id": result.concept_ids[rows].astype(str).tolist(),
            "name": [*map("{}: {}{}".format, supports, captions, others, strict=True)],
            "support": supports,
            "itemsets": orders.vertices.take(rows).lists(),
            "sources": edges.holding(sources).lists(),
            "targets": edges.holding(targets).lists(),
            "paths": orders.paths[rows].tolist(),
            "position": rows.tolist(),
            "check": checks.regroup(tested.take(rows)).lists(),
        }


_LINKS = """
<rows>
MATCH (concept:PatternGraph {key: $uid + id})
MATCH (concept)<-[:ADMITS]-(check)
MATCH (above:PatternGraph {key: $uid + trunk})
OPTIONAL MATCH (above)<-[:ADMITS]-(earlier)
WITH concept, predecessors, intent, check, coalesce(earlier, above) AS earlier
CREATE (earlier)-[:HAS_CHECK]->(check)
WITH concept, predecessors, intent
CALL (concept, predecessors) {
  UNWIND predecessors AS id
  MATCH (predecessor:PatternGraph {key: $uid + id})
  CREATE (concept)-[:HAS_PREDECESSOR]->(predecessor)
}
CALL (concept, intent) {
  UNWIND intent AS id
  MATCH (pattern:PatternGraph {key: $uid + id})
  CREATE (concept)-[:HAS_PATTERN]->(pattern)
}
"""


def _links(result: OrdersResult, trunks: Array) -> Iterator[Columns]:
    lattice = result.lattice
    ids = result.concept_ids.astype(str).astype(object)
    pattern_ids = result.pattern_ids.astype(str).astype(object)
    for start, stop in spans(lattice.predecessors.sizes + lattice.intents.sizes + 1, BATCH):
        above, intents = lattice.predecessors.span(start, stop), lattice.intents.span(start, stop)
        yield {
            "id": ids[start:stop],
            "trunk": np.where(trunks[start:stop] < 0, "", ids[trunks[start:stop]]),  # or the run
            "predecessors": above.holding(ids[above.values]).lists(),
            "intent": intents.holding(pattern_ids[intents.values]).lists(),
        }


_SELECTORS = """
<rows>
MATCH (:PatternGraph {key: $uid + id})-[link:HAS_PATTERN]->(pattern:PatternGraph)
WHERE pattern.id IN selectors
SET link.selector = true
"""


def _selectors(result: OrdersResult, marks: Array) -> Iterator[Columns]:
    own = result.lattice.intents.keep(marks)
    chosen = np.flatnonzero(own.sizes)
    for start, stop in spans(result.lattice.intents.sizes[chosen], BATCH):
        rows = own.take(chosen[start:stop])
        yield {
            "id": result.concept_ids[chosen[start:stop]].astype(str).tolist(),
            "selectors": rows.holding(result.pattern_ids[rows.values].astype(str)).lists(),
        }


class _Describer:
    def __init__(self, result: Result) -> None:
        self._names = np.array(result.database.names, object)
        written = [write_item(name) for name in result.database.names]
        self._forms = item_forms(written, alone="{}", first="({}", inner="{}", last="{})")

    def captions(self, patterns: Patterns, rows: Array) -> list[str]:
        whole = strings(pattern_texts(patterns.steps.take(rows), self._forms, " "))
        cut = [text if len(text) <= CAPTION else text[: CAPTION - 1] + "…" for text in whole]
        if patterns.placements is None:
            return cut
        return [
            *map("{}{}".format, cut, map(mark, patterns.placements[rows].tolist()), strict=True)
        ]

    def columns(self, patterns: Patterns, ids: Array, rows: Array) -> Columns:
        return flat_columns(patterns.steps.take(rows), self._names) | {
            "id": ids[rows].astype(str).tolist(),
            "name": self.captions(patterns, rows),
            "support": patterns.supports[rows].tolist(),
            "position": rows.tolist(),
        }


def _contrasts(contrast: Contrast | None, rows: Array) -> Columns:
    if contrast is None:
        return dict.fromkeys(("class_supports", "class", "contrast", "p_value"))
    return {
        "class_supports": contrast.supports[rows].tolist(),
        "class": np.array(contrast.classes, object)[contrast.favoured[rows]],
        "contrast": contrast.scores[rows].tolist(),
        "p_value": contrast.p_values[rows].tolist(),
    }
