"""Storing and loading datasets.

A dataset has versions. A `Sequence` or `Item` is keyed by its content and never changes, so the
versions that have it in common share one node.

Which items count only until their activity has a 'complete' record changes from version to version.
So `HAS_SEQUENCE` has that: positions in `items` as `awaiting`, and an activity each as `awaited`.
"""

import hashlib
from collections.abc import Iterator
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from patterngraph.compiled import Array
from patterngraph.progress import stage
from patterngraph.ragged import Ragged, spans
from patterngraph.sequences.case_table import COLUMNS
from patterngraph.sequences.conventions import Conventions
from patterngraph.sequences.database import Database
from patterngraph.sequences.ids import format_ids, hash_sequences, hash_texts
from patterngraph.sequences.notation import item_order
from patterngraph.sequences.steps import JOIN, item_supports, split_events
from patterngraph.store.changes.drafts import Change
from patterngraph.store.connection import Connection
from patterngraph.store.datasets.attributes import attributes_of, describe_attributes
from patterngraph.store.legacy.unfinished import with_unfinished
from patterngraph.store.shapes.version import attribute_properties, version_shape
from patterngraph.store.transactions.batches import BATCH, load, split
from patterngraph.store.transactions.tables import Columns, Tables, in_graph
from patterngraph.tables import Row

_ITEMS = """
MATCH (version:PatternGraph {key: $uid})
<rows>
MERGE (item:PatternGraph {key: $family + key})
ON CREATE SET item:Item, item.name = name
CREATE (version)-[:HAS_ITEM {support: support, number: number}]->(item)
"""
_SEQUENCES = """
MATCH (version:PatternGraph {key: $uid})
<rows>
MERGE (sequence:PatternGraph {key: $family + key})
ON CREATE SET sequence:Sequence, sequence.id = id, sequence.name = id, sequence.items = items,
  sequence.starts = starts, sequence.times = times, sequence += of_case
CREATE (version)-[:HAS_SEQUENCE {position: position, awaiting: awaiting, awaited: awaited}]
  ->(sequence)
"""
_PUBLISH = """
MERGE (dataset:PatternGraph {key: 'dataset:' + $name})
ON CREATE SET dataset:Dataset, dataset.name = $name, dataset.uid = $family
WITH dataset
OPTIONAL MATCH (dataset)-[current:CURRENT]->(old:PatternGraph)
WITH dataset, current, coalesce($properties.number, old.number + 1, 1) AS number
MATCH (version:PatternGraph {key: $uid})
DELETE current
REMOVE version:Draft
SET version:Version, version += $properties, version.number = number,
  version.created = coalesce(datetime($properties.created), datetime()),
  version.name = $name + ' v' + toString(number)
CREATE (dataset)-[:CURRENT {inputs: $inputs}]->(version), (dataset)-[:HAS_VERSION]->(version)
"""
_REVISE = "MATCH (version:PatternGraph {key: $uid}) SET version += $properties"


class Content:
    """A database with the hashes by which it is recognised."""

    def __init__(self, database: Database) -> None:
        self.database = database

    @cached_property
    def hashes(self) -> Array:
        """Of each sequence's id, events, times and columns."""
        database, times = self.database, self.database.event_times
        columns = [hash_texts(database.cases), hash_sequences(database.steps, database.names)]
        if times is not None:
            unit = hash_texts([f"{database.time_unit} {times.values.dtype}"])
            columns.append(times.holding(times.values.view(np.uint64)).hashes() ^ unit)
        for name in (name for name in COLUMNS if name in database.case_table):
            mark = "" if name == "label" else f"{name}\0"  # so that no weight passes for a label
            values = ("" if value is None else value for value in database.case_table[name])
            columns.append(hash_texts([f"{mark}{value}" for value in values]))
        for name, cells in sorted(database.attributes.items()):
            columns.append(hash_texts([f"{name}\0\0{cell!r}" for cell in cells]))
        if digest := database.conventions.patterns_only:
            columns.append(hash_texts([digest]).repeat(len(database)))
        starts = np.arange(len(database) + 1) * len(columns)
        return Ragged(np.stack(columns, axis=1).ravel(), starts).hashes()

    @cached_property
    def digest(self) -> str:
        """The same for the same sequences in any order."""
        return _digest(self.hashes)

    @cached_property
    def awaited(self) -> str | None:
        """The same for the same sequences in any order, if they await the same."""
        if (awaited := self.database.awaited) is None:
            return None
        return _digest(self.database.steps.holding(awaited.hashes()).hashes() ^ self.hashes)

    @cached_property
    def bare_digest(self) -> str | None:
        """The digest that it would have without its attributes, if it has any."""
        if not self.database.attributes:
            return None
        return Content(replace(self.database, attributes={})).digest

    @property
    def fingerprint(self) -> str:
        """Unlike the digest, it tells a case with the id 0 from one that only comes first."""
        return self.digest + str(self.database.case_ids is not None).lower()

    def properties(self) -> Row:
        database = self.database
        return {
            "digest": self.digest,
            "awaited_digest": self.awaited,
            **({"bare_digest": self.bare_digest} if self.bare_digest else {}),
            "sequences": len(database),
            "total_weight": database.total_weight,
            "items": len(database.names),
            "itemsets": database.n_itemsets,
            "has_case_ids": database.case_ids is not None,
            "has_times": database.times is not None,
            "time_unit": database.time_unit,
            **{f"has_{name}s": name in database.case_table for name in COLUMNS},
            **describe_attributes(database.attributes),
            **database.conventions.properties(),
        }


def _digest(hashes: Array) -> str:
    return hashlib.sha256(np.sort(hashes).astype("<u8").tobytes()).hexdigest()


