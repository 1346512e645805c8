"""What an append changes in a version. To find that out, only the cases that it meets are read."""

from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NamedTuple

import numpy as np

from patterngraph.compiled import Array
from patterngraph.ragged import Ragged
from patterngraph.sequences.appending import append
from patterngraph.sequences.conventions import Conventions
from patterngraph.sequences.database import Database
from patterngraph.sequences.ids import hash_texts
from patterngraph.sequences.limits import MAX_ITEMS, MAX_WEIGHT
from patterngraph.sequences.steps import item_supports
from patterngraph.store.changes.drafts import Change
from patterngraph.store.connection import Connection
from patterngraph.store.datasets.attributes import type_of
from patterngraph.store.datasets.content import Content
from patterngraph.store.datasets.versions import database_of
from patterngraph.store.shapes.version import key_prefix, version_shape
from patterngraph.store.transactions.tables import in_graph
from patterngraph.tables import Row

_ANY_CASE = """
MATCH (:PatternGraph {key: $uid})-[:HAS_SEQUENCE]->(sequence:PatternGraph)
RETURN sequence.id AS id LIMIT 1
"""
_FIND = """
MATCH (version:PatternGraph {key: $uid})
UNWIND $prefixes AS prefix
MATCH (sequence:PatternGraph) WHERE sequence.key STARTS WITH $family + prefix
MATCH (sequence)<-[link:HAS_SEQUENCE]-(holder) WHERE holder = version
WITH DISTINCT sequence.key AS key, link.position AS position ORDER BY position
RETURN collect(key) AS keys, collect(position) AS positions
"""


class Amendment(NamedTuple):
    """Some or all of a version's sequences, as they were and as they are to be."""

    before: Content
    after: Content
    positions: Array  # in the version, by row of `after`
    changed: Array  # the rows of `after` that are new or differ
    properties: Row  # of the next version

    def gains(self) -> dict[str, int]:
        """By how much the support of each item rises, where it changes."""
        gains = dict[str, int]()
        for sign, database in ((-1, self.before.database), (1, self.after.database)):
            supports = item_supports(database.steps, database.weights).tolist()
            for name, support in zip(database.names, supports, strict=False):
                gains[name] = gains.get(name, 0) + sign * support
        return {name: gain for name, gain in gains.items() if gain}


def of_whole(change: Change, version: Row, before: Content, after: Content) -> Amendment | None:
    """None unless few cases change, all keep their positions, and all items stay as they are."""
    old, new, rows = before.database, after.database, np.arange(len(after.database))
    if version["unfinished"] or not {*old.names} <= {*new.names}:
        return None
    if new.cases[: len(old)] != old.cases or bool(old.item_numbers) != bool(new.item_numbers):
        return None
    changed = _changed(before, after, rows.clip(max=len(old)))
    is_small = _fits(change, new.steps.sizes[changed])
    return Amendment(before, after, rows, changed, after.properties()) if is_small else None


def of_part(change: Change, dataset: Row, new: Database) -> Amendment | None:
    """None if the input is large, or may bear on cases that it does not name."""
    version = dataset["version"]
    if not _fits(change, new.steps.sizes) or not _is_read_alike(version, new):
        return None
    old, positions = _load_part(change.connection, dataset, new)
    if not _has_types_of(version, old, new):
        return None
    joined, n_stored = append(old, new), version["sequences"]
    if not version["has_case_ids"]:  # an id is then a position in the whole
        ids = [*map(str, [*positions.tolist(), *range(n_stored, n_stored + len(new))])]
        old, joined = replace(old, case_ids=ids[: len(old)]), replace(joined, case_ids=ids)

    row_of = {id: row for row, id in enumerate(old.cases)}
    rows = np.array([row_of.get(id, len(old)) for id in joined.cases])
    n_new = int(np.count_nonzero(rows == len(old)))
    if len(joined) - n_new < len(old):
        return None  # sessions have joined, which would leave a gap among the positions
    placed = np.append(positions, 0)[rows]
    placed[rows == len(old)] = n_stored + np.arange(n_new)

    before, after = Content(old), Content(joined)
    changed, properties = _changed(before, after, rows), _properties(version, old, after)
    if properties["total_weight"] > MAX_WEIGHT or properties["itemsets"] > MAX_ITEMS:
        return None
    if bool(old.item_numbers) != bool(joined.item_numbers):
        return None
    is_small = _fits(change, joined.steps.sizes[changed])
    return Amendment(before, after, placed, changed, properties) if is_small else None


