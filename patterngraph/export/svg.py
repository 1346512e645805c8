"""A directed graph as an SVG picture.

Sizes are estimated from the text, so the layout does not depend on the fonts of the machine.
"""

import textwrap
import zlib
from collections.abc import Collection, Mapping, Sequence
from functools import lru_cache
from html import escape
from typing import NamedTuple

from rich.cells import cell_len

from patterngraph.export.layout import Point, lay_out
from patterngraph.sequences.notation import visible

FONT, LINE, LETTER, NOTE_LETTER, MARGIN = 13, 17, 7.4, 6.5, 6  # pixels
WRAP = 44  # characters
SHEET, GUTTER = 1500, 36  # pixels: the width that several pictures fill, and the room between them
GREY, RED = "#7b8794", "#c8321e"


class _Box(NamedTuple):
    text: tuple[str, ...]
    width: int
    height: int
    hue: int
    n_small: int = 0  # how many of its last lines are small print


class Marks(NamedTuple):
    """What a picture may show besides its graph."""

    heading: Sequence[str] = ()  # its first paragraph is bold
    small_print: Mapping[int, str] = {}  # by vertex
    dashed: Collection[int] = ()  # vertices, and with them the edges that lead to them
    stress: Mapping[tuple[int, int], float] = {}  # edges that stand out, by up to 1
    tips: Mapping[tuple[int, int], str] = {}  # for whoever points at an edge


class Figure(NamedTuple):
    shapes: str
    width: int
    height: int


def picture(
    labels: Sequence[Sequence[str]],
    edges: Sequence[tuple[int, int]],
    notes: Sequence[str] = (),
    remarks: Sequence[str] = (),
    coloured: bool = True,
    tones: Sequence[str] = (),
) -> str:
    """Each label is some lines of text. Equal labels, or equal `tones`, get equal colours."""
    return sheet([figure(labels, edges, notes, remarks, coloured, tones)])


def timed_picture(
    labels: Sequence[Sequence[str]],
    edges: Sequence[tuple[int, int]],
    remarks: Sequence[str],
    medians: tuple[Sequence[float], Sequence[float]],
    is_seconds: bool,
) -> str:
    """With a wait beside each edge, and a work time in each box that has one."""
    waits, work = medians
    notes = [duration(wait, is_seconds) for wait in waits]
    takes = {n: f"takes {duration(time, is_seconds)}" for n, time in enumerate(work) if time}
    return sheet([figure(labels, edges, notes, remarks, marks=Marks(small_print=takes))])


def sheet(figures: Sequence[Figure], remarks: Sequence[str] = ()) -> str:
    """One picture of some figures in rows, with lines of text under them."""
    parts, x, top, width, height = [], 0, 0, 0, 0
    for each in figures:
        if x and x + each.width > SHEET:
            x, top = 0, height + GUTTER
        moved = f'<g transform="translate({x} {top})">{each.shapes}</g>'
        parts.append(moved if x or top else each.shapes)
        width, height = max(width, x + each.width), max(height, top + each.height)
        x += each.width + GUTTER
    under = _paragraphs(remarks, height + LINE, max(WRAP, int(width / LETTER) - 8))
    width, height = max(width, under.width), under.height if remarks else height
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" role="img" style="background:#fff" text-anchor="middle" '
        f'font-family="Helvetica,Arial,sans-serif" font-size="{FONT}" fill="#182026">'
        f"{''.join(parts)}{under.shapes}</svg>"
    )


