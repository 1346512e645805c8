"""Conjunctions of conditions that may set a class apart, each with the cases that it covers.

The p-value of one is Fisher's, divided by its *prior*. The priors of all possible findings add up
to 1 and do not depend on the labels. So the chance that shuffled labels give any p-value below a
level is at most that level, whichever findings the search has looked at (Webb, 2008). A `cost` is
minus the logarithm of a prior, and `evidence` is minus that of a p-value.
"""

import math
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from patterngraph.analysis.findings.attributes import Attribute
from patterngraph.analysis.findings.results import SIGNIFICANCE, Condition
from patterngraph.compiled import Array, kernel
from patterngraph.mining.discriminating import Goal, discriminate
from patterngraph.ragged import Ragged
from patterngraph.sequences.containment import Batch, Scanner, containing
from patterngraph.sequences.database import Database
from patterngraph.sequences.fisher import surprises
from patterngraph.sequences.overlaps import Sequences
from patterngraph.sequences.steps import JOIN, decode

ENOUGH = -math.log(SIGNIFICANCE)
FEW = 4  # patterns, which are found sooner one by one
FAR = 1.3  # times the evidence of a simpler or larger finding


class Part(NamedTuple):
    """A condition: a pattern by its steps, or the number of one of an attribute's."""

    kind: str
    steps: tuple[int, ...] = ()
    attribute: int = 0
    number: int = 0


class Language(NamedTuple):
    """What findings can be made of."""

    names: Sequence[str]
    has_itemsets: bool
    attributes: Sequence[Attribute]
    n_classes: int

    @staticmethod
    def of(database: Database, attributes: Sequence[Attribute], n_classes: int) -> Language:
        has_itemsets = bool(np.any(database.steps.values >= JOIN))
        return Language(database.names, has_itemsets, attributes, n_classes)

    def pattern_cost(self, length: int) -> float:
        """The kinds of condition share the prior, and so do the patterns of one length."""
        choices = length * math.log(len(self.names) or 1) + self.has_itemsets * (
            length - 1
        ) * math.log(2)
        return math.log(self._n_kinds * length * (length + 1)) + choices

    def part_cost(self, part: Part) -> float:
        if part.kind != "where":
            return self.pattern_cost(len(part.steps))
        n_conditions = self.attributes[part.attribute].n_comparisons + 2
        return math.log(self._n_kinds * len(self.attributes) * n_conditions)

    def cost(self, parts: Sequence[Part]) -> float:
        count = len(parts)
        choices = self.n_classes * count * (count + 1) / math.factorial(count)
        return math.log(choices) + sum(map(self.part_cost, parts))

    def condition(self, part: Part) -> Condition:
        if part.kind == "where":
            return self.attributes[part.attribute].condition(part.number)
        pattern = decode(np.array(part.steps), self.names)
        return Condition("has" if part.kind == "has" else "lacks", pattern)

    @property
    def _n_kinds(self) -> int:
        return 3 if self.attributes else 2


class Candidate(NamedTuple):
    parts: tuple[Part, ...]
    cover: Array  # by case
    gain: float
    evidence: float

    @property
    def is_significant(self) -> bool:
        return self.evidence >= ENOUGH

    def is_far_surer(self, other: Candidate) -> bool:
        return self.evidence >= FAR * other.evidence

    @property
    def rank(self) -> tuple[bool, float, int, int]:
        """The lowest is the best."""
        length = sum(len(part.steps) or 1 for part in self.parts)
        return not self.is_significant, -round(self.gain, 9), len(self.parts), length


class Cases:
    """Cases in which conditions are looked up. `rows` are their positions among all.

    There may be several *views* of them. A cover then has all the cases once for each view.
    """

    def __init__(self, language: Language, views: Sequence[Sequences], rows: Array) -> None:
        self.language, self.n_views = language, len(views)
        self.variants, self.merged_into = Sequences.stack(
            [v.take(rows) for v in views]
        ).deduplicate()
        rows = np.tile(rows, len(views))
        self.attributes = [each._replace(codes=each.codes[rows]) for each in language.attributes]
        starts = range(0, self.variants.n_rows, 64)
        self._batches = [Batch.of(self.variants.span(start, start + 64)) for start in starts]

    def covers(self, parts: Sequence[Part]) -> Array:
        """A row for each."""
        patterns = sorted({part.steps for part in parts if part.steps})
        contained = self._contained(patterns)[:, self.merged_into]
        row_of = {pattern: row for row, pattern in enumerate(patterns)}
        covers = np.empty((len(parts), len(self.merged_into)), bool)
        for cover, part in zip(covers, parts, strict=True):
            if part.steps:
                cover[:] = contained[row_of[part.steps]] ^ (part.kind == "lacks")
            else:
                cover[:] = self.attributes[part.attribute].cover(part.number)
        return covers

    def _contained(self, patterns: list[tuple[int, ...]]) -> Array:
        if len(patterns) <= FEW:
            rows = [containing(self.variants, np.array(each, np.int32)) for each in patterns]
            return np.array(rows, bool).reshape(len(patterns), self.variants.n_rows)
        scanner = Scanner(Ragged.of(patterns))
        words = np.stack([scanner.search(batch) for batch in self._batches], axis=1)
        return np.unpackbits(words.astype("<u8").view(np.uint8), axis=1, bitorder="little").view(
            bool
        )


