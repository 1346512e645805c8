"""The definitions, by brute force. Nothing here imports patterngraph.

A sequence or pattern is a tuple of sorted tuples of names.
"""

from collections import Counter
from functools import cache
from itertools import combinations, pairwise, product
from math import inf


def parse(text):
    """`(ab)c, d` is two sequences of one-letter items."""
    sequences = []
    for word in text.replace(" ", "").split(","):
        events, rest = [], word
        while rest:
            end = rest.index(")") + 1 if rest[0] == "(" else 1
            events.append(tuple(sorted(set(rest[:end].strip("()")))))
            rest = rest[end:]
        sequences.append(tuple(events))
    return sequences


def contains(sequence, pattern):
    events = iter(sequence)
    return all(any(set(itemset) <= set(event) for event in events) for itemset in pattern)


@cache
def subpatterns(sequence):
    choices = [
        [part for size in range(len(event) + 1) for part in combinations(event, size)]
        for event in sequence
    ]
    return {tuple(filter(None, picked)) for picked in product(*choices)} - {()}


def extent(database, patterns):
    return frozenset(
        number
        for number, sequence in enumerate(database)
        if all(contains(sequence, pattern) for pattern in patterns)
    )


def maximal(patterns):
    return {p for p in patterns if not any(p != q and contains(q, p) for q in patterns)}


def closed(database, min_support):
    """Each closed sequence with its extent."""
    holders = {}
    for number, sequence in enumerate(database):
        for pattern in subpatterns(sequence):
            holders.setdefault(pattern, set()).add(number)
    groups = {}
    for pattern, numbers in holders.items():
        if len(numbers) >= min_support:
            groups.setdefault(frozenset(numbers), []).append(pattern)
    return {pattern: numbers for numbers, group in groups.items() for pattern in maximal(group)}


def intent(database, numbers):
    return maximal(set.intersection(*(set(subpatterns(database[n])) for n in numbers)))


def valid_pairs(database, min_support):
    """The intent of each extent."""
    extents = set(closed(database, min_support).values())
    return {numbers: intent(database, numbers) for numbers in extents}


def immediate_predecessors(numbers, extents):
    above = [other for other in extents if other > numbers]
    return {other for other in above if not any(other > between for between in above)}


def vertex_paths(n_vertices, edges):
    """All source-to-sink paths, or None if there is a cycle."""
    paths = []
    growing = [(v,) for v in range(n_vertices) if all(target != v for _, target in edges)]
    while growing:
        path = growing.pop()
        targets = [target for source, target in edges if source == path[-1]]
        if any(target in path for target in targets):
            return None
        growing += [(*path, target) for target in targets]
        paths += [] if targets else [path]
    return paths


def label_paths(vertices, edges):
    return [tuple(vertices[v] for v in path) for path in vertex_paths(len(vertices), edges)]


def is_compatible(sequence, vertices, edges):
    return all(contains(sequence, path) for path in label_paths(vertices, edges))


def _stays_inside(patterns, vertices, edges, unused=None):
    paths = vertex_paths(len(vertices), edges)
    if paths is None or {v for path in paths for v in path} != set(range(len(vertices))):
        return False
    spelled = {tuple(vertices[v] for v in path) for path in paths if path != (unused,)}
    return all(any(contains(pattern, path) for pattern in patterns) for path in spelled)


def broken_rule(patterns, vertices, edges):
    """The first rule for a closed partial order that the graph breaks, or None."""
    if not _stays_inside(patterns, vertices, edges):
        return "a path is in no pattern"
    paths = vertex_paths(len(vertices), edges)
    own = [path for path in paths if tuple(vertices[v] for v in path) in patterns]
    if {tuple(vertices[v] for v in path) for path in own} != set(patterns):
        return "a pattern is no path"
    on_patterns = {(path[i], path[i + 1]) for path in own for i in range(len(path) - 1)}
    if {v for path in own for v in path} != set(range(len(vertices))):
        return "a vertex is on no pattern"
    if sorted(on_patterns) != sorted(edges):
        return "an edge is on no pattern, or is there twice"
    if any(
        (path[i], later) in edges
        for path in paths
        for i in range(len(path))
        for later in path[i + 2 :]
    ):
        return "an edge is implied by others"
    for kept, gone in combinations(range(len(vertices)), 2):
        if vertices[kept] == vertices[gone]:
            merged = {tuple(kept if v == gone else v for v in edge) for edge in edges}
            if _stays_inside(patterns, vertices, merged, unused=gone):
                return "two vertices can be merged"
    return None


