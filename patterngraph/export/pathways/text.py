"""Pathways for a terminal. A vertex has one line, so the time of its edges is shown as its wait."""

import textwrap
from collections.abc import Sequence

from rich.cells import cell_len

from patterngraph.analysis.figures import Delay, Division, Group
from patterngraph.export.pathways import words
from patterngraph.export.pathways.words import name_of, percent, time
from patterngraph.export.terminal import lay_lanes

WIDTH = 100  # characters, for running text
BAR = 10  # characters for all of the time
_COLUMNS = ["at", "wait", "9 in 10", "of time"]
_OF_WORK = ["work", *_COLUMNS[2:]]


def draw_division(division: Division, count: int | None = None) -> str:
    """The first `count` groups are drawn, and the others only listed."""
    drawn = division.groups[:count]
    parts = [f"{words.overview(division)}\n{_contents(division)}".rstrip()]
    parts += (draw_group(division, group) for group in drawn)
    parts += (textwrap.fill(line, WIDTH) for line in words.unshown(division, drawn))
    return "\n\n".join(
        filter(None, [*parts, list_slowest(division, words.SLOWEST_SHOWN), _legend(drawn)])
    )


def draw_group(division: Division, group: Group) -> str:
    timing = group.timing if group.vertices else None
    has_work = words.has_work([group])
    rows = [["", *_COLUMNS, *(["", *_OF_WORK] if has_work else ())]] if timing else []
    lanes = lay_lanes(len(group.vertices), group.edges, timing.reached if timing else ())
    for art, vertex in lanes:
        if vertex is None:
            rows.append([art])
            continue
        label = group.vertices[vertex]
        rows.append([f"{art}  {name_of(label)}  {words.loop(group, label)}".rstrip()])
        if timing:
            wait = _wait(timing.waits[vertex], division) or [""] * 4
            rows[-1] += time(timing.reached[vertex], division), *wait
            rows[-1] += _wait(timing.work[vertex], division) if has_work else ()
    margin = len(lanes[0][0]) if lanes else 1
    if timing and timing.tail and timing.tail.share >= 0.01:
        ended = time(timing.duration.median, division)
        rows.append(
            [f"{'':{margin}}  ({words.ending(timing)})", ended, *_wait(timing.tail, division)]
        )
    lines = [words.title(division, group), f"{group.id}  {', '.join(words.size(division, group))}"]
    lines += _aligned(rows, "<>>>><>>>")
    lines += (f"{'○':{margin}}  {_optional(group, name)}" for name in words.shown_optional(group))
    if listed := words.other_optional(group, words.shown_optional(group)):
        lines.append(f"{'○':{margin}}  also {listed}")
    return "\n".join(lines)


def _wait(delay: Delay, division: Division) -> list[str]:
    if not delay.median and delay.share < 0.01:
        return []
    times = time(delay.median, division), time(delay.p90, division)
    return [*times, percent(delay.share), _bar(delay.share)]


def _bar(share: float) -> str:
    return "█" * round(BAR * share) if share >= words.SLOW else ""


def _optional(group: Group, name: str) -> str:
    text = f"{name_of((name,))}  {words.loop(group, (name,))}".rstrip()
    text += f"  in {percent(group.optional[name])}"
    if name in group.follows:
        text += f", after {name_of(group.vertices[group.follows[name]])}"
    return text


def _contents(division: Division) -> str:
    rows = []
    for group in division.groups:
        row = [f"{group.cases:,}", percent(group.cases / division.n_cases)]
        took = time(group.timing.duration.median, division) if group.timing else ""
        rows.append([*row, took, words.title(division, group)])
    if not any(group.timing for group in division.groups):
        return "\n".join(_aligned([[a, b, title] for a, b, _, title in rows], ">>"))
    return "\n".join(_aligned([["cases", "", "take", ""], *rows], ">>>"))


def list_slowest(division: Division, count: int | None = None) -> str:
    rows: list[tuple[float, list[str]]] = []
    for earlier, later, edge in division.slowest()[:count]:
        if edge.share > 0 or count is None:
            cells = [f"{name_of(earlier)} → {name_of(later)}", f"{edge.cases:,}"]
            cells += _wait(Delay(edge.median, edge.p90, edge.share), division)
            rows.append((edge.share, cells))
    if not rows:
        return ""
    for what, share in words.time_off_edges(division).items():
        rows.append((share, [f"({what})", "", "", "", percent(share), _bar(share)]))
    rows.sort(key=lambda row: -row[0])
    heading = ["Where the time of all cases goes", "cases", *_COLUMNS[1:]]
    return "\n".join(_aligned([heading, *(cells for _, cells in rows)], "<>>>>"))


def _legend(groups: Sequence[Group]) -> str:
    if not any(group.vertices for group in groups):
        return ""
    text = "Time runs down, and steps on parallel lines come in either order. ● is a step of every "
    text += "case, ○ is a step of some, and ↻ says how often it occurs on average."
    if any(group.timing for group in groups):
        text += " Times are medians: 'at' counts from the first event, and 'wait' from the latest "
        text += "step that leads there. They do not add up; the shares of the time do."
        text += " A step is timed where it first comes, so the waits after it include its repeats."
    if words.has_work(groups):
        text += " A wait ends when its step begins, and 'work' is the time until that step ends."
    return textwrap.fill(text, WIDTH)


def _aligned(rows: list[list[str]], sides: str) -> list[str]:
    """Columns that keep to the left or the right. A further cell is left as it is."""
    widths = [
        max((cell_len(row[column]) for row in rows if column < len(row)), default=0)
        for column in range(len(sides))
    ]
    lines = []
    for row in rows:
        cells = []
        for cell, width, side in zip(row, widths, sides, strict=False):
            gap = " " * (width - cell_len(cell))
            cells.append(cell + gap if side == "<" else gap + cell)
        lines.append("  ".join([*cells, *row[len(sides) :]]).rstrip())
    return lines
