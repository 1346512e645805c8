import random
from itertools import combinations

from patterngraph.export.terminal import draw

DOWN = "●│╭╮┬├┤┼"
UP = "●│╰╯┴├┤┼"


def read_back(drawing):
    """The edges that a reader finds by following the lines."""
    edges, carried, last = set(), {}, None
    for line in drawing.split("\n"):
        art = {lane: mark for lane, mark in enumerate(line.rstrip("abcdefgh")[::2]) if mark != " "}
        arriving = {lane: carried.get(lane, set()) for lane, mark in art.items() if mark in UP}
        carried = {}
        for lane, mark in art.items():
            if mark == "●":
                last = line[-1]
                edges |= {(source, last) for source in arriving[lane]}
                carried[lane] = {last}
            elif mark in DOWN:
                carried[lane] = arriving.get(lane, set()) | (set() if mark == "│" else {last})
    return edges


def test_a_drawing_shows_exactly_the_edges():
    for seed in range(2000):
        chance = random.Random(seed)
        labels = "abcdefgh"[: chance.randint(1, 8)]
        edges = [edge for edge in combinations(range(len(labels)), 2) if chance.random() < 0.3]
        assert read_back(draw(labels, edges)) == {(labels[a], labels[b]) for a, b in edges}, seed
