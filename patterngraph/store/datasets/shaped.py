"""Storing the cases of a shaped run, so that every query sees what the run was mined from.

They are a `Version` with `is_shaped`, and with the number of the version that they come from. It is
never current, and goes when its last run does. Cases that shaping left as they were share nodes.
"""

from patterngraph.sequences.database import Database
from patterngraph.store.changes.drafts import Change
from patterngraph.store.datasets.content import Content
from patterngraph.store.datasets.versions import revise_version, write_members
from patterngraph.tables import Row

_FIND = """
MATCH (dataset:PatternGraph {key: 'dataset:' + $name})-[:CURRENT]->(current:PatternGraph)
RETURN dataset.uid AS family, current.number AS number, COLLECT {
  MATCH (dataset)-[:HAS_VERSION]->(same:PatternGraph&Version {digest: $digest})
  WHERE same.number = current.number
  RETURN same {.uid}
} AS same
"""
_PUBLISH = """
MATCH (dataset:PatternGraph {key: 'dataset:' + $name}), (version:PatternGraph {key: $uid})
REMOVE version:Draft
SET version:Version, version += $properties,
  version.created = coalesce(datetime($properties.created), datetime()),
  version.name = $name + ' v' + toString($properties.number) + ', shaped'
CREATE (dataset)-[:HAS_VERSION]->(version)
"""


def store_shaped(change: Change, name: str, database: Database) -> str:
    """The uid of a version that holds these cases of the dataset's current version."""
    content = Content(database)
    (found,) = change.ask(_FIND, name=name, digest=content.digest)
    for same in found["same"]:
        revise_version(change, same, database.conventions)
        return str(same["uid"])
    properties = content.properties() | {"is_shaped": True, "number": found["number"]}
    return write_shaped(change, name, content, found["family"], properties)


def write_shaped(change: Change, name: str, content: Content, family: str, properties: Row) -> str:
    uid = write_members(change, content, family)
    change.publish(_PUBLISH, name=name, uid=uid, properties=properties)
    return uid
