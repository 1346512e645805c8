"""Storing and loading datasets.

A dataset has versions. A `Sequence` or `Item` is keyed by its content and never changes, so the
versions that have it in common share one node.
"""

import hashlib
import secrets
from collections.abc import Iterator, Sequence
from dataclasses import replace
from functools import cached_property
from typing import Any

import numpy as np

from patterngraph.compiled import Array
from patterngraph.errors import ConflictError
from patterngraph.progress import stage
from patterngraph.ragged import Ragged, spans
from patterngraph.sequences.case_table import COLUMNS
from patterngraph.sequences.conventions import Conventions
from patterngraph.sequences.database import Database
from patterngraph.sequences.ids import hash_sequences, hash_texts, spell_ids
from patterngraph.sequences.notation import item_order
from patterngraph.sequences.steps import JOIN, item_supports, split_events
from patterngraph.store.connection import Connection
from patterngraph.store.datasets.awaited import awaited_digest, awaited_rows, load_awaited
from patterngraph.store.transactions.batches import BATCH, Pages, load
from patterngraph.store.transactions.drafts import Change
from patterngraph.tables import Row

_ITEMS = """
MATCH (version:PatternGraph {key: $uid})
UNWIND $rows AS row
MERGE (item:PatternGraph {key: $family + row[0]})
ON CREATE SET item:Item, item.name = row[1]
CREATE (version)-[:HAS_ITEM {support: row[2], number: row[3]}]->(item)
"""
_SEQUENCES = """
MATCH (version:PatternGraph {key: $uid})
UNWIND $rows AS row
MERGE (sequence:PatternGraph {key: $family + row[0]})
ON CREATE SET sequence:Sequence, sequence.id = row[1], sequence.name = row[1],
  sequence.items = row[3], sequence.starts = row[4], sequence.times = row[5],
  sequence += row[6]
CREATE (version)-[:HAS_SEQUENCE {position: row[2], awaiting: row[7][0], awaited: row[7][1]}]
  ->(sequence)
"""
_PUBLISH = """
MERGE (dataset:PatternGraph {key: 'dataset:' + $name})
ON CREATE SET dataset:Dataset, dataset.name = $name, dataset.uid = $family
WITH dataset
OPTIONAL MATCH (dataset)-[current:CURRENT]->(old:PatternGraph)
WITH dataset, current, coalesce(old.number, 0) + 1 AS number
MATCH (version:PatternGraph {key: $uid})
DELETE current
REMOVE version:Draft
SET version:Version, version += $facts, version.number = number, version.created = datetime(),
  version.name = $name + ' v' + toString(number)
CREATE (dataset)-[:CURRENT {inputs: $inputs}]->(version), (dataset)-[:HAS_VERSION]->(version)
"""
_REVISE = "MATCH (version:PatternGraph {key: $uid}) SET version += $facts"
_LOAD_ITEMS = """
MATCH (version:PatternGraph {key: $uid})-[link:HAS_ITEM]->(item:PatternGraph)
RETURN item.name AS name, link.number AS number
"""
_SEQUENCE_PAGES = Pages(
    """MATCH (:PatternGraph {key: $key})-[link:HAS_SEQUENCE]->(node:PatternGraph)
    WITH link.position AS position, node""",
    "[node.id, node.items, node.starts, node.times, [name IN $columns | node[name]]]",
)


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
            values = database.case_table[name]
            columns.append(hash_texts(["" if value is None else str(value) for value in values]))
        if digest := database.conventions.patterns_only:
            columns.append(hash_texts([digest]).repeat(len(database)))
        starts = np.arange(len(database) + 1) * len(columns)
        return Ragged(np.stack(columns, axis=1).ravel(), starts).hashes()

    @cached_property
    def digest(self) -> str:
        """The same for the same sequences in any order."""
        return hashlib.sha256(np.sort(self.hashes).astype("<u8").tobytes()).hexdigest()

    @cached_property
    def awaited(self) -> str | None:
        return awaited_digest(self.database, self.hashes)

    @property
    def fingerprint(self) -> str:
        """Unlike the digest, it tells a case with the id 0 from one that only comes first."""
        return self.digest + str(self.database.case_ids is not None).lower()


