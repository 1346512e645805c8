"""Merging vertices with equal labels, wherever every path stays inside a pattern of the intent.

Casas-Garriga's Algorithm 2 tests positions in pairs and merges all that pass, which can make paths
that no pattern contains. Here each merge is tested on the graph as it then stands. Merging only
adds paths, so a merge that fails once fails for good, and one pass leaves none to make.

Paths are never listed. A visit stands for a path to a vertex, and records its space (see
`path_check`). The invariant: for every path of the merged graph, its last vertex has a visit whose
space is a subset of the path's. A merge adds visits until that holds again, and is undone if a path
cannot go on within its space. On a cycle the space keeps shrinking, so cycles are caught too.
"""

from patterngraph.compiled import ALL, ONE, Array, bit, inlined, lowest, signed
from patterngraph.orders.graph import Graph
from patterngraph.orders.path_check import PathCheck, meet, prepare, spread, within
from patterngraph.ragged import Ragged

# Functions that add visits return the new count of them, or one of these.
UNSOUND, FULL = -1, -2


@inlined
def merge_all(itemsets: Ragged, graph: Graph, size: int, check: PathCheck, halt: Array) -> bool:
    """Make every sound merge among the `size` vertices. False if `check` is too small."""
    width = size // 64 + 1
    if width > check.space.shape[1]:
        return False
    prepare(itemsets, graph, size, check, width)
    n_visits = _visit_all(graph, size, check, width, halt)
    for vertex in range(size):
        if n_visits == FULL or halt[0]:
            return False
        n_visits = _merge_into_earlier(graph, check, vertex, n_visits, width)
    return n_visits != FULL


@inlined
def _merge_into_earlier(
    graph: Graph, check: PathCheck, vertex: int, n_visits: int, width: int
) -> int:
    """With the first vertex that it can. One that lies below it would make a cycle."""
    own = graph.vertices[vertex]
    for word in range((vertex >> 6) + 1):
        hosts = check.supersets[vertex, word] & ~check.below[vertex, word]
        hosts &= bit(vertex) - ONE if word == vertex >> 6 else ALL
        while hosts:
            host = 64 * word + lowest(hosts)
            hosts &= hosts - ONE
            other = graph.vertices[host]
            is_host = other.label == own.label and other.merged == host
            if is_host and _may_merge(graph, check, vertex, host, width):
                n_visits = _try_merge(graph, check, vertex, host, n_visits, width)
                if own.merged == host:
                    return n_visits
    return n_visits


@inlined
def _visit_all(graph: Graph, size: int, check: PathCheck, width: int, halt: Array) -> int:
    """Establish the invariant, from the sources down."""
    n_visits = _repeat(check, size, check.below[size], 0, width)
    for vertex in range(size, -1, -1):
        visit = _drop_dominated(check, vertex, width)
        while visit >= 0 and n_visits >= 0 and not halt[0]:
            n_visits = _extend(graph, check, visit, n_visits, width)
            visit = check.visits[visit].previous
    return n_visits


@inlined
def _drop_dominated(check: PathCheck, vertex: int, width: int) -> int:
    """Unlink the vertex's visits whose space includes that of a later one. Returns the last."""
    visit = check.last_visit[vertex]
    while visit >= 0:
        kept = visit
        while check.visits[kept].previous >= 0:
            earlier = check.visits[kept].previous
            if within(check.space[visit], check.space[earlier], width):
                check.visits[kept].previous = check.visits[earlier].previous
            else:
                kept = earlier
        visit = check.visits[visit].previous
    return signed(check.last_visit[vertex])


@inlined
def _may_merge(graph: Graph, check: PathCheck, vertex: int, host: int, width: int) -> bool:
    """Whether every path to either vertex can go on with some long paths from the other."""
    for side in range(2):
        visit = check.last_visit[host if side else vertex]
        onward = graph.vertices[vertex if side else host]
        while visit >= 0:
            for edge in range(onward.first, onward.first + onward.degree):
                if not meet(check.space[visit], check.tail[graph.targets[edge]], width):
                    return False
            visit = check.visits[visit].previous
    return True


@inlined
def _try_merge(
    graph: Graph, check: PathCheck, vertex: int, host: int, n_before: int, width: int
) -> int:
    own, other = graph.vertices[vertex], graph.vertices[host]
    own.merged, own.ring, other.ring = host, other.ring, vertex
    # The paths to both vertices are followed afresh, from the one that they have become.
    last_visit, n_visits = check.last_visit[host], n_before
    check.last_visit[host] = -1
    for side in range(2):
        visit = last_visit if side else check.last_visit[vertex]
        while visit >= 0 and n_visits >= 0:
            n_visits = _repeat(check, host, check.space[visit], n_visits, width)
            visit = check.visits[visit].previous
    n_done = n_before
    while n_done < n_visits:
        n_visits = _extend(graph, check, n_done, n_visits, width)
        n_done += 1
    if n_visits != UNSOUND:
        return n_visits
    own.merged, own.ring, other.ring = vertex, vertex, own.ring
    check.last_visit[host] = last_visit
    for each in range(check.visits[0].vertex):  # the first visit is to the highest vertex
        while check.last_visit[each] >= n_before:
            check.last_visit[each] = check.visits[check.last_visit[each]].previous
    return n_before


@inlined
def _extend(graph: Graph, check: PathCheck, visit: int, n_visits: int, width: int) -> int:
    """Follow a path along each edge that leaves its last vertex."""
    member = start = signed(check.visits[visit].vertex)
    space = check.space[visit]
    while True:
        own = graph.vertices[member]
        for edge in range(own.first, own.first + own.degree):
            target = graph.targets[edge]
            if not meet(space, check.tail[target], width):
                return UNSOUND
            if n_visits == len(check.visits):
                return FULL
            spread(check.below, space, check.supersets[target], check.space[n_visits], width)
            n_visits += _link(check, graph.vertices[target].merged, n_visits, width)
        member = own.ring
        if member == start:
            return n_visits


@inlined
def _repeat(check: PathCheck, vertex: int, space: Array, n_visits: int, width: int) -> int:
    """Visit a vertex with a space that is already known."""
    if n_visits == len(check.visits):
        return FULL
    for word in range(width):
        check.space[n_visits, word] = space[word]
    return n_visits + _link(check, vertex, n_visits, width)


@inlined
def _link(check: PathCheck, vertex: int, new: int, width: int) -> bool:
    """Add a visit to the vertex's list, unless the space of one there is a subset of its own."""
    visit = check.last_visit[vertex]
    while visit >= 0:
        if within(check.space[visit], check.space[new], width):
            return False
        visit = check.visits[visit].previous
    check.visits[new].vertex, check.visits[new].previous = vertex, check.last_visit[vertex]
    check.last_visit[vertex] = new
    return True
