"""Merging vertices with equal labels, wherever every path stays inside a pattern of the intent.

Casas-Garriga's Algorithm 2 tests positions in pairs and merges all that pass, which can make paths
that no pattern contains. Here each merge is tested on the graph as it then stands. Merging only
adds paths, so a merge that fails once fails for good, and one pass leaves none to make.

Paths are never listed. The invariant is that for every path of the merged graph, its last vertex
has a visit that leaves no more space than the path does. A merge adds visits until that holds
again, and is taken back if one of them finds no vertex to be laid on. On a cycle the space keeps
shrinking, so cycles are caught in the same way.
"""

from patterngraph.compiled import Array, inlined, signed
from patterngraph.orders.graph import Graph
from patterngraph.orders.path_check import Judge, meet, prepare, spread, within
from patterngraph.ragged import Ragged

# Functions that add visits return their new number, or one of these.
UNSOUND, NO_ROOM = -1, -2


@inlined
def merge_all(itemsets: Ragged, graph: Graph, size: int, judge: Judge, halt: Array) -> bool:
    """Make every sound merge among the `size` vertices. False if the judge has too little room."""
    width = size // 64 + 1
    if width > judge.space.shape[1]:
        return False
    prepare(itemsets, graph, size, judge, width)
    n_visits = _visit_all(graph, size, judge, width, halt)
    for vertex in range(size):
        for host in range(vertex):
            if graph.vertices[host].label != graph.vertices[vertex].label:
                continue
            if n_visits == NO_ROOM or halt[0]:
                return False
            if graph.vertices[host].merged == host and _may_merge(
                graph, judge, vertex, host, width
            ):
                n_visits = _try_merge(graph, judge, vertex, host, n_visits, width)
                if graph.vertices[vertex].merged == host:
                    break
    return n_visits != NO_ROOM


@inlined
def _visit_all(graph: Graph, size: int, judge: Judge, width: int, halt: Array) -> int:
    """Establish the invariant, from the sources down."""
    n_visits = _repeat(judge, size, judge.below[size], 0, width)
    for vertex in range(size, -1, -1):
        visit = _drop_beaten(judge, vertex, width)
        while visit >= 0 and n_visits >= 0 and not halt[0]:
            n_visits = _go_on(graph, judge, visit, n_visits, width)
            visit = judge.visits[visit].previous
    return n_visits


@inlined
def _drop_beaten(judge: Judge, vertex: int, width: int) -> int:
    """Unlink the vertex's visits that leave more space than a later one. Returns the last."""
    visit = judge.last_visit[vertex]
    while visit >= 0:
        kept = visit
        while judge.visits[kept].previous >= 0:
            earlier = judge.visits[kept].previous
            if within(judge.space[visit], judge.space[earlier], width):
                judge.visits[kept].previous = judge.visits[earlier].previous
            else:
                kept = earlier
        visit = judge.visits[visit].previous
    return signed(judge.last_visit[vertex])


@inlined
def _may_merge(graph: Graph, judge: Judge, vertex: int, host: int, width: int) -> bool:
    """Whether every path to either vertex can go on with some long paths from the other."""
    for side in range(2):
        visit = judge.last_visit[host if side else vertex]
        onward = graph.vertices[vertex if side else host]
        while visit >= 0:
            for edge in range(onward.first, onward.first + onward.degree):
                if not meet(judge.space[visit], judge.tail[graph.targets[edge]], width):
                    return False
            visit = judge.visits[visit].previous
    return True


@inlined
def _try_merge(
    graph: Graph, judge: Judge, vertex: int, host: int, n_before: int, width: int
) -> int:
    own, other = graph.vertices[vertex], graph.vertices[host]
    own.merged, own.ring, other.ring = host, other.ring, vertex
    # The paths to both vertices are followed afresh, from the one that they have become.
    last_visit, n_visits = judge.last_visit[host], n_before
    judge.last_visit[host] = -1
    for side in range(2):
        visit = last_visit if side else judge.last_visit[vertex]
        while visit >= 0 and n_visits >= 0:
            n_visits = _repeat(judge, host, judge.space[visit], n_visits, width)
            visit = judge.visits[visit].previous
    n_done = n_before
    while n_done < n_visits:
        n_visits = _go_on(graph, judge, n_done, n_visits, width)
        n_done += 1
    if n_visits != UNSOUND:
        return n_visits
    own.merged, own.ring, other.ring = vertex, vertex, own.ring
    judge.last_visit[host] = last_visit
    for each in range(judge.visits[0].vertex):  # the first visit is to the highest vertex
        while judge.last_visit[each] >= n_before:
            judge.last_visit[each] = judge.visits[judge.last_visit[each]].previous
    return n_before


@inlined
def _go_on(graph: Graph, judge: Judge, visit: int, n_visits: int, width: int) -> int:
    """Follow a path along each edge that leaves its last vertex."""
    member = start = signed(judge.visits[visit].vertex)
    space = judge.space[visit]
    while True:
        own = graph.vertices[member]
        for edge in range(own.first, own.first + own.degree):
            target = graph.targets[edge]
            if not meet(space, judge.tail[target], width):
                return UNSOUND
            if n_visits == len(judge.visits):
                return NO_ROOM
            spread(judge.below, space, judge.holders[target], judge.space[n_visits], width)
            n_visits += _link(judge, graph.vertices[target].merged, n_visits, width)
        member = own.ring
        if member == start:
            return n_visits


@inlined
def _repeat(judge: Judge, vertex: int, space: Array, n_visits: int, width: int) -> int:
    """Visit a vertex with a space that is already known."""
    if n_visits == len(judge.visits):
        return NO_ROOM
    for word in range(width):
        judge.space[n_visits, word] = space[word]
    return n_visits + _link(judge, vertex, n_visits, width)


@inlined
def _link(judge: Judge, vertex: int, new: int, width: int) -> bool:
    """Add a visit to the vertex's list, unless one there leaves no more space."""
    visit = judge.last_visit[vertex]
    while visit >= 0:
        if within(judge.space[visit], judge.space[new], width):
            return False
        visit = judge.visits[visit].previous
    judge.visits[new].vertex, judge.visits[new].previous = vertex, judge.last_visit[vertex]
    judge.last_visit[vertex] = new
    return True
