"""GALACTIC's descriptions and NextPriorityConcept, by brute force.

A predicate is a pattern and its place: None for anywhere, "start", or the width of a window.
"""

from collections import Counter
from functools import cache
from itertools import combinations
from math import log2

from tests.reference import contains, maximal, subpatterns


@cache
def satisfies(sequence, predicate):
    pattern, place = predicate
    if place == "start":
        return contains(sequence[: len(pattern)], pattern)
    width = place or len(sequence)
    return any(contains(sequence[at : at + width], pattern) for at in range(len(sequence)))


def holders(database, predicates):
    return frozenset(
        number
        for number, sequence in enumerate(database)
        if all(satisfies(sequence, predicate) for predicate in predicates)
    )


def placed(pattern, window):
    return pattern, window if len(pattern) > 1 else None


def describe(database, numbers, description="mcs", k=None, within=None, **_):
    sequences = [database[number] for number in numbers]
    common = set.intersection(*map(subpatterns, sequences))
    if description == "kcs":
        return {(pattern, None) for pattern in common if sum(map(len, pattern)) == k}
    place = "start" if description == "pcs" else within
    common = {p for p in common if all(satisfies(each, (p, place)) for each in sequences)}
    if description == "pcs":
        return {(pattern, place) for pattern in maximal(common)}
    return {placed(pattern, within) for pattern in maximal(common)}


def all_predicates(database, **plan):
    subsets = (s for n in range(len(database)) for s in combinations(range(len(database)), n + 1))
    return {predicate for numbers in subsets for predicate in describe(database, numbers, **plan)}


def whole_lattice(database, min_support, **plan):
    """The closure of every set of sequences."""
    subsets = (s for n in range(len(database)) for s in combinations(range(len(database)), n + 1))
    descriptions = (describe(database, numbers, **plan) for numbers in subsets)
    extents = {holders(database, each) for each in descriptions if each}
    return {extent for extent in extents if len(extent) >= min_support}


def augmented(database, description, within):
    items = {item for sequence in database for event in sequence for item in event}
    patterns = [pattern for pattern, _ in description] or [()]
    longer = {(*pattern, (item,)) for pattern in patterns for item in items}
    for pattern in filter(None, patterns):
        longer |= {(*pattern[:-1], tuple(sorted({*pattern[-1], item}))) for item in items}
    return {placed(pattern, within) for pattern in longer}


def entropy(labels):
    counts = Counter(label for label in labels if label).values()
    return sum(n / sum(counts) * log2(sum(counts) / n) for n in counts) if counts else 99


def next_priority_concept(database, min_support, selectors, passes=lambda subset: True):
    """The extents, with that of all sequences. `selectors` takes an extent."""
    queue, done = {frozenset(range(len(database))): set()}, set()
    while queue:
        extent = max(queue, key=len)
        constraints = queue.pop(extent)
        done.add(extent)
        cuts = {each: extent & holders(database, [each]) for each in selectors(extent)}
        cuts = {each: cut for each, cut in cuts.items() if passes(cut)}
        cuts |= {each: extent & holders(database, [each]) for each in constraints}
        cuts = {each: cut for each, cut in cuts.items() if min_support <= len(cut) < len(extent)}
        cuts = {each: cut for each, cut in cuts.items() if not any(cut < c for c in cuts.values())}
        for child in cuts.values():
            queue.setdefault(child, set()).update(constraints, cuts)
    return done
