"""Small networks with random probabilities, and the same for the reference and for hmmlearn."""

from dataclasses import replace

import numpy as np
from hmmlearn.hmm import CategoricalHMM

from patterngraph.hmm.architectures import Lengths, build
from patterngraph.hmm.network import SILENT, Network
from patterngraph.hmm.training import normalised
from patterngraph.options.hmm import HmmOptions
from patterngraph.ragged import Ragged

PLANS = {
    "full": HmmOptions("full", states=2),
    "motif": HmmOptions("motif", states=2),
    "motif-once": HmmOptions("motif", states=2, recurrent=False, end=True),
    "left-to-right": HmmOptions("left-to-right", states=2),
    "coia": HmmOptions("coia", event_size=2),
    "ipa": HmmOptions("ipa", events=2),
    "spa": HmmOptions("spa", events=2, event_size=2),
    "spa-open": HmmOptions("spa", events=2, event_size=1, end=False, deletes=False, recurrent=True),
    "multi-path": HmmOptions("multi-path", paths=2, events=1, event_size=2),
}


def blank(plan, n_items=3, lengths=Lengths(2, 2)):  # noqa: B008
    events, size = plan.blank_shape
    shapes = [[[None] * size] * events] * plan.n_paths
    return build(plan, shapes, np.full(n_items, 1 / n_items), lengths, np.random.RandomState(0))


def random_network(name, seed):
    network, chance = blank(PLANS[name]), np.random.RandomState(seed)
    emissions = network.emissions * chance.uniform(0.05, 1, network.emissions.shape) ** 2
    weights = network.transitions * chance.uniform(0.3, 1, len(network.transitions))
    return replace(
        network,
        transitions=normalised(network.sources, weights),
        emissions=emissions / emissions.sum(axis=1, keepdims=True),
    )


def plain(network):
    onward = [{} for _ in range(len(network))]
    for source, target, chance in network.edges():
        onward[source][target] = chance
    symbols = [*range(network.delimiter), "$"]
    rows = [dict(zip(symbols, row, strict=True)) for row in network.emissions.tolist()]
    return onward, [None if table == SILENT else rows[table] for table in network.tables]


def twins(n_states, n_symbols, iterations, implementation="scaling"):
    """One fully connected model for us and for hmmlearn. It may stop in any state."""
    chance = np.random.RandomState(1)
    theirs = CategoricalHMM(
        n_states,
        n_features=n_symbols,
        n_iter=iterations,
        tol=-np.inf,
        init_params="",
        implementation=implementation,
    )
    theirs.startprob_ = chance.dirichlet(np.ones(n_states))
    theirs.transmat_ = chance.dirichlet(np.ones(n_states), n_states)
    theirs.emissionprob_ = chance.dirichlet(np.ones(n_symbols), n_states)
    incoming = np.vstack([theirs.startprob_, theirs.transmat_]).T.ravel()
    ours = Network(
        names=tuple(map(str, range(n_states + 2))),
        roles=("start", *["main"] * n_states, "stop"),
        tables=np.array([SILENT, *range(n_states), SILENT]),
        sources=Ragged.of([[], *[range(n_states + 1)] * n_states, range(1, n_states + 1)]),
        transitions=np.append(incoming, np.ones(n_states)),
        emissions=theirs.emissionprob_.copy(),
    )
    return ours, theirs
