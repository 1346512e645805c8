"""The chance of each next step, given all that a case has done: a log-linear model.

A step's weight is a sum of rows. Some are for what happened at any distance, and so allow steps to
come in either order: each activity that has occurred, has occurred twice, or has occurred since the
step last did. They are learned by AdaGrad (Duchi and others, 2011), with those for the last two
steps. Rows for longer contexts then correct the result, by what was seen over what it expects.
"""

import math
from typing import Any, NamedTuple

import numpy as np

from patterngraph.compiled import NONE, Array, inlined, kernel, mix, pasted, signed
from patterngraph.ragged import Ragged, row_of
from patterngraph.sequences.steps import ITEM

SLOTS = 1 << 14  # rows for the hashed contexts of one kind
# The contexts: the last step, the one before it, the last two, the last three, and the last with
# the set of all steps so far.
LAST, SECOND, PAIR, TRIPLE, SITUATION = range(N_CONTEXTS := 5)
SEEN, TWICE, SINCE = range(3)
RATES = 0.2, 0.3, 0.1  # of learning: for the last two steps, for SEEN and TWICE, and for SINCE
DAMPING = 0.3  # AdaGrad's first sum of squares
PRIOR = 3.0  # steps that are added to both sides of a correction
EPOCHS, STEPS = (2, 5), 300_000  # as many epochs as take so many steps
MOST_STEPS = 300_000  # in one epoch
UNITS = 1 << 30  # in a chance of 1
MOST_VISITS = 100  # to one variant in an epoch


class Weights(NamedTuple):
    """The last axis is the next symbol."""

    bias: Array
    contexts: Array  # by kind and slot
    history: Array  # by SEEN, TWICE or SINCE, and symbol

    @staticmethod
    def full(n_symbols: int, value: float, n_slots: int) -> Weights:
        shapes = (n_symbols,), (N_CONTEXTS, n_slots, n_symbols), (3, n_symbols, n_symbols)
        return Weights(*(np.full(shape, value, np.float32) for shape in shapes))


# What a case has done, as one row of int32, so that it is copied at once. After these come five
# lists by symbol: the last place of each, or 0; their counts; those that have occurred; and as
# float32, the sum of the rows for SEEN and TWICE, and that of the rows for SINCE.
PLACE, N_SEEN, SET, RECENT, LISTS = 0, 1, 2, 3, 6


def new_state(n_symbols: int) -> Array:
    return np.zeros(LISTS + 5 * n_symbols, np.int32)


