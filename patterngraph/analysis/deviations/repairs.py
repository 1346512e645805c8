"""How much likelier a case is to be a usual one that went wrong, than a usual one as it stands.

A *repair* undoes one slip: it puts a missing step in, takes an extra or repeated one out, or moves
one back. The *odds* of a case are the logarithm of a Bayes factor: the sum over its repairs of

    chance(repaired case) × chance(that slip) / chance(the case)

Only repairs near its two most surprising steps are tried, and each is given up once it is hopeless.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from patterngraph.analysis.deviations.model import (
    Weights,
    advance,
    largest,
    new_state,
    predict,
    reset,
)
from patterngraph.analysis.deviations.results import EARLY, EXTRA, KINDS, LATE, MISSING, REPEATED
from patterngraph.analysis.deviations.traces import END, RARE
from patterngraph.compiled import Array, inlined, kernel
from patterngraph.ragged import Ragged, row_of
from patterngraph.resources.threads import map_spans
from patterngraph.sequences.steps import ITEM, JOIN

ODD = 2.5  # the logarithm of how much likelier another step must have been, for repairs to be tried
USUAL = -6.5  # the odds of a case with no surprise at all
NEAR = 7  # steps before a surprising one at which a repair may begin
FARTHEST = 5  # steps over which one is moved or repeated
HORIZON = 40  # steps after a repair on which it may bear
GUESSES = 3  # at a missing step
SLACK = 3.0  # by which a repair may fall short of the best, and still be followed up
FLOOR = 1e-7  # the least chance of a step
JUDGEMENT = np.dtype(
    [
        *((name, np.float64) for name in ("odds", "surprise")),
        # The likeliest slip: its symbol, where its steps are, and how many there are of them.
        *((name, np.int32) for name in ("kind", "symbol", "at", "size")),
    ]
)
_SLIP = np.dtype([*JUDGEMENT.descr, ("total", np.float64)])


class _Work(NamedTuple):
    surprises: Array  # by step: minus the logarithm of its chance
    before: Array  # their sum before each step
    hopes: Array  # what a repair might gain from each step on
    patch: Array  # the steps that a repair puts in the place of some
    state: Array  # before the repair
    trial: Array
    chances: Array  # before the repair
    guesses: Array  # the same, less those that were tried as a missing step
    scratch: Array
    slips: Array  # the best of each kind, and then of all


def judge(weights: Weights, variants: Ragged) -> Array:
    """A JUDGEMENT for each."""
    n_symbols, longest = len(weights.bias), int(variants.sizes.max(initial=0)) + 1

    def work(start: int, stop: int, halt: Array) -> tuple[int, Array]:
        found = np.zeros(stop - start, JUDGEMENT)
        surprises, before, hopes = np.zeros((3, longest))
        chances, guesses, scratch = np.zeros((3, n_symbols), np.float32)
        states, patch = (new_state(n_symbols), new_state(n_symbols)), np.zeros(16, np.int32)
        slips = np.zeros(len(KINDS) + 1, _SLIP)
        own = _Work(surprises, before, hopes, patch, *states, chances, guesses, scratch, slips)
        _judge_all(weights, variants.span(start, stop), own, found, halt)
        return stop, found

    parts = map_spans("Scoring the cases", variants.n_rows, work, None)
    return np.concatenate([np.zeros(0, JUDGEMENT), *parts])


@kernel
def _judge_all(weights: Weights, variants: Ragged, work: _Work, found: Array, halt: Array) -> None:
    for row in range(len(found)):
        if halt[0]:
            return
        steps, own = row_of(variants, row), found[row]
        oddest, first, second = _survey(weights, steps, work)
        own.kind, own.odds = -1, USUAL + oddest
        own.surprise = work.surprises[first] if len(steps) else 0.0
        if oddest < ODD:
            continue
        for kind in range(len(work.slips)):
            work.slips[kind].total, work.slips[kind].odds = 0.0, USUAL + ODD
        # A repair at the odd step itself is mostly the best, and so spares work on the others.
        for is_first_pass in (True, False):
            reset(work.state)
            for at in range(max(first, second) + 1):
                is_near = 0 <= first - at <= NEAR or 0 <= second - at <= NEAR
                if is_near and (at == first) == is_first_pass:
                    _try_all(weights, steps, at, work)
                advance(weights, work.state, steps[at] & ITEM)
        _conclude(work.slips, own)


@inlined
def _survey(weights: Weights, steps: Array, work: _Work) -> tuple[float, int, int]:
    """How odd the oddest step is, its place, and that of the next odd one or -1."""
    reset(work.state)
    oddest, runner_up, first, second = 0.0, ODD, 0, -1
    for at in range(len(steps)):
        predict(weights, work.state, work.chances)
        likeliest = float(largest(work.chances))
        surprise = -math.log(work.chances[steps[at] & ITEM] + FLOOR)
        work.surprises[at], work.before[at + 1] = surprise, work.before[at] + surprise
        oddness = surprise + math.log(likeliest)
        if oddness > oddest:
            if oddest > runner_up:
                runner_up, second = oddest, first
            oddest, first = oddness, at
        elif oddness > runner_up:
            runner_up, second = oddness, at
        advance(weights, work.state, steps[at] & ITEM)
    work.hopes[len(steps)] = 2.0
    for at in range(len(steps) - 1, -1, -1):
        work.hopes[at] = work.hopes[at + 1] + max(0.0, work.surprises[at] - 2)
    return oddest, first, second


@inlined
def _try_all(weights: Weights, steps: Array, at: int, work: _Work) -> None:
    """The repairs that begin at a step. A slip's chance is 1 in so many `ways` of its kind."""
    patch, n_steps = work.patch, len(steps)
    n_movable = n_steps - (steps[-1] == END)
    predict(weights, work.state, work.chances)
    _copy(work.chances, work.guesses)
    work.guesses[END] = work.guesses[RARE] = 0
    for _ in range(GUESSES):
        patch[0] = _likeliest(work.guesses)
        if work.guesses[patch[0]] < 0.005:
            break
        work.guesses[patch[0]] = 0
        _try(weights, steps, at, 0, 1, work, (MISSING, at, 1, 2 * n_steps))
        _copy(work.state, work.trial)
        advance(weights, work.trial, patch[0])
        predict(weights, work.trial, work.scratch)
        work.scratch[END] = work.scratch[RARE] = 0
        patch[1] = _likeliest(work.scratch)
        _try(weights, steps, at, 0, 2, work, (MISSING, at, 2, 2 * n_steps))
    ways = 1
    for size in range(1, min(2, n_movable - at) + 1):
        ways *= n_steps if size == 1 else n_steps // 2 + 1
        ways *= 2 if steps[at + size - 1] & ITEM == RARE else len(work.chances)
        _try(weights, steps, at, size, 0, work, (EXTRA, at, size, ways))
    for size in range(1, min(3, n_movable - at) + 1):
        if _repeats(steps, at, size):
            _try(weights, steps, at, size, 0, work, (REPEATED, at, size, 9 * n_steps))
    for length in range(2, min(2 + FARTHEST, n_movable - at) + 1):
        if _is_one_event(steps, at, length):
            continue
        for size in range(max(1, length - FARTHEST), min(2, length - 1) + 1):
            _rotate(steps, at, length, size, patch)
            _try(weights, steps, at, length, length, work, (EARLY, at, size, 8 * n_steps))
            _rotate(steps, at, length, length - size, patch)
            late = LATE, at + length - size, size, 8 * n_steps
            _try(weights, steps, at, length, length, work, late)