def _fits(change: Change, sizes: Array) -> bool:
    return int(sizes.sum()) // 8 + 8 * len(sizes) <= change.at_once


def _is_read_alike(version: Row, new: Database) -> bool:
    stored = Conventions.from_properties(version)
    if version["unfinished"] or stored.patterns_only or (version["has_times"] and not stored.ties):
        return False
    theirs = new.conventions
    are_known = {*theirs.completed} <= {*stored.completed} and {*theirs.started} <= {
        *stored.started
    }
    if version["awaited_digest"] and not are_known:
        return False  # an activity's first such record cancels its other ones in every case
    has = new.case_ids is not None, new.times is not None, new.time_unit
    return has == (version["has_case_ids"], version["has_times"], version["time_unit"])


def _load_part(connection: Connection, dataset: Row, new: Database) -> tuple[Database, Array]:
    """The input's cases, with their positions. One more case shows the types of the values."""
    version, uid = dataset["version"], dataset["version"]["uid"]
    ids = [*(row["id"] for row in connection.read(_ANY_CASE, uid=uid)), *(new.case_ids or ())]
    if version["has_case_ids"] and Conventions.from_properties(version).cutting:
        prefixes = {key_prefix(id.rpartition("#")[0] + "#") for id in ids}
    else:
        prefixes = {key_prefix(id) + ":" for id in ids}
    (found,) = connection.read(_FIND, uid=uid, family=dataset["uid"], prefixes=[*prefixes])
    shape, positions = version_shape(version, found["keys"]), np.array(found["positions"], int)
    tables = in_graph(connection, uid, shape, "Loading the cases", "The dataset")
    return database_of(version, tables, positions), positions


def _has_types_of(version: Row, old: Database, new: Database) -> bool:
    """A new column, or a wider type of one, would change every case."""
    if new.times is not None and (old.times is None or not np.can_cast(new.times, old.times.dtype)):
        return False
    if not ({*new.case_table} <= {*old.case_table} and {*new.attributes} <= {*old.attributes}):
        return False
    for name, type in zip(old.attributes, version.get("attribute_types", ()), strict=True):
        values = new.attributes.get(name, ())
        if type_of(values) == type == "datetime":
            if _zones(values) != _zones(old.attributes[name]):
                return False
        elif type_of(values) == "integer" and type == "float":
            if not type_of(old.attributes[name]):
                return False
        elif type_of(values) not in (None, type):
            return False
    return True


def _zones(moments: Sequence[Any]) -> set[bool]:
    return {moment.tzinfo is not None for moment in moments if moment is not None}


def _changed(before: Content, after: Content, rows: Array) -> Array:
    """`rows` has the row of `before` for each row of `after`, or else the number of its rows."""
    was, now = (each.hashes ^ _awaited_hashes(each.database) for each in (before, after))
    return np.flatnonzero((rows == len(was)) | (np.append(was, was[:1])[rows] != now))


def _awaited_hashes(database: Database) -> Array:
    steps = database.steps
    awaited = database.awaited or Ragged.sized(np.empty(0, int), np.zeros(len(steps.values), int))
    by_step = awaited.holding(hash_texts(database.names)[awaited.values]).hashes()
    return steps.holding(by_step).hashes()


def _properties(version: Row, old: Database, after: Content) -> Row:
    """The digests would take all the sequences, so they are left to whoever needs them."""
    joined = after.database
    kept = ("has_case_ids", "attributes", "attribute_types")
    return (
        after.properties()
        | {name: version.get(name) for name in kept}
        | {
            "has_intervals": version["has_intervals"] or joined.intervals is not None,
            "digest": None,
            "bare_digest": None,
            "awaited_digest": "unknown" if version["awaited_digest"] or joined.awaited else None,
            "sequences": version["sequences"] + len(joined) - len(old),
            "total_weight": version["total_weight"] + joined.total_weight - old.total_weight,
            "items": len({*old.names, *joined.names}),
            "itemsets": version["itemsets"] + joined.n_itemsets - old.n_itemsets,
        }
    )
