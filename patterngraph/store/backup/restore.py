"""Writing a backup into a repository. It all goes under drafts, and is put in place at the end."""

import secrets
from dataclasses import dataclass, field

from patterngraph.errors import ConflictError
from patterngraph.progress import Advance, stage
from patterngraph.store import catalog, schema
from patterngraph.store.backup.archive import Archive
from patterngraph.store.connection import Connection
from patterngraph.store.transactions.batches import load
from patterngraph.store.transactions.drafts import Change
from patterngraph.store.transactions.writer import PERMITS
from patterngraph.tables import Row

_MEMBERS = """
MATCH (root:PatternGraph {key: $uid})
UNWIND $rows AS row
MERGE (node:PatternGraph {key: $prefix + row[0]})
ON CREATE SET node:PatternGraph<labels>, node += row[1], node.key = $prefix + row[0]
CREATE (root)-[link:<type>]->(node) SET link = row[2]
"""
_ORDERS = """
UNWIND $rows AS row
MATCH (concept:PatternGraph {key: $prefix + row[0]})
CREATE (:PatternGraph:Check {name: 'check', itemsets: row[3]})-[:ADMITS]->(concept)
WITH concept, row
CALL (concept, row) {
  UNWIND range(0, size(row[1]) - 1) AS position
  CREATE (concept)-[:HAS_VERTEX]->(vertex:PatternGraph:Vertex {
    name: row[1][position][0], items: row[1][position][1..], position: position})
  RETURN collect(vertex) AS vertices
}
UNWIND row[2] AS edge
WITH vertices[edge[0]] AS earlier, vertices[edge[1]] AS later
CREATE (earlier)-[:PRECEDES]->(later)
"""
_CHECKS = """
UNWIND $rows AS row
MATCH (:PatternGraph {key: $prefix + row[0]})<-[:ADMITS]-(check)
MATCH (trunk:PatternGraph {key: $prefix + row[1]})
OPTIONAL MATCH (trunk)<-[:ADMITS]-(earlier)
WITH check, coalesce(earlier, trunk) AS earlier
CREATE (earlier)-[:HAS_CHECK]->(check)
"""
_LINKS = """
UNWIND $rows AS row
MATCH (source:PatternGraph {key: $prefix + row[0]})
UNWIND row[1] AS end
MATCH (target:PatternGraph {key: $run + end[0]})
CREATE (source)-[link:<type>]->(target) SET link = end[1]
"""
_PUBLISH_VERSIONS = """
CREATE (dataset:PatternGraph:Dataset {key: 'dataset:' + $name, name: $name, uid: $family})
WITH dataset
UNWIND $versions AS each
MATCH (version:PatternGraph {key: each.uid})
REMOVE version:Draft
SET version:Version, version += each.facts, version.created = datetime(each.facts.created),
  version.name = $name + ' v' + toString(each.facts.number)
CREATE (dataset)-[:HAS_VERSION]->(version)
WITH dataset, version WHERE version.number = $current
CREATE (dataset)-[:CURRENT {inputs: $inputs}]->(version)
"""


@dataclass
class Restoration:
    archive: Archive
    name: str
    run_prefix: str
    replace: bool
    _family: str = field(default_factory=lambda: secrets.token_hex(6))
    _versions: dict[int, Row] = field(default_factory=dict)
    _runs: list[Row] = field(default_factory=list)

    @property
    def run_names(self) -> list[str]:
        return [self.run_prefix + name for name in self.archive.head["runs"]]

    def check(self, connection: Connection) -> list[str]:
        """The runs that would go. Raises if anything would that the backup does not replace."""
        dataset = catalog.find_dataset(connection, self.name)
        if dataset and not self.replace:
            raise ConflictError(
                f"Dataset {self.name!r} exists. Add --replace, or choose another --name."
            )
        own = dataset["runs"] if dataset else []
        if extra := sorted({*own} - {*self.run_names}):
            raise ConflictError(
                f"Dataset {self.name!r} has runs that the backup lacks: {', '.join(extra)}. "
                "Drop them first, or choose another --name."
            )
        if taken := [n for n in self.run_names if n not in own and catalog.find_run(connection, n)]:
            raise ConflictError(
                f"Another dataset has runs with the names of the backup's: {', '.join(taken)}. "
                "Add --run-prefix TEXT."
            )
        return list(own)

    def store(self, change: Change) -> None:
        replaced = self.check(change.connection)
        with stage("Restoring") as advance:
            for section in self.archive.sections():
                self._write(change, section, advance)
        for run in replaced:
            catalog.retire_run(change, run)
        catalog.delete_dataset(change, self.name)
        head = {name: self.archive.head[name] for name in ("current", "inputs")}
        versions = list(self._versions.values())
        change.publish(
            _PUBLISH_VERSIONS, name=self.name, family=self._family, versions=versions, **head
        )
        for each in self._runs:
            name = self.run_prefix + each["facts"]["name"]
            catalog.publish_run(change, each["uid"], name, each["version"], each["facts"])
            if "rules" in each:
                catalog.publish_rules(change, each["rules"], name)

    def _write(self, change: Change, section: Row, advance: Advance) -> None:
        if "version" in section:
            self._uid, self._prefix = change.draft(), self._family
            facts = section["version"]
            self._versions[facts["number"]] = {"uid": self._uid, "facts": facts}
        elif "run" in section:
            self._uid = self._prefix = change.draft()
            version = self._versions[section["mined_from"]]["uid"]
            self._runs.append({"uid": self._uid, "facts": section["run"], "version": version})
        elif "rules" in section:
            self._uid = self._prefix = self._runs[-1]["rules"] = change.draft()
        else:
            # Two writers that link the same nodes would often deadlock.
            writers = 1 if "links" in section or "checks" in section else PERMITS
            run = self._runs[-1]["uid"] if self._runs else None
            keys: Row = {"uid": self._uid, "prefix": self._prefix, "run": run}
            load(
                change.writer, _statement(section), self.archive.batches(), advance, writers, **keys
            )


def _statement(section: Row) -> str:
    """Labels and types cannot be parameters, so only the schema's own get into the text."""
    if section.get("members") in schema.MEMBERS and {*section["labels"]} <= schema.LABELS:
        labels = "".join(f":{label}" for label in section["labels"])
        return _MEMBERS.replace("<labels>", labels).replace("<type>", section["members"])
    if section.get("links") in schema.LINKS:
        return _LINKS.replace("<type>", section["links"])
    return {"orders": _ORDERS, "checks": _CHECKS}[min(section, default="")]