def sequences_of_log(rows, apart=False):
    """From (case, activity, time, transition) to each case's events as (time, set of items)."""
    completing = {row[1] for row in rows if str(row[3]).lower() == "complete"}
    cases = {row[0]: [] for row in rows}
    for case, activity, time, transition in sorted(rows, key=lambda row: row[2]):
        if activity in completing and str(transition).lower() not in ("complete", "none"):
            continue
        if apart or not cases[case] or cases[case][-1][0] != time:
            cases[case].append((time, set()))
        cases[case][-1][1].add(activity)
    return cases


def cut_at_pauses(events, idle):
    pieces = []
    for event in events:
        if not pieces or event[0] - pieces[-1][-1][0] > idle:
            pieces.append([])
        pieces[-1].append(event)
    return pieces


def event_windows(events, width, step):
    if len(events) <= width:
        return [events]
    return [events[:width], *event_windows(events[step:], width, step)]


def time_windows(events, width, step):
    starts = (t for t in range(events[0][0] - width, events[-1][0] + 1) if t % step == 0)
    windows = ([event for event in events if t <= event[0] < t + width] for t in starts)
    return [window for window in windows if window]


def deletions(pattern):
    return {
        tuple(filter(None, (*pattern[:i], tuple(x for x in each if x != item), *pattern[i + 1 :])))
        for i, each in enumerate(pattern)
        for item in each
    }


def occurs(sequence, pattern, times, gaps):
    """Whether any occurrence keeps to the gaps, which are named as the options are."""
    for places in combinations(range(len(sequence)), len(pattern)):
        moments = [times[place] for place in places]
        if all(
            set(itemset) <= set(sequence[p]) for itemset, p in zip(pattern, places, strict=True)
        ) and all(
            gaps.get(f"min{unit}_gap", 0) <= b - a <= gaps.get(f"max{unit}_gap", inf)
            and axis[-1] - axis[0] <= gaps.get(f"max{unit}_span", inf)
            for unit, axis in (("", places), ("_time", moments))
            for a, b in pairwise(axis)
        ):
            return True
    return False


def patterns_of(kind, database, min_support, times=None, gaps=None):
    """Each pattern of the kind, with its support."""
    supports = Counter(
        pattern
        for number, sequence in enumerate(database)
        for pattern in subpatterns(sequence)
        if not gaps or occurs(sequence, pattern, times[number], gaps)
    )
    return of_kind(kind, supports, min_support, len(database))


def of_kind(kind, supports, min_support, n_sequences):
    frequent = {pattern: n for pattern, n in supports.items() if n >= min_support}
    if kind == "frequent":
        return frequent
    within = [(part, whole) for whole in frequent for part in subpatterns(whole) if part != whole]
    equal = [(part, whole) for part, whole in within if supports[part] == supports[whole]]
    ruled_out = {
        "maximal": {part for part, _ in within},
        "closed": {part for part, _ in equal},
        "generators": {whole for _, whole in equal}
        | {p for p in frequent if frequent[p] == n_sequences},
    }[kind]
    return {pattern: n for pattern, n in frequent.items() if pattern not in ruled_out}


def passes(pattern, support, filters):
    items = [item for itemset in pattern for item in itemset]
    return (
        filters.get("min_length", 0) <= len(items) <= filters.get("max_length", inf)
        and support <= filters.get("max_support", inf)
        and set(filters.get("require", ())) <= set(items)
        and not set(filters.get("exclude", ())) & set(items)
        and filters.get("starts_with", pattern[0][0]) in pattern[0]
        and filters.get("ends_with", pattern[-1][0]) in pattern[-1]
    )


def passes_concepts(intent, support, filters):
    items = {item for pattern in intent for itemset in pattern for item in itemset}
    has_excluded = items & set(filters.get("exclude", ()))
    return not has_excluded and any(passes(pattern, support, filters) for pattern in intent)


def top(supports, count):
    least = min(sorted(supports.values(), reverse=True)[:count], default=0)
    return {key: support for key, support in supports.items() if support >= least}


def implications(database, min_support, max_size):
    """Each minimal premise that implies more than itself, with its conclusion and its support."""
    found = {}
    frequent = sorted(patterns_of("frequent", database, min_support))
    holders = cache(lambda pattern: extent(database, [pattern]))

    def common(patterns):
        return frozenset(range(len(database))).intersection(*map(holders, patterns))

    for premise in (set(each) for n in range(max_size + 1) for each in combinations(frequent, n)):
        numbers = common(premise)
        if (
            len(numbers) >= min_support
            and all(
                common(premise - {pattern} | {shorter}) != numbers
                for pattern in premise
                for shorter in deletions(pattern)
            )
            and (conclusion := intent(database, numbers)) != premise
        ):
            found[frozenset(premise)] = conclusion, len(numbers)
    return found
