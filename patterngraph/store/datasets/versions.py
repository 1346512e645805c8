"""Storing and loading datasets.

A dataset has versions. A `Sequence` or `Item` is keyed by its content and never changes, so the
versions that have it in common share one node. A sequence's key begins with its id, so that the
index of keys finds a case.

Which items count only until their activity has a 'complete' record changes from version to version.
So `HAS_SEQUENCE` has that: positions in `items` as `awaiting`, and an activity each as `awaited`.
"""

from collections.abc import Iterator
from operator import add
from typing import Any

import numpy as np

from patterngraph.compiled import Array
from patterngraph.progress import Advance, stage
from patterngraph.ragged import Ragged, spans
from patterngraph.sequences.case_table import COLUMNS
from patterngraph.sequences.conventions import Conventions
from patterngraph.sequences.database import Database
from patterngraph.sequences.ids import format_ids, hash_texts
from patterngraph.sequences.notation import item_order
from patterngraph.sequences.steps import JOIN, item_supports, split_events
from patterngraph.store.changes.drafts import Change
from patterngraph.store.connection import Connection
from patterngraph.store.datasets.attributes import attributes_of
from patterngraph.store.datasets.content import Content
from patterngraph.store.datasets.intervals import add_intervals, interval_columns, with_intervals
from patterngraph.store.legacy.unfinished import with_unfinished
from patterngraph.store.property_names import attribute_properties
from patterngraph.store.shapes.version import key_prefix, version_shape
from patterngraph.store.transactions.batches import BATCH, Writes, load, split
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
CREATE (dataset)-[:CURRENT {inputs: $inputs}]->(version)
MERGE (dataset)-[:HAS_VERSION]->(version)
"""
_REVISE = "MATCH (version:PatternGraph {key: $uid}) SET version += $properties"


def write_version(
    change: Change, name: str, content: Content, family: str, inputs: list[str], properties: Row
) -> str:
    """Make the content the current version of the dataset, whose uid is or will be `family`."""
    uid = write_members(change, content, family)
    publish_version(change, name, uid, family, inputs, properties)
    return uid


def publish_version(
    change: Change, name: str, uid: str, family: str, inputs: list[str], properties: Row
) -> None:
    change.publish(
        _PUBLISH, name=name, uid=uid, family=family, properties=properties, inputs=inputs
    )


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
        rows = np.arange(len(database))
        write_sequences(change.writer, uid, family, content, rows, rows, advance)
    return uid


def write_sequences(
    writer: Writes,
    uid: str,
    family: str,
    content: Content,
    chosen: Array,
    positions: Array,
    advance: Advance = lambda _: None,
) -> None:
    """Give a version the chosen rows. `positions` has a position for every row of the content."""
    batches = _sequences(content, chosen, positions)
    load(writer, _SEQUENCES, batches, advance, uid=uid, family=family)


def revise_version(change: Change, version: Row, conventions: Conventions) -> None:
    """The same sequences may have been read in another way, such as with a --date-order."""
    if conventions != Conventions():
        change.publish(_REVISE, uid=version["uid"], properties=conventions.properties())


def _sequences(content: Content, chosen: Array, positions: Array) -> Iterator[Columns]:
    database, times = content.database, content.database.event_times
    hashes, names = format_ids(":", content.hashes), np.array(database.names, object)
    steps, table = database.steps, {n: v for n, v in database.case_table.items() if n in COLUMNS}
    for name, stored_as in attribute_properties(database.attributes).items():
        table[stored_as] = database.attributes[name]
    for start, stop in spans(steps.sizes[chosen] + 16 + 2 * len(table), 4 * BATCH):
        rows, awaiting, awaited = chosen[start:stop], None, None
        cases = rows.tolist()
        ids = [database.cases[case] for case in cases]
        if database.awaited is not None:
            own = [database.awaited.span(*steps.starts[case : case + 2]) for case in cases]
            awaiting = [each.owners.tolist() or None for each in own]
            awaited = [names[each.values].tolist() or None for each in own]
        of_cases = [{name: table[name][case] for name in table} for case in cases]
        add_intervals(of_cases, database, rows)
        yield flat_columns(steps.take(rows), names) | {
            "key": [
                *map(add, map(key_prefix, ids), hashes[rows].astype(str).tolist(), strict=True)
            ],
            "id": ids,
            "position": positions[rows].tolist(),
            "times": None if times is None else times.take(rows).lists(),
            "of_case": of_cases,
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


def database_of(version: Row, tables: Tables, positions: Array | None = None) -> Database:
    """If the tables have only some of the sequences, `positions` has theirs in ascending order.

    The sequences are read last: if they are all there, nothing was deleted before.
    """
    number_of = _numbers(tables)
    awaited = tables.whole("awaited") if "awaited" in tables.shape else None
    if awaited and positions is not None:
        awaited["position"] = np.searchsorted(positions, awaited["position"]).tolist()
    code_of = {name: code for code, name in enumerate(number_of)}
    cases, parts, times = list[str](), list[Ragged](), list[Any]()
    table = {name: list[Any]() for name in COLUMNS if name in tables.shape["sequences"].columns}
    attributes, of_intervals = list[Any](), list[list[Array]]()
    for page in tables.pages("sequences"):
        cases += page["id"]
        attributes += page.get("attributes", ())
        parts.append(steps_of(page, code_of))
        times += (moment for row in page["times"] for moment in row or ())
        of_intervals += [interval_columns(page)] if version.get("has_intervals") else []
        for name in table:
            table[name] += page[name]
    database = Database(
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
    return with_intervals(database, of_intervals)


def _awaited(columns: Columns, steps: Ragged, code_of: dict[str, int]) -> Ragged:
    awaiting = Ragged.of(columns["awaiting"])
    firsts = steps.starts[columns["position"]]
    codes = np.array([code_of[name] for row in columns["awaited"] for name in row])
    return Ragged.grouped(firsts[awaiting.owners] + awaiting.values, codes, len(steps.values))