class Search:
    """For one class. It goes by the first view, and the others only check what it finds."""

    def __init__(self, cases: Cases, weights: Array, is_class: Array) -> None:
        self.cases, self.language, views = (
            cases,
            cases.language,
            np.eye(cases.n_views, dtype=np.int64),
        )
        self.view_sizes, self._view_hits = (
            np.kron(views, weights),
            np.kron(views, weights * is_class),
        )
        self.sizes, self.hits = self.view_sizes[0], self._view_hits[0]
        self.share = float(self.hits.sum() / self.sizes.sum())
        self.missed = dict[str, float]()  # by kind: the most that a pattern passed over could gain

    def patterns(self, kind: str, within: Array, count: int, work: int) -> list[Part]:
        """To lack a pattern goes with a class if to have it goes with the others."""
        variants, merged_into = self.cases.variants, self.cases.merged_into[within]
        hits, sizes = (np.bincount(merged_into, each[within]) for each in (self.hits, self.sizes))
        present, share = np.flatnonzero(sizes), self.share
        if kind == "lacks":
            hits, share = sizes - hits, 1 - share
        cost, n_surest = self.language.pattern_cost, min(count, 500)
        goal = Goal(hits[present], sizes[present], share, cost, count, n_surest, work)
        found = discriminate(variants.take(present), goal)
        self.missed.setdefault(kind, found.missed)  # the first search is of all cases
        return [Part(kind, tuple(steps)) for steps in found.patterns.lists()]

    def conditions(self, within: Array, count: int) -> list[Part]:
        """For each attribute, the best by their gain and by their evidence."""
        parts, hits, sizes = [], self.hits * within, self.sizes * within
        for index, attribute in enumerate(self.cases.attributes):
            own, drawn = attribute.totals(hits), attribute.totals(sizes)
            gains, evidence = (
                own - self.share * drawn,
                surprises(own, drawn, hits.sum(), sizes.sum()),
            )
            chosen = {*np.argsort(-gains, stable=True)[:count].tolist(), int(evidence.argmax())}
            parts += [Part("where", (), index, n) for n in sorted(chosen) if evidence[n] > 0]
        return parts

    def candidates(self, parts: Sequence[Part], seed: Candidate | None = None) -> list[Candidate]:
        """Each part alone, or added to the seed's. Those that gain nothing are left out."""
        covers = self.cases.covers(parts) & (seed.cover if seed else True)
        return self.judged([(*(seed.parts if seed else ()), part) for part in parts], covers)

    def judged(self, conjunctions: Sequence[tuple[Part, ...]], covers: Array) -> list[Candidate]:
        hits, drawn = self.count(covers)
        gains = (hits - self.share * drawn).tolist()
        totals = self.hits.sum(), self.sizes.sum()
        by_view = [
            surprises(*self.count(covers, view), *totals) for view in range(1, self.cases.n_views)
        ]
        evidence = np.min([surprises(hits, drawn, *totals), *by_view], axis=0).tolist()
        return [
            Candidate(parts, covers[row], gains[row], evidence[row] - self.language.cost(parts))
            for row, parts in enumerate(conjunctions)
            if gains[row] > 1e-9 and (evidence[row] > 0 or not by_view)
        ]

    def count(self, covers: Array, view: int = 0) -> tuple[Array, Array]:
        """The hits and the sizes."""
        counts = np.zeros((2, len(covers)))
        own = slice(view * (n_cases := covers.shape[1] // self.cases.n_views), (view + 1) * n_cases)
        _count(covers, own.start, self._view_hits[view, own], self.view_sizes[view, own], counts)
        return counts[0], counts[1]

    def needs_each_part(self, candidate: Candidate) -> bool:
        """Whether each is significant among the cases of the others, and adds much to them."""
        parts, covers = candidate.parts, self.cases.covers(candidate.parts)
        others = np.array([np.delete(covers, at, 0).all(axis=0) for at in range(len(parts))])
        costs = np.array([*map(self.language.part_cost, parts)])
        own = surprises(*self.count(candidate.cover[None]), *self.count(others)) - costs
        shorter = self.judged([(*parts[:at], *parts[at + 1 :]) for at in range(len(parts))], others)
        return bool(own.min() >= ENOUGH) and all(map(candidate.is_far_surer, shorter))


@kernel
def _count(covers: Array, first: int, hits: Array, sizes: Array, counts: Array) -> None:
    for row in range(len(covers)):
        own, drawn = 0, 0
        for case in range(len(hits)):
            own += hits[case] * covers[row, first + case]
            drawn += sizes[case] * covers[row, first + case]
        counts[0, row], counts[1, row] = own, drawn
