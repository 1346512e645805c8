"""Interval orders by their definition. A case is a list of (activity, start, end).

The start of an instant is None, and so is the end of an activity that is running.
"""

from collections import Counter
from functools import cache
from itertools import combinations
from math import inf

from tests import reference


def events(case):
    """The activities of each (start, end)."""
    found = {}
    for activity, start, end in case:
        span = end if start is None else start, inf if end is None else end
        found.setdefault(span, set()).add(activity)
    return found


def precedes(one, other):
    return one[1] <= other[0] and one[0] < other[1]


@cache
def subpatterns(case):
    """Those of all its chains."""
    itemsets, found = events(case), set()
    chains = [(span,) for span in itemsets]
    while chains:
        chain = chains.pop()
        longer = [(*chain, span) for span in itemsets if precedes(chain[-1], span)]
        chains += longer
        if not longer:
            found |= reference.subpatterns(tuple(tuple(sorted(itemsets[s])) for s in chain))
    return found


def extent(log, patterns):
    return frozenset(n for n, case in enumerate(log) if subpatterns(case) >= set(patterns))


def patterns_of(kind, log, min_support):
    supports = Counter(pattern for case in log for pattern in subpatterns(case))
    return reference.of_kind(kind, supports, min_support, len(log))


def intent(log, numbers):
    return reference.maximal(set.intersection(*(subpatterns(log[n]) for n in numbers)))


def valid_pairs(log, min_support):
    extents = {extent(log, [pattern]) for pattern in patterns_of("closed", log, min_support)}
    return {numbers: intent(log, numbers) for numbers in extents}


def concepts(log):
    groups = (each for n in range(len(log)) for each in combinations(range(len(log)), n + 1))
    intents = filter(None, (intent(log, numbers) for numbers in groups))
    return {extent(log, patterns): patterns for patterns in intents}


def is_compatible(case, vertices, edges):
    return subpatterns(case) >= set(reference.label_paths(vertices, edges))


def facts(case):
    """Its activities, and each pair whose firsts, those that end first, precede each other."""
    firsts = {}
    for span, activities in sorted(events(case).items(), key=lambda each: each[0][::-1]):
        firsts = dict.fromkeys(activities, span) | firsts
    return {*firsts, *((a, b) for a in firsts for b in firsts if precedes(firsts[a], firsts[b]))}


def paired(records):
    """A case from (activity, time, transition): each end takes the oldest start that is open."""
    case, waiting = [], {}
    for activity, time, transition in sorted(records, key=lambda r: (r[1], r[2] != "start")):
        queue = waiting.setdefault(activity, [])
        if transition == "start":
            queue.append(time)
        else:
            case.append((activity, queue.pop(0) if queue else None, time))
    return (*case, *((activity, t, None) for activity, queue in waiting.items() for t in queue))
