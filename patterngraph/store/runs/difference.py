"""How a result differs from the stored run that it is to replace."""

from collections.abc import Sequence
from typing import Any, NamedTuple

import numpy as np

from patterngraph.compiled import Array, pack
from patterngraph.ragged import Ragged
from patterngraph.store.connection import Connection
from patterngraph.store.runs.rows import CONCEPT_FIGURES, PATTERN_FIGURES, ConceptRows
from patterngraph.store.transactions.tables import Columns, Listing, in_graph, plain
from patterngraph.tables import Row

_PATTERNS = Listing("MATCH (root)-[:MINED]->(node:PatternGraph)", plain("id", *PATTERN_FIGURES))
_CONCEPTS = Listing(
    "MATCH (root)-[:HAS_CONCEPT]->(node:PatternGraph)",
    plain("id", *CONCEPT_FIGURES)
    | {
        "parts": """[toInteger(node:ValidPair), COUNT { (node)-[:HAS_PATTERN]->() },
          COUNT { (node)-[:HAS_VERTEX]->() }, COUNT { (node)-[:HAS_VERTEX]->()-[:PRECEDES]->() },
          COUNT { (node)<-[:ADMITS]-()<-[:HAS_CHECK]-() }]""",
        "predecessors": "[(node)-[:HAS_PREDECESSOR]->(above:PatternGraph) | above.position]",
        "check": "head([(node)<-[:ADMITS]-(check) | check.itemsets])",
        "trunk": "head([(node)<-[:ADMITS]-()<-[:HAS_CHECK]-()-[:ADMITS]->(up) | up.position])",
    },
)
_SELECTORS = {"selectors": "[(node)-[:HAS_PATTERN {selector: true}]->(own) | own.id]"}


class Members(NamedTuple):
    """How the patterns or the concepts differ."""

    gone: list[str]
    new: Array  # rows of the result
    figures: Columns  # of those that stay and have other figures now: their id, and what differs

    @property
    def n_moved(self) -> int:
        return len(self.gone) + len(self.new)


class Links(NamedTuple):
    """How the links of the concepts that stay differ. Each has the `id` of one, and an `other`."""

    lost: Columns  # predecessors
    gained: Columns
    checks: Columns  # their new `itemsets`. The other is the trunk, or empty for the run.


def compare_patterns(connection: Connection, run: Row, figures: Columns) -> Members:
    stored = _read(connection, run, _PATTERNS)
    return _members(stored, figures, _rows_of(stored["id"], figures["id"]))


def compare_concepts(connection: Connection, run: Row, rows: ConceptRows) -> tuple[Members, Links]:
    """A concept that somebody has cut into counts as gone and as new."""
    lattice, orders = rows.result.lattice, rows.result.orders
    columns = _CONCEPTS.columns | (_SELECTORS if run["has_predicates"] else {})
    stored = _read(connection, run, _CONCEPTS._replace(columns=columns))
    figures = rows.figures(np.arange(len(lattice)))
    own = _rows_of(stored["id"], figures["id"])

    kept = np.flatnonzero(own >= 0)
    sizes = lattice.is_valid, lattice.intents.sizes, orders.vertices.sizes, orders.edges.sizes
    parts = np.stack([*sizes, np.ones(len(lattice), int)], axis=1)[own[kept]]
    is_same = (np.array(stored["parts"]).reshape(-1, 5)[kept] == parts).all(axis=1)
    if run["has_predicates"]:
        pairs = zip(kept.tolist(), rows.selectors(own[kept]), strict=True)
        is_same &= np.array([{*stored["selectors"][at]} == {*ids} for at, ids in pairs], bool)
    own[kept[~is_same]] = -1
    return _members(stored, figures, own), _links(stored, own, rows)


def _read(connection: Connection, run: Row, listing: Listing) -> Columns:
    title, what = "Storing the run: finding what has changed", f"Run {run['name']!r}"
    return in_graph(connection, run["key"], {"nodes": listing}, title, what).whole("nodes")


def _rows_of(stored: Sequence[str], ids: Sequence[str]) -> Array:
    """The row of the result that each stored node is, or -1."""
    row_of = {id: row for row, id in enumerate(ids)}
    return np.array([row_of.get(id, -1) for id in stored], np.int64)


def _members(stored: Columns, figures: Columns, own: Array) -> Members:
    pairs = [(at, row) for at, row in enumerate(own.tolist()) if row >= 0]
    n_rows, changed = len(figures["id"]), set[int]()
    columns: dict[str, Sequence[Any]] = {"id": figures["id"]}
    for name, given in figures.items():
        before, values = stored[name], [None] * n_rows if given is None else given
        if differing := {row for at, row in pairs if before[at] != values[row]}:
            columns[name] = values
            changed |= differing
    return Members(
        gone=[stored["id"][at] for at in np.flatnonzero(own < 0).tolist()],
        new=np.setdiff1d(np.arange(n_rows), own),
        figures={name: [values[row] for row in changed] for name, values in columns.items()},
    )


def _links(stored: Columns, own: Array, rows: ConceptRows) -> Links:
    ids, stored_ids = np.append(rows.result.concept_ids.astype(str), ""), np.array(stored["id"])
    at_position = np.zeros(max(stored["position"], default=0) + 1, np.int64)
    at_position[stored["position"]] = np.arange(len(own))

    was, now = Ragged.of(stored["predecessors"]), rows.result.lattice.predecessors
    below, above = own[was.owners], own[at_position[was.values]]
    before, after = np.where(above < 0, -1, pack(below, above)), pack(now.owners, now.values)
    is_lost = (below >= 0) & ~np.isin(before, after)
    is_gained = np.isin(now.owners, own) & ~np.isin(after, before)

    checks = rows.checks(np.arange(now.n_rows))
    trunk_of = {None: -1} | {
        p: r for p, r in zip(stored["position"], own.tolist(), strict=True) if r >= 0
    }
    trunks = rows.trunks.tolist()
    changed = [
        row
        for row, check, trunk in zip(own.tolist(), stored["check"], stored["trunk"], strict=True)
        if row >= 0 and (check, trunk_of.get(trunk)) != (checks[row], trunks[row])
    ]
    return Links(
        lost=_pairs(ids[below[is_lost]], stored_ids[at_position[was.values[is_lost]]]),
        gained=_pairs(ids[now.owners[is_gained]], ids[now.values[is_gained]]),
        checks=_pairs(ids[changed], ids[rows.trunks[changed]])
        | {"itemsets": [checks[row] for row in changed]},
    )


def _pairs(ids: Array, others: Array) -> Columns:
    return {"id": ids.tolist(), "other": others.tolist()}
