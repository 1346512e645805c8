"""What holds for every Cypher file, and single cases that random ones would miss."""

import re
from collections import Counter
from pathlib import Path

import pytest

import patterngraph
from patterngraph.store.queries import FOLDER, library
from patterngraph.store.server.favourites import PRESETS, usable_favourites
from tests.examples import DATA, ORDERS, needs_data


def test_every_path_counts_and_not_only_each_edge(repository, cypher):
    run = repository.mine(["C C C", "s a b e", "s b a e", "C C C"], 2, name="d", run="r")
    fits = {
        text: len(run.match(text)) for text in ("C C", "C C C", "s b x a e", "s a e b", "s (a b) e")
    }
    assert fits == {"C C": 0, "C C C": 1, "s b x a e": 1, "s a e b": 0, "s (a b) e": 1}
    text = (FOLDER / "compatible.cypher").read_text()
    assert len(cypher(text, run="r", sequences=[["s", ["a", "b"], "e"]], most_specific=False)) == 1


@pytest.mark.parametrize(
    ("path", "min_support"),
    [(ORDERS, 5), pytest.param(DATA / "logs/sepsis.csv", "50%", marks=needs_data)],
    ids=["orders", "sepsis"],
)
def test_matching_each_stored_sequence_gives_every_stored_support(
    repository, cypher, path, min_support
):
    run = repository.mine(path, min_support, run="r")
    text = (FOLDER / "compatible.cypher").read_text()
    counting = f"CALL () {{\n{text}\n}} RETURN id, count(*)"
    sequences = list(repository.load(path.stem))
    found = Counter(
        dict(map(tuple, cypher(counting, run="r", sequences=sequences, most_specific=False)))
    )
    assert found == {concept.id: concept.support for concept in run.concepts()}


@pytest.mark.parametrize(
    ("name", "parameters", "message"),
    [
        ("nothing", {}, "no query 'nothing'"),
        ("ancestors", {"run": "r"}, "id is missing"),
        ("ancestors", {"run": "r", "id": "c1", "depth": 1}, "no parameter 'depth'"),
        ("ancestors", {"run": "r", "id": "c1"}, "no concept 'c1'"),
        ("ancestors", {"run": "x", "id": "c1"}, "no run 'x'. The runs are: r"),
        ("summary", {"run": "r", "limit": "ten"}, "not a whole number"),
    ],
)
def test_a_mistake_is_an_error_and_not_an_empty_answer(repository, name, parameters, message):
    repository.mine(["a"], name="d", run="r")
    with pytest.raises(patterngraph.PatternGraphError, match=message):
        repository.query(name, **parameters)


def test_each_file_describes_itself_and_its_example_runs(repository, cypher, subtests):
    tests = "".join(path.read_text() for path in Path(__file__).parent.glob("*.py"))
    run = repository.mine(ORDERS, "5%", run="orders", label=["a", "b"] * 200, with_generators=True)
    repository.fit("orders", "20%", run="model")
    repository.rules("orders", 1, store=True)
    repository.why("orders", reaches="Cancelled", store=True)
    retired = "(:PatternGraph {id: 'c', retired: datetime()})"
    cypher(f"MATCH (run:Run {{name: 'orders'}}) CREATE (run)-[:HAS_RETIRED]->{retired}")
    id = run.summary()[0].id
    favourites, (presets,) = usable_favourites(repository._connection), cypher(PRESETS)
    ids, n_walks = {"id": id, "other": id, "ids": [id]}, 0
    for name, query in library().items():
        with subtests.test(name):
            assert query.text.startswith(f"// {name}\n")
            assert set(re.findall(r"\$(\w+)", query.text)) == set(query.parameters)
            assert f'"{name}"' in tests or name.startswith("top_by_")
            examples = re.findall(r"^// Example: :param (\w+) => (.*)$", query.text, re.MULTILINE)
            parameters = cypher(f"RETURN {{{', '.join(map(': '.join, examples))}}}")[0][0]
            assert set(parameters) == set(query.parameters)
            parameters |= {key: value for key, value in ids.items() if key in parameters}
            rows = cypher(query.text, **parameters)
            assert len(repository.query(name, **parameters)) == len(rows) > 0
            assert cypher(favourites[name], **presets)
            n_walks += count_walks(repository, query, parameters)
    assert n_walks >= 4


def test_a_favourite_is_offered_only_if_a_run_has_something_for_it(repository):
    assert "pathways" in usable_favourites(repository._connection)
    repository.mine(["a b", "a b"], name="d", label=["x", "y"])
    assert usable_favourites(repository._connection).keys() & {"contrast", "decoded"} == {
        "contrast"
    }


def operators(plan):
    yield plan["operatorType"], plan["args"].get("Details", "")
    for child in plan.get("children", ()):
        yield from operators(child)


def count_walks(repository, query, parameters):
    """Only the tree of checks, where a node has one path, may be expanded without pruning."""
    with repository._connection._session() as session:
        plan = session.run(f"EXPLAIN {query.text}", parameters).consume().plan
    n_walks = 0
    for operator, details in operators(plan):
        assert "AllNodesScan" not in operator
        if operator.startswith(("VarLength", "Repeat")) and "HAS_PREDECESSOR" in details:
            assert "Pruning" in operator or "*0..1" in details
            n_walks += 1
    return n_walks
