"""A case's worst step in a sentence, with the count that speaks most plainly against it."""

from collections.abc import Iterator, Sequence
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
from patterngraph.analysis.deviations.results import (
    EARLY,
    EXTRA,
    KINDS,
    LATE,
    MISSING,
    REPEATED,
    Step,
)
from patterngraph.analysis.deviations.traces import END, RARE
from patterngraph.compiled import Array, pack, unpack
from patterngraph.sequences.notation import visible
from patterngraph.sequences.steps import ITEM, JOIN

CONTEXT = 3  # the most steps before one that a sentence names
BASE = 256  # above any symbol


class _Slip(NamedTuple):
    kind: int
    symbol: int
    at: int  # among the steps
    size: int = 1


class _Claim(NamedTuple):
    text: str
    doing: float  # the cases that do the same
    such: float  # of so many that could
    length: int = 1  # of the context that it names

    @property
    def weakness(self) -> float:
        return self.length * (self.doing + UNSEEN) / (self.such + 1)


class _Case(NamedTuple):
    symbols: list[int]
    names: list[str]  # by step
    events: list[int]  # likewise, from 1. There is one more for the end.

    def last(self, symbol: int) -> int:
        return len(self.symbols) - 1 - self.symbols[::-1].index(symbol)


class Reasons:
    def __init__(self, profile: Profile) -> None:
        self._profile, self._rules = profile, profile.implications
        self._names = [*map(visible, profile.alphabet.names)]

    def worst_step(self, scored: Scored, names: Sequence[str], position: int) -> Step | None:
        variant, items = scored.traces.merged_into[position], scored.traces.items.row(position)
        own = [names[item] for item in (items & ITEM).tolist()]
        events = np.cumsum(np.append(items, 0) < JOIN).tolist()
        case = _Case(
            (scored.traces.variants.row(variant) & ITEM).tolist(), [*map(visible, own)], events
        )
        if scored.by_implication[variant]:
            _, kind, step, other = scored.breaches[variant].item()
            slip = _slip_of(case, kind, step, other, self._rules.having[EXCLUDES])
        elif (slip := _Slip(*scored.judgements[variant].item()[2:])).kind < 0:
            return None
        item = self._profile.alphabet.names[slip.symbol] if slip.kind == MISSING else own[slip.at]

        # A case is no evidence for itself. Of equal counts, the first claim is the plainest.
        less = int(scored.are_counted[variant])
        claims = [*self._far(case, slip, item), *self._near(case, slip)]
        claims = [
            c._replace(doing=max(c.doing - less, 0), such=max(c.such - less, 0)) for c in claims
        ]
        best = min(claims, key=lambda each: each.weakness)
        reason = f"{best.text}; {best.doing:,.0f} of {best.such:,.0f} such cases do that."
        return Step(KINDS[slip.kind], item, events[slip.at], reason)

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
            elif slip.kind == EARLY and first < at and case.events[first] < case.events[at]:
                yield _Claim(
                    f"{name} came before {text}", rules.ahead[symbol, other], together[other]
                )
            elif slip.kind == LATE and case.events[at] < case.events[first]:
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
        """Claims about the step that followed some others, at either end of the slip."""
        name = self._names[slip.symbol] if slip.kind == MISSING else case.names[slip.at]
        verdict = f"{name} is {KINDS[slip.kind]}"
        # Where a late step belonged, the one after it came too soon.
        places = range(max(0, slip.at - 5 * (slip.kind == LATE)), slip.at + slip.size + 1)
        for at in (each for each in places if each < len(case.symbols)):
            for length in range(1, min(CONTEXT, at + 1) + 1):
                context = [END, *case.symbols][at + 1 - length : at + 1]
                names = ["the start", *case.names][at + 1 - length : at + 1]
                what = "the case ended" if case.symbols[at] == END else f"{case.names[at]} came"
                what = "it came" if at == slip.at and slip.kind != MISSING else what
                counts = self._cases_with([*context, case.symbols[at]]), self._cases_with(context)
                yield _Claim(f"{verdict}: {what} right after {' → '.join(names)}", *counts, length)

    def _cases_with(self, symbols: list[int]) -> float:
        """Those steps in a row. END stands first for the start."""
        keys, counts = self._runs[len(symbols) - 1]
        key = sum(symbol * BASE**power for power, symbol in enumerate(reversed(symbols)))
        index = int(keys.searchsorted(key))
        return float(counts[index]) if index < len(keys) and keys[index] == key else 0

    @cached_property
    def _runs(self) -> list[tuple[Array, Array]]:
        """For each length, the runs of steps that the log has, with their cases."""
        variants, runs = self._profile.own.traces.variants, []
        symbols = np.insert(variants.values & ITEM, variants.starts[:-1], END).astype(np.int64)
        owners = np.repeat(np.arange(variants.n_rows), variants.sizes + 1)
        keys = np.zeros(len(symbols), np.int64)
        for length in range(CONTEXT + 1):
            keys = keys[: len(symbols) - length] * BASE + symbols[length:]
            is_within = owners[length:] == owners[: len(keys)]
            found, rows = unpack(np.unique(pack(keys[is_within], owners[length:][is_within])))
            firsts = np.flatnonzero(np.diff(found, prepend=-1))
            totals = np.append(0, np.cumsum(self._profile.counts[rows]))
            runs.append((found[firsts], np.diff(totals[np.append(firsts, len(rows))])))
        return runs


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
