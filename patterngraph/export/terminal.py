"""A directed acyclic graph drawn in text: a vertex a line, with the edges in lanes to its left."""

from collections.abc import Iterable, Iterator, Sequence

# By 8 * up + 4 * down + 2 * left + right.
_JUNCTIONS = " ────╭╮┬─╰╯┴│├┤┼"


def draw(labels: Sequence[str], edges: Iterable[tuple[int, int]]) -> str:
    """Edges lead down. A horizontal line leaves the vertex above it; an arrow shows where it joins.

    >>> print(draw("sabe", [(0, 1), (0, 2), (1, 3), (2, 3)]))
    ●    s
    ├─╮
    ● │  a
    │ ●  b
    ├◂╯
    ●    e
    """
    targets: list[list[int]] = [[] for _ in labels]
    for source, target in edges:
        targets[source].append(target)
    lanes: list[int | None] = []  # the vertex that each one leads to
    rows: list[tuple[str, str]] = []
    for vertex in _in_order(targets):
        if vertex not in lanes:
            lane = _occupy(lanes, vertex)
            if rows and rows[-1][0][2 * lane : 2 * lane + 1].strip():
                rows.append((_passing(lanes, lane, " "), ""))  # or it would seem to follow on
        lane = lanes.index(vertex)
        rows.append((_passing(lanes, lane, "●"), labels[vertex]))
        if branching := _branch(lanes, lane, targets[vertex]):
            rows.append((branching, ""))
    width = max((len(art.rstrip()) for art, _ in rows), default=0)
    return "\n".join(f"{art.rstrip():<{width}}  {label}".rstrip() for art, label in rows)


def _in_order(targets: list[list[int]]) -> Iterator[int]:
    """A topological order that follows one branch as far as it can."""
    waiting = [0] * len(targets)
    for target in (target for row in targets for target in row):
        waiting[target] += 1
    ready = [vertex for vertex, count in enumerate(waiting) if not count][::-1]
    while ready:
        vertex = ready.pop()
        yield vertex
        for target in reversed(targets[vertex]):
            waiting[target] -= 1
            if not waiting[target]:
                ready.append(target)


def _occupy(lanes: list[int | None], vertex: int) -> int:
    if None not in lanes:
        lanes.append(None)
    lane = lanes.index(None)
    lanes[lane] = vertex
    return lane


def _passing(lanes: list[int | None], own: int, mark: str) -> str:
    return " ".join(mark if n == own else " " if to is None else "│" for n, to in enumerate(lanes))


def _branch(lanes: list[int | None], own: int, targets: list[int]) -> str | None:
    """Lead a lane to each target. Returns the row that shows it, if one is needed."""
    joined = {lanes.index(target) for target in targets if target in lanes}
    fresh = [target for target in targets if target not in lanes]
    lanes[own] = fresh[0] if fresh else None
    touched = {own, *joined, *(_occupy(lanes, target) for target in fresh[1:])}
    first, last = min(touched), max(touched)
    if first == last:
        return None
    row = ""
    for lane, to in enumerate(lanes):
        up, down = lane == own or lane in joined, to is not None
        if lane in touched:
            row += _JUNCTIONS[8 * up + 4 * down + 2 * (lane > first) + (lane < last)]
        else:
            row += "│" if down else "─" if first < lane < last else " "
        if lane in joined and lane < own:
            row += "◂"
        elif lane + 1 in joined and lane >= own:
            row += "▸"
        else:
            row += "─" if first <= lane < last else " "
    return row
