"""Finding, publishing and dropping datasets and runs by name."""

from collections.abc import Sequence

from patterngraph.errors import ConflictError, NotFoundError
from patterngraph.sequences.notation import visible
from patterngraph.store.connection import Connection
from patterngraph.store.legacy.properties import complete_inputs, complete_run, complete_version
from patterngraph.store.shapes.run import DELETE_FOLLOWS
from patterngraph.store.shapes.version import ITEMS_AMONG
from patterngraph.store.transactions.consistent import IS_COMMITTING, changed, when_settled
from patterngraph.tables import Row
lazy from patterngraph.store.changes.drafts import Change

_DATASET = f"""
MATCH (dataset:PatternGraph {{key: 'dataset:' + $name}})-[current:CURRENT]->(version:PatternGraph)
RETURN dataset.uid AS uid, properties(version) AS version, current.inputs AS inputs,
  [(dataset)-[:HAS_RUN]->(run:PatternGraph) | run.name] AS runs, {IS_COMMITTING} AS is_committing
"""
_RUN = f"""
MATCH (run:PatternGraph {{key: 'run:' + $name}})-[:MINED_FROM]->(version:PatternGraph)
MATCH (dataset:PatternGraph)-[:HAS_RUN]->(run)
RETURN run {{.*, dataset: dataset.name, version: properties(version)}} AS run,
  {IS_COMMITTING} AS is_committing
"""
_OUTLINE = """
MATCH (dataset:PatternGraph {key: 'dataset:' + $name})-[current:CURRENT]->(newest:PatternGraph)
RETURN newest.number AS current, current.inputs AS inputs,
  COLLECT {
    MATCH (dataset)-[:HAS_VERSION]->(version:PatternGraph&Version)
    RETURN version {.*, created: toString(version.created)}
    ORDER BY version.is_shaped IS NOT NULL, version.number, version.digest
  } AS versions,
  COLLECT {
    MATCH (dataset)-[:HAS_RUN]->(run:PatternGraph)-[:MINED_FROM]->(version:PatternGraph)
    RETURN {properties: run {.*, created: toString(run.created)}, version: version.number,
      shaped: CASE WHEN version.is_shaped THEN version.digest END,
      rules: [(run)-[:HAS_RULES]->(set:PatternGraph) | set.uid]} ORDER BY run.name
  } AS runs, <committing> AS is_committing
""".replace("<committing>", IS_COMMITTING)
_ABSENT_CONCEPTS = """
UNWIND $ids AS id
WITH id WHERE NOT EXISTS { (concept:PatternGraph {key: $uid + id}) WHERE concept:Concept }
RETURN id
"""
_RUN_NAMES = "MATCH (run:Run:PatternGraph) RETURN run.name AS name ORDER BY name"
_PUBLISH_RUN = """
MATCH (run:PatternGraph {key: $uid})
MATCH (dataset:PatternGraph:Dataset)-[:HAS_VERSION]->(version:PatternGraph {key: $version})
REMOVE run:Draft
SET run:Run, run += $properties, run.key = 'run:' + $name, run.name = $name,
  run.revision = randomUUID(), run.created = coalesce(datetime($properties.created), datetime())
CREATE (dataset)-[:HAS_RUN]->(run), (run)-[:MINED_FROM]->(version)
"""
_PUBLISH_RULES = """
MATCH (run:PatternGraph {key: 'run:' + $name}), (set:PatternGraph {key: $uid})
OPTIONAL MATCH (run)-[earlier:HAS_RULES]->(:PatternGraph)
DELETE earlier
REMOVE set:Draft SET set:RuleSet, set.name = 'implications'
CREATE (run)-[:HAS_RULES]->(set)
"""
_RETIRE_RUN = """
MATCH (run:PatternGraph {key: 'run:' + $name})
REMOVE run:Run SET run:Draft, run.key = run.uid
WITH run
MATCH (run)-[link:HAS_RUN|MINED_FROM]-(:PatternGraph)
DELETE link
"""
_RELEASE_VERSIONS = """
MATCH (dataset:PatternGraph {key: 'dataset:' + $name}) SET dataset.uid = $family
WITH dataset
MATCH (dataset)-[link:CURRENT|HAS_VERSION|HAS_SPARE]->(:PatternGraph) DELETE link
"""
_DELETE_DATASET = "MATCH (dataset:PatternGraph {key: 'dataset:' + $name}) DETACH DELETE dataset"


