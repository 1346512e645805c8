"""Storing a result as a run, or keeping the stored one if that is the very same graph."""

import json

from patterngraph.pipeline.result import ModelResult, OrdersResult, Result
from patterngraph.progress import stage
from patterngraph.resources.release import __version__
from patterngraph.store.catalog import find_run, publish_run
from patterngraph.store.changes.drafts import Change
from patterngraph.store.runs.models import write_model
from patterngraph.store.runs.pathways import are_whole, write_pathways
from patterngraph.store.runs.rows import write_concepts, write_patterns
from patterngraph.store.shapes.run import COUNT
from patterngraph.tables import Row

_RENEW = "MATCH (run:PatternGraph {key: $key}) SET run.created = datetime()"


def write_run(
    change: Change, name: str, result: Result, version: str, properties: Row | None = None
) -> str:
    """It replaces any run of that name. A restored one brings `properties`. Returns its uid."""
    properties, run = properties or _properties(result), find_run(change.connection, name)
    is_same = run and run["version"]["uid"] == version and properties.items() <= run.items()
    if run and is_same and _is_unchanged(change, run, result):
        change.publish(_RENEW, key=run["key"])
        return str(run["uid"])
    uid = change.draft()
    with stage("Storing the run", properties["patterns"] + 2 * properties["concepts"]) as advance:
        write_patterns(change.writer, uid, result, advance)
        if isinstance(result, OrdersResult):
            write_concepts(change.writer, uid, result, advance)
    if result.pathways:
        write_pathways(change.writer, uid, result.pathways)
    if isinstance(result, ModelResult):
        write_model(change.writer, uid, result.database.names, result.networks)
    publish_run(change, uid, name, version, properties)
    return uid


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
