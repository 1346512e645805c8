"""A directed graph as an SVG picture.

Graphviz's `dot` places the boxes and routes the edges. It is given only sizes, never anyone's text,
so the layout does not depend on the fonts of the machine.
"""

import math
import textwrap
import threading
import zlib
from collections.abc import Sequence
from functools import lru_cache
from html import escape
from typing import NamedTuple

import pygraphviz
from rich.cells import cell_len

from patterngraph.sequences.notation import visible

FONT, LINE, LETTER, MARGIN, ARROW = 13, 17, 7.4, 6, 7  # pixels
WRAP = 44  # characters
_graphviz = threading.Lock()  # it has global state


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
    notes = notes or [""] * len(edges)
    layout = _lay_out(boxes, edges, notes)
    width, height = (round(float(inches) * 72) + 2 * MARGIN for inches in layout[0][2:4])

    def points(numbers: list[str]) -> list[tuple[int, int]]:
        pixels = [round(float(inches) * 72) + MARGIN for inches in numbers]
        return [(x, height - y) for x, y in zip(pixels[::2], pixels[1::2], strict=True)]

    lines, shapes, note_of = [], [], dict(zip(edges, notes, strict=True))
    for kind, *words in layout:
        if kind == "node":
            shapes.append(_draw_box(boxes[int(words[0])], *points(words[1:3])[0], coloured))
        elif kind == "edge":
            lines.append(_draw_edge(points(words[3 : 3 + 2 * int(words[2])])))
            if note := note_of[int(words[0]), int(words[1])]:
                x, y = points(words[-4:-2])[0]
                shapes.append(
                    f'<text x="{x}" y="{y + 4}" font-size="11" fill="#566">{escape(note)}</text>'
                )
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
    # Capitals and the like are wider than the average letter.
    widths = [cell_len(line) + sum(c.isupper() or c in "mw@%" for c in line) / 3 for line in text]
    hue = zlib.crc32("\n".join(label).encode()) % 360
    return _Box(text, round(LETTER * max(widths)) + 16, LINE * len(text) + 11, hue)


def _lay_out(
    boxes: list[_Box], edges: Sequence[tuple[int, int]], notes: Sequence[str]
) -> list[list[str]]:
    """The words of each line of Graphviz's plain format."""
    gap = 0.2 if any(notes) else 0.38
    source = [f'digraph {{ nodesep=0.25 ranksep={gap} node [shape=box fixedsize=true label=""]']
    source.append(f"edge [arrowsize={ARROW / 10}]")
    source += (
        f"{n} [width={b.width / 72:.3f} height={b.height / 72:.3f}]" for n, b in enumerate(boxes)
    )
    for (earlier, later), note in zip(edges, notes, strict=True):
        size = f'WIDTH="{6 * len(note) + 10}" HEIGHT="12" FIXEDSIZE="TRUE"'
        room = f" [label=<<TABLE {size}><TR><TD></TD></TR></TABLE>>]" if note else ""
        source.append(f"{earlier} -> {later}{room}")
    with _graphviz:
        plain = pygraphviz.AGraph(string="\n".join([*source, "}"])).draw(format="plain", prog="dot")
    return [line.split() for line in plain.decode().replace("\\\n", "").splitlines() if line]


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


def _draw_edge(points: list[tuple[int, int]]) -> str:
    """A spline, and an arrowhead in the room that Graphviz left at its end."""
    x, y = points[-1]
    x0, y0 = next((point for point in reversed(points) if point != (x, y)), (x, y - 1))
    angle = math.atan2(y - y0, x - x0)
    dx, dy = ARROW * math.cos(angle), ARROW * math.sin(angle)
    corners = ((x - dy / 3, y + dx / 3), (x + dx, y + dy), (x + dy / 3, y - dx / 3))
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
