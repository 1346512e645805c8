"""The forward and Viterbi recursions for any network, and the counts that training needs.

Row t of a trellis has, for each state, the weight of emitting t symbols and then being there. One
sweep fills it. A second goes back from the stop and deals each state's share of the sequence out
among the transitions to it: in proportion for Baum-Welch, and all to the best for Viterbi.

Sums are of probabilities, with each row scaled. If a state falls so far behind that it could
underflow, the sequence is done again in logarithms, so no length or probability is out of range.
"""

import math
from typing import NamedTuple

import numpy as np

from patterngraph.compiled import Array, inlined, kernel
from patterngraph.errors import InputError
from patterngraph.hmm.network import SILENT, Network
from patterngraph.ragged import Ragged, row_of, spans
from patterngraph.resources.threads import per_thread, workers

SCALED, LOGS, BEST = range(3)
TINY = 1e-200
MAX_CELLS = 100_000_000  # of one trellis
PARTS = 16  # fixed, so that sums do not depend on the number of threads


class Counts(NamedTuple):
    transitions: Array
    emissions: Array  # by symbol and table
    scores: Array  # by sequence: the logarithm of its probability, or of its best path's
    states: Array  # by symbol of the sequences: the state that emits it on the best path


class _Weights(NamedTuple):
    first: Array  # by state: its first transition
    sources: Array
    tables: Array
    silent: Array
    transitions: Array  # as probabilities, and as their logarithms
    emissions: Array  # likewise, by symbol and table


class _Buffers(NamedTuple):
    trellis: Array
    shares: Array  # of the states, for two rows in turn


