"""A few findings for one class: the best that are short, and of which each adds something."""

import math
from collections.abc import Iterable, Iterator, Sequence
from itertools import takewhile

import numpy as np

from patterngraph.analysis.findings.candidates import Candidate, Part, Search
from patterngraph.analysis.findings.strata import SURE, excess_of, split
from patterngraph.compiled import Array
from patterngraph.options.outcome import USUAL_OVERLAP
from patterngraph.ragged import Ragged
from patterngraph.resources.threads import workers
from patterngraph.sequences.steps import deletions

MOST_PARTS = 3
SEEDS = 5  # candidates of each size to which a part is added
TRIED = 8  # patterns of each kind that are added to a seed
POOL = 2_000_000  # patterns of each kind, times the cases
SIDE_SEARCH = 24  # such a search has one part in so many of the work
SLACK = 0.05  # of a finding's gain, which may be lost to make it shorter
WITHIN = 0.5  # of the cases of a finding that takes the place of another, which that must have


def choose(search: Search, top: int, max_overlap: float, work: int) -> list[Candidate]:
    everyone = np.ones(len(search.sizes), bool)
    count = int(np.clip(POOL // np.count_nonzero(search.sizes), 20 * top, 5000))
    pool = newest = search.candidates(_parts(search, everyone, count, work))
    for _ in range(MOST_PARTS - 1):
        newest = [*_grown(search, newest, work // SIDE_SEARCH)]
        pool = [*pool, *newest]
    chosen = pick(search, pool, top, max_overlap)

    # The variations of a strong finding can crowd a weaker one out of the pool.
    if 0 < len(sure := [each for each in chosen if each.is_significant]) < top:
        rest = ~np.any([each.cover for each in sure], axis=0)
        if search.hits[rest].any():
            newest = search.candidates(_parts(search, rest, 4 * TRIED, work // 4))
            pool += [*newest, *_grown(search, newest, work // SIDE_SEARCH)]
            chosen = pick(search, pool, top, max_overlap)
    return chosen


def pick(
    search: Search, pool: Iterable[Candidate], top: int, max_overlap: float
) -> list[Candidate]:
    """Significant ones come first, and then the higher gain.

    Whoever allows more than the usual overlap asks for variations, which need add nothing.
    """

    def fits(candidate: Candidate) -> bool:
        if any(_overlap(search, candidate, other) > max_overlap for other in chosen):
            return False
        if not (chosen and candidate.is_significant) or max_overlap > USUAL_OVERLAP:
            return True
        # The longer it is, the more of its kind have had a chance to seem to add something.
        needed = max(SURE, math.sqrt(search.language.cost(candidate.parts)))
        return excess_of(search.sizes, search.hits, candidate.cover, strata).deviations > needed

    chosen, strata = list[Candidate](), np.zeros(len(search.sizes), np.int64)
    pool = sorted(pool, key=lambda each: each.rank)
    surest = sorted((each for each in pool if each.is_significant), key=lambda each: -each.evidence)
    for candidate in pool:
        if len(chosen) == top:
            break
        if fits(candidate):
            candidate = next(filter(fits, _cores(search, candidate, surest)), candidate)
            longest = candidate
            while shorter := [
                each
                for each in _shortened(search, candidate)
                if _is_as_good(search, each, longest) and fits(each)
            ]:
                candidate = min(shorter, key=lambda each: each.rank)
            chosen.append(candidate)
            strata = split(strata, candidate.cover)
    return chosen


def unlike(
    search: Search, pool: Iterable[Candidate], top: int, max_overlap: float
) -> list[Candidate]:
    """Those with most evidence, no two of which are much alike."""
    chosen: list[Candidate] = []
    for candidate in sorted(pool, key=lambda each: -each.evidence):
        if all(_overlap(search, candidate, other) <= max_overlap for other in chosen):
            chosen.append(candidate)
        if len(chosen) == top:
            break
    return chosen


def _parts(search: Search, within: Array, count: int, work: int) -> list[Part]:
    with workers(None) as (threads, _):
        lacked = threads.submit(search.patterns, "lacks", within, count, work)
        had = search.patterns("has", within, count, work)
        return [*search.conditions(within, max(2, count // 25)), *had, *lacked.result()]


def _grown(search: Search, candidates: Sequence[Candidate], work: int) -> Iterator[Candidate]:
    """A further part could fit any noise. So it must be significant, and so must the others."""
    for seed in unlike(search, candidates, SEEDS, USUAL_OVERLAP):
        parts = _parts(search, seed.cover, TRIED, work)
        for grown in search.candidates(parts, seed):
            if grown.is_significant and search.needs_each_part(grown):
                yield grown


def _cores(
    search: Search, candidate: Candidate, surest: Sequence[Candidate]
) -> Iterator[Candidate]:
    """Far surer ones that have all its gain. Ordinary cases around a cause cost it no gain."""
    for core in takewhile(lambda each: each.is_far_surer(candidate), surest):
        shed = search.sizes @ (candidate.cover & ~core.cover)
        common, own = search.sizes @ (core.cover & candidate.cover), search.sizes @ core.cover
        noise = np.sqrt(shed * search.share * (1 - search.share))
        if common >= WITHIN * own and candidate.gain - core.gain <= SURE * noise:
            yield core


def _shortened(search: Search, candidate: Candidate) -> list[Candidate]:
    """Those that lack one step or part of it."""
    parts, conjunctions = candidate.parts, list[tuple[Part, ...]]()
    for at, part in enumerate(parts):
        if len(parts) > 1:
            conjunctions.append((*parts[:at], *parts[at + 1 :]))
        for steps in deletions(Ragged.of([part.steps])).lists() if part.steps[1:] else ():
            conjunctions.append((*parts[:at], part._replace(steps=tuple(steps)), *parts[at + 1 :]))
    if not conjunctions:
        return []
    covers = search.cases.covers([part for each in conjunctions for part in each])
    starts = np.cumsum([0, *map(len, conjunctions)])[:-1]
    return search.judged(conjunctions, np.logical_and.reduceat(covers, starts))


def _is_as_good(search: Search, shorter: Candidate, candidate: Candidate) -> bool:
    # What a case lacks before an activity is often just the other way that it could have gone.
    dropped = {part.kind for part in candidate.parts if part not in shorter.parts}
    is_hindsight = search.cases.n_views > 1 and dropped == {"lacks"}
    is_sharper = candidate.is_far_surer(shorter) and not is_hindsight
    if candidate.is_significant and (is_sharper or not shorter.is_significant):
        return False
    return shorter.gain >= candidate.gain - int(SLACK * candidate.gain) - 1e-9


def _overlap(search: Search, one: Candidate, other: Candidate) -> float:
    """Jaccard's index, in the view in which it is highest."""
    covers = np.array([one.cover & other.cover, one.cover | other.cover])
    sizes = (search.count(covers, view)[1] for view in range(search.cases.n_views))
    return max(float(both / either) for both, either in sizes)
