"""Storing the networks of a hidden Markov model, and reading them back bit for bit."""

from collections.abc import Iterator, Sequence
from itertools import groupby
from operator import itemgetter

import numpy as np

from patterngraph.hmm.network import SILENT, Network
from patterngraph.progress import stage
from patterngraph.ragged import Ragged, spans
from patterngraph.store.connection import Connection
from patterngraph.store.shapes.run import run_tables
from patterngraph.store.transactions.batches import BATCH, load, split
from patterngraph.store.transactions.tables import Columns, Tables
from patterngraph.store.transactions.writer import Writer
from patterngraph.tables import Row

LINKED = 0.01  # the least probability of an emission that is also a relationship

_SYMBOLS = """
MATCH (run:PatternGraph {key: $uid})
<rows>
CREATE (run)-[:HAS_SYMBOL]->(:PatternGraph:Symbol {
  key: $uid + 'y' + toString(position), position: position, name: coalesce(item, '$'), item: item})
"""
_STATES = """
MATCH (run:PatternGraph {key: $uid})
<rows>
CREATE (run)-[:HAS_STATE]->(:PatternGraph:State {
  key: $prefix + toString(position), round: $round, position: position, name: name, role: role,
  emits_as: emits_as, emissions: emissions})
"""
_LINKS = """
<rows>
MATCH (state:PatternGraph {key: $prefix + toString(source)})
MATCH (other:PatternGraph {key: $targets + toString(target)})
CREATE (state)-[:<type> {probability: probability}]->(other)
"""


def write_model(
    writer: Writer, uid: str, items: Sequence[str], networks: Sequence[Network]
) -> None:
    """Of states that share their emissions, the first has them, and each `emits_as` that one."""
    with stage("Storing the model") as advance:
        symbols = {"position": range(len(items) + 1), "item": [*items, None]}
        load(writer, _SYMBOLS, split(symbols), advance, uid=uid)
        for round, network in enumerate(networks, 1):
            prefix = f"{uid}s{round}."
            load(writer, _STATES, _states(network), advance, uid=uid, prefix=prefix, round=round)
            for type, targets, links in (
                ("TRANSITION", prefix, network.edges()),
                ("EMITS", f"{uid}y", [*_emissions(network)]),
            ):
                names, statement = (
                    ("source", "target", "probability"),
                    _LINKS.replace("<type>", type),
                )
                columns = {name: [link[n] for link in links] for n, name in enumerate(names)}
                load(writer, statement, split(columns), advance, 1, prefix=prefix, targets=targets)


def _states(network: Network) -> Iterator[Columns]:
    tables = network.tables.tolist()
    firsts = [None if table == SILENT else tables.index(table) for table in tables]
    is_first = np.array([first == state for state, first in enumerate(firsts)])
    for start, stop in spans(1 + is_first * (network.delimiter // 16), BATCH):
        yield {
            "position": range(start, stop),
            "name": network.names[start:stop],
            "role": network.roles[start:stop],
            "emits_as": firsts[start:stop],
            "emissions": [
                network.emissions[tables[state]].tolist() if is_first[state] else None
                for state in range(start, stop)
            ],
        }


def _emissions(network: Network) -> Iterator[tuple[int, int, float]]:
    for state in np.flatnonzero(network.tables != SILENT).tolist():
        row = network.emissions[network.tables[state]]
        for symbol in np.flatnonzero(row >= LINKED).tolist():
            yield state, symbol, float(row[symbol])


def read_networks(connection: Connection, run: Row) -> list[Network]:
    return networks_of(run_tables(connection, run))


def networks_of(tables: Tables) -> list[Network]:
    columns = tables.whole("states")
    states = (dict(zip(columns, row, strict=True)) for row in zip(*columns.values(), strict=True))
    return [_network([*own]) for _, own in groupby(states, itemgetter("round"))]


def _network(states: list[Row]) -> Network:
    owners = [position for position, state in enumerate(states) if state["emissions"] is not None]
    tables = [SILENT if s["emits_as"] is None else owners.index(s["emits_as"]) for s in states]
    links = [sorted(state["sources"]) for state in states]
    return Network(
        names=tuple(state["name"] for state in states),
        roles=tuple(state["role"] for state in states),
        tables=np.array(tables),
        sources=Ragged.of([source for source, _ in own] for own in links),
        transitions=np.array([probability for own in links for _, probability in own]),
        emissions=np.array([states[position]["emissions"] for position in owners]),
    )
