"""A case's worst step in a sentence, with the count that speaks most plainly against it."""

from bisect import bisect_left, bisect_right
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np

from patterngraph.analysis.deviations.implications import (
    EXCLUDES,
    NEEDS_AFTER,
    NEEDS_BEFORE,
    UNSEEN,
)
from patterngraph.analysis.deviations.profile import Profile, Scored
from patterngraph.analysis.deviations.repairs import FARTHEST
from patterngraph.analysis.deviations.results import (
    EARLY,
    EXTRA,
    KINDS,
    LATE,
    MISSING,
    REPEATED,
    Step,
)
from patterngraph.analysis.deviations.successions import Successions
from patterngraph.analysis.deviations.traces import END, RARE
from patterngraph.compiled import Array
from patterngraph.sequences.database import Database
from patterngraph.sequences.notation import visible
from patterngraph.sequences.steps import ITEM, JOIN

CONTEXT = 3  # the most events before one that a sentence names


class _Slip(NamedTuple):
    kind: int
    symbol: int
    at: int  # among the steps
    size: int = 1


class _Claim(NamedTuple):
    text: str
    doing: float  # the cases that do the same
    such: float  # of so many that could
    length: int = 1  # the events that it names in a row

    @property
    def weakness(self) -> float:
        return self.length * (self.doing + UNSEEN) / (self.such + 1)


class _Case(NamedTuple):
    symbols: list[int]
    names: list[str]  # by step
    events: list[int]  # likewise, from 1, with overlapping steps as one. One more is for the end.
    numbers: list[int]  # likewise, the case's own events from 0
    bounds: list[int]  # likewise: the steps that precede it have lower numbers than this

    def precedes(self, step: int, other: int) -> bool:
        return self.numbers[step] < self.bounds[other]

    def relation(self, event: int) -> str:
        """How one of `events` stands to the one before it."""
        low, middle, high = (bisect_left(self.events, event + shift) for shift in (-1, 0, 1))
        follows = max(self.numbers[low:middle], default=-1) < min(self.bounds[middle:high])
        return "right after" if follows else "during or right after"

    def last(self, symbol: int) -> int:
        return len(self.symbols) - 1 - self.symbols[::-1].index(symbol)

    def by_event(self, first: int, last: int) -> tuple[dict[int, list[int]], dict[int, str]]:
        """The symbols and the name of some events. Event 0 is the start."""
        symbols, names = {0: [END]}, {0: ["the start"]}
        for at in range(bisect_left(self.events, first), bisect_right(self.events, last)):
            symbols.setdefault(self.events[at], []).extend(self.symbols[at : at + 1])
            names.setdefault(self.events[at], []).extend(self.names[at : at + 1])
        return symbols, {event: " + ".join(sorted(own)) for event, own in names.items()}