def write_version(
    change: Change, name: str, content: Content, family: str | None, inputs: list[str]
) -> str:
    """Make the content the dataset's current version. `family` is the uid of one that exists."""
    database, uid, family = content.database, change.draft(), family or secrets.token_hex(6)
    keys = spell_ids("i", hash_texts(database.names)).astype(str).tolist()
    numbers: Sequence[int | None] = database.item_numbers or [None] * len(keys)
    supports = (
        [None] * len(keys) if database.known_patterns else item_supports(database.steps).tolist()
    )
    items = list(zip(keys, database.names, supports, numbers, strict=True))
    with stage("Storing the dataset", len(items) + len(database)) as advance:
        batches = (items[start : start + BATCH // 2] for start in range(0, len(items), BATCH // 2))
        load(change.writer, _ITEMS, batches, advance, uid=uid, family=family)
        load(change.writer, _SEQUENCES, _sequence_rows(content), advance, uid=uid, family=family)
    facts = {
        "digest": content.digest,
        "awaited_digest": content.awaited,
        "sequences": len(database),
        "items": len(database.names),
        "itemsets": database.n_itemsets,
        "has_case_ids": database.case_ids is not None,
        "has_times": database.times is not None,
        "time_unit": database.time_unit,
        **{f"has_{name}s": name in database.case_table for name in COLUMNS},
        **database.conventions.properties(),
    }
    change.publish(_PUBLISH, name=name, uid=uid, family=family, facts=facts, inputs=inputs)
    return uid


def revise_version(change: Change, version: Row, conventions: Conventions) -> None:
    """The same sequences may have been read in another way, such as with a --date-order."""
    if conventions != Conventions():
        change.publish(_REVISE, uid=version["uid"], facts=conventions.properties())


def flat_lists(steps: Ragged, names: Array) -> tuple[list[list[str]], list[list[int]]]:
    """Neo4j has no nested lists: all the items, and where each itemset starts and the last ends."""
    itemsets, events = split_events(steps)
    starts = events.holding(itemsets.starts[:-1] - np.repeat(steps.starts[:-1], events.sizes))
    return steps.holding(names[itemsets.values]).lists(), starts.ended(steps.sizes).lists()


def _sequence_rows(content: Content) -> Iterator[list[Any]]:
    database, times = content.database, content.database.event_times
    table = database.case_table
    keys, names = spell_ids("s", content.hashes), np.array(database.names, object)
    for start, stop in spans(database.steps.sizes + 16, 4 * BATCH):
        columns = (
            keys[start:stop].astype(str).tolist(),
            database.cases[start:stop],
            range(start, stop),
            *flat_lists(database.steps.span(start, stop), names),
            [None] * (stop - start) if times is None else times.span(start, stop).lists(),
            ({name: values[case] for name, values in table.items()} for case in range(start, stop)),
            awaited_rows(database, start, stop),
        )
        yield list(zip(*columns, strict=True))


def steps_of(
    items: Sequence[list[str]], starts: Sequence[list[int]], code_of: dict[str, int]
) -> Ragged:
    """The inverse of `flat_lists`."""
    try:
        steps, opens = (
            Ragged.of([code_of[name] for name in row] for row in items),
            Ragged.of(starts),
        )
    except KeyError:
        raise ConflictError("The data was replaced or dropped while it was being read.") from None
    joins = np.full(len(steps.values) + 1, JOIN, np.int32)
    joins[opens.values + steps.starts[opens.owners]] = 0
    return steps.holding(steps.values | joins[:-1])


def load_names(connection: Connection, version: Row) -> dict[str, int | None]:
    """The version's items in the order of their codes, each with its number in an SPMF file."""
    rows = connection.read(_LOAD_ITEMS, uid=version["uid"])
    return {row["name"]: row["number"] for row in sorted(rows, key=lambda r: item_order(r["name"]))}


def load_version(connection: Connection, version: Row) -> Database:
    """`version` is the properties of a `Version` node."""
    number_of = load_names(connection, version)
    code_of = {name: code for code, name in enumerate(number_of)}
    cases, steps, times = list[str](), list[Ragged](), list[Any]()
    table = {name: list[Any]() for name in COLUMNS if version.get(f"has_{name}s")}
    with stage("Loading the dataset", version["sequences"]) as advance:
        pages = _SEQUENCE_PAGES.read(connection, version["uid"], advance, columns=[*table])
        for ids, items, starts, moments, rows in pages:
            cases += ids
            for column, values in zip(table.values(), zip(*rows, strict=True), strict=True):
                column += values
            steps.append(steps_of(items, starts, code_of))
            times += (moment for row in moments for moment in row or ())
    if len(cases) != version["sequences"]:
        raise ConflictError("The dataset was replaced or dropped while it was being read.")
    database = Database(
        names=tuple(code_of),
        steps=Ragged.stack(steps),
        case_ids=cases if version["has_case_ids"] else None,
        times=np.array(times) if times else None,
        time_unit=version.get("time_unit"),
        item_numbers=[number for number in number_of.values() if number is not None] or None,
        case_table=table,
        conventions=Conventions.among(version),
    )
    return replace(database, awaited=load_awaited(connection, version, database))