@kernel
def _try(
    weights: Weights,
    steps: Array,
    at: int,
    n_removed: int,
    n_added: int,
    work: _Work,
    slip: tuple[int, int, int, int],
) -> None:
    """Put the patch's first steps in the place of some. A slip is a kind, place, size and ways."""
    kind, place, size, ways = slip
    resume, least = at + n_removed, max(work.slips[-1].odds, -SLACK) - SLACK
    odds = work.before[resume] - work.before[at] - math.log(len(KINDS) * ways)
    for index in range(n_added + min(len(steps) - resume, HORIZON)):
        if index < n_added:
            symbol = work.patch[index]
        else:
            symbol = steps[resume] & ITEM
            odds += work.surprises[resume]
            resume += 1
        if index:
            predict(weights, work.trial, work.scratch)
        odds += math.log((work.scratch if index else work.chances)[symbol] + FLOOR)
        if odds + work.hopes[resume] < least:
            return
        if not index:
            _copy(work.state, work.trial)
        advance(weights, work.trial, symbol)
    best = work.slips[kind]
    best.total += math.exp(min(odds, 600.0))
    work.slips[-1].odds = max(work.slips[-1].odds, odds)
    if odds > best.odds:
        best.odds, best.at, best.size = odds, place, size
        best.symbol = work.patch[0] if kind == MISSING else steps[place] & ITEM


@inlined
def _conclude(slips: Array, found: Any) -> None:
    total, likeliest = math.exp(USUAL + ODD), -1
    for kind in range(len(KINDS)):
        total += slips[kind].total
        is_likelier = likeliest < 0 or slips[kind].total > slips[likeliest].total
        if slips[kind].odds > USUAL + ODD and is_likelier:
            likeliest = kind
    best = slips[likeliest]
    found.odds, found.kind = math.log(total), likeliest
    found.symbol, found.at, found.size = best.symbol, best.at, best.size


@inlined
def _likeliest(chances: Array) -> int:
    best, highest = 0, largest(chances)
    while best < len(chances) - 1 and chances[best] != highest:
        best += 1
    return best


@inlined
def _repeats(steps: Array, at: int, size: int) -> bool:
    """Whether the same steps stand a little earlier."""
    for earlier in range(max(0, at - size - FARTHEST), at - size + 1):
        same = 0
        while same < size and (steps[earlier + same] ^ steps[at + same]) & ITEM == 0:
            same += 1
        if same == size:
            return steps[at] & ITEM != RARE  # type: ignore[no-any-return]
    return False


@inlined
def _is_one_event(steps: Array, at: int, length: int) -> bool:
    joined = 1
    while joined < length and steps[at + joined] >= JOIN:
        joined += 1
    return joined == length


@inlined
def _rotate(steps: Array, at: int, length: int, by: int, patch: Array) -> None:
    for index in range(length):
        patch[index] = steps[at + (index + by) % length] & ITEM


@inlined
def _copy(source: Array, target: Array) -> None:
    for index in range(len(source)):
        target[index] = source[index]
