"""The names that Neo4j Browser shows. It has room for few words, so what differs comes first."""

import numpy as np

from patterngraph.compiled import Array, pack, unpack
from patterngraph.pipeline.result import OrdersResult, Result
from patterngraph.ragged import Ragged
from patterngraph.sequences.notation import write_item
from patterngraph.sequences.patterns import Patterns
from patterngraph.sequences.predicates import mark
from patterngraph.sequences.steps import JOIN
from patterngraph.sequences.texts import beside, item_forms, listed, numbers, pattern_texts, strings

LONGEST = 120  # characters
SHOWN = 24  # characters that fit a node
TRAITS = 3  # steps or edges that a concept's caption names
COMPARED = 10  # the first concepts of the summary, which are shown together


class PatternCaptions:
    """A pattern as text, less any long opening that all the run's patterns have."""

    def __init__(self, result: Result) -> None:
        written = [write_item(name) for name in result.database.names]
        self._forms = item_forms(written, alone="{}", first="({}", inner="{}", last="{})")
        opening = Ragged.of([_common_opening(result.patterns.steps)])
        (text,) = strings(pattern_texts(opening, self._forms, " "))
        self._opening = f"{text} " if len(text) > SHOWN else None

    def of(self, patterns: Patterns, rows: Array) -> list[str]:
        names = strings(pattern_texts(patterns.steps.take(rows), self._forms, " "))
        if opening := self._opening:
            names = [f"… {n[len(opening) :]}" if n.startswith(opening) else n for n in names]
        if patterns.placements is None:
            return _cut(names)
        marks = map(mark, patterns.placements[rows].tolist())
        return [*map("{}{}".format, _cut(names), marks, strict=True)]


def concept_captions(result: OrdersResult, trunks: Array) -> list[str]:
    """Each one's support, and the steps and edges that its trunk lacks, the rarest first.

    A concept at the head of the summary is told from the others there instead.
    """
    orders, supports = result.orders, result.lattice.supports
    traits = Ragged.beside(
        _counted(orders.vertices), _labelled_edges(orders.vertices, orders.edges)
    )
    kinds, codes = np.unique(traits.values, return_inverse=True)
    traits = traits.holding(codes).unique()
    owners, codes, is_edge = traits.owners, traits.values, kinds[traits.values] < 0
    commonness = np.zeros(len(kinds), np.int64)
    np.maximum.at(commonness, codes, supports[owners])

    inherited = traits.take(trunks.clip(min=0))
    inherited = inherited.keep(trunks[inherited.owners] >= 0)
    is_dull = np.isin(pack(owners, codes), pack(inherited.owners, inherited.values))
    head = np.array(result.summary[:COMPARED], np.int64)
    in_head = np.isin(owners, head)
    holders = np.bincount(traits.take(head).values, minlength=len(kinds))[codes] * in_head
    is_dull[in_head] = (is_edge | (holders == len(head)))[in_head]

    order = np.lexsort((commonness[codes], holders, is_edge, is_dull, owners))
    n_named = traits.numbered().totals(~is_dull)
    n_named = np.where(n_named > 0, n_named.clip(max=TRAITS), TRAITS)
    named = traits.holding(codes[order])
    named = named.keep(np.arange(len(order)) - traits.starts[owners] < n_named[owners])
    forms = item_forms(result.database.names, alone="{}", first="{}", inner="{}", last="{}")
    words = _in_words(kinds, pattern_texts(orders.itemsets, forms, " + "))
    return _cut(strings(beside(numbers(supports), ": ", listed(words, named, ", "))))


def _common_opening(steps: Ragged) -> list[int]:
    """The whole itemsets with which every row begins."""
    length, firsts, sizes = 0, steps.starts[:-1], steps.sizes
    shortest = int(sizes.min()) if len(sizes) else 0
    while length < shortest and np.ptp(steps.values[firsts + length]) == 0:
        length += 1
    while length and np.any(steps.values[(firsts + length)[sizes > length]] >= JOIN):
        length -= 1
    return list(steps.values[:length].tolist())


def _counted(vertices: Ragged) -> Ragged:
    """Each label of a row once, as pack(how often it occurs, label)."""
    pairs, counts = np.unique(pack(vertices.owners, vertices.values), return_counts=True)
    rows, labels = unpack(pairs)
    return Ragged.sized(pack(counts, labels), np.bincount(rows, minlength=vertices.n_rows))


def _labelled_edges(vertices: Ragged, edges: Ragged) -> Ragged:
    """Each edge as -1 - pack(earlier label, later label)."""
    firsts = vertices.starts[edges.owners]
    earlier, later = (vertices.values[firsts + ends] for ends in unpack(edges.values))
    return edges.holding(-1 - pack(earlier, later))


def _in_words(kinds: Array, labels: Ragged) -> Ragged:
    """The kinds are in ascending order, so edges come first."""
    earlier, later = unpack(-1 - kinds[kinds < 0])
    counts, own = unpack(kinds[kinds >= 0])
    times = numbers(counts, lambda count: f"{count}× " if count > 1 else "")
    edges = beside(labels.take(earlier), " → ", labels.take(later))
    return Ragged.stack([edges, beside(times, labels.take(own))])


def _cut(texts: list[str]) -> list[str]:
    return [text if len(text) <= LONGEST else text[: LONGEST - 1] + "…" for text in texts]
