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
    rows = lay_lanes(len(labels), edges)
    return "\n".join(f"{art}  {'' if at is None else labels[at]}".rstrip() for art, at in rows)


def lay_lanes(
    n_vertices: int, edges: Iterable[tuple[int, int]], times: Sequence[float] = ()
) -> list[tuple[str, int | None]]:
    """The rows of a drawing, all of one width, each with its vertex if it has one.

    A vertex without a predecessor must not seem to come late. So those come first, and each has
    a dotted lane of its own from the top.
    """
    targets: list[list[int]] = [[] for _ in range(n_vertices)]
    for source, target in edges:
        targets[source].append(target)
    sources = sorted({*range(n_vertices)}.difference(*targets))
    if times:
        sources.sort(key=times.__getitem__)
    lanes: list[int | None] = [*sources]  # the vertex that each one leads to
    rows: list[tuple[str, int | None]] = []
    for number, vertex in enumerate(_in_order(sources, targets, times), 1):
        lane, waiting = lanes.index(vertex), range(number, len(sources))
        rows.append((_dotted(_passing(lanes, lane), waiting), vertex))
        if branching := _branch(lanes, lane, targets[vertex]):
            rows.append((_dotted(branching, waiting), None))
    width = max((len(art.rstrip()) for art, _ in rows), default=0)
    return [(art.rstrip().ljust(width), vertex) for art, vertex in rows]


def _in_order(
    sources: list[int], targets: list[list[int]], times: Sequence[float]
) -> Iterator[int]:
    """A topological order: the sources, and then by time, or else one branch as far as it goes."""
    waiting = [0] * len(targets)
    for target in (target for row in targets for target in row):
        waiting[target] += 1
    first, ready = sources[::-1], list[int]()
    while first or ready:
        if times:
            ready.sort(key=times.__getitem__, reverse=True)
        vertex = (first or ready).pop()
        yield vertex
        for target in reversed(targets[vertex]):
            waiting[target] -= 1
            if not waiting[target]:
                ready.append(target)


def _dotted(row: str, lanes: range) -> str:
    if not lanes:
        return row
    start, stop = 2 * lanes.start, 2 * lanes.stop
    return row[:start] + row[start:stop].replace("│", "┊") + row[stop:]


def _occupy(lanes: list[int | None], vertex: int) -> int:
    if None not in lanes:
        lanes.append(None)
    lane = lanes.index(None)
    lanes[lane] = vertex
    return lane


def _passing(lanes: list[int | None], own: int) -> str:
    return " ".join("●" if n == own else " " if to is None else "│" for n, to in enumerate(lanes))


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