def figure(
    labels: Sequence[Sequence[str]],
    edges: Sequence[tuple[int, int]],
    notes: Sequence[str] = (),
    remarks: Sequence[str] = (),
    coloured: bool = True,
    tones: Sequence[str] = (),
    marks: Marks = Marks(),  # noqa: B008 - it cannot change
) -> Figure:
    boxes = [_box(tuple(label), marks.small_print.get(n, "")) for n, label in enumerate(labels)]
    if tones:
        boxes = [box._replace(hue=_box((t,)).hue) for box, t in zip(boxes, tones, strict=True)]
    note_of = dict(zip(edges, notes or [""] * len(edges), strict=True))
    rooms = {edge: NOTE_LETTER * _letters(note) for edge, note in note_of.items()}
    centres, routes = lay_out([(box.width, box.height) for box in boxes], rooms)

    reached = [point for route in routes for point in route.curve]
    for box, (x, y) in zip(boxes, centres, strict=True):
        reached += (x - box.width / 2, y), (x + box.width / 2, y + box.height / 2)
    for room, route in zip(rooms.values(), routes, strict=True):
        reached += [(route.note[0] + room, route.note[1])] if room else []
    xs, ys = zip(*reached or [(0, 0)], strict=True)
    left = min(xs) - MARGIN
    width = round(max(xs) - left) + MARGIN
    wrap = max(WRAP, int(width / LETTER) - 8) if marks.heading else WRAP
    title = _paragraphs(marks.heading[:1], LINE // 2, wrap, ' font-weight="bold"')
    heading = _paragraphs(marks.heading[1:], title.height, wrap)
    top = heading.height + MARGIN if marks.heading else MARGIN

    def pixel(point: Point) -> tuple[int, int]:
        return round(point[0] - left), round(point[1] + top)

    lines = [
        _draw_edge([*map(pixel, route.curve)], pixel(route.tip), edge, marks)
        for edge, route in zip(note_of, routes, strict=True)
    ]
    shapes = [
        _draw_box(box, *pixel(at), coloured, vertex in marks.dashed)
        for vertex, (box, at) in enumerate(zip(boxes, centres, strict=True))
    ]
    for (edge, note), route in zip(note_of.items(), routes, strict=True):
        shapes += [_draw_note(note, *pixel(route.note), edge in marks.stress)] if note else []
    under = _paragraphs(remarks, round(max(ys)) + top + MARGIN, wrap)
    texts = title, heading, under
    return Figure(
        f'<g stroke="{GREY}" stroke-width="1.2" fill="none">{"".join(lines)}</g>'
        + "".join([*shapes, *(text.shapes for text in texts)]),
        max(width, *(text.width for text in texts)),
        under.height,
    )


def _paragraphs(texts: Sequence[str], top: int, wrap: int, style: str = "") -> Figure:
    """Its height counts from the top of the picture."""
    lines = [line for text in texts for line in textwrap.wrap(visible(text), wrap)]
    shapes = "".join(
        f'<text x="{MARGIN}" y="{top + LINE * number - MARGIN}" text-anchor="start"{style}>'
        f"{escape(line)}</text>"
        for number, line in enumerate(lines, 1)
    )
    return Figure(shapes, max(map(_width, lines), default=0), top + LINE * len(lines))


@lru_cache(maxsize=4096)
def _box(label: tuple[str, ...], small_print: str = "") -> _Box:
    text = tuple(line for item in label for line in textwrap.wrap(visible(item), WRAP))
    small = tuple(textwrap.wrap(small_print, WRAP))
    width = max([*map(_width, text), *(_width(line, NOTE_LETTER - 1) for line in small)])
    hue = zlib.crc32("\n".join(label).encode()) % 360
    return _Box(text + small, width, LINE * len(text + small) + 11, hue, len(small))


def _width(line: str, letter: float = LETTER) -> int:
    return round(letter * _letters(line)) + 16


def _letters(line: str) -> float:
    """Its width in average letters, than which capitals and the like are wider."""
    return cell_len(line) + sum(c.isupper() or c in "mw@%" for c in line) / 3


def _draw_box(box: _Box, x: int, y: int, coloured: bool, is_dashed: bool) -> str:
    top, saturation = y - box.height // 2, 60 if coloured else 0
    styles = [""] * (len(box.text) - box.n_small) + [' font-size="11" fill="#455"'] * box.n_small
    text = "".join(
        f'<text x="{x}" y="{top + 1 + LINE * number}"{style}>{escape(line)}</text>'
        for number, (line, style) in enumerate(zip(box.text, styles, strict=True), 1)
    )
    fill = '"#fff" stroke-dasharray="4 3"' if is_dashed else f'"hsl({box.hue},{saturation}%,93%)"'
    return (
        f'<rect x="{x - box.width // 2}" y="{top}" width="{box.width}" height="{box.height}" '
        f'rx="6" fill={fill} stroke="hsl({box.hue},{saturation // 2}%,55%)"/>{text}'
    )


def _draw_note(note: str, x: int, y: int, is_stressed: bool) -> str:
    style = f'font-size="11" fill="{RED if is_stressed else "#566"}" text-anchor="start"'
    return f'<text x="{x + 3 * is_stressed}" y="{y + 4}" {style}>{escape(note)}</text>'


def _draw_edge(points: Sequence[Point], tip: Point, edge: tuple[int, int], marks: Marks) -> str:
    """A spline, and an arrowhead from its end to the tip."""
    stress = marks.stress.get(edge, 0)
    colour, spread = (RED, 0.5 + stress / 2) if stress else (GREY, 1 / 3)
    x, y = points[-1]
    dx, dy = (tip[0] - x) * spread, (tip[1] - y) * spread
    head = "M" + " ".join(f"{x:.0f} {y:.0f}" for x, y in ((x - dy, y + dx), tip, (x + dy, y - dx)))
    first, *rest = (f"{x} {y}" for x, y in points)
    style = ' stroke-dasharray="4 3"' if edge[1] in marks.dashed else ""
    if stress:
        style = f' stroke="{RED}" stroke-width="{2 + 4 * stress:.1f}"'
    outline = f' stroke="{RED}"' if stress else ""
    shapes = (
        f'<path d="M{first}C{" ".join(rest)}"{style}/><path d="{head}Z" fill="{colour}"{outline}/>'
    )
    return (
        f"<g><title>{escape(marks.tips[edge])}</title>{shapes}</g>"
        if edge in marks.tips
        else shapes
    )


def duration(amount: float, is_seconds: bool) -> str:
    """
    >>> duration(5400, True), duration(0.25, True), duration(5400, False)
    ('1.5 h', '250 ms', '5,400')
    """
    if not (is_seconds and amount):
        return f"{amount:,.0f}" if amount >= 100 else f"{amount:.3g}"
    units = (("d", 86400), ("h", 3600), ("min", 60), ("s", 1), ("ms", 1e-3), ("µs", 1e-6))
    unit, size = next((pair for pair in units if amount >= pair[1]), units[-1])
    return f"{amount / size:,.0f} {unit}" if amount >= 10 * size else f"{amount / size:.2g} {unit}"
