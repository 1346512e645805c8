"""Findings of one condition, and their figures, by brute force."""

from fractions import Fraction
from math import comb

from tests.reference import contains, extent, subpatterns


def conditions(database, values):
    """For each set of cases that one condition covers, the fewest steps that one such has."""
    everyone, lengths = frozenset(range(len(database))), {}
    for pattern in set().union(*map(subpatterns, database)):
        for cases in (extent(database, [pattern]), everyone - extent(database, [pattern])):
            lengths[cases] = min(lengths.get(cases, 99), sum(map(len, pattern)))
    for threshold in values:
        above = frozenset(n for n, value in enumerate(values) if value >= threshold)
        lengths[above] = lengths[everyone - above] = 1
    return lengths


def cases_of(database, has, lacks):
    lacking = (n for n, own in enumerate(database) if not any(contains(own, p) for p in lacks))
    return extent(database, has) & frozenset(lacking)


def quality(cases, members, weights):
    """Weighted relative accuracy."""
    share = Fraction(weigh(members, weights), sum(weights))
    return (weigh(cases & members, weights) - share * weigh(cases, weights)) / sum(weights)


def overlap(one, other, weights):
    return Fraction(weigh(one & other, weights), weigh(one | other, weights))


def weigh(cases, weights):
    return sum(weights[case] for case in cases)


def fisher(hits, drawn, size, total):
    ways = sum(comb(size, k) * comb(total - size, drawn - k) for k in range(hits, drawn + 1))
    return ways / comb(total, drawn)