def find_dataset(connection: Connection, name: str) -> Row | None:
    """Its `uid`, the properties of its current `version`, and the names of its `runs`.

    `inputs` has the `fingerprint` of each input that went into that version.
    """
    for row in when_settled(connection, _DATASET, name=visible(name)):
        version = complete_version(row["version"])
        return row | {"version": version, "inputs": complete_inputs(row["inputs"], version)}
    return None


def find_run(connection: Connection, name: str) -> Row | None:
    """Its properties, with its `dataset`'s name and the properties of the `version` that it saw."""
    for row in when_settled(connection, _RUN, name=visible(name)):
        return complete_run(row["run"]) | {"version": complete_version(row["run"]["version"])}
    return None


def outline(connection: Connection, name: str) -> Row:
    """The versions, runs and rule sets of a dataset that was found before, as they are stored."""
    if rows := when_settled(connection, _OUTLINE, name=name):
        return rows[0]
    raise changed(f"Dataset {name!r}")


def require_dataset(connection: Connection, name: str) -> Row:
    if dataset := find_dataset(connection, name):
        return dataset
    raise NotFoundError(f"There is no dataset {name!r}.")


def require_run(connection: Connection, name: str) -> Row:
    if run := find_run(connection, name):
        return run
    names = [row["name"] for row in connection.read(_RUN_NAMES)]
    if not names:
        raise NotFoundError(f"There is no run {name!r}, or any other. Make one: patterngraph mine")
    others = ", ".join(names[:10]) + (f" and {len(names) - 10} more" if len(names) > 10 else "")
    raise NotFoundError(f"There is no run {name!r}. The runs are: {others}")


def require_own_run(connection: Connection, name: str, dataset: str) -> None:
    """A run replaces one of its own dataset only."""
    if (run := find_run(connection, name)) and run["dataset"] != dataset:
        raise ConflictError(
            f"Run {name!r} belongs to dataset {run['dataset']!r}, and this job is on {dataset!r}. "
            "If that dataset is meant, give it as --name, with --append or --replace. Otherwise "
            "choose another --run, or drop that run first. Nothing was changed."
        )


def absent_items(connection: Connection, version: Row, items: list[str]) -> list[str]:
    present = {row["name"] for row in connection.read(ITEMS_AMONG, uid=version["uid"], items=items)}
    return [item for item in items if item not in present]


def absent_concepts(connection: Connection, run: Row, ids: Sequence[str]) -> list[str]:
    return [row["id"] for row in connection.read(_ABSENT_CONCEPTS, uid=run["uid"], ids=[*ids])]


def publish_run(change: Change, uid: str, name: str, version: str, properties: Row) -> None:
    """Make a draft the run of that name. Any run that had the name must have been retired."""
    change.publish(_PUBLISH_RUN, uid=uid, name=name, version=version, properties=properties)


def publish_rules(change: Change, uid: str, run: str) -> None:
    change.publish(_PUBLISH_RULES, uid=uid, name=run)


def retire_run(change: Change, name: str) -> None:
    change.publish(_RETIRE_RUN, name=name)


def unfollow(change: Change, draft: str) -> None:
    """Cases must not be seen to follow what is gone. Any links beyond these go as it is cleared."""
    change.publish(DELETE_FOLLOWS, key=draft, limit=change.at_once // 4)


def release_versions(change: Change, name: str, family: str) -> None:
    """Like `delete_dataset`, but its node stays for the versions of a new `family`."""
    change.publish(_RELEASE_VERSIONS, name=name, family=family)


def delete_dataset(change: Change, name: str) -> None:
    """Its versions are retired when the change ends, so its runs must have been retired first."""
    change.publish(_DELETE_DATASET, name=name)
