"""Thinning the search tree at random, as in Grassberger's pruned Rosenbluth method (1997).

A node that is kept with a chance p has the weight of its parent divided by p. So the weights of
the nodes visited add up, on average, to the number of nodes in the whole tree.
"""

from typing import NamedTuple

import numpy as np

from patterngraph.compiled import NONE, Array, inlined, mix

DEEP, DEEP_CHANCE = 64, 0.85  # so that the weights grow on the way down a tree with no end


class Sampling(NamedTuple):
    width: float  # the nodes to keep at each depth, in all samples so far; 0 keeps all
    seen: Array  # by depth: the weight that has come there, in all samples so far
    weights: Array  # by depth: that of the current node
    found: Array  # the weight of each pattern found

    @staticmethod
    def sized(depth: int, n_found: int) -> Sampling:
        sampling = Sampling(0.0, np.zeros(depth), np.zeros(depth + 1), np.zeros(n_found))
        sampling.weights[0] = 1
        return sampling


@inlined
def is_kept(sampling: Sampling, depth: int, serial: int) -> bool:
    """Draw lots for a child of the current node at `depth`. No serial number may come twice."""
    weight = sampling.weights[depth]
    sampling.seen[depth] += weight
    least = weight / DEEP_CHANCE if depth >= DEEP else weight
    sampling.weights[depth + 1] = raised = max(least, sampling.seen[depth] / sampling.width)
    return mix(NONE, serial) / 2.0**64 * raised <= weight  # type: ignore[no-any-return]
