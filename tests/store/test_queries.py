"""The Cypher files, run as a user would paste them, against brute force."""

import random
from collections import Counter
from functools import partial
from itertools import pairwise

import pytest

import patterngraph
from patterngraph.store.queries import FOLDER
from tests import reference
from tests.conftest import repository_at
from tests.examples import random_case, random_sequence
from tests.graphs import wipe

BANDS = "[[0, 300], [300, 3000], [3000, null]]"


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
        if "// Shared: bands" in text:  # so that these small runs reach every band
            assert BANDS in text
            text = text.replace(BANDS, "[[0, 2], [2, 6], [6, null]]")
        return self.cypher(text, run=self.run.name, **parameters)

    def ids(self, name, **parameters):
        return [row["id"] for row in self.ask(name, **parameters)]

    def in_order(self, ids):
        return [id for id in self.concepts if id in ids]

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

    def sample(self, count):
        return self.chance.choices(list(self.extents.items()), k=count) if self.extents else []

    def new_sequences(self, count):
        return [random_sequence(self.chance, "abcdez", 16, 3) for _ in range(count)]


@pytest.fixture(scope="module")
def stored(address, cypher):
    with repository_at(address) as repository:
        yield [Known(repository, cypher, seed) for seed in range(25)]
    wipe(cypher)


@pytest.fixture
def cases(stored):
    for seed, known in enumerate(stored):
        known.chance.seed(seed)
    return stored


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


def test_roots_leaves_and_neighbourhoods(cases):
    for known in cases:
        assert known.ids("roots") == known.most_general(known.extents)
        assert known.ids("leaves") == known.most_specific(known.extents)
        for id, own in known.sample(3):
            answer = [
                (other, "predecessor") for other in known.most_specific(known.where(own.__lt__))
            ]
            answer += [(id, "self")]
            answer += [
                (other, "successor") for other in known.most_general(known.where(own.__gt__))
            ]
            assert [(r["id"], r["relation"]) for r in known.ask("neighbourhood", id=id)] == answer


def test_between_two_concepts(cases):
    for known in cases:
        links = {
            (id, other)
            for id, own in known.extents.items()
            for other in known.most_specific(known.where(own.__lt__))
        }
        for (id, one), (other, two) in zip(known.sample(8), known.sample(8), strict=True):
            above, below = known.where((one | two).__le__), known.where((one & two).__ge__)
            pair = {"id": id, "other": other}
            assert known.ids("common_generalisations", **pair) == known.most_specific(above)
            assert known.ids("common_refinements", **pair) == known.most_general(below)

            back = {link[::-1] for link in links}
            steps = links if one <= two else back if one > two else links | back
            levels = [{id}]
            while other not in levels[-1] and len(levels) <= len(known.extents):
                levels.append({to for start, to in steps if start in levels[-1]})
            path = known.ids("path", **pair)
            assert len(path) == (len(levels) if other in levels[-1] else 0)
            assert set(pairwise(path)) <= steps
            assert path[:1] + path[-1:] in ([], [id, other])


def test_compatibility_with_all(cases):
    for known in cases:
        for count in (1, 2, 2, 3):
            sequences = known.chance.choices([*known.database, *known.new_sequences(5)], k=count)
            answer = known.compatible(*sequences)
            ask = partial(known.ids, "compatible_with_all", sequences=sequences)
            assert ask(most_specific=False) == answer
            assert ask(most_specific=True) == known.most_specific(answer)


def test_the_concept_and_the_sequences_of_any_patterns(cases):
    seen = Counter()
    for known in cases:
        for count in (1, 1, 2, 2, 2, 3):
            patterns = [random_sequence(known.chance, "abc", 2, 2) for _ in range(count)]
            extent = reference.extent(known.database, patterns)
            rows = known.ask("pattern_sequences", patterns=patterns)
            assert [int(row["id"]) for row in rows] == sorted(extent)
            nearest = known.most_specific(known.where(extent.__le__))
            rows = known.ask("closure", patterns=patterns)
            assert [(row["id"], row["exact"], row["matches"]) for row in rows] == [
                (id, known.extents[id] == extent, len(extent)) for id in nearest
            ]
            seen.update(row["exact"] for row in rows if extent)
    assert min(seen[True], seen[False]) > 5


def test_search_by_items_and_their_order(cases):
    for known in cases:
        paths = {id: known.paths(id) for id in known.concepts}

        def having(*pattern, paths=paths):
            wanted = [(item,) for item in pattern]
            return {id for id in paths if any(reference.contains(p, wanted) for p in paths[id])}

        for a, b in ("ab", "ba", "aa", "bc", "az"):
            assert known.ids("with_items", items=[a, b]) == known.in_order(having(a) & having(b))
            assert known.ids("before", a=a, b=b) == known.in_order(having(a, b))
            unordered = (having(a) & having(b)) - having(a, b) - having(b, a)
            assert known.ids("unordered", a=a, b=b) == known.in_order(unordered)


def test_search_by_numbers(cases):
    for known in cases:
        facts = {
            id: {"support": len(extent), "size": len(known.concepts[id].partial_order.vertices)}
            | {"paths": len(known.paths(id))}
            for id, extent in known.extents.items()
        }
        for _ in range(8):
            bounds, answer = {}, list(facts)
            for name in ("support", "size", "paths"):
                low, high = known.chance.choice([None, 2, 3]), known.chance.choice([None, 2, 5])
                bounds |= {f"min_{name}": low, f"max_{name}": high}
                answer = [id for id in answer if (low or 0) <= facts[id][name] <= (high or 999)]
            assert known.ids("in_range", **bounds) == answer
        for name in ("support", "size"):
            ranked = sorted(facts, key=lambda id: (-facts[id][name], -facts[id]["support"]))
            assert known.ids(f"top_by_{name}", limit=3) == ranked[:3]


def test_the_first_rows_are_those_of_the_whole_answer(cases, address):
    known = max(cases, key=lambda each: len(each.concepts))
    with repository_at(address) as repository:
        for name in ("in_range", "patterns", "top_by_support"):
            whole = repository.query(name, run=known.run.name)
            assert list(repository.stream(name, 2, run=known.run.name)) == whole[:2] != whole


def test_overviews(cases):
    for known in cases:
        closed = reference.closed(known.database, known.run.min_support)
        found = {tuple(map(tuple, r["pattern"])): r["support"] for r in known.ask("patterns")}
        assert found == {pattern: len(extent) for pattern, extent in closed.items()}
        mined = patterngraph.mine(known.database, known.run.min_support)
        assert known.ids("summary", limit=3) == mined.summary(3).ids
        unlabelled = dict.fromkeys(("class_supports", "class", "p_value"))
        assert [dict(row) for row in known.ask("concepts", ids=list(known.concepts))] == [
            row | unlabelled | {"selectors": [], "placements": ["anywhere"] * len(row["patterns"])}
            for row in mined.concepts().rows()
        ]
        (run,) = (row for row in known.ask("runs") if row["name"] == known.run.name)
        (dataset,) = (row for row in known.ask("datasets") if row["name"] == run["dataset"])
        assert (run["patterns"], run["concepts"]) == (len(closed), len(known.extents))
        events = [event for sequence in known.database for event in sequence]
        counts = len(known.database), len(set().union(*events)), len(events), 1
        assert tuple(dataset[name] for name in ("sequences", "items", "itemsets", "runs")) == counts
