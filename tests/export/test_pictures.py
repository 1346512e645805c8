"""The geometry of pictures, read back from their SVG."""

import itertools
import math
import random
import re
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest

import patterngraph
from patterngraph.api.hmm_model import Model
from patterngraph.export import layout
from patterngraph.export.svg import picture
from tests.examples import AWKWARD, ORDERS
from tests.hmm.networks import PLANS, blank


class Drawing:
    """Boxes and notes are (left, top, right, bottom). A line is points along an edge."""

    def __init__(self, svg):
        root = ElementTree.fromstring(svg)
        self.width, self.height = int(root.get("width")), int(root.get("height"))
        self.boxes, self.notes = [], []
        for rect in root.findall("{*}rect"):
            x, y, width, height = (int(rect.get(name)) for name in ("x", "y", "width", "height"))
            self.boxes.append((x, y, x + width, y + height))
        for text in root.findall("{*}text[@font-size='11']"):
            x, y, width = int(text.get("x")), int(text.get("y")), 6 * len(text.text)
            x -= 0 if text.get("text-anchor") == "start" else width / 2
            self.notes.append((x, y - 8, x + width, y))
        paths = [points_of(path.get("d")) for path in root.findall(".//{*}path")]
        self.lines, self.tips = [*map(along, paths[::2])], [head[1] for head in paths[1::2]]

    def crossings(self):
        lines = zip(self.lines, self.tips, strict=True)
        pairs = itertools.combinations([[*itertools.pairwise([*a, tip])] for a, tip in lines], 2)
        return sum(any(cross(*a, *b) for a in one for b in other) for one, other in pairs)


def points_of(path):
    numbers = [int(number) for number in re.findall(r"-?\d+", path)]
    return list(zip(numbers[::2], numbers[1::2], strict=True))


def along(curve):
    points = [curve[0]]
    for start, t in itertools.product(range(0, len(curve) - 1, 3), [0.1, 0.3, 0.5, 0.7, 0.9, 1]):
        weights = [math.comb(3, n) * t**n * (1 - t) ** (3 - n) for n in range(4)]
        axes = zip(*curve[start : start + 4], strict=True)
        points.append([sum(w * c for w, c in zip(weights, axis, strict=True)) for axis in axes])
    return points


def cross(a, b, c, d):
    def turn(p, q, r):
        return (q[0] - p[0]) * (r[1] - p[1]) > (q[1] - p[1]) * (r[0] - p[0])

    return turn(a, b, c) != turn(a, b, d) and turn(c, d, a) != turn(c, d, b)


def depth(point, box):
    """How far inside it is: 0 on the border, and less outside."""
    return min(point[0] - box[0], point[1] - box[1], box[2] - point[0], box[3] - point[1])


def overlap(a, b):
    return a[0] < b[2] and b[0] < a[2] and a[1] < b[3] and b[1] < a[3]


def assert_legible(svg, edges=None):
    """Coordinates are whole pixels, so each can be out by one."""
    drawing = Drawing(svg)
    shapes, page = drawing.boxes + drawing.notes, (0, 0, drawing.width, drawing.height)
    points = [point for line in drawing.lines for point in line]
    assert not any(overlap(a, b) for a, b in itertools.combinations(shapes, 2))
    assert not any(depth(point, shape) > 1 for shape in shapes for point in points)
    corners = [corner for shape in shapes for corner in (shape[:2], shape[2:])]
    assert all(depth(point, page) > 0 for point in points + corners)
    for line, tip in zip(drawing.lines, drawing.tips, strict=True):
        assert 5 < math.dist(line[-1], tip) < 9
        assert any(abs(depth(tip, box)) <= 1 for box in drawing.boxes)
    if edges is not None:
        for (a, b), line, tip in zip(edges, drawing.lines, drawing.tips, strict=True):
            assert abs(depth(line[0], drawing.boxes[a])) <= 1
            assert abs(depth(tip, drawing.boxes[b])) <= 1
    return drawing


def random_labels(chance, count):
    return [["x" * chance.randint(1, 30)] * chance.choice([1, 1, 2, 4]) for _ in range(count)]


def random_graph(seed):
    """It may have several components, cycles, two-way edges, loops, and notes on some edges."""
    chance = random.Random(seed)
    count = chance.randint(1, 12)
    pairs = list(itertools.product(range(count), repeat=2))
    edges = chance.sample(pairs, chance.randint(0, min(2 * count, len(pairs))))
    notes = [chance.choice(["", "3 d", "100%", "1,234 min"]) for _ in edges]
    return random_labels(chance, count), edges, notes * (seed % 3 > 0)


@pytest.mark.parametrize("seed", range(60))
def test_any_graph_is_legible_and_always_drawn_alike(seed):
    labels, edges, notes = random_graph(seed)
    drawing = assert_legible(picture(labels, edges, notes), edges)
    assert picture(labels, edges, notes) == picture(*random_graph(seed))
    noted = [line for line, note in zip(drawing.lines, notes, strict=False) if note]
    for line, (left, top, _, bottom) in zip(noted, drawing.notes, strict=True):
        assert min(math.dist(point, (left, (top + bottom) / 2)) for point in line) < 12


