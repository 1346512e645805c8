import random
from statistics import median

import patterngraph
from tests import reference
from tests.examples import extent_of, random_case, random_sequence


def test_bulk_matching_against_the_definitions():
    for seed in range(120):
        (database, min_support), chance = random_case(seed), random.Random(seed)
        run = patterngraph.mine(database, min_support)
        concepts = {concept.id: concept for concept in run.concepts()}
        orders = {id: concept.partial_order for id, concept in concepts.items()}
        paths = {id: reference.label_paths(o.vertices, o.edges) for id, o in orders.items()}
        new = [random_sequence(chance, "abcdez", 14, 3) for _ in range(chance.choice([5, 5, 140]))]
        new += [*database, ()]
        matches = run.match_many(new, all=True), run.match_many(new)
        for sequence, every, specific in zip(new, *matches, strict=True):
            fits = [id for id in concepts if reference.extent([sequence], paths[id])]
            refined = {other for id in fits for other in concepts[id].predecessor_ids}
            assert (every.concepts, every.compatible) == (fits, len(fits)), seed
            assert specific.concepts == [id for id in fits if id not in refined]

            expectations = {}
            for id in concepts.keys() - fits:
                bases = [concepts[p].support for p in concepts[id].predecessor_ids if p in fits]
                expectations[id] = concepts[id].support / (min([len(database), *bases]) + 1)
            highest = max(expectations.values(), default=0)
            assert expectations.get(every.missed, 0) == highest


def test_explanations_give_the_leftmost_embedding_or_name_a_broken_constraint():
    for seed in range(100):
        chance = random.Random(seed)
        for concept in patterngraph.mine(*random_case(seed)).concepts()[:6]:
            order, sequence = concept.partial_order, random_sequence(chance, "abcz", 14, 3)
            found = order.explain(sequence)
            assert found.compatible == reference.is_compatible(
                sequence, order.vertices, order.edges
            )
            for vertex, items in enumerate(order.vertices):
                parents = [found.landings[a] for a, b in order.edges if b == vertex]
                positions = [n for n, event in enumerate(sequence) if set(items) <= set(event)]
                allowed = [n for n in positions if n > max(parents, default=-1)]
                assert found.landings[vertex] == min(allowed, default=None)
                if not allowed:
                    assert (found.failed_vertex, found.broken_edge is None) == (
                        vertex,
                        not positions,
                    )
                    assert not positions or found.landings[found.broken_edge[0]] >= positions[-1]
                    break


def test_the_diamond_names_its_broken_edge():
    order = patterngraph.mine(["s a b e", "s b a e"], 2).concepts()[0].partial_order
    assert order.explain("s b x a e").landings == (0, 3, 1, 4)
    assert order.explain("s a e b").reason == "b → e is broken: no e comes after event 4."
    assert order.explain("s a e").reason == "b is missing from the sequence."


def test_delays_are_medians_over_the_supporting_cases(tmp_path):
    for seed in range(30):
        (database, min_support), chance = random_case(seed), random.Random(seed)
        times = [sorted(chance.sample(range(60), len(sequence))) for sequence in database]
        rows = (
            f"{case},{item},2024-01-01 10:{minute:02}\n"
            for case, sequence in enumerate(database)
            for minute, event in zip(times[case], sequence, strict=True)
            for item in event
        )
        (tmp_path / "log.csv").write_text("case,activity,time\n" + "".join(rows))
        for concept in patterngraph.mine(tmp_path / "log.csv", f"{min_support}0%").concepts():
            order = concept.partial_order
            embedded = [
                [times[case][at] for at in order.explain(database[case]).landings]
                for case in extent_of(concept)
            ]
            assert concept.delays() == {
                (a, b): median(60 * (t[b] - t[a]) for t in embedded) for a, b in order.edges
            }
