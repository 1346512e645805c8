"""From an outcome to its findings: search a sample, and count what it gives on all cases."""

import math
from collections.abc import Sequence

import numpy as np

from patterngraph.analysis.findings.candidates import Cases, Language, Part, Search
from patterngraph.analysis.findings.choosing import choose
from patterngraph.analysis.findings.outcome import Outcome
from patterngraph.analysis.findings.results import Subgroup
from patterngraph.compiled import Array
from patterngraph.progress import note, stage
from patterngraph.sequences.containment import containing
from patterngraph.sequences.database import Database
from patterngraph.sequences.fisher import surprises
from patterngraph.sequences.overlaps import Sequences

SAMPLE = 20_000  # cases that are searched
WORK = 70_000_000  # cells of the index that the searches of all classes read, for each kind
LEAST_P = 1e-300


def find(outcome: Outcome, labels: Sequence[str], top: int, max_overlap: float) -> list[Subgroup]:
    return [subgroup for subgroup, _ in find_with_cases(outcome, labels, top, max_overlap)]


def find_with_cases(
    outcome: Outcome, labels: Sequence[str], top: int, max_overlap: float
) -> list[tuple[Subgroup, Array]]:
    """Each with whether a case is one of its own."""
    database, classes = outcome.database, [*outcome.question.classes]
    language = Language.of(database, outcome.attributes, len(classes))
    subgroups, is_narrowed = [], False
    with stage("Searching for findings", len(labels)) as advance:
        for label in labels:
            search = search_for(
                language, database, outcome.codes == classes.index(label), outcome.cut
            )
            chosen = choose(search, top, max_overlap, WORK // max(2, len(classes)))
            is_narrowed |= max(search.missed.values()) > min((c.gain for c in chosen), default=0)
            own = filter(None, (_counted(outcome, language, label, c.parts) for c in chosen))
            subgroups += sorted(own, key=lambda each: not each[0].is_significant)
            advance(1)
    if len(database) > SAMPLE:
        note(f"The search saw a sample of {SAMPLE:,} cases. All figures are of all cases.")
    elif is_narrowed:
        note("Of the longer patterns, the search tried only the most promising.")
    return subgroups


def search_for(
    language: Language, database: Database, is_class: Array, cut: Sequences | None = None
) -> Search:
    """A sample keeps a small class whole. That changes all gains by one factor, and no ranking."""
    weights = database.case_weights
    if len(database) > SAMPLE:
        sizes = np.bincount(is_class, weights, 2)
        wanted = np.maximum(SAMPLE / 2, SAMPLE - sizes[::-1])
        chances = np.minimum(wanted / np.maximum(sizes, 1), 1)[is_class.astype(int)]
        weights = np.random.default_rng(0).binomial(weights, chances)
    rows = np.flatnonzero(weights)
    views = [database.sequences] if cut is None else [cut, database.sequences]
    return Search(Cases(language, views, rows), weights[rows], is_class[rows])


def p_value_of(evidence: float) -> float:
    return float(f"{max(LEAST_P, math.exp(-max(evidence, 0))):.3g}")


def _counted(
    outcome: Outcome, language: Language, label: str, parts: Sequence[Part]
) -> tuple[Subgroup, Array] | None:
    """Its counts are of the cases as they are, and its p-value is that of the weaker view.

    None if it held in the sample only.
    """
    question, weights, least = outcome.question, outcome.database.case_weights, math.inf
    for view in filter(None, (outcome.cut, outcome.database.sequences)):
        cover = np.all([_cover(language, view, part) for part in parts], axis=0)
        counts = np.bincount(outcome.codes[cover], weights[cover], len(question.classes))
        supports = dict(zip(question.classes, counts.astype(int).tolist(), strict=True))
        table = [supports[label]], counts.sum(), question.classes[label], question.n_cases
        if supports[label] * question.n_cases <= sum(supports.values()) * question.classes[label]:
            return None
        least = min(least, surprises(*table)[0])
    conditions = sorted(map(language.condition, parts), key=lambda each: each.kind)
    return Subgroup(label, conditions, supports, p_value_of(least - language.cost(parts))), cover


def _cover(language: Language, view: Sequences, part: Part) -> Array:
    if not part.steps:
        return language.attributes[part.attribute].cover(part.number)
    return np.asarray(containing(view, np.array(part.steps, np.int32)) ^ (part.kind == "lacks"))
