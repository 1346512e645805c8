"""Activities, pathways and patterns that more or fewer of the cases have."""

import math
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from patterngraph.analysis.changes.pooling import Pool
from patterngraph.analysis.changes.results import Change, Kind
from patterngraph.analysis.changes.testing import N_KINDS, cost_of, size_of, surprises_of
from patterngraph.analysis.figures import REST
from patterngraph.analysis.findings.candidates import ENOUGH, Language, Part
from patterngraph.analysis.findings.choosing import pick
from patterngraph.analysis.findings.finding import p_value_of, search_for
from patterngraph.analysis.findings.strata import SURE, excess_of, split
from patterngraph.analysis.pathways.dividing import divide
from patterngraph.compiled import Array
from patterngraph.options.job import USUAL_PATHWAYS
from patterngraph.options.outcome import USUAL_OVERLAP
from patterngraph.sequences.containment import containing
from patterngraph.sequences.database import Database
from patterngraph.sequences.notation import Events
from patterngraph.sequences.shaping import with_cases
from patterngraph.sequences.steps import decode, item_supports
from patterngraph.sequences.weights import merged_weights

EXPLAINING = 5  # activities. A pathway or pattern must have changed by more than they account for.
UNEXPLAINED = 0.5  # the least share of a change that they, or the open cases, must leave
PATTERNS = 3  # that have become commoner, and as many that have become rarer
POOL, WORK = 300, 10_000_000  # of each search


class _Shift(NamedTuple):
    change: Change
    cover: Array


def changed_shares(pool: Pool) -> list[Change]:
    activities = sorted(_activities(pool), key=lambda change: -change.size)
    strata, database = np.zeros(len(pool.database), np.int64), pool.database
    for change in activities[:EXPLAINING]:
        code = database.code_of[change.events[0][0]]
        strata = split(strata, containing(database.sequences, np.array([code], np.int32)))

    others, sizes = [], pool.weights * pool.is_tested * 1.0
    shifts = [*_patterns(pool, strata), *_pathways(pool)]
    for change, cover in sorted(shifts, key=lambda shift: -shift.change.size):
        has_risen = change.values[1] > change.values[0]
        excess = excess_of(sizes, sizes * (pool.is_after == has_risen), cover, strata)
        if not strata.any() or (excess.deviations > SURE and excess.share >= UNEXPLAINED):
            others.append(change)
            strata = split(strata, cover)
    return [*activities, *others]


def activity_supports(pool: Pool, among: Array | bool = True) -> tuple[Array, Array]:
    steps, weights = pool.database.steps, pool.weights * among
    return item_supports(steps, weights * ~pool.is_after), item_supports(
        steps, weights * pool.is_after
    )


def _activities(pool: Pool) -> Iterator[Change]:
    """An open case may yet get an activity, but cannot lose one. So a new one is not in doubt."""
    names, (before, after) = pool.database.names, activity_supports(pool)
    tested, sure = _surprises(pool, partial(activity_supports, pool))
    evidence = np.where(before > 0, sure, tested) - cost_of(len(names))
    for code in np.flatnonzero(evidence >= ENOUGH).tolist():
        cases = int(before[code]), int(after[code])
        yield _change(pool, "activity", ((names[code],),), cases, evidence[code])


def _pathways(pool: Pool) -> Iterator[_Shift]:
    """Those of both logs together, so that the division favours neither."""
    sequences = pool.database.sequences
    firsts, merged_into = sequences.distinct()
    variants = Database.of_sequences(pool.database.names, sequences.take(firsts))
    weights = merged_weights(merged_into, pool.weights).tolist()
    groups = divide(variants.with_column("weight", weights), USUAL_PATHWAYS).groups
    for group in (each for each in groups if each.id != REST):
        cover = np.isin(merged_into, group.members)
        for change in _if_changed(pool, "pathway", (), cover, cost_of(len(groups))):
            yield _Shift(change._replace(caption=group.caption), cover)


def _patterns(pool: Pool, strata: Array) -> Iterator[_Shift]:
    """The search keeps to the largest stratum, where the changed activities explain nothing."""
    database = pool.database
    largest = np.bincount(strata, pool.weights * pool.is_tested).argmax()
    searched = pool.is_tested & ~pool.is_open & (strata == largest)
    language, is_after = Language.of(database, (), 2), pool.is_after[searched]
    if is_after.all() or not is_after.any():
        return
    part = with_cases(database, searched)
    for is_class in (is_after, ~is_after):
        search = search_for(language, part, is_class)
        found = search.candidates(search.patterns("has", search.sizes > 0, POOL, WORK))
        found = [each for each in found if each.is_significant and each.parts[0].steps[1:]]
        for (own,) in (each.parts for each in pick(search, found, PATTERNS, USUAL_OVERLAP)):
            yield from _pattern(pool, language, own)


def _pattern(pool: Pool, language: Language, part: Part) -> Iterator[_Shift]:
    steps = np.array(part.steps, np.int32)
    cover, cost = (
        containing(pool.database.sequences, steps),
        language.cost([part]) + math.log(N_KINDS),
    )
    events = decode(steps, language.names)
    if len(steps) > 1:
        yield from (_Shift(c, cover) for c in _if_changed(pool, "pattern", events, cover, cost))


def _if_changed(pool: Pool, kind: Kind, events: Events, cover: Array, cost: float) -> list[Change]:
    evidence = _surprises(pool, lambda among: pool.totals(among & cover))[1][0] - cost
    return [_change(pool, kind, events, pool.totals(cover), evidence)] if evidence >= ENOUGH else []


def _surprises(pool: Pool, count: Callable[[Array], Sequence[Any]]) -> tuple[Array, Array]:
    """Of some changes as they are, and as far as they also hold without the open cases."""
    tests, rises = [], []
    for among in (pool.is_tested, pool.is_tested & ~pool.is_open):
        (before, after), totals = count(among), pool.totals(among)
        tests.append(abs(surprises_of((before, after), totals)))
        rises.append(after / max(totals[1], 1) - before / max(totals[0], 1))
    return tests[0], np.minimum(*tests) * (rises[1] * rises[0] >= UNEXPLAINED * rises[0] ** 2)


def _change(
    pool: Pool, kind: Kind, events: Events, cases: tuple[int, int], evidence: float
) -> Change:
    totals = pool.totals()
    shares = cases[0] / totals[0], cases[1] / totals[1]
    return Change(kind, events, shares, cases, p_value_of(evidence), size_of(*shares))
