"""Random sequences from a network, all walked together."""

import numpy as np

from patterngraph.compiled import Array
from patterngraph.hmm.network import SILENT, Network, steps_from
from patterngraph.ragged import Ragged
from patterngraph.sequences.limits import require_few


def sample(network: Network, count: int, rng: np.random.RandomState) -> Ragged:
    order = np.argsort(network.sources.values, kind="stable")
    origins, targets = network.sources.values[order], network.sources.owners[order]
    onward = _Dice(Ragged.grouped(origins, network.transitions[order], len(network) - 1))
    n_tables, n_symbols = network.emissions.shape
    emit = _Dice(Ragged(network.emissions.ravel(), np.arange(n_tables + 1) * n_symbols))
    walkers, states, total = np.arange(count), np.zeros(count, np.int64), 0
    owners, symbols = [walkers[:0]], [states[:0]]
    while len(walkers):
        states = targets[onward.throw(states, rng)]
        tables = network.tables[states]
        owners.append(walkers[tables != SILENT])
        symbols.append(emit.throw(tables[tables != SILENT], rng) % n_symbols)
        require_few(total := total + len(owners[-1]), "The sample")
        walkers, states = walkers[states < len(network) - 1], states[states < len(network) - 1]
    emitted = Ragged.grouped(np.concatenate(owners), np.concatenate(symbols), count)
    return steps_from(emitted, network.delimiter)


class _Dice:
    """One for each row of probabilities."""

    def __init__(self, rows: Ragged) -> None:
        self._sums, self._starts = np.append(0, np.cumsum(rows.values)), rows.starts

    def throw(self, rows: Array, rng: np.random.RandomState) -> Array:
        """An index among the values of each of these rows."""
        low, high = self._sums[self._starts[rows]], self._sums[self._starts[rows + 1]]
        indices = np.searchsorted(self._sums, low + (high - low) * rng.random(len(rows)), "right")
        return np.asarray(np.minimum(indices, self._starts[rows + 1]) - 1)
