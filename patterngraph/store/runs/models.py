"""Storing the networks of a hidden Markov model, and reading them back bit for bit."""

from collections.abc import Iterator, Sequence
from typing import Any

import numpy as np

from patterngraph.hmm.network import SILENT, Network
from patterngraph.progress import stage
from patterngraph.ragged import Ragged, spans
from patterngraph.store.connection import Connection
from patterngraph.store.transactions.batches import BATCH, load
from patterngraph.store.transactions.writer import Writer
from patterngraph.tables import Row

LINKED = 0.01  # the least probability of an emission that is also a relationship

_SYMBOLS = """
MATCH (run:PatternGraph {key: $uid})
UNWIND $rows AS row
CREATE (run)-[:HAS_SYMBOL]->(:PatternGraph:Symbol {
  key: $uid + 'y' + toString(row[0]), position: row[0], name: coalesce(row[1], '$'), item: row[1]})
"""
_STATES = """
MATCH (run:PatternGraph {key: $uid})
UNWIND $rows AS row
CREATE (run)-[:HAS_STATE]->(:PatternGraph:State {
  key: $prefix + toString(row[0]), round: $round, position: row[0], name: row[1], role: row[2],
  emits_as: row[3], emissions: row[4]})
"""
_LINKS = """
UNWIND $rows AS row
MATCH (source:PatternGraph {key: $prefix + toString(row[0])})
MATCH (target:PatternGraph {key: $targets + toString(row[1])})
CREATE (source)-[:<type> {probability: row[2]}]->(target)
"""
_READ = """
MATCH (:PatternGraph {key: $key})-[:HAS_STATE]->(state:PatternGraph {round: $round})
WITH state ORDER BY state.position
RETURN state.name AS name, state.role AS role, state.emits_as AS emits_as,
  state.emissions AS emissions, COLLECT {
    MATCH (state)<-[link:TRANSITION]-(source:PatternGraph)
    RETURN [source.position, link.probability] ORDER BY source.position
  } AS sources
"""


def write_model(
    writer: Writer, uid: str, items: Sequence[str], networks: Sequence[Network]
) -> None:
    """Of states that share their emissions, the first has them, and each `emits_as` that one."""
    with stage("Storing the model") as advance:
        load(writer, _SYMBOLS, _batches([*enumerate([*items, None])]), advance, uid=uid)
        for round, network in enumerate(networks, 1):
            prefix = f"{uid}s{round}."
            load(writer, _STATES, _states(network), advance, uid=uid, prefix=prefix, round=round)
            for type, targets, rows in (
                ("TRANSITION", prefix, network.edges()),
                ("EMITS", f"{uid}y", [*_emissions(network)]),
            ):
                statement = _LINKS.replace("<type>", type)
                load(
                    writer,
                    statement,
                    _batches(rows),
                    advance,
                    1,
                    prefix=prefix,
                    targets=targets,
                )


def read_networks(connection: Connection, run: Row) -> list[Network]:
    return [_read_network(connection, run["key"], round + 1) for round in range(run["rounds"])]


def _read_network(connection: Connection, key: str, round: int) -> Network:
    states = connection.read(_READ, key=key, round=round)
    owners = [place for place, state in enumerate(states) if state["emissions"] is not None]
    tables = [SILENT if s["emits_as"] is None else owners.index(s["emits_as"]) for s in states]
    return Network(
        names=tuple(state["name"] for state in states),
        roles=tuple(state["role"] for state in states),
        tables=np.array(tables),
        sources=Ragged.of([source for source, _ in state["sources"]] for state in states),
        transitions=np.array([share for state in states for _, share in state["sources"]]),
        emissions=np.array([states[place]["emissions"] for place in owners]),
    )


def _batches(rows: list[Any]) -> Iterator[list[Any]]:
    return (rows[start : start + BATCH] for start in range(0, len(rows), BATCH))


def _states(network: Network) -> Iterator[list[Any]]:
    tables = network.tables.tolist()
    firsts = [None if table == SILENT else tables.index(table) for table in tables]
    is_first = np.array([first == state for state, first in enumerate(firsts)])
    for start, stop in spans(1 + is_first * (network.delimiter // 16), BATCH):
        yield [
            (
                *(state, network.names[state], network.roles[state], firsts[state]),
                network.emissions[tables[state]].tolist() if is_first[state] else None,
            )
            for state in range(start, stop)
        ]


def _emissions(network: Network) -> Iterator[tuple[int, int, float]]:
    for state in np.flatnonzero(network.tables != SILENT).tolist():
        row = network.emissions[network.tables[state]]
        for symbol in np.flatnonzero(row >= LINKED).tolist():
            yield state, symbol, float(row[symbol])
