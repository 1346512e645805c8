"""Turning a stored run into a result that is much like it, by writing only what differs.

New patterns and concepts are written under a draft. The change's last transaction then hands what
is gone to another draft, takes in what is new, and mends the links and figures of what stays.
"""

from typing import NamedTuple

import numpy as np

from patterngraph.pipeline.result import Result
from patterngraph.progress import stage
from patterngraph.store.changes.drafts import Change
from patterngraph.store.runs.difference import Links, Members, compare_concepts, compare_patterns
from patterngraph.store.runs.rows import ConceptRows, PatternRows
from patterngraph.store.shapes.run import DELETE_LINKS
from patterngraph.store.transactions.batches import load, split
from patterngraph.store.transactions.lock import Lock
from patterngraph.tables import Row

_MOVE_LISTED = """
MATCH (receiver:PatternGraph {key: $receiver})
<rows>
MATCH (node:PatternGraph {key: $giver + id})<-[link:<type>]-(:PatternGraph)
CREATE (receiver)-[:<type>]->(node) DELETE link
SET node.key = $receiver + id
"""
_MOVE_ALL = """
MATCH (receiver:PatternGraph {key: $receiver})
MATCH (:PatternGraph {key: $giver})-[link:<type>]->(node:PatternGraph)
CREATE (receiver)-[:<type>]->(node) DELETE link
SET node.key = $receiver + substring(node.key, size($giver))
"""
_DROP_RULES = "MATCH (:PatternGraph {key: $uid})-[link:HAS_RULES]->(:PatternGraph) DELETE link"
_UPDATE = "<rows> MATCH (node:PatternGraph {key: $uid + id}) SET "
_PAIR = """
<rows>
MATCH (concept:PatternGraph {key: $uid + id})
MATCH (above:PatternGraph {key: $uid + other})
"""
_LOSE_PREDECESSORS = f"{_PAIR} MATCH (concept)-[link:HAS_PREDECESSOR]->(above) DELETE link"
_GAIN_PREDECESSORS = f"{_PAIR} CREATE (concept)-[:HAS_PREDECESSOR]->(above)"
_CHANGE_CHECKS = f"""{_PAIR}
MATCH (concept)<-[:ADMITS]-(check:PatternGraph)
OPTIONAL MATCH (check)<-[link:HAS_CHECK]-(:PatternGraph)
OPTIONAL MATCH (above)<-[:ADMITS]-(earlier:PatternGraph)
WITH check, link, itemsets, coalesce(earlier, above) AS earlier
SET check.itemsets = itemsets
WITH check, link, earlier WHERE link IS NULL OR startNode(link) <> earlier
CREATE (earlier)-[:HAS_CHECK]->(check) DELETE link
"""


class _Lattice(NamedTuple):
    rows: ConceptRows
    concepts: Members
    links: Links

    @property
    def n_changes(self) -> int:
        lattice = self.rows.result.lattice
        per_concept = (len(lattice.predecessors.values) + len(lattice.intents.values)) / len(
            lattice
        )
        n_mended = sum(len(part["id"]) for part in self.links)
        return _n_changes(self.concepts) + int(per_concept * self.concepts.n_moved) + n_mended


class Refresh(NamedTuple):
    patterns: Members
    lattice: _Lattice | None

    def apply(self, lock: Lock, uid: str, new: str, old: str) -> None:
        """The run `uid` takes what the draft `new` has, and gives what is gone to `old`."""
        with stage("Storing what has changed"):
            lock.run(_DROP_RULES, uid=uid)
            if lattice := self.lattice:
                load(lock, _LOSE_PREDECESSORS, split(lattice.links.lost), uid=uid)
                lock.run(DELETE_LINKS, keys=[uid + id for id in lattice.concepts.gone])
                _thin_out(lock, "HAS_CONCEPT", lattice.concepts, uid, old)
            _thin_out(lock, "MINED", self.patterns, uid, old)
            for type in ("HAS_ALPHABET", "HAS_PATHWAY", "HAS_RETIRED", "HAS_FINDING"):
                lock.run(_MOVE_ALL.replace("<type>", type), giver=uid, receiver=old)
            for type in ("HAS_ALPHABET", "HAS_PATHWAY", "MINED", "HAS_CONCEPT"):
                lock.run(_MOVE_ALL.replace("<type>", type), giver=new, receiver=uid)
            if lattice:
                lattice.rows.link(lock, uid, lattice.concepts.new, lambda _: None)
                load(lock, _GAIN_PREDECESSORS, split(lattice.links.gained), uid=uid)
                load(lock, _CHANGE_CHECKS, split(lattice.links.checks), uid=uid)


def plan_refresh(
    change: Change,
    run: Row,
    result: Result,
    pattern_rows: PatternRows,
    concept_rows: ConceptRows | None,
) -> Refresh | None:
    """None unless half of the run stays, and the changes fit one transaction."""
    job, has_predicates = result.job, result.patterns.placements is not None
    if (run["kind"], run["has_predicates"]) != (job.kind, has_predicates) or job.fitting:
        return None
    if job.with_generators or "with_generators" in run["options"]:
        return None
    figures = pattern_rows.figures(np.arange(len(result.patterns)))
    patterns = compare_patterns(change.connection, run, figures)
    if patterns.n_moved >= len(result.patterns) or _n_changes(patterns) > change.at_once:
        return None
    if concept_rows is None:
        return Refresh(patterns, None)
    lattice = _Lattice(concept_rows, *compare_concepts(change.connection, run, concept_rows))
    if lattice.concepts.n_moved >= len(concept_rows.trunks):
        return None
    fits = _n_changes(patterns) + lattice.n_changes <= change.at_once
    return Refresh(patterns, lattice) if fits else None


def _n_changes(members: Members) -> int:
    return 3 * members.n_moved + len(members.figures["id"])


def _thin_out(lock: Lock, type: str, members: Members, uid: str, old: str) -> None:
    """Hand those that are gone to `old`, and update the others."""
    gone = split({"id": members.gone})
    load(lock, _MOVE_LISTED.replace("<type>", type), gone, giver=uid, receiver=old)
    settings = ", ".join(f"node.{name} = {name}" for name in members.figures if name != "id")
    load(lock, _UPDATE + settings, split(members.figures), uid=uid)
