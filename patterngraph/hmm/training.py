"""Viterbi training and Baum-Welch: count, and make the counts into probabilities, in turn."""

from dataclasses import replace
from typing import NamedTuple

import numpy as np

from patterngraph.compiled import Array
from patterngraph.errors import InputError
from patterngraph.hmm.network import Network
from patterngraph.hmm.trellis import count
from patterngraph.progress import stage
from patterngraph.ragged import Ragged


class Schedule(NamedTuple):
    is_viterbi: bool
    iterations: int
    tolerance: float = 1e-4  # it stops at a smaller gain in log-likelihood for each symbol
    prior: float = 1.0  # the network as it starts counts as so many observations in each state


def train(
    start: Network, symbols: Ragged, weights: Array, schedule: Schedule, threads: int | None
) -> Network:
    network, before, n_symbols = start, -np.inf, weights @ symbols.sizes
    with stage("Training", schedule.iterations) as advance:
        for _ in range(schedule.iterations):
            counts = count(network, symbols, weights, schedule.is_viterbi, threads)
            is_possible = np.isfinite(counts.scores)
            if not is_possible.any():
                raise InputError("No sequence is long enough for this model. Allow --deletes.")
            emitted = counts.emissions.T + schedule.prior * start.emissions
            network = replace(
                network,
                transitions=normalised(
                    network.sources, counts.transitions + schedule.prior * start.transitions
                ),
                emissions=emitted / emitted.sum(axis=1, keepdims=True),
            )
            advance(1)
            score = weights[is_possible] @ counts.scores[is_possible] / n_symbols
            if abs(score - before) < schedule.tolerance:
                break
            before = score
    return network


def normalised(sources: Ragged, weights: Array) -> Array:
    """Those that leave a state add up to 1. One to the stop only says that it may come next."""
    is_choice = sources.owners < sources.n_rows - 1
    totals = np.bincount(sources.values, weights * is_choice)[sources.values]
    return np.divide(weights, totals, out=np.ones(len(weights)), where=is_choice)
