import os
import random
from itertools import product

import pytest

import patterngraph
from tests import reference
from tests.conftest import run_command
from tests.examples import DATA, ORDERS, extent_of, needs_data, random_case, random_sequence
from tests.reference import parse


def check(concept):
    order = concept.partial_order
    assert all(source < target for source, target in order.edges)
    assert reference.broken_rule(concept.patterns, order.vertices, order.edges) is None, concept


def test_random_orders_keep_the_three_rules_and_have_their_extents():
    for seed in range(300):
        database, min_support = random_case(seed)
        for concept in patterngraph.mine(database, min_support).concepts():
            check(concept)
            order = concept.partial_order
            paths = reference.label_paths(order.vertices, order.edges)
            assert reference.extent(database, paths) == extent_of(concept), seed


def test_long_sequences_over_few_items_where_merges_interact():
    most_vertices = 0
    for seed in range(40):
        chance = random.Random(seed)
        items, widest = chance.choice([("ab", 1), ("abc", 1), ("abc", 2)])
        database = [chance.choices(random_sequence(chance, items, 30, widest), k=12) for _ in "123"]
        for concept in patterngraph.mine(database, 2).concepts():
            check(concept)
            most_vertices = max(most_vertices, len(concept.partial_order.vertices))
    assert most_vertices > 30


def test_an_order_too_large_for_the_first_working_memory():
    chain = [f"x{number}" for number in range(300)]
    database = [[*"BABAB", *chain, *"BBABABB"], [*"ABBA", *chain, *"ABBBBA"]]
    (concept,) = patterngraph.mine(database, 2).concepts()
    assert len(concept.partial_order.vertices) > 300
    check(concept)


@pytest.mark.parametrize("database", ["BABAB, ABBA", "BBABABB, ABBBBA"])
def test_counterexamples_to_the_papers_algorithm_2(database):
    (concept,) = patterngraph.mine(parse(database), 2).concepts()
    check(concept)


def test_no_edge_is_added_that_no_pattern_has():
    (concept,) = patterngraph.mine(parse("ABAB, BABA"), 2).concepts()
    assert (len(concept.partial_order.vertices), len(concept.partial_order.edges)) == (6, 4)


def test_where_the_papers_result_is_sound_it_is_ours():
    n_sound = 0
    for seed in range(200):
        for concept in patterngraph.mine(*random_case(seed)).concepts():
            vertices, edges = algorithm_2(concept.patterns)
            if reference.broken_rule(concept.patterns, vertices, edges) is None:
                order = concept.partial_order
                ours = reference.label_paths(order.vertices, order.edges)
                assert sorted(ours) == sorted(reference.label_paths(vertices, edges))
                assert (len(order.vertices), len(order.edges)) == (len(vertices), len(edges))
                n_sound += len(concept.patterns) > 1
    assert n_sound > 300


def algorithm_2(patterns):
    positions = [(pattern, i) for pattern in patterns for i in range(len(pattern))]
    group = {position: {position} for position in positions}
    for (s, i), (t, j) in product(positions, repeat=2):
        crossed = (s[:i] + t[j:], t[:j] + s[i:])
        if s[i] == t[j] and all(any(reference.contains(p, c) for p in patterns) for c in crossed):
            joined = group[s, i] | group[t, j]
            group.update(dict.fromkeys(joined, joined))
    names = sorted({min(members) for members in group.values()})
    number = {position: names.index(min(members)) for position, members in group.items()}
    edges = {(number[s, i], number[s, i + 1]) for s, i in positions if i + 1 < len(s)}
    return [s[i] for s, i in names], sorted(edges)


def test_orders_and_ids_do_not_depend_on_rows_threads_or_other_items():
    for seed in range(150):
        database, min_support = random_case(seed)
        first = list(patterngraph.mine(database, min_support, threads=1).concepts())
        other = [*database[::-1], ["0"], ["bb"]]
        again = patterngraph.mine(other, min_support, threads=3).concepts()
        assert [concept for concept in again if concept in first] == first


def test_the_hash_seed_changes_nothing(tmp_path):
    for seed in "12":
        environment = os.environ | {"PYTHONHASHSEED": seed}
        run_command("mine", ORDERS, "--out", tmp_path / f"{seed}.jsonl", env=environment)
    assert (tmp_path / "1.jsonl").read_bytes() == (tmp_path / "2.jsonl").read_bytes() != b""


@needs_data
def test_a_sample_of_real_orders():
    concepts = patterngraph.mine(DATA / "sequences/sepsis.spmf", 120).concepts()
    for concept in concepts[:: len(concepts) // 60]:
        check(concept)
