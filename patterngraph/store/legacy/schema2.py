"""The migration from schema 2, in which an attribute could have a name that intervals now use."""

from patterngraph.store.connection import Connection
from patterngraph.store.property_names import OF_INTERVALS, attribute_properties
from patterngraph.store.transactions.batches import load, split

_VERSIONS = """
MATCH (version:Version&PatternGraph) WHERE any(name IN version.attributes WHERE name IN $names)
RETURN version.attributes AS attributes,
  [(version)-[:HAS_SEQUENCE]->(sequence:PatternGraph) | sequence.key] AS key
"""
_RENAME = """
<rows>
MATCH (sequence:PatternGraph {key: key}) WHERE sequence[$old] IS NOT NULL
SET sequence[$new] = sequence[$old], sequence[$old] = null
"""


def free_interval_names(connection: Connection) -> None:
    for version in connection.read(_VERSIONS, names=OF_INTERVALS):
        for old, new in attribute_properties(version["attributes"]).items():
            if old in OF_INTERVALS:
                load(connection, _RENAME, split({"key": version["key"]}), old=old, new=new)
