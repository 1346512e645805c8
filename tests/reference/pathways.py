"""What pathways say of their cases, worked out from the definitions."""

from itertools import product
from statistics import fmean

from tests.reference import is_compatible, vertex_paths


def facts_of_case(sequence):
    first = {}
    for position, itemset in enumerate(sequence):
        first = dict.fromkeys(itemset, position) | first
    return {*first, *((a, b) for a, b in product(first, first) if first[a] < first[b])}


def facts_of_diagram(vertices, edges):
    facts = {name for label in vertices for name in label}
    for path in vertex_paths(len(vertices), edges):
        for at, earlier in enumerate(path):
            facts.update(
                p for later in path[at + 1 :] for p in product(vertices[earlier], vertices[later])
            )
    return facts


def explained(sequence, vertices, edges):
    if not vertices or not is_compatible(sequence, vertices, edges):
        return 0
    facts = facts_of_case(sequence)
    return len(facts & facts_of_diagram(vertices, edges)) / len(facts)


def explained_share(sequences, diagrams):
    return fmean(max(explained(each, *diagram) for diagram in diagrams) for each in sequences)


def landings(sequence, vertices, edges):
    """The earliest event of each vertex that comes after those of its parents."""
    found = []
    for vertex, label in enumerate(vertices):
        start = max((found[a] + 1 for a, b in edges if b == vertex), default=0)
        found.append(next(i for i in range(start, len(sequence)) if {*label} <= {*sequence[i]}))
    return found
