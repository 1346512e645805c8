"""A Cypher file cannot include another, so the steps that files share are held equal here."""

import re
import textwrap
from collections import defaultdict

from patterngraph.store.queries import library
from patterngraph.store.server.favourites import PRESETS

MATCHING = {"closure", "compatible", "compatible_with_all"}
SEARCHING = {"before", "unordered", "with_items"}
USERS = {
    "bands": SEARCHING | {"in_range"},
    "first concepts": SEARCHING | {"in_range"},
    "patterns of a band": SEARCHING,
    "compatibility": MATCHING,
    "containment": {"closure", "pattern_sequences", "sequences"},
    "given cases": {"compatible", "compatible_with_all"},
    "placed patterns": MATCHING | {"sequences"},
    "placement": MATCHING | {"sequences"},
    "places of two items": {"before", "unordered"},
}
EVENTS = "[k IN range(1, size(starts) - 1) | [item IN items[starts[k - 1]..starts[k]] | item]]"


def test_the_copies_of_a_step_are_the_same_text():
    copies = defaultdict(dict)
    for name, query in library().items():
        for opening in re.finditer("^ *// Shared: (.*)$", query.text, re.MULTILINE):
            end = query.text.index(f"// End: {opening[1]}\n", opening.end())
            copies[opening[1]][name] = textwrap.dedent(query.text[opening.start() : end])
    assert {step: set(texts) for step, texts in copies.items()} == USERS
    for step, texts in copies.items():
        first, *others = texts.values()
        for other in others:
            assert other == first, step


def test_events_are_built_in_one_way():
    """Neo4j counts a slice that is kept in a list as if it were the whole list it was cut from."""
    texts = [query.text for query in library().values()] + [PRESETS]
    building = [line for text in texts for line in text.splitlines() if "[k IN range(1, " in line]
    assert len(building) > 10
    assert [line for line in building if EVENTS not in line] == []
    assert [text for text in texts if re.search(r"\| (items|events)\[.*\.\.", text)] == []
