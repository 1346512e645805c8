"""The Python interface, which stored and in-memory runs share."""

from xml.etree import ElementTree

import networkx as nx
import pytest

import patterngraph
from patterngraph.api import concepts, stored_backend
from patterngraph.sequences.notation import visible
from tests import reference
from tests.examples import AWKWARD, ORDERS, extent_of, random_case


@pytest.fixture(params=["memory", "stored"])
def mine(request, repository):
    if request.param == "memory":
        return patterngraph.mine
    return lambda *given, **options: repository.mine(*given, name="d", replace=True, **options)


def test_walks_against_the_definition(mine, monkeypatch):
    monkeypatch.setattr(concepts, "PAGE", 3)
    for seed in range(4):
        database, min_support = random_case(seed)
        run = mine(database, min_support)
        extents = {c.id: reference.extent(database, c.patterns) for c in run.concepts()}
        lattice = nx.DiGraph((a, b) for a in extents for b in extents if extents[a] < extents[b])
        lattice.add_nodes_from(extents)
        covers = nx.transitive_reduction(lattice)
        assert set(run.to_networkx().edges) == set(covers.edges)
        for concept in run.concepts():
            assert {c.id for c in concept.ancestors()} == set(lattice.succ[concept.id])
            assert {c.id for c in concept.descendants()} == set(lattice.pred[concept.id])
            assert {c.id for c in concept.predecessors()} == set(covers.succ[concept.id])
            assert {c.id for c in concept.successors()} == set(covers.pred[concept.id])
            assert extent_of(concept) == extents[concept.id]
            part = concept.ancestors().to_networkx()
            assert set(part.edges) == set(covers.subgraph(part).edges)


def test_conversions(mine):
    run = mine(ORDERS, "5%")
    rows, order = list(run.concepts().rows()), run.summary()[0].partial_order
    assert (
        run.concepts().to_polars().to_dicts()
        == run.concepts().to_pandas().to_dict("records")
        == rows
    )
    assert run.match("nothing").to_polars().columns == list(rows[0])
    assert run.match_many(ORDERS).to_pandas()["compatible"].sum() == sum(r["support"] for r in rows)
    graph = order.to_networkx()
    assert ([items for _, items in graph.nodes("items")], list(graph.edges)) == (
        list(order.vertices),
        list(order.edges),
    )
    assert run.summary()[0].delays() == patterngraph.mine(ORDERS, "5%").summary()[0].delays() != {}


def test_partial_orders_draw_themselves_with_names_as_text(mine):
    (concept,) = mine([AWKWARD], 1).concepts()
    picture = ElementTree.fromstring(concept.partial_order._repr_svg_())
    assert [text.text for text in picture.findall("{*}text")] == list(map(visible, AWKWARD))


def test_a_run_of_closed_sequences_says_that_it_has_no_concepts(mine):
    run = mine(["a b", "a b"], kind="closed")
    assert [str(pattern) for pattern in run.patterns()] == ["a b"]
    with pytest.raises(patterngraph.InputError, match="`kind='orders'`"):
        run.match("a b")


def test_a_walk_costs_no_query_for_each_node(repository, monkeypatch):
    root = repository.mine(ORDERS, 1).concepts()[0]
    sent, session = [], repository._connection._session
    monkeypatch.setattr(
        repository._connection, "_session", lambda *a: sent.append(a) or session(*a)
    )
    assert len([concept.partial_order for concept in root.descendants()]) > 50
    assert len(sent) <= 4


def test_a_stored_run_follows_its_name(repository):
    run = repository.mine(["a b"], name="one", run="r")
    assert run.match_many(["c"])[0].compatible == 0
    repository.mine(["c"], name="one", run="r", replace=True)
    assert (run.match_many(["c"])[0].compatible, len(run.match("c"))) == (1, 1)


def test_a_long_answer_streams_and_does_not_mix_two_runs(repository, monkeypatch):
    monkeypatch.setattr(stored_backend, "HELD", 2)
    run = repository.mine(ORDERS, "5%", run="r")
    assert len(list(run.patterns())) == run.n_patterns > 2
    patterns = run.patterns()
    next(patterns)
    repository.mine("orders", "50%", run="r")
    with pytest.raises(patterngraph.ConflictError, match="replaced"):
        list(patterns)
