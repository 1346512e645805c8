"""Pathways as SVG. A box says when it is reached, since the medians of edges do not add up."""

from patterngraph.analysis.figures import Delay, Division, Group
from patterngraph.export.pathways import words
from patterngraph.export.pathways.words import name_of, percent, time
from patterngraph.export.svg import Figure, Marks, figure, sheet


def picture_of_group(division: Division, group: Group) -> str:
    return sheet([_figure(division, group)])


def picture_of_division(division: Division) -> str:
    remarks = [words.overview(division), *words.unshown(division, division.groups)]
    legend = "A dashed box is a step of some cases, and ↻ says how often a step occurs on average."
    if slowest := [edge for edge in division.slowest()[: words.SLOWEST_SHOWN] if edge[2].share > 0]:
        legend += " A box has the median time since the first event. A red edge is slow, and has"
        legend += (
            " its median and its share of the pathway's time, with any repeats of earlier steps."
        )
        if words.has_work(division.groups):
            legend += " An edge has the wait from one step's end to the next one's start."
        shares = {f"{name_of(a)} → {name_of(b)}": edge.share for a, b, edge in slowest}
        shares |= words.time_off_edges(division)
        falling = sorted(shares, key=shares.__getitem__, reverse=True)
        ranking = (f"{what} ({percent(shares[what])})" for what in falling)
        remarks.append(f"Where the time of all cases goes: {', '.join(ranking)}")
    return sheet([_figure(division, group) for group in division.groups], [*remarks, legend])


def _figure(division: Division, group: Group) -> Figure:
    timing, labels, edges = group.timing, [*group.vertices], [*group.edges]
    small_print = {}
    for vertex, label in enumerate(labels):
        reached = f"at {time(timing.reached[vertex], division)}" if timing else ""
        work = timing.work[vertex].median if timing and timing.work else 0
        takes = f"takes {time(work, division)}" if work else ""
        small_print[vertex] = _joined(reached, takes, words.loop(group, label))
    boxed = [name for name in words.shown_optional(group) if name in group.follows]
    for name in boxed:
        share = f"in {percent(group.optional[name])}"
        small_print[len(labels)] = _joined(share, words.loop(group, (name,)))
        edges.append((group.follows[name], len(labels)))
        labels.append((name,))
    listed = words.other_optional(group, boxed)
    remarks = [f"{'Also' if group.vertices else 'With'} {listed}"] if listed else []

    delays = dict(zip(group.edges, timing.delays, strict=True)) if timing else {}
    stress = _slow_edges(group)
    if timing and timing.tail and timing.tail.share >= words.SLOW:
        share = percent(timing.tail.share)
        remarks.append(f"{share} of the time passes after the solid boxes, {words.ending(timing)}.")
    marks = Marks(
        heading=[words.title(division, group), *words.size(division, group)],
        small_print=small_print,
        dashed=range(len(group.vertices), len(labels)),
        stress=stress,
        tips={edge: _tip(delay, division) for edge, delay in delays.items()},
    )
    notes = [_note(delays[edge], division) if edge in stress else "" for edge in edges]
    return figure(labels, edges, notes, remarks, marks=marks)


def _slow_edges(group: Group) -> dict[tuple[int, int], float]:
    """With their shares. Parallel edges may split a slow wait: then its slowest edge stands out."""
    if group.timing is None:
        return {}
    shares = {
        edge: delay.share for edge, delay in zip(group.edges, group.timing.delays, strict=True)
    }
    slow = [edge for edge, share in shares.items() if share >= words.SLOW]
    for vertex, wait in enumerate(group.timing.waits):
        if wait.share >= words.SLOW and (incoming := [e for e in shares if e[1] == vertex]):
            slow.append(max(incoming, key=shares.__getitem__))
    return {edge: shares[edge] for edge in slow}


def _note(delay: Delay, division: Division) -> str:
    return f"{time(delay.median, division)}, {percent(delay.share)} of time"


def _tip(delay: Delay, division: Division) -> str:
    return f"{_note(delay, division)}; 9 in 10 within {time(delay.p90, division)}"


def _joined(*parts: str) -> str:
    return " · ".join(filter(None, parts))
