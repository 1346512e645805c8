"""The Cypher files, run as a user would paste them, against brute force."""

import random
from collections import Counter

import pytest

import patterngraph
from patterngraph.store.queries import FOLDER
from tests import reference
from tests.examples import DATA, ORDERS, needs_data, random_case, random_sequence


class Known:
    """A stored run, and the truth about it."""

    def __init__(self, repository, cypher, seed):
        self.chance, self.cypher = random.Random(seed), cypher
        self.database, min_support = random_case(seed)
        self.run = repository.mine(self.database, min_support, name=f"d{seed}", run=f"r{seed}")
        self.concepts = {concept.id: concept for concept in self.run.concepts()}
        self.extents = {
            id: reference.extent(self.database, concept.patterns)
            for id, concept in self.concepts.items()
        }
        assert set(self.extents.values()) == set(reference.valid_pairs(self.database, min_support))

    def ask(self, name, **parameters):
        text = (FOLDER / f"{name}.cypher").read_text()
        return self.cypher(text, run=self.run.name, **parameters)

    def ids(self, name, **parameters):
        return [row["id"] for row in self.ask(name, **parameters)]

    def where(self, test):
        return [id for id, extent in self.extents.items() if test(extent)]

    def most_specific(self, ids):
        return [id for id in ids if not any(self.extents[o] < self.extents[id] for o in ids)]

    def most_general(self, ids):
        return [id for id in ids if not any(self.extents[o] > self.extents[id] for o in ids)]

    def paths(self, id):
        order = self.concepts[id].partial_order
        return reference.label_paths(order.vertices, order.edges)

    def compatible(self, *sequences):
        pairs = ((id, self.paths(id)) for id in self.concepts)
        return [
            id for id, paths in pairs if len(reference.extent(sequences, paths)) == len(sequences)
        ]

    def new_sequences(self, count):
        return [random_sequence(self.chance, "abcdez", 16, 3) for _ in range(count)]


@pytest.fixture
def cases(repository, cypher):
    return (Known(repository, cypher, seed) for seed in range(25))


def test_predecessors_and_successors(cases):
    for known in cases:
        for id, own in known.extents.items():
            above, below = known.where(own.__lt__), known.where(own.__gt__)
            assert known.ids("ancestors", id=id) == above
            assert known.ids("descendants", id=id) == below
            assert known.ids("predecessors", id=id) == known.most_specific(above)
            assert known.ids("successors", id=id) == known.most_general(below)


def test_a_partial_order_and_its_sequences(cases):
    for known in cases:
        for id, concept in known.concepts.items():
            (row,) = known.ask("partial_order", id=id)
            vertices = [tuple(vertex["items"]) for vertex in row["vertices"]]
            edges = [tuple(node["position"] for node in edge.nodes) for edge in row["edges"]]
            assert reference.broken_rule(concept.patterns, vertices, edges) is None
            assert known.ids("sequences", id=id) == [str(n) for n in sorted(known.extents[id])]


def test_compatibility(cases):
    for known in cases:
        sequences = [*known.database, *known.new_sequences(12), ()]
        mined = patterngraph.mine(known.database, known.run.min_support)
        for only in (False, True):
            rows = known.ask("compatible", sequences=sequences, most_specific=only)
            for number, sequence in enumerate(sequences):
                answer = known.compatible(sequence)
                answer = known.most_specific(answer) if only else answer
                assert [row["id"] for row in rows if row["sequence"] == number] == answer
                assert mined.match(sequence, all=not only).ids == answer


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
