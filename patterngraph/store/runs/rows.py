"""Writing patterns, and concepts with their orders: all of a result's, or those in some rows."""

from collections.abc import Iterator
from functools import cached_property

import numpy as np

from patterngraph.compiled import Array, unpack
from patterngraph.lattice.spanning_tree import spanning_tree
from patterngraph.pipeline.result import Generators, ModelResult, OrdersResult, Result
from patterngraph.progress import Advance
from patterngraph.ragged import Ragged, spans
from patterngraph.sequences.contrast import Contrast
from patterngraph.sequences.ids import format_ids, hash_sequences
from patterngraph.sequences.patterns import Patterns
from patterngraph.sequences.predicates import AT_START
from patterngraph.sequences.steps import ITEM
from patterngraph.store.datasets.versions import flat_columns
from patterngraph.store.runs.captions import PatternCaptions, concept_captions
from patterngraph.store.transactions.batches import BATCH, Writes, load
from patterngraph.store.transactions.tables import Columns

_CONTRAST = ("class_supports", "class", "contrast", "p_value")
# The properties that depend on the data, and not on the id alone.
CONCEPT_FIGURES = ("name", "support", "position", *_CONTRAST)
PATTERN_FIGURES = (*CONCEPT_FIGURES, "sequences", "probability", "maximal")
_LABELS = {
    "orders": ":ClosedSequence",
    "closed": ":ClosedSequence",
    "maximal": ":ClosedSequence:Maximal",
    "generators": ":Generator",
}

_PATTERNS = """
MATCH (run:PatternGraph {key: $uid})
<rows>
CREATE (run)-[:MINED]->(:PatternGraph:Pattern<labels> {
  key: $uid + id, id: id, name: name, support: support, items: items, starts: starts,
  class_supports: class_supports, class: class, contrast: contrast, p_value: p_value,
  position: position, sequences: sequences, window: window, at_start: at_start,
  probability: probability, maximal: maximal})
"""


class PatternRows:
    def __init__(self, result: Result) -> None:
        self._result, self._captions = result, PatternCaptions(result)
        self._names = np.array(result.database.names, object)

    def write(self, writer: Writes, uid: str, chosen: Array, advance: Advance) -> None:
        result = self._result
        labels = _LABELS.get(result.job.kind, "") if result.patterns.placements is None else ""
        statement = _PATTERNS.replace("<labels>", labels)
        load(writer, statement, self._batches(chosen), advance, uid=uid)

    def figures(self, rows: Array) -> Columns:
        result, patterns = self._result, self._result.patterns
        columns = dict.fromkeys(PATTERN_FIGURES) | _contrasts(result.pattern_contrast, rows)
        if result.job.from_closed:
            columns["sequences"] = patterns.sequences(patterns.extents.take(rows)).lists()
        if isinstance(result, ModelResult):
            columns["probability"] = result.probabilities[rows].tolist()
            columns["maximal"] = result.is_maximal[rows].tolist()
        return columns | self.described(patterns, result.pattern_ids, rows)

    def described(self, patterns: Patterns, ids: Array, rows: Array) -> Columns:
        return {
            "id": ids[rows].astype(str).tolist(),
            "name": self._captions.of(patterns, rows),
            "support": patterns.supports[rows].tolist(),
            "position": rows.tolist(),
        }

    def items(self, patterns: Patterns, rows: Array) -> Columns:
        return flat_columns(patterns.steps.take(rows), self._names)

    def _batches(self, chosen: Array) -> Iterator[Columns]:
        patterns = self._result.patterns
        weights = patterns.steps.sizes + 16 + len(self._result.database.classes)
        if self._result.job.from_closed:
            weights += patterns.supports
        for start, stop in spans(weights[chosen], 4 * BATCH):
            rows, columns = chosen[start:stop], dict.fromkeys(("window", "at_start"))
            if patterns.placements is not None:
                placements = patterns.placements[rows].tolist()
                columns["window"] = [each if each > 0 else None for each in placements]
                columns["at_start"] = [True if each == AT_START else None for each in placements]
            yield columns | self.figures(rows) | self.items(patterns, rows)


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


def write_generators(writer: Writes, uid: str, result: OrdersResult, own: Generators) -> None:
    def batches() -> Iterator[Columns]:
        ids = format_ids("p", hash_sequences(patterns.steps, result.database.names))
        for start, stop in spans(patterns.steps.sizes + 32, 4 * BATCH):
            rows = np.arange(start, stop)
            generated = {"generated": result.concept_ids[concepts[rows]].astype(str).tolist()}
            yield table.described(patterns, ids, rows) | table.items(patterns, rows) | generated

    (patterns, concepts), table = own, PatternRows(result)
    load(writer, _GENERATORS, batches(), writers=1, uid=uid)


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
_SELECTORS = """
<rows>
MATCH (:PatternGraph {key: $uid + id})-[link:HAS_PATTERN]->(pattern:PatternGraph)
WHERE pattern.id IN selectors
SET link.selector = true
"""


