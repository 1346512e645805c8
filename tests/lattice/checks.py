"""What holds for every lattice that is closed under intersection."""

from itertools import combinations

from tests import reference
from tests.examples import extent_of
from tests.reference import lattices

PLANS = [
    {"description": "mcs"},
    {"description": "pcs"},
    {"description": "kcs", "k": 1},
    {"description": "kcs", "k": 2},
    {"description": "kcs", "k": 3},
    {"description": "wcs", "within": 1},
    {"description": "wcs", "within": 2},
    {"description": "wcs", "within": 3},
]


def plain(predicates):
    return [(each.events, "start" if each.at_start else each.window) for each in predicates]


def check_lattice(run, database, strangers=()):
    """Returns the concepts by their extents."""
    concepts = list(run.concepts())
    extents = {concept.id: extent_of(concept) for concept in concepts}
    found = {extents[concept.id]: concept for concept in concepts}
    assert len(found) == len(concepts) == run.n_concepts
    assert [c.support for c in concepts] == sorted(map(len, found), reverse=True)
    for one, other in combinations(found, 2):
        assert one & other in found or len(one & other) < run.min_support
    for extent, concept in found.items():
        assert lattices.holders(database, plain(concept.predicates)) == extent
        above = sorted((extents[id] for id in concept.predecessor_ids), key=sorted)
        assert above == sorted(reference.immediate_predecessors(extent, found), key=sorted)
        drawn = reference.maximal({predicate.events for predicate in concept.predicates})
        order = concept.partial_order
        assert reference.broken_rule(drawn, order.vertices, order.edges) is None
    sequences = [*database, *strangers]
    for sequence, match in zip(sequences, run.match_many(sequences, all=True), strict=True):
        fitting = [c.id for c in concepts if lattices.holders([sequence], plain(c.predicates))]
        assert match.concepts == fitting
        assert all(set(c.predecessor_ids) <= set(fitting) for c in concepts if c.id in fitting)
    return found