class Reasons:
    def __init__(self, profile: Profile) -> None:
        self._profile, self._rules = profile, profile.implications
        self._names = [*map(visible, profile.alphabet.names)]

    def worst_step(self, scored: Scored, database: Database, position: int) -> Step | None:
        variant, items = scored.traces.merged_into[position], scored.traces.items.row(position)
        own = [database.names[item] for item in (items & ITEM).tolist()]
        events = np.cumsum(np.append(items, 0) < JOIN).tolist()
        first, stop = database.split[1].starts[position : position + 2]
        numbers = scored.traces.items.holding(scored.traces.events).row(position)
        case = _Case(
            (scored.traces.variants.row(variant) & ITEM).tolist(),
            [*map(visible, own)],
            events,
            (np.append(numbers, stop) - first).tolist(),
            (np.append(database.bounds[numbers], stop) - first).tolist(),
        )
        if scored.by_implication[variant]:
            _, kind, step, other = scored.breaches[variant].item()
            slip = _slip_of(case, kind, step, other, self._rules.having[EXCLUDES])
        elif (slip := _Slip(*scored.judgements[variant].item()[2:])).kind < 0:
            return None
        if slip.kind == MISSING and case.symbols.count(slip.symbol) == 1:
            at = case.symbols.index(slip.symbol)
            slip = _Slip(LATE, slip.symbol, at) if 0 < at - slip.at <= FARTHEST else slip
        item = self._profile.alphabet.names[slip.symbol] if slip.kind == MISSING else own[slip.at]

        # A case is no evidence for itself. Of equal counts, the first claim is the plainest.
        less = int(scored.are_counted[variant])
        claims = [*self._far(case, slip, item), *self._near(case, slip)]
        claims = [
            c._replace(doing=max(c.doing - less, 0), such=max(c.such - less, 0)) for c in claims
        ]
        best = min(claims, key=lambda each: each.weakness)
        reason = f"{best.text}; {best.doing:,.0f} of {best.such:,.0f} such cases do that."
        return Step(KINDS[slip.kind], item, case.numbers[slip.at] + 1, reason)

    def _far(self, case: _Case, slip: _Slip, item: str) -> Iterator[_Claim]:
        """Claims about the whole case."""
        rules, symbol, name = self._rules, slip.symbol, visible(item)
        others = [each for each in dict.fromkeys(case.symbols) if each > RARE and each != symbol]
        together = rules.breaking[EXCLUDES, symbol]
        if slip.kind == EXTRA:
            yield _Claim(
                f"{name} occurred at all",
                self._profile.alphabet.supports.get(item, 0),
                rules.n_cases,
            )
        if symbol == RARE:
            return
        if slip.kind in (EXTRA, REPEATED) and case.symbols.count(symbol) > 1:
            yield _Claim(
                f"{name} occurred more than once", together[symbol], rules.having[EXCLUDES, symbol]
            )
        first = case.symbols.index(symbol) if symbol in case.symbols else len(case.symbols)
        last = case.last(symbol) if symbol in case.symbols else -1
        for other in sorted(others, key=lambda each: abs(case.symbols.index(each) - slip.at)):
            at, text = case.symbols.index(other), self._names[other]
            if slip.kind == EXTRA:
                yield _Claim(
                    f"{name} occurred in a case with {text}",
                    together[other],
                    rules.having[EXCLUDES, other],
                )
            elif slip.kind == EARLY and case.precedes(first, at):
                yield _Claim(
                    f"{name} came before {text}", rules.ahead[symbol, other], together[other]
                )
            elif slip.kind == LATE and case.precedes(at, first):
                yield _Claim(
                    f"{name} came after {text}", rules.ahead[other, symbol], together[other]
                )
            elif slip.kind == MISSING:
                if at < first:
                    yield self._need(
                        f"{name} is missing before {text}", NEEDS_BEFORE, other, symbol
                    )
                if case.last(other) > last and case.symbols[-1] == END:
                    yield self._need(f"{name} is missing after {text}", NEEDS_AFTER, other, symbol)
            if slip.kind == EARLY and case.last(other) > last and case.symbols[-1] == END:
                yield self._need(
                    f"{name} came before {text} and not after it", NEEDS_AFTER, other, symbol
                )

    def _need(self, text: str, kind: int, step: int, other: int) -> _Claim:
        return _Claim(text, self._rules.breaking[kind, step, other], self._rules.having[kind, step])

    def _near(self, case: _Case, slip: _Slip) -> Iterator[_Claim]:
        """Claims about the event that followed some others, at either end of the slip."""
        name = self._names[slip.symbol] if slip.kind == MISSING else case.names[slip.at]
        is_further = slip.kind == MISSING and slip.symbol in case.symbols
        verdict = f"{'A further ' * is_further}{name} is {KINDS[slip.kind]}"
        # Where a late step belonged, the one after it came too soon.
        first = case.events[max(0, slip.at - FARTHEST * (slip.kind == LATE))]
        last = case.events[min(slip.at + slip.size, len(case.symbols) - 1)]
        symbols, names = case.by_event(first - CONTEXT, last)
        for at in range(first, last + 1):
            what = "the case ended" if symbols[at] == [END] else f"{names[at]} came"
            what = "it came" if names[at] == name and at == case.events[slip.at] else what
            for begin in range(at - 1, max(at - CONTEXT, 0) - 1, -1):
                context = [symbols[event] for event in range(begin, at)]
                doing, such = map(self._successions.cases_with, ([*context, symbols[at]], context))
                earlier = " → ".join(names[event] for event in range(begin, at))
                text = f"{verdict}: {what} {case.relation(at)} {earlier}"
                yield _Claim(text, doing, such, len(context) + 1)

    @cached_property
    def _successions(self) -> Successions:
        return Successions(self._profile.traces.variants, self._profile.counts, CONTEXT + 1)


def _slip_of(case: _Case, kind: int, step: int, other: int, supports: Array) -> _Slip:
    """That which breaks an implication."""
    if kind == EXCLUDES and step == other:
        return _Slip(REPEATED, step, case.last(step))
    if kind == EXCLUDES:
        rarer = min(step, other, key=supports.__getitem__)
        return _Slip(EXTRA, rarer, case.symbols.index(rarer))
    if other not in case.symbols:
        return _Slip(
            MISSING,
            other,
            case.symbols.index(step) if kind == NEEDS_BEFORE else case.last(step) + 1,
        )
    early = step if kind == NEEDS_BEFORE else other
    return _Slip(EARLY, early, case.symbols.index(early))