class ConceptRows:
    def __init__(self, result: OrdersResult) -> None:
        self.result = result
        self.trunks, self._tested = spanning_tree(result.lattice, result.orders.words.sizes + 1)
        # In sorted order, an itemset mostly keeps its number when the run is mined again.
        self._in_order, self._numbers = result.orders.itemsets.ranks()
        self._ids = result.concept_ids.astype(str).astype(object)
        self._pattern_ids = result.pattern_ids.astype(str).astype(object)
        self._captions = np.array(concept_captions(result, self.trunks), object)

    def write(self, writer: Writes, uid: str, chosen: Array, advance: Advance) -> None:
        """The concepts with their vertices and checks, and the alphabet of all."""
        itemsets = self.result.orders.itemsets.take(self._in_order)
        is_valid = self.result.lattice.is_valid[chosen]
        items = [self.result.database.names[code] for code in (itemsets.values & ITEM).tolist()]
        writer.write(_ALPHABET, uid=uid, items=items, starts=itemsets.starts.tolist())
        for labels, rows in ((":ValidPair", chosen[is_valid]), ("", chosen[~is_valid])):
            statement = _CONCEPTS.replace("<labels>", labels)
            load(writer, statement, self._batches(rows), advance, uid=uid)

    def link(self, writer: Writes, uid: str, chosen: Array, advance: Advance) -> None:
        """To their predecessors and patterns, which must all have keys that begin with `uid`."""
        load(writer, _LINKS, self._links(chosen), advance, uid=uid)
        if self.result.lattice.selectors is not None:
            load(writer, _SELECTORS, self._selector_batches(chosen), uid=uid)

    def figures(self, rows: Array) -> Columns:
        return _contrasts(self.result.contrast, rows) | {
            "id": self._ids[rows].tolist(),
            "name": self._captions[rows].tolist(),
            "support": self.result.lattice.supports[rows].tolist(),
            "position": rows.tolist(),
        }

    def checks(self, rows: Array) -> list[list[int]]:
        return self._checked.regroup(self._tested.take(rows)).lists()

    def selectors(self, rows: Array) -> list[list[str]]:
        own = self.result.lattice.parts(rows)[1]
        return own.holding(self._pattern_ids[own.values]).lists()

    @cached_property
    def _checked(self) -> Ragged:
        """A check lists itemsets of the alphabet by their numbers from 1, and 0 after a pattern.

        Neo4j reads a list of small numbers ten times as fast as one with a negative number.
        """
        words = self.result.orders.words
        return words.holding(self._numbers[words.values] + 1).ended(0)

    def _batches(self, chosen: Array) -> Iterator[Columns]:
        orders = self.result.orders
        weights = 2 * orders.vertices.sizes + orders.edges.sizes + 2
        for start, stop in spans(weights[chosen], BATCH):
            edges = orders.edges.take(rows := chosen[start:stop])
            (sources, targets), labels = unpack(edges.values), orders.vertices.take(rows)
            yield self.figures(rows) | {
                "itemsets": labels.holding(self._numbers[labels.values]).lists(),
                "sources": edges.holding(sources).lists(),
                "targets": edges.holding(targets).lists(),
                "paths": orders.paths[rows].tolist(),
                "check": self.checks(rows),
            }

    def _links(self, chosen: Array) -> Iterator[Columns]:
        lattice, ids = self.result.lattice, self._ids
        weights = lattice.predecessors.sizes + lattice.intents.sizes + 1
        for start, stop in spans(weights[chosen], BATCH):
            rows = chosen[start:stop]
            above, intents = lattice.predecessors.take(rows), lattice.intents.take(rows)
            yield {
                "id": ids[rows],
                "trunk": np.where(self.trunks[rows] < 0, "", ids[self.trunks[rows]]),  # or the run
                "predecessors": above.holding(ids[above.values]).lists(),
                "intent": intents.holding(self._pattern_ids[intents.values]).lists(),
            }

    def _selector_batches(self, chosen: Array) -> Iterator[Columns]:
        lattice = self.result.lattice
        chosen = chosen[lattice.parts(chosen)[1].sizes > 0]
        for start, stop in spans(lattice.intents.sizes[chosen], BATCH):
            rows = chosen[start:stop]
            yield {"id": self._ids[rows], "selectors": self.selectors(rows)}


def _contrasts(contrast: Contrast | None, rows: Array) -> Columns:
    if contrast is None:
        return dict.fromkeys(_CONTRAST)
    return {
        "class_supports": contrast.supports[rows].tolist(),
        "class": np.array(contrast.classes, object)[contrast.favoured[rows]].tolist(),
        "contrast": contrast.scores[rows].tolist(),
        "p_value": contrast.p_values[rows].tolist(),
    }