def learn(variants: Ragged, counts: Array, n_symbols: int) -> Weights:
    """A variant is visited as often as the root of its count, and weighs that much each time."""
    n_slots = int(np.clip(4 * len(variants.values), n_symbols, SLOTS))
    weights, squares = (
        Weights.full(n_symbols, 0, n_slots),
        Weights.full(n_symbols, DAMPING, n_symbols),
    )
    visits = np.ceil(np.sqrt(counts)).astype(np.int64).clip(max=MOST_VISITS)
    order, chance = np.repeat(np.arange(len(counts)), visits), np.random.default_rng(0)
    state, chances = new_state(n_symbols), np.zeros(n_symbols, np.float32)
    n_steps = max(visits @ variants.sizes, 1)
    for _ in range(np.clip(STEPS // n_steps, *EPOCHS)):
        rows = chance.permutation(order)[: len(order) * MOST_STEPS // n_steps]
        _descend(weights, squares, variants, rows, counts / visits.clip(min=1), state, chances)
    for kind in (LAST, PAIR, TRIPLE, SITUATION):
        tallies = np.full((2, n_slots, n_symbols), PRIOR)
        _tally(weights, variants, counts * 1.0, kind, state, chances, tallies)
        weights.contexts[kind] += np.log(tallies[0] / tallies[1])
    return weights


@inlined
def reset(state: Array) -> None:
    for index in range(len(state)):
        state[index] = 0


@pasted
def _sums(state: Array, n_symbols: int) -> tuple[Array, Array]:
    both = state[LISTS + 3 * n_symbols :].view(np.float32)
    return both[:n_symbols], both[n_symbols:]


@inlined
def _add_since(weights: Weights, state: Array, symbol: int, low: int, high: int) -> None:
    """Add a symbol's row for those that last occurred between two places."""
    row, lasts = weights.history[SINCE, symbol], state[LISTS:]
    since = _sums(state, len(row))[1]
    for other in range(len(row)):
        is_between = (lasts[other] > low) & (lasts[other] < high)
        since[other] += row[other] if is_between else np.float32(0)


@kernel
def advance(weights: Weights, state: Array, symbol: int) -> None:
    n_symbols = len(weights.bias)
    lasting, since = _sums(state, n_symbols)
    if state[LISTS + n_symbols + symbol] <= TWICE:
        _add(lasting, weights.history[state[LISTS + n_symbols + symbol], symbol])
    _add_since(weights, state, symbol, state[LISTS + symbol], state[PLACE] + 1)
    since[symbol] = 0
    if state[LISTS + symbol] == 0:
        state[LISTS + 2 * n_symbols + state[N_SEEN]] = symbol
        state[N_SEEN] += 1
        state[SET] ^= np.int32(mix(NONE, symbol) >> np.uint64(33))
    state[PLACE] += 1
    state[LISTS + symbol] = state[PLACE]
    state[LISTS + n_symbols + symbol] += 1
    state[RECENT + 2], state[RECENT + 1], state[RECENT] = state[RECENT + 1], state[RECENT], symbol


@inlined
def _slot(weights: Weights, state: Array, kind: int) -> int:
    if kind <= SECOND:
        return signed(state[RECENT + kind])
    context = signed(state[SET]) if kind == SITUATION else signed(state[RECENT + 1])
    context += 256 * signed(state[RECENT + 2]) * (kind == TRIPLE)
    return signed(mix(NONE, 256 * context + state[RECENT]) % np.uint64(weights.contexts.shape[1]))


@kernel
def predict(weights: Weights, state: Array, chances: Array) -> None:
    n_symbols = len(chances)
    lasting, since = _sums(state, n_symbols)
    for symbol in range(n_symbols):
        chances[symbol] = weights.bias[symbol] + lasting[symbol] + since[symbol]
    for kind in range(N_CONTEXTS):
        _add(chances, weights.contexts[kind, _slot(weights, state, kind)])
    highest = largest(chances)
    for symbol in range(n_symbols):
        chances[symbol] = _exp(max(chances[symbol] - highest, np.float32(-30)))
    total = _total(chances)
    for symbol in range(n_symbols):
        chances[symbol] /= total


@inlined
def largest(values: Array) -> Any:
    """By their bits, which are compared many at a time. Those of a negative float are flipped."""
    bits, most = values.view(np.int32), np.int32(-(2**31))
    for index in range(len(bits)):
        most = max(most, np.int32(bits[index] ^ (bits[index] >> 31 & 0x7FFFFFFF)))
    return np.int32(most ^ (most >> 31 & 0x7FFFFFFF)).view(np.float32)


@inlined
def _total(chances: Array) -> Any:
    """In whole units, which can be added many at a time and give the same sum in any order."""
    total = 0
    for index in range(len(chances)):
        total += signed(np.int32(chances[index] * np.float32(UNITS)))
    return np.float32(total / UNITS)


@inlined
def _exp(power: Any) -> Any:
    """(1 + x / 1024) ** 1024, which is near enough, and is worked out for many values at once."""
    value = np.float32(1) + power * np.float32(1 / 1024)
    for _ in range(10):
        value *= value
    return value


@inlined
def _add(totals: Array, row: Array) -> None:
    for symbol in range(len(totals)):
        totals[symbol] += row[symbol]


@kernel
def _descend(
    weights: Weights,
    squares: Weights,
    variants: Ragged,
    rows: Array,
    shares: Array,
    state: Array,
    errors: Array,
) -> None:
    n_symbols = len(errors)
    for row in rows:
        reset(state)
        for step in row_of(variants, row):
            seen = state[LISTS + 2 * n_symbols : LISTS + 2 * n_symbols + state[N_SEEN]]
            _sum_again(weights, state, seen)
            predict(weights, state, errors)
            errors[step & ITEM] -= 1
            for symbol in range(n_symbols):
                errors[symbol] *= shares[row]
            _adjust(weights.bias, squares.bias, errors, RATES[0])
            for kind in range(SECOND + 1):
                slot = _slot(weights, state, kind)
                _adjust(
                    weights.contexts[kind, slot], squares.contexts[kind, slot], errors, RATES[0]
                )
            for earlier in seen:
                own, sums = weights.history[:, earlier], squares.history[:, earlier]
                for kind in range(min(state[LISTS + n_symbols + earlier], 2)):
                    _adjust(
                        weights.history[kind, earlier],
                        squares.history[kind, earlier],
                        errors,
                        RATES[1],
                    )
                for symbol in seen:
                    if state[LISTS + symbol] < state[LISTS + earlier]:
                        sums[SINCE, symbol] += errors[symbol] ** 2
                        own[SINCE, symbol] -= (
                            RATES[2] * errors[symbol] / math.sqrt(sums[SINCE, symbol])
                        )
            advance(weights, state, step & ITEM)


@inlined
def _sum_again(weights: Weights, state: Array, seen: Array) -> None:
    """After the weights have changed."""
    n_symbols = len(weights.bias)
    reset(state[LISTS + 3 * n_symbols :])
    for earlier in seen:
        for kind in range(min(state[LISTS + n_symbols + earlier], 2)):
            _add(_sums(state, n_symbols)[0], weights.history[kind, earlier])
        _add_since(weights, state, earlier, 0, state[LISTS + earlier])


@inlined
def _adjust(row: Array, squares: Array, errors: Array, rate: float) -> None:
    for symbol in range(len(row)):
        squares[symbol] += errors[symbol] * errors[symbol]
        row[symbol] -= np.float32(rate) * errors[symbol] / np.sqrt(squares[symbol])


@kernel
def _tally(
    weights: Weights,
    variants: Ragged,
    counts: Array,
    kind: int,
    state: Array,
    chances: Array,
    tallies: Array,
) -> None:
    """By slot and symbol: the steps that were seen, and those that were expected."""
    for row in range(len(counts)):
        reset(state)
        for step in row_of(variants, row) if counts[row] else row_of(variants, row)[:0]:
            predict(weights, state, chances)
            slot = _slot(weights, state, kind)
            tallies[0, slot, step & ITEM] += counts[row]
            for symbol in range(len(chances)):
                tallies[1, slot, symbol] += counts[row] * chances[symbol]
            advance(weights, state, step & ITEM)
