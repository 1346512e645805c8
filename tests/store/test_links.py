import json

import pytest

from patterngraph import DataWarning, InputError, NotFoundError
from patterngraph.store.changes import drafts
from tests.graphs import content

CASES = {"1": "a b c", "02": "a b c", "x": "a b c", "4.0": "d e", "5": "d e", "6": "d e"}
FOLLOWERS = """
MATCH (node)-[:FOLLOWS]->(followed) RETURN followed.id, collect(coalesce(node.`no.`, node.id))
"""


def followers(cypher):
    return {id: sorted(map(str, nodes)) for id, nodes in cypher(FOLLOWERS)}


def pathways(run):
    return {pathway.id: sorted(pathway.sequences()) for pathway in run.pathways()}


def test_ids_match_as_text_or_numbers_and_links_can_be_undone(repository, cypher, cli):
    run = repository.mine(CASES, 2, name="d", run="r")
    cypher("UNWIND [1, 2, 'x', 4, 5.0, '06', 7] AS id CREATE (:`My Order` {`no.`: id})")
    before, concept = content(cypher), run.match("d e")[0].id
    done = cli("link", "r", "--to", "My Order.no.", "--concept", concept, "--format", "json")
    assert "Found no node for 1 case, such as '6'." in done.stderr
    assert json.loads(done.stdout)[0].items() >= {"cases": 5, "relationships": 7}.items()
    abc, de = pathways(run)
    assert followers(cypher) == {abc: ["1", "2", "x"], de: ["4", "5.0"], concept: ["4", "5.0"]}

    cli("link", "r", "--to", "`My Order`.`no.`")
    assert len(followers(cypher)[abc]) == 3
    cli("link", "r", "--undo", "--concept", concept)
    assert followers(cypher).keys() == {abc, de}
    cli("link", "r", "--undo")
    assert content(cypher) == before


@pytest.mark.parametrize("at_once", [drafts.AT_ONCE, 0], ids=["at once", "in batches"])
def test_links_are_renewed_with_the_run(at_once, repository, cypher, monkeypatch):
    monkeypatch.setattr(drafts, "AT_ONCE", at_once)
    cases = {f"c{n}": "a b c" if n < 4 else "d e" for n in range(8)}
    run = repository.mine(cases, 2, name="d", run="r")
    cypher("UNWIND range(0, 9) AS n CREATE (:Order {id: 'c' + n})")
    concept = run.match("d e")[0]
    repository.link("r", "Order.id", concepts=[concept])
    cypher("MATCH (c {id: $id}) CREATE (:Order {id: 'own'})-[:FOLLOWS]->(c)", id=concept.id)

    repository.ingest({"c0": "d e", "c8": "d e", "c9": "f g"}, "d", append=True)
    run = repository.mine("d", 2, run="r")
    own = {concept.id: sorted([*run.concept(concept.id).sequences(), "own"])}
    assert followers(cypher) == pathways(run) | own
    assert "c8" in own[concept.id]

    with pytest.warns(DataWarning, match=concept.id):
        run = repository.mine({"c1": "a b", "c2": "a b"}, 2, name="d", run="r", replace=True)
    assert followers(cypher) == pathways(run) | {concept.id: ["own"]}
    repository.drop("r", "run")
    assert cypher("MATCH (n:Order) RETURN count(n), sum(COUNT { (n)--() })")[0].values() == [11, 0]


def test_without_nodes_of_their_own_users_start_from_sequences(repository, cypher, tmp_path):
    repository.link(repository.mine(CASES, 2, name="d", run="r").name)
    run = repository.mine({"1": "d e"}, 2, name="d", run="r", append=True)
    assert followers(cypher) == pathways(run)
    assert repository.link("r", "Sequence.id")["relationships"] == len(CASES)
    repository.backup("d", tmp_path / "backup")
    repository.drop("d", with_runs=True)
    repository.restore(tmp_path / "backup")
    assert followers(cypher) == pathways(run)


def test_a_customer_follows_the_pathways_of_all_their_sessions(repository, cypher):
    events = [(7, "a", 0), (7, "b", 1), (7, "c", 100), (8, "a", 0), (8, "b", 1), (9, "c", 0)]
    rows = [dict(zip(("case", "event", "time"), each, strict=True)) for each in events]
    repository.mine(rows, 1, name="d", run="r", idle=10)
    cypher("UNWIND [7, 8, 9] AS id CREATE (:Customer {id: id})")
    repository.link("r", "Customer.id")
    assert sorted(followers(cypher).values()) == [["7", "8"], ["7", "9"]]


def test_what_cannot_be_linked_is_named_and_changes_nothing(repository, cypher):
    repository.mine(CASES, 2, name="d", run="r")
    repository.mine("d", 2, run="closed", kind="closed")
    repository.mine(["a", "a"], 2, name="unnamed", run="unnamed")
    cypher("CREATE (:Order {id: 'o-1', total: 0})")
    before = content(cypher)
    for run, to, message in [
        ("r", "Orders.id", "No node of yours has the label 'Orders'"),
        ("r", "Item.name", "No node of yours has the label 'Item'"),
        ("r", "Order.ID", "have no 'ID'. One has the properties: id, total"),
        ("r", "Order.id", "Cases have '1', '02', 'x', and Order.id has 'o-1'"),
        ("r", "Order", "as Label.property"),
        ("r", "Order`) DETACH DELETE (n.id", "No node of yours"),
        ("closed", "Order.id", "has no pathways"),
        ("unnamed", "Order.total", "have no ids"),
    ]:
        with pytest.raises(InputError, match=message):
            repository.link(run, to)
    with pytest.raises(NotFoundError, match="no concept 'c1'"):
        repository.link("r", concepts="c1")
    assert content(cypher) == before