def count(
    network: Network, symbols: Ragged, weights: Array, is_best: bool, threads: int | None
) -> Counts:
    """How often each transition and emission is used. A sequence of weight 0 is only scored."""
    rows, n_states = int(symbols.sizes.max(initial=0)) + 1, len(network)
    if rows * n_states > MAX_CELLS:
        raise InputError(
            f"A sequence of {rows:,} symbols is too long for a model of {n_states:,} states. "
            "Cut it with --window, --time-window or --idle."
        )
    model = _weights(network)
    buffers = per_thread(lambda: _Buffers(np.empty((rows, n_states)), np.zeros((2, n_states))))
    scores, states = np.empty(symbols.n_rows), np.zeros(len(symbols.values), np.int32)

    def nothing() -> Counts:
        transitions, emissions = np.zeros(model.sources.shape), np.zeros(model.emissions.shape[1:])
        return Counts(transitions, emissions, scores, states)

    def work(span: tuple[int, int]) -> Counts:
        _count(model, symbols, amounts, *span, is_best, buffers(), own := nothing(), halt)
        return own

    total, amounts = nothing(), weights.astype(float)
    with workers(threads) as (pool, halt):
        for part in pool.map(work, spans(symbols.sizes, len(symbols.values) // PARTS + 100)):
            total.transitions[:] += part.transitions
            total.emissions[:] += part.emissions
    return total


def _weights(network: Network) -> _Weights:
    with np.errstate(divide="ignore"):
        return _Weights(
            first=network.sources.starts.astype(np.uint32),
            sources=network.sources.values.astype(np.uint32),
            tables=network.tables,
            silent=np.flatnonzero(network.tables == SILENT)[1:].astype(np.uint32),
            transitions=np.array([network.transitions, np.log(network.transitions)]),
            emissions=np.array([network.emissions.T, np.log(network.emissions.T)], order="C"),
        )


@kernel
def _count(
    model: _Weights,
    symbols: Ragged,
    weights: Array,
    start: int,
    stop: int,
    is_best: bool,
    buffers: _Buffers,
    counts: Counts,
    halt: Array,
) -> None:
    for sequence in range(start, stop):
        own, mode = row_of(symbols, sequence), BEST if is_best else SCALED
        if is_best:  # a constant mode lets each sweep be compiled without the other's branches
            score = _sweep(model, own, BEST, buffers)
        else:
            score = _sweep(model, own, SCALED, buffers)
        if math.isnan(score):
            mode, score = LOGS, _sweep(model, own, LOGS, buffers)
        counts.scores[sequence] = score
        if weights[sequence] and score > -math.inf:
            buffers.shares[len(own) & 1, len(model.tables) - 1] = weights[sequence]
            _deal(model, own, mode, buffers, counts, counts.states[symbols.starts[sequence] :])
        if halt[0]:
            return


@inlined
def _sweep(model: _Weights, symbols: Array, mode: int, buffers: _Buffers) -> float:
    """Fill the trellis, and return the score. It is NaN if scaled sums cannot be trusted."""
    nothing, score = 0.0 if mode == SCALED else -math.inf, 0.0
    for time in range(len(symbols) + 1):
        row, before = buffers.trellis[time], buffers.trellis[max(time - 1, 0)]
        emissions = model.emissions[min(mode, 1), symbols[time - 1] if time else 0]
        for state in range(len(row)):
            table = model.tables[state]
            row[state] = nothing
            if time and table != SILENT and emissions[table] != nothing:
                inflow, emission = _inflow(model, before, state, mode), emissions[table]
                row[state] = inflow * emission if mode == SCALED else inflow + emission
        if time == 0:
            row[0] = 1.0 if mode == SCALED else 0.0
        for state in model.silent:
            row[state] = _inflow(model, row, state, mode)
        if mode == SCALED:
            scale, least = 0.0, 1.0
            for value in row:
                scale += value
                least = min(least, value) if value else least
            if least < TINY or scale == 0:
                return math.nan
            inverse = 1 / scale
            score += math.log(scale)
            for state in range(len(row)):
                row[state] *= inverse
    last = buffers.trellis[len(symbols), len(model.tables) - 1]
    return score + math.log(last) if mode == SCALED else last


@inlined
def _inflow(model: _Weights, row: Array, state: int, mode: int) -> float:
    """What all transitions bring to a state from a row."""
    start, stop = model.first[state], model.first[state + 1]
    total, best = 0.0, -math.inf
    if mode == SCALED:
        for edge in range(start, stop):
            total += row[model.sources[edge]] * model.transitions[0, edge]
        return total
    for edge in range(start, stop):
        best = max(best, row[model.sources[edge]] + model.transitions[1, edge])
    if mode == BEST or best == -math.inf:
        return best
    for edge in range(start, stop):
        total += math.exp(row[model.sources[edge]] + model.transitions[1, edge] - best)
    return best + math.log(total)


@inlined
def _deal(
    model: _Weights, symbols: Array, mode: int, buffers: _Buffers, counts: Counts, states: Array
) -> None:
    """The shares are zero before and after, but for that of the stop."""
    for time in range(len(symbols), -1, -1):
        shares, earlier = buffers.shares[time & 1], buffers.shares[1 - (time & 1)]
        for state in model.silent[::-1]:
            if shares[state]:
                _pass_back(model, buffers.trellis[time], state, shares[state], mode, shares, counts)
                shares[state] = 0
        shares[0] = 0
        for state in range(len(shares)):
            if shares[state]:
                counts.emissions[symbols[time - 1], model.tables[state]] += shares[state]
                states[time - 1] = state
                before = buffers.trellis[time - 1]
                _pass_back(model, before, state, shares[state], mode, earlier, counts)
                shares[state] = 0


@inlined
def _pass_back(
    model: _Weights, row: Array, state: int, share: float, mode: int, shares: Array, counts: Counts
) -> None:
    inflow = _inflow(model, row, state, mode)
    rate = share / inflow
    for edge in range(model.first[state], model.first[state + 1]):
        source = model.sources[edge]
        if mode == SCALED:
            part = rate * row[source] * model.transitions[0, edge]
        elif mode == LOGS:
            part = share * math.exp(row[source] + model.transitions[1, edge] - inflow)
        else:
            part = share if row[source] + model.transitions[1, edge] == inflow else 0.0
            share -= part
        shares[source] += part
        counts.transitions[edge] += part
