"""A layered drawing of a directed graph, from sizes alone, in pixels with y downwards.

The steps are Sugiyama's, with x positions after Brandes and Köpf. Boxes and notes lie in rows, and
an edge has a position of its own in each row that it passes, which keeps it off the boxes.
"""

import math
from bisect import bisect, insort
from collections import defaultdict
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field
from itertools import accumulate, pairwise, product
from typing import NamedTuple

GAP, ARROW, LOOP, BESIDE, NOTE_ROW = 18, 7, 20, 4, 10  # pixels
MAX_SLOPE = 2.5  # of an edge where it meets a box, in x per y
MAX_DUMMIES = 30_000  # beyond them, the longest edges go round the side of the drawing
EFFORT = 5_000  # vertices ordered, after which the search for few crossings starts no more

Point = tuple[float, float]
Edge = tuple[int, int]


class Route(NamedTuple):
    curve: list[Point]  # cubic Béziers that end at the base of the arrowhead
    tip: Point
    note: Point  # the middle of its left side


@dataclass(eq=False, slots=True)
class _Vertex:
    """A box, or a dummy of no size at which an edge passes a row."""

    layer: int
    width: float = 0
    height: float = 0
    extra: float = 0  # room on its right for a note or a loop
    above: list[_Vertex] = field(default_factory=list)
    below: list[_Vertex] = field(default_factory=list)
    position: int = 0  # in its row
    x: float = 0
    xs: list[float] = field(default_factory=list)  # at the top and at the bottom of its row
    ys: tuple[float, float] = (0, 0)  # of the same

    @property
    def y(self) -> float:
        return sum(self.ys) / 2


Rows = list[list[_Vertex]]
Chains = dict[Edge, list[_Vertex]]  # the vertices along each edge, from the top


def lay_out(sizes: Sequence[Point], notes: dict[Edge, float]) -> tuple[list[Point], list[Route]]:
    """The centre of each box and the route of each edge, given the width of its note, or 0.

    >>> lay_out([(40, 20), (80, 20)], {(0, 1): 0})[0]
    [(0.0, 10.0), (0.0, 58.0)]
    """
    edges = [(a, b) for a, b in notes if a != b]
    layers = _assign_layers(_break_cycles(len(sizes), edges), edges)
    boxes = [_Vertex(layer, *size) for layer, size in zip(layers, sizes, strict=True)]
    for box in (a for a, b in notes if a == b):
        boxes[box].extra = LOOP + notes[box, box]
    chains = _add_dummies(boxes, edges)
    rows = _order(boxes)
    if has_notes := any(notes.values()):
        rows = _add_note_rows(rows, chains, notes)
    _assign_x(rows)
    _assign_y(rows, 11 if has_notes else 28)
    _tighten(rows)
    routes = _route(boxes, chains, rows)
    return [(v.x, v.y) for v in boxes], [routes.get(e) or _loop(boxes[e[0]]) for e in notes]


def _break_cycles(count: int, edges: list[Edge]) -> list[int]:
    """Vertices in reverse postorder. Only edges that close a cycle lead back in it."""
    successors: dict[int, list[int]] = defaultdict(list)
    for a, b in edges:
        successors[a].append(b)
    seen, finished, stack = set(), [], [(-1, iter(range(count)))]
    while stack:
        if (vertex := next((v for v in stack[-1][1] if v not in seen), None)) is None:
            finished.append(stack.pop()[0])
        else:
            seen.add(vertex)
            stack.append((vertex, iter(successors[vertex])))
    return finished[-2::-1]


def _assign_layers(order: list[int], edges: list[Edge]) -> list[int]:
    """By longest paths. Then each vertex moves to the side with more edges, to shorten them."""
    rank, layers = {vertex: n for n, vertex in enumerate(order)}, [0] * len(order)
    above: dict[int, list[int]] = defaultdict(list)
    below: dict[int, list[int]] = defaultdict(list)
    for a, b in (sorted(edge, key=rank.__getitem__) for edge in edges):
        below[a].append(b)
        above[b].append(a)
    for v in order:
        layers[v] = max((layers[u] + 1 for u in above[v]), default=0)
    for v in reversed(order):  # a source follows its successors down, so it does not count
        if below[v] and len(below[v]) >= sum(bool(above[u]) for u in above[v]):
            layers[v] = min(layers[u] for u in below[v]) - 1
    for v in order:
        if above[v] and len(above[v]) >= len(below[v]):
            layers[v] = max(layers[u] for u in above[v]) + 1
    return layers


