"""Storing an amendment as the next version, at the cost of what it changes.

A version that no run has seen becomes its own successor. Otherwise a copy of it does.
"""

import secrets
from functools import partial

from patterngraph.sequences.ids import format_ids, hash_texts
from patterngraph.store.changes.drafts import Change
from patterngraph.store.datasets.amendment import Amendment
from patterngraph.store.datasets.keeping import keep_for_cases
from patterngraph.store.datasets.spare import copy_of
from patterngraph.store.datasets.versions import publish_version, write_sequences
from patterngraph.store.shapes.kinds import is_marked, version_kind
from patterngraph.store.shapes.version import key_prefix
from patterngraph.store.transactions.batches import load, split
from patterngraph.tables import Row

# Beside its members, a version that nothing refers to has only CURRENT and HAS_VERSION.
_IS_FREE = f"""
MATCH (version:PatternGraph {{key: $uid}})
RETURN COUNT {{ (version)--() }} = version.sequences + version.items + 2
  AND NOT {is_marked("version")} AS is_free
"""
_RENAME = "MATCH (version:PatternGraph {key: $old}) SET version.key = $uid, version.uid = $uid"
_ITEMS = """
MATCH (version:PatternGraph {key: $uid})
<rows>
MERGE (item:PatternGraph {key: $family + key})
ON CREATE SET item:Item, item.name = name
MERGE (version)-[link:HAS_ITEM]->(item)
SET link.support = coalesce(link.support, 0) + gain, link.number = number
"""
_UNLINK = """
MATCH (version:PatternGraph {key: $uid})
UNWIND $cases AS each
MATCH (node:PatternGraph) WHERE node.key STARTS WITH $family + each[0] + ':'
MATCH (node)<-[link:HAS_SEQUENCE]-(holder) WHERE holder = version AND link.position = each[1]
DELETE link
RETURN collect(node.key) AS keys
"""
_DELETE_UNUSED = """
UNWIND $keys AS key
MATCH (node:PatternGraph {key: key}) WHERE NOT EXISTS { (node)<-[:HAS_SEQUENCE]-(:PatternGraph) }
DETACH DELETE node
"""


def amend(change: Change, name: str, dataset: Row, amendment: Amendment, inputs: list[str]) -> str:
    """Returns the uid of the new version."""
    old = dataset["version"]["uid"]
    if change.ask(_IS_FREE, uid=old, kind=version_kind())[0]["is_free"]:
        change.publish(_RENAME, old=old, uid=(uid := secrets.token_hex(6)))
    else:
        uid = copy_of(change, old)
    publish_version(change, name, uid, dataset["uid"], inputs, amendment.properties)
    change.last_steps.append(partial(_write, change, uid, dataset, amendment))
    return uid


def _write(change: Change, uid: str, dataset: Row, amendment: Amendment) -> None:
    family, version, database = dataset["uid"], dataset["version"], amendment.after.database
    gains = amendment.gains()
    number_of = dict(zip(database.names, database.item_numbers or (), strict=False))
    items = {
        "key": format_ids("i", hash_texts([*gains])).astype(str).tolist(),
        "name": [*gains],
        "gain": [*gains.values()],
        "number": [*map(number_of.get, gains)],
    }
    load(change.lock, _ITEMS, split(items), uid=uid, family=family)

    rows, positions = amendment.changed, amendment.positions
    cases = [
        [key_prefix(database.cases[row]), position]
        for row, position in zip(rows.tolist(), positions[rows].tolist(), strict=True)
        if position < version["sequences"]
    ]
    (replaced,) = change.ask(_UNLINK, uid=uid, family=family, cases=cases)
    write_sequences(change.lock, uid, family, amendment.after, rows, positions)
    keep_for_cases(change, version, uid, replaced["keys"])
    change.publish(_DELETE_UNUSED, **replaced)
