"""Events that are already in Neo4j, as a source."""

from datetime import UTC, datetime

import neo4j
import pytest

import patterngraph
from patterngraph import InputError, Query
from patterngraph.store import events
from tests.examples import ORDERS
from tests.readers.conftest import written
from tests.test_docs import blocks, page, run_all

EVENTS = """MATCH (e:Event)-[:CORR]->(n:Entity)
RETURN n.ID AS case, e.Activity AS activity, e.timestamp AS time"""


@pytest.fixture
def graph(repository, cypher):
    cypher(
        """UNWIND [[1, 'North', ['a', 'b', 'c']], [2, 'South', ['a', 'c']]] AS row
        CREATE (n:Entity {ID: row[0], EntityType: 'Order', region: row[1]})
        WITH n, row[2] AS names UNWIND range(size(names) - 1, 0, -1) AS at
        CREATE (n)<-[:CORR]-(:Event {Activity: names[at],
          timestamp: datetime('2024-05-01T09:00[Europe/Paris]') + duration({hours: at})})"""
    )
    cypher(
        """CREATE (:Customer {id: 'x'})-[:FIRST]->(:Visit {page: 'home'})
        -[:NEXT]->(:Visit {page: 'cart'})-[:NEXT]->(:Visit {page: 'home'})"""
    )


def test_the_recipes_of_the_manual(graph, cli, repository, environment, tmp_path):
    text = page("own-graph")
    for name, query in zip(("orders", "journeys"), blocks(text, "cypher"), strict=False):
        (tmp_path / f"{name}.cypher").write_text(query)
    run_all(cli, text, tmp_path)
    orders = repository.load("orders")
    assert written(orders) == {"1": "a b c", "2": "a c"}
    assert dict(zip(orders.cases, orders.attributes["region"], strict=True))["2"] == "South"
    assert min(orders.times) == datetime(2024, 5, 1, 7, tzinfo=UTC).timestamp() * 10**6
    assert written(repository.load("journeys")) == {"x": "home cart home"}

    login = environment["NEO4J_USERNAME"], environment["NEO4J_PASSWORD"]
    with neo4j.GraphDatabase.driver(environment["NEO4J_URI"], auth=login) as driver:
        exec(blocks(text, "python")[0], names := {"patterngraph": patterngraph, "driver": driver})
        assert driver.execute_query("RETURN 1 AS one").records[0]["one"] == 1
    assert names["run"].n_concepts == repository.run("orders").n_concepts


@pytest.mark.parametrize("most", [10**6, 10])
def test_a_log_in_the_graph_gives_the_concepts_of_its_file(repository, cypher, monkeypatch, most):
    monkeypatch.setattr(events, "MOST_PACKED", most)
    rows = patterngraph.read(ORDERS).to_polars("events")
    cypher(
        """UNWIND $rows AS row MERGE (n:Entity {ID: row[0]})
        CREATE (n)<-[:CORR]-(:Event {Activity: row[1], timestamp: row[2]})""",
        rows=rows.select("id", "activity", "time").rows(),
    )
    run = repository.mine(Query(f"CYPHER 5 {EVENTS}; // all"), "20%", name="graph")
    assert run.concepts().ids == patterngraph.mine(ORDERS, "20%").concepts().ids
    assert len([*run.match_many(Query(EVENTS)).rows()]) == 400


def test_values_of_every_type(repository):
    text = """UNWIND [[1, ['b', 'a'], date('2024-05-02')], ['x', 'c', date('2024-05-01')],
    [1, 'c', date('2024-05-01')]] AS row RETURN row[0] AS case, row[1] AS event, row[2] AS `a``b`"""
    assert written(repository.cases(Query(text)).database) == {"1": "c (a b)", "x": "c"}


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("MATCH (e:Event) SET e.seen = true RETURN 1 AS case", "may only read"),
        ("MATCH (e:Event) RETURN e.Activity", "Give e.Activity a name with AS"),
        ("MATCH (e:Event) RETURN e", "Return their properties"),
        ("MATCH (e:Nothing) RETURN e.id AS case", "no rows"),
        ("RETURN $who AS case", "No value is given for the parameter who"),
        ("MATC (e)", "Neo4j cannot run it"),
    ],
)
def test_faults_are_named_and_nothing_is_changed(graph, repository, cypher, text, message):
    with pytest.raises(InputError, match=message):
        repository.ingest(Query(text), "s")
    assert not cypher("MATCH (n) WHERE n.seen OR n:Dataset RETURN n")