def _add_dummies(boxes: list[_Vertex], edges: list[Edge]) -> Chains:
    """An edge that must go round the side gets no links, and skips layers in its chain."""
    chains, room = {}, MAX_DUMMIES
    for a, b in sorted(edges, key=lambda edge: abs(boxes[edge[0]].layer - boxes[edge[1]].layer)):
        top, bottom = sorted((boxes[a], boxes[b]), key=lambda v: v.layer)
        between = range(top.layer + 1, bottom.layer)
        room -= len(between)
        chains[a, b] = [top, *map(_Vertex, between if room >= 0 else ()), bottom]
        for upper, lower in pairwise(chains[a, b] if room >= 0 else ()):
            upper.below.append(lower)
            lower.above.append(upper)
    return chains


def _order(boxes: list[_Vertex]) -> Rows:
    """The rows with the fewest crossings that sweeps up and down reach from several starts."""
    best, fewest, effort = [], math.inf, 0
    for start in range(0, len(boxes), len(boxes) // 8 + 1):
        rows = _first_order(boxes[start:] + boxes[:start])
        effort += sum(map(len, rows))
        for sweep in range(4):
            for row in rows[:: -1 if sweep % 2 else 1]:
                _sort_by_barycentre(row, [v.below if sweep % 2 else v.above for v in row])
            for row in rows:
                _transpose(row)
            if (crossings := sum(map(_crossings, rows))) < fewest:
                best, fewest = [row[:] for row in rows], crossings
            if not fewest:
                break
        if not fewest or effort > EFFORT:
            break
    return [_number(row) for row in best]


def _first_order(boxes: list[_Vertex]) -> Rows:
    """Depth first, which draws a tree without crossings and keeps components apart."""
    rows: Rows = [[] for _ in range(max(v.layer for v in boxes) + 1)]
    seen, stack = set(), boxes[::-1]
    while stack:
        if (vertex := stack.pop()) not in seen:
            seen.add(vertex)
            rows[vertex.layer].append(vertex)
            stack += reversed(vertex.below + vertex.above)
    return [_number(row) for row in rows]


def _number(row: list[_Vertex]) -> list[_Vertex]:
    for position, vertex in enumerate(row):
        vertex.position = position
    return row


def _sort_by_barycentre(row: list[_Vertex], neighbours: Rows) -> None:
    """A vertex without neighbours keeps its position."""
    pairs = zip(row, neighbours, strict=True)
    centres = {v: sum(u.position for u in near) / len(near) for v, near in pairs if near}
    moved = iter(sorted(centres, key=centres.__getitem__))
    row[:] = _number([next(moved) if v in centres else v for v in row])


def _transpose(row: list[_Vertex]) -> None:
    """Swaps two neighbours wherever that takes crossings away."""
    for position in range(len(row) - 1):
        a, b = row[position : position + 2]
        pairs = (*product(a.above, b.above), *product(a.below, b.below))
        if sum((u.position > v.position) - (u.position < v.position) for u, v in pairs) > 0:
            row[position], row[position + 1], b.position, a.position = b, a, position, position + 1


def _crossings(row: list[_Vertex]) -> int:
    """Among the edges that leave a row downwards."""
    count, ends = 0, list[int]()
    for vertex in row:
        for position in sorted(v.position for v in vertex.below):
            count += len(ends) - bisect(ends, position)
            insort(ends, position)
    return count


def _add_note_rows(rows: Rows, chains: Chains, notes: dict[Edge, float]) -> Rows:
    """A row of dummies under each row. Their order adds no crossing."""
    between: Rows = [[] for _ in rows]
    for vertex in (v for row in rows for v in row):
        vertex.above, vertex.below = [], []
    for edge, chain in chains.items():
        chains[edge] = chain[:1]
        for upper, lower in pairwise(chain):
            dummy = _Vertex(upper.layer, above=[upper], position=upper.position + lower.position)
            upper.below.append(dummy)
            if lower.layer == upper.layer + 1:
                dummy.below.append(lower)
                lower.above.append(dummy)
            between[upper.layer].append(dummy)
            chains[edge] += dummy, lower
        _holder(chains[edge]).extra = notes[edge]
    between = [_number(sorted(row, key=lambda v: v.position)) for row in between]
    return [row for pair in zip(rows, between, strict=True) for row in pair][:-1]


def _holder(chain: list[_Vertex]) -> _Vertex:
    """The middle one of its dummies in note rows, which are at its odd positions."""
    return chain[(len(chain) - 2) // 2 | 1]


def _distance(left: _Vertex, right: _Vertex) -> float:
    return left.width / 2 + left.extra + GAP + right.width / 2


def _assign_x(rows: Rows) -> None:
    """The median of four placements, which lean up or down and left or right."""
    placements = [
        (side, _pack(rows, _align(rows, down, side), side))
        for down, side in product((True, False), (1, -1))
    ]
    width = min(max(xs.values(), default=0) for _, xs in placements)
    for vertex in (v for row in rows for v in row):
        four = sorted(xs[vertex] if side > 0 else width - xs[vertex] for side, xs in placements)
        vertex.x = (four[1] + four[2]) / 2


def _align(rows: Rows, down: bool, side: int) -> dict[_Vertex, _Vertex]:
    """The root of each vertex's block: a vertical run of median neighbours. No two blocks cross."""
    root = {v: v for row in rows for v in row}
    for row in rows if down else rows[::-1]:
        pairs = []
        for v in row[::side]:
            near = sorted(v.above if down else v.below, key=lambda u: side * u.position)
            pairs += [(u, v) for u in near[(len(near) - 1) // 2 : len(near) // 2 + 1]]
        taken = [(-1, -1), (len(root), len(root))]
        # Links between dummies come first, which keeps long edges straight.
        for u, v in sorted(pairs, key=lambda pair: pair[0].height + pair[1].height > 0):
            at = bisect(taken, (u.position, v.position))
            (u0, v0), (u1, v1) = taken[at - 1 : at + 1]
            if u0 < u.position < u1 and v0 < v.position < v1:
                taken.insert(at, (u.position, v.position))
                root[v] = root[u]
    return root


def _pack(rows: Rows, root: dict[_Vertex, _Vertex], side: int) -> dict[_Vertex, float]:
    """How far each vertex is from one side, with the blocks packed against it."""
    beyond: dict[_Vertex, list[tuple[_Vertex, float]]] = defaultdict(list)
    waiting = dict.fromkeys(root.values(), 0)
    for pair in (pair for row in rows for pair in pairwise(row)):
        near, far = pair[::side]
        beyond[root[near]].append((root[far], _distance(*pair)))
        waiting[root[far]] += 1
    xs, ready = dict.fromkeys(waiting, 0.0), [block for block in waiting if not waiting[block]]
    for block in ready:
        for other, distance in beyond[block]:
            xs[other] = max(xs[other], xs[block] + distance)
            waiting[other] -= 1
            if not waiting[other]:
                ready.append(other)
    for block in reversed(ready):  # closes the gaps that packing leaves
        xs[block] = min((xs[other] - d for other, d in beyond[block]), default=xs[block])
    return {vertex: xs[block] for vertex, block in root.items()}


def _assign_y(rows: Rows, least_gap: float) -> None:
    """Rows are further apart where edges run far sideways. Whole pixels keep equal ys equal."""
    top = 0.0
    for row in rows:
        bottom = top + max([NOTE_ROW, *(v.height for v in row)])
        for vertex in row:
            vertex.xs, vertex.ys = [vertex.x, vertex.x], (top, bottom)
        run = max((abs(v.x - u.x) for v in row for u in v.below), default=0)
        top = bottom + round(least_gap * math.sqrt(max(1, run / (5 * least_gap))))


def _tighten(rows: Rows) -> None:
    """Pulls edges taut: each passes a row as straight as its neighbours there let it."""
    free = [(v, row) for row in rows for v in row if not v.height and v.below]
    for v, row in (free + free[::-1]) * 3:
        upper, lower = v.above[0], v.below[0]
        x0, y0 = upper.xs[1], upper.ys[1] - upper.height / 2
        slope = (lower.xs[0] - x0) / (lower.ys[0] + lower.height / 2 - y0)
        for end in 0, 1:
            x = x0 + slope * (v.ys[end] - y0)
            if v.position > 0:
                left = row[v.position - 1]
                limit = max(left.xs) if left.extra else left.xs[end]
                x = max(x, limit + _distance(left, v) - GAP / 3)
            if v is not row[-1]:
                right = row[v.position + 1]
                limit = min(right.xs) if v.extra else right.xs[end]
                x = min(x, limit - _distance(v, right) + GAP / 3)
            v.xs[end] = x


def _ports(chains: Chains) -> dict[tuple[Edge, int], list[Point]]:
    """Where each edge meets the top (0) or the bottom (1) of a box, and then that of its row."""
    wishes: dict[tuple[_Vertex, int], list[tuple[float, Edge]]] = defaultdict(list)
    for edge, chain in chains.items():
        for box, near, end in (chain[0], chain[1], 1), (chain[-1], chain[-2], 0):
            slope = (near.xs[1 - end] - box.x) / abs(near.ys[1 - end] - box.y)
            wishes[box, end].append((slope, edge))
    ports = defaultdict(list)
    for (box, end), wished in wishes.items():
        slopes, edges = zip(*sorted(wished), strict=True)
        for y in box.y + (end - 0.5) * box.height, box.ys[end]:
            offsets = _spread([slope * abs(y - box.y) for slope in slopes], box.width / 2 - ARROW)
            for edge, offset in zip(edges, offsets, strict=True):
                ports[edge, end].append((box.x + offset, y))
    return ports


def _route(boxes: list[_Vertex], chains: Chains, rows: Rows) -> dict[Edge, Route]:
    right = max((max(v.xs) + v.width / 2 + v.extra for row in rows for v in row), default=0)
    routes, ports, lanes = {}, _ports(chains), dict[int, float]()
    for edge, chain in chains.items():
        passed = [point for v in chain[1:-1] for point in zip(v.xs, v.ys, strict=True)]
        points, last = ports[edge, 1] + passed, ports[edge, 0][::-1]
        if chain[-1].layer > chain[-2].layer + 1:  # edges to one box share a lane at the side
            lane = lanes.setdefault(edge[1], right + GAP + BESIDE * len(lanes))
            points += (lane, points[-1][1] + NOTE_ROW), (lane, last[0][1] - NOTE_ROW)
        points = [*dict.fromkeys(points + last)][:: 1 if chain[0] is boxes[edge[0]] else -1]
        holder = _holder(chain)
        routes[edge] = Route(*_smooth(points), (max(holder.xs) + BESIDE, holder.y))
    return routes


def _spread(wishes: list[float], reach: float) -> Iterable[float]:
    """Numbers near some ascending ones, within ±reach, and far enough apart for arrowheads."""
    step = min(ARROW + 3, 2 * reach / len(wishes))
    room = 2 * reach - step * (len(wishes) - 1)
    slack = [min(max(wish + reach - n * step, 0), room) for n, wish in enumerate(wishes)]
    pairs = zip(accumulate(slack, max), [*accumulate(slack[::-1], min)][::-1], strict=True)
    return ((high + low) / 2 + n * step - reach for n, (high, low) in enumerate(pairs))


def _smooth(points: list[Point]) -> tuple[list[Point], Point]:
    """A curve that stays in the rectangle between each point and the next, and the arrow's tip."""
    secants = [(x1 - x0) / (y1 - y0) for (x0, y0), (x1, y1) in pairwise(points)]
    first, last = (max(-MAX_SLOPE, min(s, MAX_SLOPE)) for s in (secants[0], secants[-1]))
    slopes = [first, *(2 * a * b / (a + b) if a * b > 0 else 0 for a, b in pairwise(secants)), last]
    x, y = tip = points[-1]
    back = math.copysign(ARROW / math.hypot(1, last), y - points[0][1])
    points, curve = [*points[:-1], (x - back * last, y - back)], points[:1]
    for ((x0, y0), s0), ((x1, y1), s1) in pairwise(zip(points, slopes, strict=True)):
        third = (y1 - y0) / 3
        curve += (x0 + s0 * third, y0 + third), (x1 - s1 * third, y1 - third), (x1, y1)
    return curve, tip


def _loop(box: _Vertex) -> Route:
    x, y = box.x + box.width / 2, box.y
    curve = [(x, y - 6), (x + LOOP + 2, y - 12), (x + LOOP + 2, y + 10), (x + ARROW, y + 7)]
    return Route(curve, (x, y + 6), (x + LOOP + 2, y))
