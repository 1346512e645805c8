"""Storing a result as a run, or keeping the stored one if that is the very same graph."""

import json
from functools import partial

import numpy as np

from patterngraph.compiled import Array
from patterngraph.pipeline.result import ModelResult, OrdersResult, Result
from patterngraph.progress import counted, note, stage
from patterngraph.resources.release import __version__
from patterngraph.store.catalog import find_run, publish_run, retire_run
from patterngraph.store.changes.drafts import Change
from patterngraph.store.datasets.keeping import keep_for_cases
from patterngraph.store.runs.keeping import keep_additions
from patterngraph.store.runs.links import links_of, renew_links
from patterngraph.store.runs.models import write_model
from patterngraph.store.runs.pathways import are_whole, write_pathways
from patterngraph.store.runs.refresh import plan_refresh
from patterngraph.store.runs.rows import ConceptRows, PatternRows, write_generators
from patterngraph.store.shapes.run import COUNT
from patterngraph.tables import Row

_RENEW = "MATCH (run:PatternGraph {key: $key}) SET run.created = datetime()"
_ABSENT = dict.fromkeys(("shaping", "has_predicates", "pathways", "rounds", "findings"))


def store_run(change: Change, name: str, result: Result, version: str) -> None:
    """It replaces any run of that name, and writes as little as it can."""
    properties, run = _properties(result), find_run(change.connection, name)
    is_same = run and run["version"]["uid"] == version and properties.items() <= run.items()
    if run and is_same and _is_unchanged(change, run, result):
        change.publish(_RENEW, key=run["key"])
        _renew_links_at_last(change, name, run)
        return
    if run and run.get("findings"):
        note(f"The findings of run {name!r} go with it. To renew them, use why with --store.")
    if run and run["version"].get("is_shaped"):
        change.last_steps.append(partial(keep_for_cases, change, run["version"], version))
    rows = _Rows(result)
    refresh = run and plan_refresh(change, run, result, rows.patterns, rows.concepts)
    if not (run and refresh):
        replace_run(change, name, rows.write_whole(change), version, properties, run)
        return
    concepts = refresh.lattice.concepts.new if refresh.lattice else np.empty(0, np.int64)
    new, old = rows.write(change, refresh.patterns.new, concepts), change.draft()
    retire_run(change, name)
    change.last_steps.append(partial(refresh.apply, change.lock, run["uid"], new, old))
    publish = partial(publish_run, change, run["uid"], name, version, _ABSENT | properties)
    change.last_steps.append(publish)
    _keep_additions_at_last(change, name, old, run["uid"], run)


def write_run(change: Change, result: Result) -> str:
    """Returns the uid of a draft that has all of the result."""
    return _Rows(result).write_whole(change)


def replace_run(
    change: Change, name: str, uid: str, version: str, properties: Row, run: Row | None
) -> None:
    """Put a draft in the place of `run`, which is the stored run of that name if there is one."""
    if run and "links" in run:
        properties = properties | {"links": run["links"]}
    retire_run(change, name)
    publish_run(change, uid, name, version, properties)
    if run:
        _keep_additions_at_last(change, name, run["uid"], uid, run)
    else:
        _renew_links_at_last(change, name, properties)


class _Rows:
    def __init__(self, result: Result) -> None:
        self._result, self.patterns = result, PatternRows(result)
        self.concepts = ConceptRows(result) if isinstance(result, OrdersResult) else None

    def write(
        self, change: Change, patterns: Array, concepts: Array, is_whole: bool = False
    ) -> str:
        """Returns the uid of a draft with these rows, and the pathways."""
        uid, writer = change.draft(), change.writer
        with stage("Storing the run", len(patterns) + (1 + is_whole) * len(concepts)) as advance:
            self.patterns.write(writer, uid, patterns, advance)
            if self.concepts:
                self.concepts.write(writer, uid, concepts, advance)
            if self.concepts and is_whole:
                self.concepts.link(writer, uid, concepts, advance)
        if self._result.pathways:
            write_pathways(writer, uid, self._result.pathways)
        return uid

    def write_whole(self, change: Change) -> str:
        result, n_concepts = self._result, len(self.concepts.trunks) if self.concepts else 0
        uid = self.write(change, np.arange(len(result.patterns)), np.arange(n_concepts), True)
        if isinstance(result, OrdersResult) and result.generators:
            write_generators(change.writer, uid, result, result.generators)
        if isinstance(result, ModelResult):
            write_model(change.writer, uid, result.database.names, result.networks)
        return uid


def _keep_additions_at_last(change: Change, name: str, old: str, uid: str, run: Row) -> None:
    named = [id for link in links_of(run.get("links", ())) for id in link.concepts]
    change.last_steps.append(partial(keep_additions, change, old, uid, name, named))
    _renew_links_at_last(change, name, run)


def _renew_links_at_last(change: Change, name: str, run: Row) -> None:
    def renew() -> None:
        for linked in renew_links(change, name):
            unmatched = counted(len(linked.nodes.unmatched), "case")
            but = f", but for {unmatched} with no node" if linked.nodes.unmatched else ""
            note(f"Renewed the links from {linked.link.target}{but}.")

    if run.get("links"):
        change.last_steps.append(renew)


def _properties(result: Result) -> Row:
    properties = {
        "kind": result.job.kind,
        "min_support": result.min_support,
        "support_asked": str(result.job.support or "auto"),
        "patterns": len(result.patterns),
        "concepts": len(result.lattice) if isinstance(result, OrdersResult) else 0,
        "summary": result.summary_ids if isinstance(result, OrdersResult) else [],
        "release": __version__,
        "options": json.dumps(result.job.stored_options()),
        "classes": [*result.database.classes],
        "class_sizes": [*result.database.classes.values()],
    }
    if result.job.shaping:
        properties["shaping"] = str(result.job.shaping)
    if result.patterns.placements is not None:
        properties["has_predicates"] = True
    if result.pathways:
        properties["pathways"] = len(result.pathways.groups)
    if isinstance(result, ModelResult):
        properties["rounds"] = len(result.networks)
    return properties


def _is_unchanged(change: Change, run: Row, result: Result) -> bool:
    """The same data, job and release give the same graph, unless somebody has cut into it."""
    if result.job.exploration and result.job.exploration.has_own_parts:
        return False  # their code may have changed
    if result.job.fitting:
        return False  # its last digits depend on the machine
    if result.pathways and not are_whole(change.connection, run["key"], result.pathways):
        return False
    counts = {"members": len(result.patterns), "links": 0, "vertices": 0, "edges": 0, "checks": 0}
    if isinstance(result, OrdersResult):
        lattice, orders = result.lattice, result.orders
        counts["members"] += 1 + len(result.generators.concepts if result.generators else ())
        counts["links"] = len(lattice.predecessors.values) + len(lattice.intents.values)
        counts["vertices"], counts["edges"] = len(orders.vertices.values), len(orders.edges.values)
        counts["checks"] = len(lattice)
    return change.connection.read(COUNT, key=run["key"]) == [counts]