@pytest.mark.parametrize("seed", range(20))
def test_edges_that_go_round_the_side_are_legible(seed, monkeypatch):
    monkeypatch.setattr(layout, "MAX_DUMMIES", 2)
    labels, edges, notes = random_graph(seed)
    assert_legible(picture(labels, edges, notes), edges)


@pytest.mark.parametrize("seed", range(20))
def test_every_edge_of_an_order_leads_down(seed):
    labels, edges, _ = random_graph(seed)
    edges = [(a, b) for a, b in edges if a > b]
    boxes = Drawing(picture(labels, edges)).boxes
    assert all(boxes[a][3] < boxes[b][1] for a, b in edges)


@pytest.mark.parametrize("seed", range(10))
def test_a_forest_has_no_crossings(seed):
    chance = random.Random(seed)
    names = chance.sample(range(14), 14)
    edges = [(names[chance.randrange(n)], names[n]) for n in range(3, 14)]
    assert Drawing(picture(random_labels(chance, 14), edges, ["1 h"] * 11)).crossings() == 0


def test_only_the_crossing_that_cannot_be_avoided_is_drawn():
    edges = [(0, 5), (0, 7), (1, 4), (1, 6), (2, 5), (2, 7), (3, 6), (3, 5)]
    assert Drawing(picture([["a"]] * 8, edges)).crossings() == 1


def test_a_chain_is_straight():
    edges = list(itertools.pairwise(range(6)))
    drawing = Drawing(picture(random_labels(random.Random(0), 6), edges, ["12 min"] * 5))
    assert len({round(x) for line in drawing.lines for x, _ in line}) == 1


def test_a_late_source_is_drawn_just_above_its_successor():
    boxes = Drawing(picture([["a"]] * 5, [(0, 1), (1, 2), (2, 3), (4, 3)])).boxes
    assert boxes[4][1] == boxes[2][1]


def test_an_arrowhead_points_the_way_its_edge_runs():
    for width in range(20, 40):
        drawing = Drawing(picture([["a"], ["x" * width], ["x" * width]], [(0, 1), (0, 2)]))
        for line, tip in zip(drawing.lines, drawing.tips, strict=True):
            assert (tip[0] - line[-1][0]) * (tip[0] - line[0][0]) > 0


def test_nothing_is_an_empty_picture():
    assert Drawing(picture([], [])).boxes == []


def test_names_and_notes_stay_text():
    root = ElementTree.fromstring(picture([AWKWARD[:1], AWKWARD[1:2]], [(0, 1)], AWKWARD[2:3]))
    assert [text.text for text in root.findall("{*}text")] == AWKWARD[:3]


def test_partial_orders_and_their_lattice_are_legible():
    concepts = patterngraph.mine(ORDERS, "5%").concepts()
    for concept in concepts:
        assert_legible(concept.to_svg(), concept.partial_order.edges)
    assert len(assert_legible(concepts.to_svg()).boxes) == len(concepts)


@pytest.mark.parametrize("name", PLANS)
def test_models_are_legible(name):
    assert_legible(Model("abc", [blank(PLANS[name])]).to_svg())


def test_a_long_cycle_with_many_long_edges_stays_small():
    edges = [(n, n + 1) for n in range(2999)] + [(n, 0) for n in range(2, 3000)]
    svg = picture([["a"]] * 3000, edges)
    assert svg.count("<path") == 2 * len(edges)
    assert len(svg) < 5_000_000


DRAW = """
import sys, patterngraph
run = patterngraph.mine(sys.argv[1], "20%")
run.summary()[0].to_svg(), run.concepts().to_svg(), run.report(sys.argv[2])
print(open("/proc/self/maps").read())
"""
# What Python's standard library loads depends on how it was built.
BASELINE = """
import bz2, compression.zstd, ctypes, curses, decimal, hashlib, lzma
import pyexpat, sqlite3, ssl, uuid, zlib
print(open("/proc/self/maps").read())
"""
EVERYWHERE = re.compile(r"(ld-.*|lib(c|m|dl|rt|util|pthread|z|gcc_s|stdc\+\+))[.-]")


def system_libraries(*script):
    output = subprocess.check_output([sys.executable, "-c", *script], text=True)
    paths = map(Path, re.findall(r" (/.*\.so[.\d]*)$", output, re.MULTILINE))
    own = {"site-packages", "dist-packages", "lib-dynload"}
    return {path.name for path in paths if not own & set(path.parts)}


@pytest.mark.skipif(sys.platform != "linux", reason="It reads /proc")
def test_pictures_need_no_system_package(tmp_path):
    loaded = system_libraries(DRAW, ORDERS, tmp_path / "report.html")
    assert any(EVERYWHERE.match(name) for name in loaded)
    assert {
        name for name in loaded - system_libraries(BASELINE) if not EVERYWHERE.match(name)
    } == set()
