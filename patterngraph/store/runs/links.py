"""`FOLLOWS` from the node of each case to its pathway, and to the concepts that were named.

A run's property `links` says what is linked. Renewing reads the run as the change has left it, and
writes only the relationships that differ. Ours have the property `patterngraph`.
"""

import json
from collections.abc import Iterable, Sequence
from functools import partial
from typing import NamedTuple

from patterngraph.progress import stage
from patterngraph.sequences.conventions import Conventions
from patterngraph.store.changes.drafts import Change
from patterngraph.store.queries import named
from patterngraph.store.runs.case_nodes import Nodes, Target, find_nodes
from patterngraph.store.transactions.batches import Writes, load, split
from patterngraph.tables import Row

_RUN = """
MATCH (run:PatternGraph {key: 'run:' + $run})-[:MINED_FROM]->(version:PatternGraph)
RETURN run.uid AS uid, coalesce(run.links, []) AS links, properties(version) AS version
"""
_RECORD = "MATCH (run:PatternGraph {key: 'run:' + $run}) SET run.links = $links"
_CASES = """
MATCH (:PatternGraph {key: $version})-[link:HAS_SEQUENCE]->(sequence:PatternGraph)
RETURN collect(link.position) AS positions, collect(sequence.id) AS ids
"""
_PATHWAYS = """
MATCH (:PatternGraph {key: 'run:' + $run})-[:HAS_PATHWAY]->(pathway:PatternGraph)
RETURN pathway.id AS id, pathway.sequences AS sequences
"""
_EXISTING = """
MATCH (:PatternGraph {key: 'run:' + $run})-[:HAS_PATHWAY|HAS_CONCEPT|HAS_RETIRED]->(followed)
MATCH (followed)<-[link:FOLLOWS]-(node) WHERE link.patterngraph IS NOT NULL
RETURN followed.key AS key, link.patterngraph AS target, collect(elementId(node)) AS nodes
"""
# An element id may pass to another node once its own is deleted, so the node's id is checked too.
_CREATE = """
MATCH (followed:PatternGraph {key: $key})
<rows>
MATCH (node) WHERE elementId(node) = element AND node[$property] = id
CREATE (node)-[:FOLLOWS {run: $run, patterngraph: $target}]->(followed)
"""
_DELETE = """
<rows>
MATCH (node) WHERE elementId(node) = element
CALL (node) {
  MATCH (node)-[link:FOLLOWS {patterngraph: $target}]->(followed) WHERE followed.key = $key
  DELETE link
}
"""


class Link(NamedTuple):
    target: Target
    concepts: tuple[str, ...] = ()


class Linked(NamedTuple):
    link: Link
    nodes: Nodes
    n_relationships: int


def links_of(stored: Iterable[str]) -> list[Link]:
    """From a run's property `links`."""
    return [Link(Target(*target), tuple(concepts)) for target, concepts in map(json.loads, stored)]


def record_links(change: Change, run: str, links: Sequence[Link]) -> None:
    change.publish(_RECORD, run=run, links=[*map(json.dumps, links)] or None)


def renew_links(change: Change, run: str, in_batches: bool = False) -> list[Linked]:
    """If too many differ for one transaction, they are left to a sequel that writes batches."""
    for stored in change.ask(_RUN, run=run):
        with stage("Linking the cases"):
            return _renew(change, run, stored, in_batches)
    return []


def _renew(change: Change, run: str, stored: Row, in_batches: bool) -> list[Linked]:
    links, version, uid = links_of(stored["links"]), stored["version"], stored["uid"]
    existing = {(r["target"], r["key"]): {*r["nodes"]} for r in change.ask(_EXISTING, run=run)}
    ids = _case_ids(change, version["uid"]) if links else []
    pathways = {row["id"]: row["sequences"] for row in change.ask(_PATHWAYS, run=run)}
    is_cut = bool(Conventions.from_properties(version).cutting)

    missing, outcomes = list[tuple[Nodes, str, list[str]]](), []
    for link in links:
        nodes = find_nodes(change, link.target, version["uid"], ids, is_cut)
        cases = {id: [ids[at] for at in positions] for id, positions in pathways.items()}
        cases |= {id: _extent(change, run, id) for id in link.concepts}
        n_relationships = 0
        for id, own in cases.items():
            wanted = {node for case in own for node in nodes.of_case.get(case, ())}
            there = existing.setdefault((str(link.target), uid + id), set())
            missing.append((nodes, uid + id, sorted(wanted - there)))
            there -= wanted
            n_relationships += len(wanted)
        outcomes.append(Linked(link, nodes, n_relationships))

    n_changes = sum(map(len, existing.values())) + sum(len(each) for _, _, each in missing)
    if n_changes > change.at_once // 2 and not in_batches:
        change.sequels.append(partial(renew_links, run=run, in_batches=True))
        return outcomes
    writer: Writes = change.writer if in_batches else change.lock
    for (target, key), surplus in existing.items():
        load(writer, _DELETE, split({"element": sorted(surplus)}), target=target, key=key)
    for nodes, key, elements in missing:
        rows = split({"element": elements, "id": [nodes.ids[each] for each in elements]})
        given: Row = {"target": str(nodes.target), "property": nodes.target.property}
        load(writer, _CREATE, rows, key=key, run=run, **given)
    return outcomes


def _case_ids(change: Change, version: str) -> list[str]:
    (cases,) = change.ask(_CASES, version=version)
    ids = [""] * len(cases["ids"])
    for position, id in zip(cases["positions"], cases["ids"], strict=True):
        ids[position] = id
    return ids


def _extent(change: Change, run: str, concept: str) -> list[str]:
    statement = f"CALL () {{\n{named('sequences').text}\n}} RETURN collect(id) AS ids"
    return list(change.ask(statement, run=run, id=concept)[0]["ids"])
