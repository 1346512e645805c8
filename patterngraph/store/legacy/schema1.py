"""The migration from schema 1, in which the key of a sequence did not begin with its id."""

from patterngraph.progress import stage
from patterngraph.store.connection import Connection
from patterngraph.store.transactions.batches import load, split

_OLD_KEYS = """
MATCH (sequence:Sequence&PatternGraph) WHERE NOT sequence.key CONTAINS ':'
RETURN collect(sequence.key) AS key
"""
_RENAME = """
<rows>
MATCH (sequence:PatternGraph {key: key})
SET sequence.key = left(key, 13) + left(sequence.id, 100) + ':' + right(key, 16)
"""


def put_ids_in_keys(connection: Connection) -> None:
    (keys,) = connection.read(_OLD_KEYS)
    with stage("Upgrading the stored datasets", len(keys["key"])) as advance:
        load(connection, _RENAME, split(keys), advance)