def write_version(
    change: Change, name: str, content: Content, family: str, inputs: list[str], properties: Row
) -> str:
    """Make the content the current version of the dataset, whose uid is or will be `family`."""
    uid = write_members(change, content, family)
    change.publish(
        _PUBLISH, name=name, uid=uid, family=family, properties=properties, inputs=inputs
    )
    return uid


def write_members(change: Change, content: Content, family: str) -> str:
    """Returns the uid of a draft that has the content's items and sequences."""
    database, uid = content.database, change.draft()
    has_events = not database.conventions.patterns_only
    supports = item_supports(database.steps, database.weights)
    items = {
        "key": format_ids("i", hash_texts(database.names)).astype(str).tolist(),
        "name": database.names,
        "support": supports.tolist() if has_events else None,
        "number": database.item_numbers or None,
    }
    with stage("Storing the dataset", len(database.names) + len(database)) as advance:
        load(change.writer, _ITEMS, split(items, BATCH // 2), advance, uid=uid, family=family)
        load(change.writer, _SEQUENCES, _sequences(content), advance, uid=uid, family=family)
    return uid


def revise_version(change: Change, version: Row, conventions: Conventions) -> None:
    """The same sequences may have been read in another way, such as with a --date-order."""
    if conventions != Conventions():
        change.publish(_REVISE, uid=version["uid"], properties=conventions.properties())


def _sequences(content: Content) -> Iterator[Columns]:
    database, times = content.database, content.database.event_times
    keys, names = format_ids("s", content.hashes), np.array(database.names, object)
    steps, table = database.steps, {n: v for n, v in database.case_table.items() if n in COLUMNS}
    for name, stored_as in attribute_properties(database.attributes).items():
        table[stored_as] = database.attributes[name]
    for start, stop in spans(steps.sizes + 16 + 2 * len(table), 4 * BATCH):
        cases, awaiting, awaited = range(start, stop), None, None
        if database.awaited is not None:
            own = [database.awaited.span(*steps.starts[case : case + 2]) for case in cases]
            awaiting = [each.owners.tolist() or None for each in own]
            awaited = [names[each.values].tolist() or None for each in own]
        yield flat_columns(steps.span(start, stop), names) | {
            "key": keys[start:stop].astype(str).tolist(),
            "id": database.cases[start:stop],
            "position": cases,
            "times": None if times is None else times.span(start, stop).lists(),
            "of_case": [{name: table[name][case] for name in table} for case in cases],
            "awaiting": awaiting,
            "awaited": awaited,
        }


def flat_columns(steps: Ragged, names: Array) -> Columns:
    """Neo4j has no nested lists: all the items, and where each itemset starts and the last ends."""
    itemsets, events = split_events(steps)
    starts = events.holding(itemsets.starts[:-1] - np.repeat(steps.starts[:-1], events.sizes))
    items = steps.holding(names[itemsets.values])
    return {"items": items.lists(), "starts": starts.ended(steps.sizes).lists()}


def steps_of(columns: Columns, code_of: dict[str, int]) -> Ragged:
    """The inverse of `flat_columns`."""
    steps = Ragged.of([code_of[name] for name in row] for row in columns["items"])
    opens = Ragged.of(columns["starts"])
    joins = np.full(len(steps.values) + 1, JOIN, np.int32)
    joins[opens.values + steps.starts[opens.owners]] = joins[steps.starts] = 0
    return steps.holding(steps.values | joins[:-1])


def load_names(connection: Connection, version: Row) -> dict[str, int | None]:
    """The version's items in the order of their codes, each with its number in an SPMF file."""
    return _numbers(_tables(connection, version))


def load_version(connection: Connection, version: Row) -> Database:
    """`version` is the properties of a `Version` node."""
    return with_unfinished(database_of(version, _tables(connection, version)), version)


def _tables(connection: Connection, version: Row) -> Tables:
    shape = version_shape(version)
    return in_graph(connection, version["uid"], shape, "Loading the dataset", "The dataset")


def _numbers(tables: Tables) -> dict[str, int | None]:
    items = tables.whole("items")
    pairs = zip(items["name"], items["number"], strict=True)
    return dict(sorted(pairs, key=lambda pair: item_order(pair[0])))


def database_of(version: Row, tables: Tables) -> Database:
    """The sequences are read last: if they are all there, nothing was deleted before."""
    number_of = _numbers(tables)
    awaited = tables.whole("awaited") if "awaited" in tables.shape else None
    code_of = {name: code for code, name in enumerate(number_of)}
    cases, parts, times = list[str](), list[Ragged](), list[Any]()
    table = {name: list[Any]() for name in COLUMNS if name in tables.shape["sequences"].columns}
    attributes = list[Any]()
    for page in tables.pages("sequences"):
        cases += page["id"]
        attributes += page.get("attributes", ())
        parts.append(steps_of(page, code_of))
        times += (moment for row in page["times"] for moment in row or ())
        for name in table:
            table[name] += page[name]
    return Database(
        names=tuple(code_of),
        steps=(steps := Ragged.stack(parts)),
        case_ids=cases if version["has_case_ids"] else None,
        times=np.array(times) if times else None,
        time_unit=version["time_unit"],
        item_numbers=[number for number in number_of.values() if number is not None] or None,
        case_table=table,
        attributes=attributes_of(version, attributes),
        conventions=Conventions.from_properties(version),
        awaited=_awaited(awaited, steps, code_of) if awaited and awaited["position"] else None,
    )


def _awaited(columns: Columns, steps: Ragged, code_of: dict[str, int]) -> Ragged:
    awaiting = Ragged.of(columns["awaiting"])
    firsts = steps.starts[columns["position"]]
    codes = np.array([code_of[name] for row in columns["awaited"] for name in row])
    return Ragged.grouped(firsts[awaiting.owners] + awaiting.values, codes, len(steps.values))
