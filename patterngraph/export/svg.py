"""A directed graph as an SVG picture.

Sizes are estimated from the text, so the layout does not depend on the fonts of the machine.
"""

import textwrap
import zlib
from collections.abc import Sequence
from functools import lru_cache
from html import escape
from typing import NamedTuple

from rich.cells import cell_len

from patterngraph.export.layout import Point, lay_out
from patterngraph.sequences.notation import visible

FONT, LINE, LETTER, NOTE_LETTER, MARGIN = 13, 17, 7.4, 6.5, 6  # pixels
WRAP = 44  # characters


class _Box(NamedTuple):
    text: tuple[str, ...]
    width: int
    height: int
    hue: int


def picture(
    labels: Sequence[Sequence[str]],
    edges: Sequence[tuple[int, int]],
    notes: Sequence[str] = (),
    remarks: Sequence[str] = (),
    coloured: bool = True,
    tones: Sequence[str] = (),
) -> str:
    """Each label is some lines of text. Equal labels, or equal `tones`, get equal colours."""
    boxes = [_box(tuple(label)) for label in labels]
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
    width, height = round(max(xs) - left) + MARGIN, round(max(ys)) + 2 * MARGIN

    def pixel(point: Point) -> tuple[int, int]:
        return round(point[0] - left), round(point[1] + MARGIN)

    lines = [_draw_edge([*map(pixel, route.curve)], pixel(route.tip)) for route in routes]
    shapes = [_draw_box(b, *pixel(at), coloured) for b, at in zip(boxes, centres, strict=True)]
    for note, route in zip(note_of.values(), routes, strict=True):
        shapes += [_draw_note(note, *pixel(route.note))] if note else []
    for line in (line for remark in remarks for line in textwrap.wrap(remark, WRAP)):
        width, height = max(width, _box((line,)).width), height + LINE
        shapes.append(
            f'<text x="{MARGIN}" y="{height - MARGIN}" text-anchor="start">{escape(line)}</text>'
        )
    return (
        f'<svg xmlns="http://www.w3.org/2000/svg" width="{width}" height="{height}" '
        f'viewBox="0 0 {width} {height}" role="img" style="background:#fff" text-anchor="middle" '
        f'font-family="Helvetica,Arial,sans-serif" font-size="{FONT}" fill="#182026">'
        f'<g stroke="#7b8794" stroke-width="1.2" fill="none">{"".join(lines)}</g>'
        f"{''.join(shapes)}</svg>"
    )


@lru_cache(maxsize=4096)
def _box(label: tuple[str, ...]) -> _Box:
    text = tuple(line for item in label for line in textwrap.wrap(visible(item), WRAP))
    hue = zlib.crc32("\n".join(label).encode()) % 360
    return _Box(text, round(LETTER * max(map(_letters, text))) + 16, LINE * len(text) + 11, hue)


def _letters(line: str) -> float:
    """Its width in average letters, than which capitals and the like are wider."""
    return cell_len(line) + sum(c.isupper() or c in "mw@%" for c in line) / 3


def _draw_box(box: _Box, x: int, y: int, coloured: bool) -> str:
    top, saturation = y - box.height // 2, 60 if coloured else 0
    text = "".join(
        f'<text x="{x}" y="{top + 1 + LINE * number}">{escape(line)}</text>'
        for number, line in enumerate(box.text, 1)
    )
    return (
        f'<rect x="{x - box.width // 2}" y="{top}" width="{box.width}" height="{box.height}" '
        f'rx="6" fill="hsl({box.hue},{saturation}%,93%)" '
        f'stroke="hsl({box.hue},{saturation // 2}%,55%)"/>{text}'
    )


def _draw_note(note: str, x: int, y: int) -> str:
    style = 'font-size="11" fill="#566" text-anchor="start"'
    return f'<text x="{x}" y="{y + 4}" {style}>{escape(note)}</text>'


def _draw_edge(points: Sequence[Point], tip: Point) -> str:
    """A spline, and an arrowhead from its end to the tip."""
    x, y = points[-1]
    dx, dy = tip[0] - x, tip[1] - y
    corners = ((x - dy / 3, y + dx / 3), tip, (x + dy / 3, y - dx / 3))
    head = "M" + " ".join(f"{x:.0f} {y:.0f}" for x, y in corners) + "Z"
    first, *rest = (f"{x} {y}" for x, y in points)
    return f'<path d="M{first}C{" ".join(rest)}"/><path d="{head}" fill="#7b8794"/>'


def duration(amount: float, is_seconds: bool) -> str:
    """
    >>> duration(5400, True), duration(0.25, True), duration(5400, False)
    ('1.5 h', '250 ms', '5,400')
    """
    if not is_seconds:
        return f"{amount:,.0f}" if amount >= 100 else f"{amount:.3g}"
    units = (("d", 86400), ("h", 3600), ("min", 60), ("s", 1), ("ms", 1e-3), ("µs", 1e-6))
    unit, size = next((pair for pair in units if amount >= pair[1]), units[-1])
    return f"{amount / size:,.0f} {unit}" if amount >= 10 * size else f"{amount / size:.2g} {unit}"
